"""Checks that a change to English mends its form, and leaves its meaning and its dialect alone."""

import regex
from rapidfuzz.distance import OSA, Prefix

from emendo.text.english.abbreviations import runs_on
from emendo.text.english.articles import guesses_a_sound
from emendo.text.english.contractions import is_another_contraction
from emendo.text.english.dialects import are_variants, loses_its_suffix, trades_an_idiom
from emendo.text.english.idioms import mends_an_idiom
from emendo.text.english.inflection import analyses, shared_base
from emendo.text.english.keyboards import misreads_a_mark
from emendo.text.english.language import in_foreign_clause
from emendo.text.english.lexicon import COMMON, RARE, band, drops_a_word, is_a_name, ordinary_band, respells
from emendo.text.english.literals import alters_a_citation, respells_a_part
from emendo.text.english.names import mistyped_as_a_name, respells_a_person
from emendo.text.english.negations import (
    halves_a_negation,
    is_negative,
    may_mean_the_opposite,
    mends_a_negation,
    with_its_own_prefix,
)
from emendo.text.english.spacing import parts_an_identifier
from emendo.text.english.traps import falls_into_a_trap
from emendo.text.english.words import FUNCTION_WORDS, NUMBERS, ORDINALS, PARTED, PREFIXES
from emendo.text.guards import WORD, touches
from emendo.text.passages import Change
from emendo.text.view import STAND_IN

FOREIGN_WORD = regex.compile(r"\b[a-zA-Z']*(?![a-zA-Z])[\p{L}\p{M}][\w']*")
LOWER_CASE = regex.compile(r" ?\p{Ll}")
PREFIX = regex.compile(r"^(?:\L<prefixes>|post|in|over|under)", prefixes=PREFIXES)
STRETCHED, REPEATED = regex.compile(r"(.)\1\1"), regex.compile(r"(.)\1+")
# The word before a stand-in depends on what it stands for: "in a.py", but "on localhost".
LEAD_IN = regex.compile(rf"""(?<![\w-])(?:an?|the|in|on|at) (?=["'(]?{regex.escape(STAND_IN)})""")
HARMS = (
    parts_an_identifier,
    respells_a_part,
    respells_a_person,
    alters_a_citation,
    guesses_a_sound,
    misreads_a_mark,
    falls_into_a_trap,
    halves_a_negation,
    trades_an_idiom,
)


def keeps_meaning(source: str, change: Change) -> bool:
    start, end, replacement = change
    if mends_an_idiom(source, change):  # The word that is meant may be a rare one.
        return True
    if touches(FOREIGN_WORD, source, change) or FOREIGN_WORD.search(replacement):
        return False
    if any(harms(source, change) for harms in HARMS):
        return False
    old, new = WORD.findall(source[start:end]), WORD.findall(replacement)
    lost = [word for word in old if word not in new]
    gained = [word for word in new if word not in old]
    if STAND_IN in source and _lead_ins(source) != _lead_ins(change.applied(source)):
        return False
    if any(word.isupper() and len(word) > 1 and word.lower() in map(str.lower, gained) for word in lost):
        return False  # Capitals throughout are the writer's choice.
    if replacement.rstrip().endswith(".") and LOWER_CASE.match(source, end) and not old + new:
        return False  # It would start a sentence with no capital.
    if _letters(old) == _letters(new):
        if runs_on(source, start) or (source[start:end] == "." and runs_on(source, end + 1)):
            return False  # An abbreviation keeps its stop, and no capital follows it.
        return not in_foreign_clause(source, start, end)
    opener = WORD.search(source)
    return (
        (is_negative(old) == is_negative(new) or mends_a_negation(source[:start], source[end:], lost, gained))
        and _same_numbers(lost, gained)
        and all(_may_go(word, gained, opener is not None and word == opener[0]) for word in lost)
        and all(_may_come(word, lost, source) for word in gained)
        and not in_foreign_clause(source, start, end)
    )


def _lead_ins(text: str) -> list[str]:
    return LEAD_IN.findall(text.lower())


def _letters(words: list[str]) -> str:
    return "".join(words).lower().replace("'", "")


def _same_numbers(lost: list[str], gained: list[str]) -> bool:
    old, new = ({word.lower().removesuffix("s") for word in side} & NUMBERS for side in (lost, gained))
    return old == new or (not old and any(band(word) < RARE for word in lost))


def _may_go(word: str, gained: list[str], opens_sentence: bool) -> bool:
    """A common word may be replaced. A name or a rare word may only be inflected, or respelt if unknown."""
    lower, others = word.lower(), [other.lower() for other in gained]
    if any(are_variants(lower, other) or is_another_contraction(lower, other) for other in others):
        return False
    if len(others) == 1 and band(word) < RARE and may_mean_the_opposite(lower, others[0]):
        return False
    if lower.split("'")[0] in FUNCTION_WORDS or _letters([lower]).removesuffix("s") in _letters(others):
        return True
    # An unknown first word is a name, if a name would take its place.
    for_a_name = not band(word) and any(map(is_a_name, others))
    may_be_one = not opens_sentence or band(word) > ordinary_band(word) or for_a_name
    is_name = may_be_one if word[0].isupper() else is_a_name(word)
    if (ordinary_band(word) >= COMMON or lower in PARTED) and not is_name:
        return True
    if any(shared_base(lower, other) for other in others):
        return True
    if any(other in gained for other in mistyped_as_a_name(word)):
        return True
    if is_name:
        # Only names as well known as "English" or "Saturday" can be told from other people's names.
        famous = [other for other in others if band(other) > COMMON + 1]
        return not band(word) and len(word) > 5 and any(respells(lower, other, 4) for other in famous)
    if lower.endswith("'s"):  # That both words own something is no likeness.
        return _uncommon_may_go(lower.removesuffix("'s"), [other.removesuffix("'s") for other in others])
    return _uncommon_may_go(lower, others)


def _uncommon_may_go(word: str, others: list[str]) -> bool:
    """The likelier a word is to be real, the closer its replacement must be."""
    if ordinary_band(word) >= RARE:  # It is no slip, so it may only be confused or take another ending.
        return any(_is_close(word, other, 2) for other in others)
    if any(drops_a_word(word, other) for other in others) or loses_its_suffix(word, others):
        return False
    if len(others) == 1 and _may_be_a_number(word, others[0]):
        return False
    if STRETCHED.search(word):  # As "sooo" is, which is no slip for "soon".
        return any(REPEATED.sub(r"\1", word) == REPEATED.sub(r"\1", other) for other in others)
    if _is_derived(word):
        return any(OSA.distance(word, other) == 1 or other in with_its_own_prefix(word) for other in others)
    respelt = [other for other in [*others, "".join(others)] if respells(word, other, 2)]
    seen = any(ordinary_band(base) for base, form in analyses(word).items() if form != "degree")
    return any(not seen or _is_close(word, other, 1) for other in respelt)


def _may_be_a_number(word: str, reading: str) -> bool:
    """As "fith" may, though "faith" is as near. A model can tell where a function word is due."""
    numbers, slips = NUMBERS | ORDINALS, OSA.distance(word, reading)
    if reading.removesuffix("s") in numbers or reading in FUNCTION_WORDS:
        return False
    return slips == 1 and any(OSA.distance(word, number) == 1 for number in numbers)


def _is_close(word: str, other: str, slips: int) -> bool:
    return OSA.distance(word, other) <= slips or Prefix.similarity(word, other) > 3


def _is_derived(word: str) -> bool:
    """Whether a word is a known one with a prefix, and so may well be real."""
    stem = PREFIX.sub("", word)
    return len(stem) >= 6 and stem != word and ordinary_band(stem) >= 4


def _may_come(word: str, lost: list[str], source: str) -> bool:
    """A model may not coin a word, or bring in a name."""
    lower, others = word.lower(), [other.lower() for other in lost]
    if ordinary_band(word) >= 2 or lower in FUNCTION_WORDS or _stands_in(lower, source):
        return True
    if band(word):
        return any(respells(lower, other, 2) for other in others)
    return any(other == lower.removesuffix("s") for other in others)


def _stands_in(word: str, source: str) -> bool:
    return word.split("'")[0] in regex.findall(r"\w+", source.lower())
