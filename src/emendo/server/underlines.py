"""Edits as stretches of text that a client can underline, which an insertion or a lone space is not."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from emendo.server.annotation import MASK
from emendo.text.edits import Edit, apply_edits

WORD = rf"(?:[\w'’]{{1,40}}|[^\s{MASK}]{{1,40}})"
BEFORE = regex.compile(rf"(?r){WORD} ?|[^{MASK}]")
AFTER = regex.compile(rf" ?{WORD}|[^{MASK}]")


class Underline(NamedTuple):
    start: int
    end: int
    edits: list[Edit]

    def replacement(self, text: str) -> str:
        return apply_edits(text, self.edits, self.start, self.end)


def underlines(masked: str, edits: Iterable[Edit]) -> list[Underline]:
    """In order, never empty, and clear of markup and of each other: edits that share a word become one."""
    lines: list[Underline] = []
    for edit in edits:
        line = _widened(masked, edit)
        while lines and line.start < lines[-1].end:
            last = lines.pop()
            line = Underline(min(last.start, line.start), max(last.end, line.end), last.edits + line.edits)
        lines.append(line)
    return lines


def _widened(masked: str, edit: Edit) -> Underline:
    if edit.original.strip():
        return Underline(edit.start, edit.end, [edit])
    before, after = BEFORE.match(masked, 0, edit.start), AFTER.match(masked, edit.end)
    start, end = before.start() if before else edit.start, after.end() if after else edit.end
    # A change of spacing needs both its neighbours to be seen. Else take the word that the new text joins.
    if before and after and not edit.original and edit.replacement.strip():
        start, end = (edit.start, end) if edit.replacement.endswith(" ") else (start, edit.end)
    return Underline(start, end, [edit])
