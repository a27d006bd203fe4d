"""A word or a phrase that stands twice. Most never do so on purpose; of the rest, the model is asked."""

from collections.abc import Iterator, Sequence

import regex

from emendo.text.english.confusions import COMMONER, weighed
from emendo.text.english.lexicon import RARE, ordinary_band
from emendo.text.english.slips import PLAIN
from emendo.text.english.words import ARTICLES, CONJUNCTIONS, FUNCTION_WORDS, PREPOSITIONS, word_set
from emendo.text.passages import Change, Scored

TWICE = regex.compile(r"(?<![\w'-])([a-z]+|^[A-Z][a-z]*)(?: (?=[a-z])(?i:\1))+(?![\w'-])")
PHRASE_TWICE = regex.compile(r"(?<![\w'-])((?:[a-z]++|^[A-Z][a-z]*+)(?: [a-z]++){1,2}) (?i:\1)(?![\w'-])")
# Sound grammar or emphasis often repeats these.
ON_PURPOSE = word_set("had that do very really so no many much far long big please now well yes ha bye etc")
# One phrase may end with these and the next start with them, as in "We checked in in the morning".
MAY_MEET = (PREPOSITIONS - {"of"}) | word_set("is was it you her can will there what one all more")
# Phrases that start with these may be meant twice: "same old same old", "to have to have".
MAY_ECHO = word_set("as et o same to")
LONGEST_ECHO = 5  # Of an unknown word that may be meant twice, as in "mahi mahi".


def repeated(sentence: str) -> Iterator[tuple[regex.Match[str], list[str]]]:
    """Each word or phrase that stands twice, perhaps by a slip, and it alone."""
    for pair in TWICE.finditer(sentence):
        word = pair[1].lower()
        # Any other word is meant if it stands three times, or is a name, as in "Rose rose".
        if word not in ON_PURPOSE and (word in FUNCTION_WORDS or pair[0] == f"{word} {word}"):
            yield pair, [pair[1]]
    for pair in PHRASE_TWICE.finditer(sentence):
        words = pair[1].lower().split()
        # Not "more and more and", "a spade a spade" or "per second per second".
        if CONJUNCTIONS.isdisjoint(words) and words[0] not in {"a", "an", "per", *words[1:]}:
            yield pair, [pair[1]]


def repeats(sentence: str, changes: Sequence[Scored]) -> Iterator[Scored]:
    """The changes that leave such a word once, with their chances. A model has proposed `changes`."""
    for pair, (word,) in repeated(sentence):
        if _is_never_meant_twice(word):
            yield Change(*pair.span(), word), PLAIN
        else:
            yield from weighed(pair, [word], changes, COMMONER)


def _is_never_meant_twice(words: str) -> bool:
    if " " in words:
        first, *_, last = words.lower().split()
        # A preposition may end one by chance, as in "hand in hand in the park".
        return last in ARTICLES or not (first in MAY_ECHO or last in PREPOSITIONS)
    return words.lower() not in MAY_MEET and (ordinary_band(words) > RARE or len(words) > LONGEST_ECHO)
