"""Which words English has, and how common they are. `scripts/build_lexicon.py` counts them."""

import gzip
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from rapidfuzz.distance import OSA

from emendo.text.english.words import FUNCTION_WORDS, PREFIXES

FILE = Path(__file__).with_name("lexicon.json.gz")
# Bands are the base-2 logarithm of a count in about 30 million words.
COMMON = 7
RARE = 4


@cache
def _bands() -> dict[str, int]:
    bands: dict[str, int] = {}
    for band, words in enumerate(json.loads(gzip.decompress(FILE.read_bytes()))["bands"]):
        bands.update(dict.fromkeys(words.split(), band))
    return bands


def band(word: str) -> int:
    """How common a word is in lower case or as a name; 0 if it is unknown."""
    stem = word.lower().removesuffix("'s")
    return max(_bands().get(stem, 0), _bands().get(stem.capitalize(), 0))


def ordinary_band(word: str) -> int:
    """The same, with names counted as unknown."""
    return _bands().get(word.lower().removesuffix("'s"), 0)


def is_a_name(word: str) -> bool:
    """Whether a word is far commoner with a capital."""
    return band(word) - ordinary_band(word) >= RARE


def is_likelier_a_slip(word: str, meant: str) -> bool:
    """Even clean text has slips, so a rare word is suspect beside one that is hundreds of times commoner."""
    return not band(word) or band(word) < min(RARE, band(meant) - 8)


def respells(word: str, other: str, letters_per_slip: int) -> bool:
    return OSA.distance(word, other) <= max(1, max(len(word), len(other)) // letters_per_slip)


def partings(word: str) -> Iterator[tuple[str, str]]:
    """Each pair of ordinary words that would run together as `word`."""
    for parts in ((word[:cut], word[cut:]) for cut in range(1, len(word))):
        least = RARE if FUNCTION_WORDS.intersection(parts) else RARE + 1
        if all(part in FUNCTION_WORDS or _is_whole_word(part, least) for part in parts):
            yield parts


def _is_whole_word(part: str, least_band: int) -> bool:
    return len(part) > 2 and part not in PREFIXES and ordinary_band(part) >= least_band


def drops_a_word(written: str, kept: str) -> bool:
    """As "made" does of "madeno". One stray letter is likelier a slip of the finger than a word."""
    return any(kept in parts for parts in partings(written)) and len(written) > len(kept) + 1


def near_words(word: str, slips: int) -> Iterator[str]:
    """The ordinary words, other than rare ones, that are within so many slips of `word`."""
    (own,) = _letters(np.array([word]))
    for length in range(len(word) - slips, len(word) + slips + 1):
        words, letters = _words_of_length(length)
        # A slip adds one letter and drops one at most, which rules out most words at little cost.
        close = np.maximum(np.bitwise_count(letters & ~own), np.bitwise_count(own & ~letters)) <= slips
        yield from (other for other in words[close].tolist() if OSA.distance(word, other) <= slips)


@cache
def _words_of_length(length: int) -> tuple[np.ndarray, np.ndarray]:
    words = np.array([word for word in ordinary_words(RARE) if len(word) == length], str)
    return words, _letters(words)


def _letters(words: np.ndarray) -> np.ndarray:
    """For each of some words of one length, a bit for each letter that it has."""
    return np.asarray(np.bitwise_or.reduce(1 << words[:, None].view(np.uint32) % 32, axis=1))


@cache
def ordinary_words(least_band: int) -> list[str]:
    return [word for word, band in _bands().items() if band >= least_band and word.islower()]
