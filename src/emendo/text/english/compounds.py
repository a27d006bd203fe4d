"""A word that is written as two, as "class room" and "how ever" are. A model mostly copies both halves."""

from collections.abc import Iterator, Sequence

import regex

from emendo.text.english.collocations import BREAK, go_together, neighbours
from emendo.text.english.confusions import COMMONER, FAR_COMMONER, weighed
from emendo.text.english.forms import is_gradable, may_be_a_verb
from emendo.text.english.lexicon import COMMON, RARE, ordinary_band
from emendo.text.english.words import FUNCTION_WORDS, NEGATIONS
from emendo.text.passages import Change, Scored

PAIR = regex.compile(r"(?<![\w'-])([a-z]{3,}+|^[A-Z][a-z]{2,}+) ([a-z]{3,}+)(?![\w'-])")
# Some, such as "goal keeper", are also written apart by good editors.
CHANCE = 0.7


def parted(sentence: str) -> Iterator[tuple[regex.Match[str], str, float]]:
    """Each pair that seldom stands together but makes a word, that word, and how much likelier it is."""
    for pair in PAIR.finditer(sentence, overlapped=True):
        halves = pair[1].lower(), pair[2]
        band = ordinary_band(word := "".join(halves))
        if band <= RARE or word in NEGATIONS or FUNCTION_WORDS.intersection(halves) or go_together(*halves):
            continue
        yield pair, pair[1] + pair[2], FAR_COMMONER if band >= COMMON else COMMONER


def compounds(sentence: str, changes: Sequence[Scored]) -> Iterator[Scored]:
    """The changes that join such a pair, with their chances. A model has proposed `changes`."""
    for pair, word, commoner in parted(sentence):
        if commoner == FAR_COMMONER and not _may_be_a_phrase(pair):
            yield Change(*pair.span(), word), CHANCE
        yield from weighed(pair, [word], changes, commoner)


def _may_be_a_phrase(pair: regex.Match[str]) -> bool:
    """As "green house", "cease fire", "sun set" and "use less" may, and any pair before a noun."""
    first, second, after = pair[1].lower(), pair[2], neighbours(pair)[1]
    if after != BREAK and after not in FUNCTION_WORDS:
        return True
    return is_gradable(first) or may_be_a_verb(first) or may_be_a_verb(second) or second == "less"
