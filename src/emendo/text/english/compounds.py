"""A word that is written as two, as "class room" and "how ever" are. A model mostly copies both halves."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

import regex

from emendo.text.english.collocations import BREAK, go_together, neighbours
from emendo.text.english.confusions import COMMONER, FAR_COMMONER, reweighed, weighed
from emendo.text.english.forms import is_gradable, may_be_a_verb
from emendo.text.english.lexicon import COMMON, RARE, ordinary_band
from emendo.text.english.negations import drops_its_negation, split_negations
from emendo.text.english.words import FUNCTION_WORDS, NEGATIONS, word_set
from emendo.text.passages import Change, Scored

# The counts of pairs do not give these away: their parts also stand together in sound text, or lose a letter.
SET_PHRASES = """
all most, all ready, all so, all though, all together, all ways, any body, any how, any one, any way,
any where, every body, every day, every one, further more, in stead, may be, mean while, more over,
never the less, no body, no thing, no where, now a days, some body, some how, some one, some what,
some where, there fore, what so ever, where as, with in, with out
"""
PHRASES = [phrase.strip() for phrase in SET_PHRASES.split(",")]
PHRASE = regex.compile(
    r"(?<![\w'-])\L<phrases>(?![\w'-]|(?<=one) of\b)", phrases=[*PHRASES, *map(str.capitalize, PHRASES)]
)
NEVER_APART = regex.compile(
    r"(?i)in stead|(?:further more|more over),(?<=^\S+ \S+)|never the less|now a days|there fore|what so ever"
    r"|with out(?! of\b)"
)
PAIR = regex.compile(r"(?<![\w'-])([a-z]{2,}+|^[A-Z][a-z]++) ([a-z]{3,}+)(?![\w'-])")
# Not "im", which may be "I'm", nor "non", which takes a hyphen in British English.
NO_WORDS = word_set("dis il ir mis un")
# Some, such as "goal keeper", are also written apart by good editors.
CHANCE = 0.7


class Parted(NamedTuple):
    written: regex.Match[str]
    word: str
    commoner: float
    """How much likelier the word is than a model thinks."""
    plain: bool
    """Whether it needs no model's consent."""


def parted(sentence: str) -> Iterator[Parted]:
    """Each run of words that may have been meant as one."""
    for phrase in PHRASE.finditer(sentence):
        word = phrase[0].replace("ll ", "l").replace(" ", "")
        yield Parted(phrase, word, FAR_COMMONER, bool(NEVER_APART.match(sentence, phrase.start())))
    for pair in PAIR.finditer(sentence, overlapped=True):
        first, second = pair[1].lower(), pair[2]
        word, band = pair[1] + second, ordinary_band(first + second)
        if band and first in NO_WORDS:
            yield Parted(pair, word, FAR_COMMONER, band >= RARE)
        elif band > RARE and first + second not in NEGATIONS and not go_together(first, second):
            common = band >= COMMON
            yield Parted(pair, word, FAR_COMMONER if common else COMMONER, common and not _may_be_meant(pair))


def compounds(sentence: str, changes: Sequence[Scored]) -> Iterator[Scored]:
    """The changes that join such words, with their chances. A model has proposed `changes`."""
    joins = []
    for written, word, commoner, plain in parted(sentence):
        if plain:
            joins.append((Change(*written.span(), word), CHANCE))
        joins += weighed(written, [word], changes, commoner)
    yield from sorted(joins, key=itemgetter(1))  # Of a change's chances, the last counts.
    for pair in split_negations(sentence):
        word = pair[0].replace(" ", "")
        for change, probability in changes:
            if ordinary_band(word) >= RARE and drops_its_negation(pair, change):
                yield Change(*pair.span(), word), reweighed(probability, COMMONER)


def _may_be_meant(pair: regex.Match[str]) -> bool:
    """As "green house", "cease fire", "sun set", "use less" and "in form" may, and any pair before a noun."""
    first, second, after = pair[1].lower(), pair[2], neighbours(pair)[1]
    if len(first) < 3 or FUNCTION_WORDS & {first, second} or after not in FUNCTION_WORDS | {BREAK}:
        return True
    return is_gradable(first) or may_be_a_verb(first) or may_be_a_verb(second) or second == "less"
