"""What a sentence's letters give away, where the decoding sees only tokens and would miss it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex
from tokenizers import Tokenizer

from emendo.text.english.articles import ODD_ARTICLE
from emendo.text.english.confusions import OTHERS, WORD, stands_for
from emendo.text.english.readings import respellable
from emendo.text.english.repeats import repeated
from emendo.text.english.words import FUNCTION_WORDS
from emendo.text.sentences import Span

SPACE = "Ġ"  # To a byte-level vocabulary.
# The dictionary wants the model's opinion of a reading that has about a hundredth of the copy's chance.
AFTER_A_SLIP = 64
# A less suspect word is hardly ever a slip for another, and most words are less suspect.
WORTH_A_SEARCH = 0.02
# A detector has seldom met these as slips.
OVERLOOKED = OTHERS.keys() - FUNCTION_WORDS


class Hints(NamedTuple):
    """Places in a source."""

    pieces: Collection[int] = ()
    """A word goes on after these. It may be misspelt, and no shortlist knows which word was meant."""
    suspects: Collection[int] = ()
    """What a detector overlooks: an article that may not suit the next sound, a non-word, a repeated word."""
    rivals: Mapping[int, dict[int, float]] = {}
    """The tokens with which a word would become one that it may have been written for, and how much likelier
    each is than a model thinks."""


def hints(tokenizer: Tokenizer, language: str, source: list[int], suspicion: Sequence[float]) -> Hints:
    initials = ((tokenizer.id_to_token(token) or SPACE)[0] for token in source[1:])
    pieces = {place for place, initial in enumerate(initials) if initial.isalpha() and initial != SPACE}
    if language != "en":
        return Hints(pieces)
    encoding = tokenizer.encode(text := tokenizer.decode(source).strip())
    if encoding.ids != source:
        return Hints(pieces)
    ends = [end for _, end in encoding.offsets[:-1]]
    rivals: dict[int, dict[int, float]] = defaultdict(dict)

    def tokens_of(word: regex.Match[str]) -> Span:
        return bisect_right(ends, word.start()), bisect_right(ends, word.end())

    def add_rivals(word: regex.Match[str], readings: Mapping[str, float]) -> None:
        """Each at the place where its reading leaves the source."""
        start, stop = tokens_of(word)
        lead = text[word.start() - 1 : word.start()]  # A word has other tokens after a bracket.
        skipped = len(_tokens(tokenizer, lead.strip()))
        for reading, commoner in readings.items():
            tokens = [*_tokens(tokenizer, lead + reading)[skipped:], source[stop]]
            for place, token in enumerate(tokens, start):
                if token != source[place]:
                    rivals[place][token] = commoner
                    break

    for word, readings in [*respellable(text), *repeated(text)]:
        add_rivals(word, dict.fromkeys(readings, AFTER_A_SLIP))
    suspects = {*rivals, *(tokens_of(article)[0] for article in ODD_ARTICLE.finditer(text))}
    for word in WORD.finditer(text):
        start, stop = tokens_of(word)
        if word[0] in OVERLOOKED or max(suspicion[start : stop + 1]) >= WORTH_A_SEARCH:
            add_rivals(word, stands_for(word))
    return Hints(pieces, suspects, rivals)


@lru_cache(4096)
def _tokens(tokenizer: Tokenizer, text: str) -> list[int]:
    return tokenizer.encode(text, add_special_tokens=False).ids
