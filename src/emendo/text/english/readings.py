"""What a rare word may have been meant for: a known word near it, two words, or a possessive.

Each reading comes with the traits that its letters give it.
"""

from collections.abc import Iterator
from functools import lru_cache

import regex
from rapidfuzz.distance import OSA, Indel

from emendo.text.english.collocations import BREAK, neighbours
from emendo.text.english.inflection import analyses, regularised, verb_odds
from emendo.text.english.lexicon import (
    COMMON,
    RARE,
    band,
    drops_a_word,
    is_likelier_a_slip,
    near_words,
    ordinary_band,
    partings,
)
from emendo.text.english.negations import may_mean_the_opposite, with_its_own_prefix
from emendo.text.english.words import FUNCTION_WORDS, PARTED, QUANTIFIERS

type Traits = dict[str, float]

WORD = regex.compile(
    r"(?<![\w'.-])(?:[a-z]{3,24}(?:'[st])?|^[A-Z][a-z]{2,19}|[A-Z][a-z]{2,18}s)(?![\w'-]|\.\w)"
)
# One of a word's two parts, as in "well-knwon". With more, it is likelier the name of a file or a package.
PART = regex.compile(
    r"(?<![\w'.-])(?:[a-z]{4,24}(?=-(?P<other>[a-z]++)(?![\w'-]|\.\w)))"
    r"|(?<=(?<![\w'.-])(?P<other>[A-Za-z][a-z]*)-)[a-z]{4,24}(?![\w'-]|\.\w)"
)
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
AMONG_CAPITALS = regex.compile(r"(?<=\b[A-Z]\w*\.? )|\w+ [A-Z]")
DOUBLED = regex.compile(r"(.)\1")
# These start real compounds, where other function words have only lost their space.
PARTICLES = frozenset({"over", "under", "out", "up", "down", "off"})
SHORT_NAME = 5
SURELY_A_NOUN = -6


def respellable(sentence: str) -> Iterator[tuple[regex.Match[str], dict[str, Traits]]]:
    """Each rare word that has other readings, and those."""
    for word in WORD.finditer(sentence):
        if _is_rare(word[0]) and word[0].lower() not in PARTED:
            is_name = word.start() > 0 and not word[0].islower()
            if others := _as_an_owner(word) | ({} if is_name else _other_readings(word[0])):
                yield word, others
    for part in PART.finditer(sentence):
        if not band(part[0]) and ordinary_band(part["other"]) >= COMMON and (others := _as_a_part(part[0])):
            yield part, others


def _as_a_part(word: str) -> dict[str, Traits]:
    return {
        other: traits
        for other, traits in _other_readings(word).items()
        if OSA.distance(word, other) == 1 and " " not in other
    }


@lru_cache(4096)
def _is_rare(word: str) -> bool:
    """That "Sayed" is a name does not make "sayed" a word."""
    return band(word) < RARE or (word.islower() and ordinary_band(word) < RARE and bool(regularised(word)))


def _as_an_owner(word: regex.Match[str]) -> dict[str, Traits]:
    """The word as a possessive, if it is a common one with an "s", and what follows could be owned."""
    if band(owner := word[0].removesuffix("s")) < COMMON:
        return {}
    before, after = neighbours(word)
    if before in QUANTIFIERS | {"these", "those"} or after in FUNCTION_WORDS | {BREAK}:
        return {}
    if band(owner) > ordinary_band(owner) and _is_a_whole_name(word, before, after):
        return {}
    return {f"{owner}'s": {"owner": 1, "owner with a capital": not owner.islower()}}


def _is_a_whole_name(word: regex.Match[str], before: str, after: str) -> bool:
    """As in "the Martians", "Ms Davids", "Lloyds Bank" and "Nevers scored"."""
    among_capitals = AMONG_CAPITALS.match(word.string, word.start())
    verb = any(
        form in ("past", "ing") or (form == "s" and verb_odds(base) > SURELY_A_NOUN)
        for base, form in analyses(after).items()
    )
    return before == "the" or bool(among_capitals) or verb


@lru_cache(4096)
def _other_readings(word: str) -> dict[str, Traits]:
    if word.endswith("'s"):
        return {f"{owner}'s": traits for owner, traits in _other_readings(word[:-2]).items()}
    lower = word.lower()
    # What may be a name, or has been seen in clean text, is given less room.
    unknown = word == lower and not band(word)
    slips = 2 if unknown and len(word) > 4 else 1
    near = [other for other in near_words(lower, slips) if is_likelier_a_slip(word, other)]
    near = [
        other for other in near if not (drops_a_word(lower, other) or may_mean_the_opposite(lower, other))
    ]
    found = {other: _respelt(lower, other) for other in near + with_its_own_prefix(lower)}
    found |= {" ".join(parts): _parted(*parts) for parts in partings(lower) if not _may_be_negated(*parts)}
    found |= {other: {"band": ordinary_band(other), "irregular form": 1} for other in regularised(lower)}
    if word == lower:
        return found
    # Many a short name is one slip from a noun or a verb.
    return {
        other.capitalize(): traits
        for other, traits in found.items()
        if other.split()[0] in FUNCTION_WORDS or (len(word) > SHORT_NAME and " " not in other)
    }


def _may_be_negated(first: str, second: str) -> bool:
    """As "inadvisable" is, and "inthe" is not."""
    return first == "in" and second not in FUNCTION_WORDS


def _parted(first: str, second: str) -> Traits:
    return {
        "parted": 1,
        "letters parted": len(first + second) / 4,
        "parted before a function word": second in FUNCTION_WORDS,
        "parted after a function word": first in FUNCTION_WORDS - PARTICLES,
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
