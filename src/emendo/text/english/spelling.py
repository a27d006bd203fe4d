"""A dictionary for non-words. A model that reads word pieces often sees that one is wrong, but not how.

A rare word's readings compete in one softmax with the word as it stands, by their letters, their neighbours
and the model's opinion. `scripts/fit_spelling.py` fits the weights of those traits.
"""

import math
from collections.abc import Iterator, Sequence

import regex

from emendo.text.english.collocations import by_chance, go_together, neighbours
from emendo.text.english.inflection import analyses
from emendo.text.english.lexicon import COMMON, band, ordinary_band
from emendo.text.english.readings import SHORT_NAME, WORD, Traits, respellable
from emendo.text.passages import Change, Scored

LEAST_CHANCE = 0.1
WEIGHTS = {
    "as it stands": -2.44,
    "band": 0.34,
    "form of a known word": 2.56,
    "has a capital": 1.64,
    "its band": 1.72,
    "its length": -0.1,
    "letters dropped": 1.07,
    "letters parted": 1.73,
    "only swapped": 1.13,
    "other first letter": -1.95,
    "other letters": -0.62,
    "other uncommon words": 0.55,
    "other words": 0.62,
    "owner": 0.84,
    "owner with a capital": 4.66,
    "parted": -8.6,
    "parted after a function word": 3.25,
    "parted before a function word": 1.82,
    "parted into a common pair": 2.13,
    "quoted": 1.95,
    "rare pairs": -0.98,
    "rarer than chance": -2.17,
    "slips a letter": -9.2,
    "slips but for doubling": -0.5,
    "slips in sound": -1.14,
    "the model changes it": -1.28,
    "the model writes half of it": 0.3,
    "the model writes it": 4.1,
    "the model's doubt": -0.58,
}


def respellings(sentence: str, changes: Sequence[Scored]) -> Iterator[Scored]:
    """The likeliest other reading of each rare word, with its chance. A model has proposed `changes`."""
    for word, traits in contenders(sentence, changes):
        odds = {
            reading: math.exp(sum(WEIGHTS[name] * value for name, value in own.items()))
            for reading, own in traits.items()
        }
        best = max((reading for reading in odds if reading != word[0]), key=odds.__getitem__)
        chance = odds[best] / sum(odds.values())
        if chance >= LEAST_CHANCE and _is_backed(word[0], traits[best]):
            yield Change(*word.span(), best), chance


def _is_backed(word: str, reading: Traits) -> bool:
    """Most short strings are next to some word, and many are abbreviations or names."""
    if reading.get("the model writes it") or reading.get("only swapped"):
        return True
    return len(word) > (3 if word.islower() else SHORT_NAME)


def contenders(
    sentence: str, changes: Sequence[Scored]
) -> Iterator[tuple[regex.Match[str], dict[str, Traits]]]:
    """Each rare word that has other readings, and the traits of them all."""
    for word, others in respellable(sentence):
        own = [scored for scored in changes if scored[0].start < word.end() and word.start() < scored[0].end]
        before, after = neighbours(word)
        traits = {
            reading: some | _as_written(reading, own) | _between(reading, before, after)
            for reading, some in others.items()
        }
        yield word, traits | {word[0]: _as_it_stands(word, own)}


def _as_written(reading: str, changes: Sequence[Scored]) -> Traits:
    for change, probability in changes:
        if f" {reading.lower()} " in f" {change.replacement.lower()} ":
            return {"the model writes it": 1, "the model's doubt": -math.log(probability + 1e-3)}
    written = {change.replacement.strip().lower() for change, _ in changes}
    return {"the model writes half of it": not written.isdisjoint(reading.lower().split())}


def _between(reading: str, before: str, after: str) -> Traits:
    """How well a reading goes with its neighbours, and its own two words with each other."""
    words = reading.lower().split()
    sides = (before, words[0]), (words[-1], after)
    rare = [pair for pair in sides if not go_together(*pair)]
    return {
        "rare pairs": len(rare),
        "rarer than chance": sum(max(by_chance(*pair), 0) for pair in rare) / 4,
        "parted into a common pair": len(words) > 1 and go_together(*words),
    }


def _as_it_stands(match: regex.Match[str], changes: Sequence[Scored]) -> Traits:
    sentence, written = match.string, match[0]
    word, others = written.lower(), [other for other in WORD.findall(sentence) if other != written]
    return {
        "as it stands": 1,
        "its band": band(word),
        "the model changes it": bool(changes),
        "quoted": sentence[: match.start()].endswith(('"', "(")),
        "other uncommon words": math.log1p(sum(band(other) < COMMON for other in others)),
        "other words": math.log1p(len(others)),
        "its length": min(len(word), 10),
        "has a capital": written != word,
        "form of a known word": any(ordinary_band(base) > 2 for base in analyses(word) if base != word),
    }
