"""Checks that hold in any language, between what a model proposes and what a writer is shown."""

from unicodedata import normalize

import regex
from rapidfuzz.distance import Indel

from emendo.text.passages import Change
from emendo.text.view import STAND_IN, UNSEEN

WORD = regex.compile(r"\w+(?:'\w+)*")
# Addresses, numbers with their signs and units, identifiers, "T.V.", "name(s)", and symbols such as "<s>".
PROTECTED = regex.compile(
    rf"{regex.escape(STAND_IN)}[(\[]?|(?<!\w)[-+−]?\w*\p{{N}}\w*(?:[-–.,:/]\w*\p{{N}}\w*)*%?|\b\p{{Ll}}{{1,20}}\p{{Lu}}\w*"
    r"|::|-{3,}|\b\p{L}++[(\[]\p{Ll}{1,4}[)\]]\p{L}*|(?<!\S)[(\[](?:\p{Ll}{1,5}|\p{Lu})[)\]]\p{Ll}+"
    rf"|\b(?:\p{{Lu}}\.)+\p{{Lu}}\b|<[^\s<>]{{1,20}}>|\[[A-Z]+\]|[\p{{S}}#%*@\\_{{}}\[\]{UNSEEN}]"
)
UNTIDY = regex.compile(r"[^\S ]|  |(\W)\1{3}")
STUTTER = regex.compile(r"(?i)\b(\w+(?: \w+)?) \1\b")
SINGLE_QUOTES = regex.compile(r"(?<!\w)'\w(?:[^']|\b'\b)*+'")
MOST_ADDED_WORDS = 4
MOST_LOST_WORDS = 4
LEAST_SIMILARITY = 0.6


def is_invented(source: str, target: str) -> bool:
    """Whether an output is too far from its source to be a correction of it."""
    limit = max(12, round((len(source) + len(target)) * (1 - LEAST_SIMILARITY)))
    return Indel.distance(source.lower(), target.lower(), score_cutoff=limit) > limit


def is_safe(source: str, change: Change) -> bool:
    """Whether a change is small, and leaves alone what is not prose."""
    start, end, replacement = change
    old, new = WORD.findall(source[start:end]), WORD.findall(replacement)
    if not -MOST_LOST_WORDS <= len(new) - len(old) <= MOST_ADDED_WORDS:
        return False
    if PROTECTED.search(replacement) or UNTIDY.search(replacement):
        return False
    if start == len(source) and source.endswith(STAND_IN):
        return False  # A final mark could be taken for part of the address.
    result = change.applied(source)
    if any(count(result) > count(source) for count in (_stutters, _unpaired)) or not result.strip():
        return False
    if len(SINGLE_QUOTES.findall(result)) < len(SINGLE_QUOTES.findall(source)):
        return False
    return PROTECTED.findall(result) == PROTECTED.findall(source) and not touches(PROTECTED, source, change)


def touches(pattern: regex.Pattern[str], source: str, change: Change) -> bool:
    """Whether a change overlaps a match of `pattern`, lands inside one, or fuses a word to one."""
    start, end, replacement = change
    before, after = (source[:start] + replacement)[-1:], (replacement + source[end:])[:1]
    return any(
        (match.start() < end and start < match.end())
        or (match.end() == start and after.isalnum())
        or (match.start() == end and before.isalnum())
        for match in pattern.finditer(source)
    )


def _stutters(text: str) -> int:
    return len(STUTTER.findall(text, overlapped=True))


def _unpaired(text: str) -> int:
    """Brackets and double quotes that lack a partner."""
    text = normalize("NFKC", text)  # A full-width bracket pairs with a plain one.
    brackets = sum(abs(text.count(pair[0]) - text.count(pair[1])) for pair in ("()", "«»", "‹›"))
    return brackets + text.count('"') % 2
