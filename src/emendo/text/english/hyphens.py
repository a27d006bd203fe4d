"""Words that a hyphen has broken, as at the end of a typeset line."""

from collections.abc import Iterator

import regex

from emendo.text.english.lexicon import RARE, band, ordinary_band
from emendo.text.english.slips import PLAIN
from emendo.text.english.words import CONJUNCTIONS
from emendo.text.passages import Change, Scored

# Text that was copied from a page has a space where the line ended.
BROKEN = regex.compile(r"(?<![\w'-])(\p{L}{2,})- (\p{Ll}+)(?![\w-])")


def joint(head: str, tail: str) -> str:
    """What belongs between the letters on either side of a hyphen that ends a line."""
    rest = tail.removesuffix("-")
    if len(head) > 1 and rest.islower() and (band(head + rest) >= RARE or band(rest) < RARE):
        return ""
    return "- " if tail in CONJUNCTIONS | {"to"} else "-"  # As in "pre- and post-war".


def rejoined(sentence: str) -> Iterator[Scored]:
    """The changes that mend such words. One that is rarer than both its halves may be two, with a dash."""
    for word in BROKEN.finditer(sentence):
        if band(whole := word[1] + word[2]) > max(RARE, min(map(ordinary_band, word.groups()))):
            yield Change(*word.span(), whole), PLAIN
