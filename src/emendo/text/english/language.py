"""Telling English, however faulty, from other languages."""

import regex

from emendo.text.english.lexicon import COMMON, band, ordinary_band
from emendo.text.english.words import FUNCTION_WORDS

WORD = regex.compile(r"\b\p{L}[\p{L}\p{M}]*(?:'\p{L}+)?")
CLAUSE = regex.compile(r"""(?:[^,;:"()«»—–'.!?]|\b'\b)+""")
# Short English words that are as common in other languages.
SHARED = frozenset(
    {"a", "i", "in", "is", "me", "no", "on", "so", "to", "do", "an", "as", "am", "he", "we", "of"}
)


def is_foreign(text: str) -> bool:
    """Whether fewer than half of the words are English. Names count for neither side."""
    english = other = 0
    for index, word in enumerate(WORD.findall(text)):
        lower = word.lower()
        if not word.isascii():
            other += word.islower() or index == 0 or not regex.match(r"\p{Latin}", word)
        elif lower in FUNCTION_WORDS:
            english += 1 if lower in SHARED else 2
        elif ordinary_band(lower) >= (COMMON + 3 if len(word) <= 3 else 3) and len(word) > 2:
            english += 1
        elif word.islower() or (index == 0 and not band(word)):
            other += 1
    return other > english and (other > 1 or not text.isascii())


def in_foreign_clause(text: str, start: int, end: int) -> bool:
    """Whether a span touches a quotation or clause in another language."""
    return any(
        clause.start() <= end and start <= clause.end() and is_foreign(clause[0])
        for clause in CLAUSE.finditer(text)
    )
