"""Spaces around punctuation. The learner corpora's editors often left these as they were, so a model does."""

from collections.abc import Iterator

import regex

from emendo.text.english.lexicon import COMMON, band, ordinary_band
from emendo.text.english.slips import PLAIN
from emendo.text.english.words import AUXILIARIES, OPENERS, SUBJECTS
from emendo.text.passages import Change, Scored

# The word before a mark, the mark, the word after it, and the next.
JOINED = regex.compile(r"(?<![\w.,])([a-z]{2,})([.?!](?=[A-Z])|[,;])([A-Za-z]+)(?='[a-z]|,? (\w+)|\.?$)")
DOTTED = regex.compile(r"(?<=[a-z]\.)[A-Za-z]\w*(?= (\w+)|)")
STRAY = regex.compile(r"(?<=[a-z]{2}) [,;](?= [A-Za-z])|(?<= )\( (?=[A-Za-z]{2}[^()]*\w\))")
CAMEL_CASE = regex.compile(r"\b[A-Z][a-z]+[A-Z][a-z]")


def spacing(sentence: str) -> Iterator[Scored]:
    for join in JOINED.finditer(sentence):
        before, mark, after, following = join.groups("")
        if ordinary_band(before) >= COMMON and _opens_a_clause(after, following):
            yield Change(join.start(2), join.end(), f"{mark} {after}"), PLAIN
    for stray in STRAY.finditer(sentence):
        yield Change(*stray.span(), stray[0].strip()), PLAIN


def parts_an_identifier(source: str, change: Change) -> bool:
    """Whether a change takes "MultipleOf" for two words, or the dot of "torch.Tensor" for a full stop."""
    if " " in change.replacement and CAMEL_CASE.match(source, change.start, change.end):
        return True
    return any(
        change.start <= word.start() <= change.end
        and not _opens_a_clause(word[0], word[1] or "")
        and not (word[0].islower() and ordinary_band(word[0]) >= COMMON)
        and band(word[0]) <= ordinary_band(word[0])  # A person or a place may open one too.
        for word in DOTTED.finditer(source)
    )


def _opens_a_clause(word: str, following: str) -> bool:
    return following.lower() in SUBJECTS if word.lower() in AUXILIARIES else word.lower() in OPENERS
