"""A dictionary for non-words. A model that reads word pieces often sees that one is wrong, but not how.

A rare word's readings compete in one softmax: each known word that is near it, each way to part it in two,
and the word as it stands. `scripts/fit_spelling.py` fits the weights of their traits.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex
from rapidfuzz.distance import OSA, Indel

from emendo.text.english.inflection import analyses
from emendo.text.english.lexicon import RARE, band, is_likelier_a_slip, near_words, ordinary_band
from emendo.text.english.slips import PARTED
from emendo.text.english.words import FUNCTION_WORDS
from emendo.text.passages import Change, Scored

type Traits = dict[str, float]

WORD = regex.compile(r"(?<![\w'.-])(?:[a-z]{3,20}|^[A-Z][a-z]{2,19})(?![\w'-]|\.\w)")
SOUNDS = [
    (regex.compile(letters), sound)
    for letters, sound in {
        "ph": "f",
        "(?<=[^aeiou])e$": "",
        "c(?=[eiy])|z|ti(?=[oa])|sh": "s",
        "ck|[cq]": "k",
        "[aeiouy]+": "a",
    }.items()
]
DOUBLED = regex.compile(r"(.)\1")
# These start real compounds, where other function words have only lost their space.
PARTICLES = frozenset({"over", "under", "out", "up", "down", "off"})
LEAST_CHANCE = 0.1
SHORT_NAME = 5
WEIGHTS = {
    "as it stands": 2.15,
    "band": 0.42,
    "band of the rarer part": 0.16,
    "form of a known word": 1.93,
    "has a capital": 1.52,
    "its band": 1.73,
    "its length": -0.28,
    "letters dropped": 1.01,
    "only swapped": 0.79,
    "other first letter": -1.75,
    "other letters": -0.77,
    "parted": -4.17,
    "parted after a function word": 2.56,
    "parted before a function word": 1.38,
    "slips a letter": -6.01,
    "slips but for doubling": -0.59,
    "slips in sound": -1.1,
    "the model writes it": 4.86,
    "the model's doubt": -0.61,
}


def respellings(sentence: str, changes: Sequence[Scored]) -> Iterator[Scored]:
    """The likeliest other reading of each rare word, with its chance. A model has proposed `changes`."""
    for word, traits in readings(sentence, changes):
        odds = {
            reading: math.exp(sum(WEIGHTS[name] * value for name, value in own.items()))
            for reading, own in traits.items()
        }
        best = max((reading for reading in odds if reading != word[0]), key=odds.__getitem__)
        chance = odds[best] / sum(odds.values())
        # Most short strings are next to some word, and many are abbreviations or names.
        backed = traits[best]["the model writes it"] or traits[best].get("only swapped")
        if chance >= LEAST_CHANCE and (backed or len(word[0]) > (3 if word[0].islower() else SHORT_NAME)):
            yield Change(*word.span(), best), chance


def readings(
    sentence: str, changes: Sequence[Scored]
) -> Iterator[tuple[regex.Match[str], dict[str, Traits]]]:
    """Each rare word that has other readings, and the traits of them all."""
    for word, others in respellable(sentence):
        own = [scored for scored in changes if scored[0].start < word.end() and word.start() < scored[0].end]
        traits = {reading: some | _as_written(reading, own) for reading, some in others.items()}
        yield word, traits | {word[0]: _as_it_stands(word[0])}


def respellable(sentence: str) -> Iterator[tuple[regex.Match[str], dict[str, Traits]]]:
    """Each rare word that has other readings, and those."""
    for word in WORD.finditer(sentence):
        if band(word[0]) < RARE and word[0].lower() not in PARTED and (others := _other_readings(word[0])):
            yield word, others


def _as_written(reading: str, changes: Sequence[Scored]) -> Traits:
    for change, probability in changes:
        if f" {reading.lower()} " in f" {change.replacement.lower()} ":
            return {"the model writes it": 1, "the model's doubt": -math.log(probability + 1e-3)}
    return {"the model writes it": 0}


def _as_it_stands(written: str) -> Traits:
    word = written.lower()
    return {
        "as it stands": 1,
        "its band": band(word),
        "its length": min(len(word), 10),
        "has a capital": written != word,
        "form of a known word": any(ordinary_band(base) > 2 for base in analyses(word) if base != word),
    }


@lru_cache(4096)
def _other_readings(word: str) -> dict[str, Traits]:
    lower = word.lower()
    # What may be a name, or has been seen in clean text, is given less room.
    unknown = word == lower and not band(word)
    slips = 2 if unknown and len(word) > 4 else 1
    near = [other for other in near_words(lower, slips) if is_likelier_a_slip(word, other)]
    found = {other: _respelt(lower, other) for other in near}
    for parts in ((word[:cut], word[cut:]) for cut in range(1, len(word)) if word == lower):
        if all(ordinary_band(part) > RARE and (len(part) > 2 or part in FUNCTION_WORDS) for part in parts):
            found[" ".join(parts)] = {
                "parted": 1,
                "band of the rarer part": min(map(ordinary_band, parts)),
                "parted before a function word": parts[1] in FUNCTION_WORDS,
                "parted after a function word": parts[0] in FUNCTION_WORDS - PARTICLES,
            }
    if word == lower:
        return found
    # Many a short name is one slip from a noun or a verb.
    return {
        other.capitalize(): traits
        for other, traits in found.items()
        if len(word) > SHORT_NAME or other in FUNCTION_WORDS
    }


def _respelt(word: str, meant: str) -> Traits:
    return {
        "band": ordinary_band(meant),
        "slips a letter": OSA.distance(word, meant) / len(word),
        "slips but for doubling": OSA.distance(_single(word), _single(meant)),
        "slips in sound": OSA.distance(_sound(word), _sound(meant)),
        "other letters": Indel.distance(sorted(word), sorted(meant)),
        "only swapped": sorted(word) == sorted(meant) and OSA.distance(word, meant) == 1,
        "letters dropped": max(len(meant) - len(word), 0),
        "other first letter": word[0] != meant[0],
    }


def _single(word: str) -> str:
    return DOUBLED.sub(r"\1", word)


@lru_cache(1024)
def _sound(word: str) -> str:
    for letters, sound in SOUNDS:
        word = letters.sub(sound, word)
    return _single(word)
