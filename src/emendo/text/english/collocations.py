"""Which words often stand side by side. `scripts/build_lexicon.py` counts the pairs.

Each common pair sets the bit that its hash names, so about one other pair in 25 passes for common too.
"""

import zlib
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import regex

from emendo.text.english.lexicon import band

FILE = Path(__file__).with_name("collocations.npz")
BITS = 1 << 22
LEAST_COUNT = 20
# It stands for either end of a sentence, and for any punctuation or number.
BREAK = "."
TOKEN = regex.compile(r"([a-z]+(?:'[a-z]+)?)|[^\sa-z]")
# On the lexicon's scale: a break, all the words together, and the least count.
BREAK_BAND, TOTAL_BAND, LEAST_BAND = 22, 24, LEAST_COUNT.bit_length() - 1


def tokens(text: str) -> list[str]:
    return [BREAK, *(word or BREAK for word in TOKEN.findall(text.lower())), BREAK]


def neighbours(word: regex.Match[str]) -> tuple[str, str]:
    return tokens(word.string[: word.start()])[-2], tokens(word.string[word.end() :])[1]


def bit(first: str, second: str) -> int:
    return zlib.crc32(f"{first} {second}".encode()) % BITS


def go_together(first: str, second: str) -> bool:
    byte, place = divmod(bit(first, second), 8)
    return bool(_common()[byte] >> place & 1)


def common_pairs(*words: str) -> int:
    """How many neighbours in a run of words go together."""
    return sum(go_together(*pair) for pair in pairwise(words))


def by_chance(first: str, second: str) -> int:
    """How often chance alone would pair two words, in bands above the least count of a common pair."""
    bands = (BREAK_BAND if word == BREAK else band(word) for word in (first, second))
    return sum(bands) - TOTAL_BAND - LEAST_BAND


@cache
def _common() -> bytes:
    with np.load(FILE) as stored:
        return bytes(stored["bits"])
