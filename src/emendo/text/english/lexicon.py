"""Which words English has, and how common they are. `scripts/build_lexicon.py` counts them."""

import gzip
import json
from functools import cache
from pathlib import Path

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


def is_likelier_a_slip(word: str, meant: str) -> bool:
    """Even clean text has slips, so a rare word is suspect beside one that is hundreds of times commoner."""
    return not band(word) or band(word) < min(RARE, band(meant) - 8)


@cache
def words_of_length(length: int, least_band: int) -> list[str]:
    return [word for word in ordinary_words(least_band) if len(word) == length]


@cache
def ordinary_words(least_band: int) -> list[str]:
    return [word for word, band in _bands().items() if band >= least_band and word.islower()]
