"""Outputs of a reverse model that no learner would have written."""

from enum import Enum

import regex
from rapidfuzz.distance import Indel

# One to eight words three times running, or a letter or syllable five times.
LOOP = regex.compile(r"(?<!\S)((?:\S+ ){1,8}?)\1\1|(\S{1,4}?)\2{4}")
# Byte-level units can add up to broken UTF-8, which decodes as U+FFFD.
GARBLED = regex.compile(r"[\ufffd\p{Cc}]")
LEAST_SIMILARITY = 0.6


class Dropped(Enum):
    """Why a sentence has no pair."""

    TOO_LONG = "too long"
    UNFINISHED = "unfinished"
    EMPTY = "empty"
    GARBLED = "garbled"
    LOOPING = "looping"
    UNRELATED = "unrelated"


def fault(output: str, clean: str) -> Dropped | None:
    """What the clean sentence has itself is no fault."""
    if not output:
        return Dropped.EMPTY
    for reason, pattern in (Dropped.GARBLED, GARBLED), (Dropped.LOOPING, LOOP):
        if pattern.search(output + " ") and not pattern.search(clean + " "):
            return reason
    if Indel.normalized_similarity(output.lower(), clean.lower()) < LEAST_SIMILARITY:
        return Dropped.UNRELATED
    return None
