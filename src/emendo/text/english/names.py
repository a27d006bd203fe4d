"""Names and slips that look alike: an unknown first word, and a name in lower case."""

from functools import lru_cache

import regex
from rapidfuzz.distance import OSA

from emendo.text.english.inflection import analyses, verb_odds
from emendo.text.english.lexicon import COMMON, band, is_a_name, near_words, ordinary_band
from emendo.text.english.words import AUXILIARIES, FUNCTION_WORDS, OPENERS, PARTED
from emendo.text.guards import WORD
from emendo.text.passages import Change

FIRST_WORDS = regex.compile(r"\W*+(?P<first>[A-Z][a-z]+)(?:,| (?P<second>[a-z]+))")
# Few names that are longer lie so near a word, and few slips are of words that are commoner.
LONGEST_LOOKALIKE, EVERYDAY = 7, COMMON + 6


@lru_cache(4096)
def mistyped_as_a_name(word: str) -> list[str]:
    """The commoner words that a name in lower case is one slip from, as "grammer" and "wight" are."""
    if not word.islower() or not is_a_name(word):
        return []
    return [other for other in near_words(word, 1) if ordinary_band(other) > band(word)]


def respells_a_person(source: str, change: Change) -> bool:
    """Whether a change is to an unknown word in a name's place, as in "Coffey is" or "Desiree, call me"."""
    words = FIRST_WORDS.match(source)
    if not words or band(name := words["first"]) or change.start >= words.end("first"):
        return False
    if words["second"] and not _may_follow_a_name(words["second"]):
        return False
    result = change.applied(source)
    new = "".join(WORD.findall(result)[:1]).lower()
    if name in result or name.lower() in PARTED or _often_opens(new):
        return False
    return len(name) <= LONGEST_LOOKALIKE or OSA.distance(name.lower(), new) > len(name) // 4


def _often_opens(word: str) -> bool:
    return word.split("'")[0] in OPENERS or word.endswith(("ly", "ing")) or ordinary_band(word) >= EVERYDAY


def _may_follow_a_name(word: str) -> bool:
    if word in FUNCTION_WORDS:
        return word == "and" or word in AUXILIARIES - {"are", "were"}
    return any(form == "past" or verb_odds(base) >= 0 for base, form in analyses(word).items() if band(base))
