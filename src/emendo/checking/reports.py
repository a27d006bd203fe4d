"""What was found in a file: each finding with its line and column, and the counts for a summary."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from emendo.text import formats
from emendo.text.edits import Edit
from emendo.text.formats.source import Source

LINE_END = re.compile(r"\r\n?|\n")


class Position(NamedTuple):
    """Both count from 1, and the column is in code points."""

    line: int
    column: int


@dataclass(frozen=True)
class Report:
    source: Source
    edits: list[Edit]

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(line, offset - self._line_starts[line - 1] + 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in LINE_END.finditer(self.source.file.text))]

    def tally(self) -> Tally:
        passages = formats.passages(self.source.file.text, self.source.format)
        words = sum(any(map(str.isalnum, word)) for passage in passages for word in passage.text.split())
        return Tally(str(self.source.path), words, Counter(edit.category for edit in self.edits))


class Tally(NamedTuple):
    """Words of prose, and errors by category."""

    name: str
    words: int
    categories: Counter[str]

    @property
    def errors(self) -> int:
        return self.categories.total()

    @property
    def per_100_words(self) -> float:
        return 100 * self.errors / self.words if self.words else 0.0


def total(name: str, tallies: Iterable[Tally]) -> Tally:
    words, categories = 0, Counter[str]()
    for tally in tallies:
        words += tally.words
        categories += tally.categories
    return Tally(name, words, categories)
