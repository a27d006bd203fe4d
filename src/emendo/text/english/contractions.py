"""Mistyped contractions. A model reads one by its ending, and guesses the rest."""

from functools import cache

import regex
from rapidfuzz.distance import OSA

from emendo.text.english.inflection import shared_base
from emendo.text.english.lexicon import RARE, band, ordinary_words

ENDING = regex.compile(r"n't$|'\w+$")


def is_another_contraction(word: str, reading: str) -> bool:
    """Whether a reading has another verb or subject than the nearest one, as "won't" for "dosn't" has."""
    if "'" not in word or "'" not in reading or band(word) >= RARE:
        return False
    slips = {other: OSA.distance(word, other) for other in _contractions()}
    if (least := min(slips.values())) > 1:
        return False
    head, nearest = ENDING.sub("", reading), [ENDING.sub("", one) for one in slips if slips[one] == least]
    return not any(other == head or shared_base(other, head) for other in nearest)


@cache
def _contractions() -> list[str]:
    return [word for word in ordinary_words(RARE) if "'" in word]
