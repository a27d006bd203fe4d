"""What a model takes for a faulty word, but is a part of one, or is shown as someone wrote it."""

import regex

from emendo.text.english.hyphens import BROKEN, rejoined
from emendo.text.guards import touches
from emendo.text.passages import Change

# A contraction that a space or a wrong mark has parted, as in "didn 't" and "didn?t".
PARTED = regex.compile(r"\b\p{L}+(?: '|' | ' |[^\w\s'-])(?:[dmst]|ll|re|ve)\b")
QUOTED_WORD = regex.compile(r"""(?<!\w)(["'])[\p{L}'-]+[.,]?\1(?!\w)""")
OF_WORDS = regex.compile(
    r"(?i)\b(?:(?:word|term|verb|noun|plural|typo)s?|(?:mis)?spel[lt]\w*|writ(?:es?|ten|ing)|wrote|typed"
    r"|confus\w+|pronounc\w+)\b"
)
SIC = regex.compile(r"(?r)(?:\S+ ){1,3}[(\[]sic\b")


def respells_a_part(source: str, change: Change) -> bool:
    """Whether a change takes a part of a word for a word, where only the mark between them is wrong."""
    start, end, new = change
    if any(whole != change and whole.start < end and start < whole.end for whole, _ in rejoined(source)):
        return True
    old_letters, new_letters = (regex.sub(r"\W", "", text.lower()) for text in (source[start:end], new))
    return old_letters != new_letters and any(touches(part, source, change) for part in (BROKEN, PARTED))


def alters_a_citation(source: str, change: Change) -> bool:
    """Whether a change is to a word that the sentence is about, or to words that "[sic]" vouches for."""
    return touches(SIC, source, change) or (
        touches(QUOTED_WORD, source, change) and bool(OF_WORDS.search(source))
    )
