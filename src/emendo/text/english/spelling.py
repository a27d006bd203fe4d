"""A dictionary for non-words. A model that reads word pieces often sees that one is wrong, but not how."""

from collections.abc import Iterator, Sequence

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from emendo.text.english.inflection import analyses
from emendo.text.english.lexicon import COMMON, RARE, band, is_likelier_a_slip, ordinary_band, words_of_length
from emendo.text.passages import Change

WORD = regex.compile(r"(?<![\w'.-])(?:[a-z]|^[A-Z])[a-z]{2,19}(?![\w'-]|\.\w)")
LEAST_BAND = 5
FIRST_LETTER, WRONG_CONSONANT, DOUBLING = 4, 3, 3
# How often the likeliest respelling is right: of a word that is surely wrong, and of possible jargon.
LIKELY, POSSIBLE = 0.85, 0.15


def respellings(sentence: str, doubted: Sequence[Change]) -> Iterator[tuple[Change, float]]:
    """Each unknown word that is one slip from a known one, with a confidence. A model changed `doubted`."""
    for match in WORD.finditer(sentence):
        word = match[0].lower()
        if band(word) >= RARE or not (weights := _neighbours(word)):
            continue
        best = max(weights, key=weights.__getitem__)
        if not is_likelier_a_slip(word, best):
            continue
        is_doubted = any(change.start < match.end() and match.start() < change.end for change in doubted)
        sure = (is_doubted and (match[0].islower() or len(word) > 5)) or _is_plain_slip(match[0], best)
        if sure or (match[0].islower() and not band(word)):
            change = Change(*match.span(), best if match[0].islower() else best.capitalize())
            yield change, (LIKELY if sure else POSSIBLE) * weights[best] / sum(weights.values())


def _neighbours(word: str) -> dict[str, float]:
    return {
        other: 2.0 ** (ordinary_band(other) - _oddness(word, other))
        for length in range(len(word) - 1, len(word) + 2)
        for other, _, _ in process.extract(
            word, words_of_length(length, LEAST_BAND), scorer=OSA.distance, score_cutoff=1, limit=None
        )
    }


def _oddness(word: str, meant: str) -> int:
    """How many bands rarer a slip is than the usual ones: letters dropped, doubled or swapped, and vowels."""
    swapped_in = (
        {a + b for a, b in zip(word, meant, strict=False) if a != b} if len(word) == len(meant) else ()
    )
    wrong_letter = len(swapped_in) == 1 and not set(*swapped_in) <= set("aeiouy")
    doubling = regex.sub(r"(.)\1", r"\1", word) == regex.sub(r"(.)\1", r"\1", meant)
    return FIRST_LETTER * (meant[0] != word[0]) + WRONG_CONSONANT * wrong_letter - DOUBLING * doubling


def _is_plain_slip(word: str, spelling: str) -> bool:
    """A long word seldom lies next to a common one by chance, unless it is a form of another word."""
    own = analyses(word).items() - analyses(spelling).items()
    is_form = any(ordinary_band(base) > 2 for base, _ in own)
    return len(word) > 6 and word[0] == spelling[0] and ordinary_band(spelling) >= COMMON and not is_form
