"""Punctuation that a Chinese, Japanese or Arabic keyboard leaves among English words."""

from collections.abc import Iterator

import regex

from emendo.text.english.slips import PLAIN
from emendo.text.passages import Change, Scored

MARKS = str.maketrans("，、。．？！：；（）،؟؛", ",,..?!:;(),?;")
RUN = regex.compile(" ?(?P<marks>[{}]+) ?".format("".join(map(chr, MARKS))))
AFTER_A_WORD = regex.compile(r"""(?<=[A-Za-z\d]["')]?)""")
BEFORE_A_WORD = regex.compile(r"""["'(]?[A-Za-z\d]|$""")
MARK_OR_SPACE = regex.compile(r"[^\w' ]|^ ")
OTHER_SCRIPT = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")


def foreign_marks(sentence: str) -> Iterator[Scored]:
    """A wide mark has its space built in, so the English one gains a space."""
    if OTHER_SCRIPT.search(sentence):
        return
    for run in RUN.finditer(sentence):
        start, end = run.span()
        in_a_number = sentence[start - 1 : start].isdigit() and sentence[end : end + 1].isdigit()
        if AFTER_A_WORD.match(sentence, start) and BEFORE_A_WORD.match(sentence, end) and not in_a_number:
            new = run["marks"].translate(MARKS).replace("(", " (")
            yield Change(start, end, new + " " * (end < len(sentence) and new[-1] != "(")), PLAIN


def misreads_a_mark(source: str, change: Change) -> bool:
    """Whether a change alters such a mark otherwise, or adds one beside it. A model hardly knows them."""
    reach = int(bool(MARK_OR_SPACE.search(change.replacement)))
    met = any(
        run.start() < change.end + reach and change.start - reach < run.end() for run in RUN.finditer(source)
    )
    return met and change not in dict(foreign_marks(source))
