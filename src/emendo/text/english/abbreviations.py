"""Full stops that end no sentence."""

import regex

from emendo.text.english.words import ABBREVIATIONS

# An abbreviation, and the first character of the word that carries the sentence on.
MID_SENTENCE = regex.compile(r"\b(?i:\L<known>|(?:[a-z]\.)+[a-z])\. [\p{Ll}\p{N}$£€(]", known=ABBREVIATIONS)
LONGEST = max(map(len, ABBREVIATIONS)) + 3


def runs_on(text: str, start: int) -> bool:
    """Whether the word at `start` only seems to open a sentence."""
    near = MID_SENTENCE.finditer(text, max(0, start - LONGEST), start + 1, overlapped=True)
    return any(match.end() == start + 1 for match in near)
