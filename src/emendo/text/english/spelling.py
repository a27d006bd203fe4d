"""A dictionary for non-words. A model that reads word pieces often sees that one is wrong, but not how.

A rare word's readings compete in one softmax with the word as it stands, by their letters, their neighbours
and the model's opinion. `scripts/fit_spelling.py` fits the weights of those traits.
"""

import math
from collections.abc import Iterator, Sequence

import regex

from emendo.text.english.collocations import by_chance, go_together, neighbours
from emendo.text.english.inflection import analyses, regularised
from emendo.text.english.lexicon import COMMON, band, ordinary_band
from emendo.text.english.readings import SHORT_NAME, WORD, Traits, respellable
from emendo.text.passages import Change, Scored

LEAST_CHANCE = 0.1
DOUBLED = regex.compile(r"(\w+(\w))\2(?:ed|ing)")
WEIGHTS = {
    "as it stands": -2.43,
    "band": 0.33,
    "doubles before its ending": 1.56,
    "form of a known word": 2.55,
    "has a capital": 1.59,
    "irregular form": -1.38,
    "its band": 1.72,
    "its length": -0.12,
    "letters dropped": 1.05,
    "letters parted": 1.65,
    "only swapped": 1.13,
    "other first letter": -1.86,
    "other letters": -0.64,
    "other uncommon words": 0.51,
    "other words": 0.61,
    "owner": 0.63,
    "owner with a capital": 4.68,
    "parted": -8.48,
    "parted after a function word": 3.07,
    "parted before a function word": 1.66,
    "parted into a common pair": 2.06,
    "quoted": 1.87,
    "rare pairs": -0.96,
    "rarer than chance": -2.21,
    "slips a letter": -9.09,
    "slips but for doubling": -0.5,
    "slips in sound": -1.14,
    "the model changes it": -0.98,
    "the model writes half of it": 1.1,
    "the model writes it": 4.32,
    "the model's doubt": -0.59,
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
    irregular, doubled = regularised(word), DOUBLED.fullmatch(word)
    bases = set() if irregular else analyses(word).keys() - {word}
    return {
        "as it stands": 1,
        "its band": ordinary_band(word) if irregular else band(word),
        "the model changes it": bool(changes),
        "quoted": sentence[: match.start()].endswith(('"', "(")),
        "other uncommon words": math.log1p(sum(band(other) < COMMON for other in others)),
        "other words": math.log1p(len(others)),
        "its length": min(len(word), 10),
        "has a capital": written != word,
        "form of a known word": any(ordinary_band(base) > 2 for base in bases),
        "doubles before its ending": bool(doubled and ordinary_band(doubled[1])),
    }
