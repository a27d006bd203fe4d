"""Prose as it reads, with the way back to the document that it was taken from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from emendo.text.sentences import Span


class Piece(NamedTuple):
    """The document from `start` to `end`, which reads as `text`.

    An editable piece has one character of text for each of the document. Any other is markup (no text),
    an entity, or code with a word standing in for it.
    """

    start: int
    end: int
    text: str
    editable: bool = True


class Change(NamedTuple):
    start: int
    end: int
    replacement: str

    def applied(self, text: str) -> str:
        return text[: self.start] + self.replacement + text[self.end :]

    def clings_left(self, text: str) -> bool:
        """Which side an insertion at the edge of a link or of emphasis goes on.

        The side of the space is the outside, but a word's new ending stays with the word.
        """
        return text[self.start - 1 : self.start].isspace() or self.replacement[:1].isalpha()

    def overlaps(self, other: Change) -> bool:
        return self.start < other.end and other.start < self.end

    def narrowed(self, text: str) -> Change:
        """The same change, without the characters at its ends that stay."""
        start, end, new = self
        head = Prefix.similarity(text[start:end], new)
        tail = Postfix.similarity(text[start + head : end], new[head:])
        return Change(start + head, end - tail, new[head : len(new) - tail])


type Scored = tuple[Change, float]
"""A change and its confidence."""


class Passage:
    """A paragraph, a heading, a cell: prose that no sentence runs out of.

    A `fragment` need not be a sentence, so gains no capital or final mark. `one_sentence` is not split.
    A format with rules of its own for what may be written overrides `place`.
    """

    def __init__(self, pieces: Sequence[Piece], *, fragment: bool = False, one_sentence: bool = False):
        self.pieces = [piece for piece in pieces if piece.text]
        self.fragment, self.one_sentence = fragment, one_sentence
        self.text = "".join(piece.text for piece in self.pieces)
        self._starts = [0, *accumulate(len(piece.text) for piece in self.pieces)]

    def span(self, start: int, end: int) -> Span:
        """The stretch of the document that reads as `text[start:end]`, whatever lies in it."""
        first = min(bisect_right(self._starts, start), len(self.pieces)) - 1
        last = max(bisect_left(self._starts, end) - 1, 0)
        if start == end:
            # A mark clings to the word before it, and a new word to the one after it.
            index = first if self.text[start - 1 : start] in ("", " ") else last
            return (self._offset(index, start, start > self._starts[index]),) * 2
        return self._offset(first, start, False), self._offset(last, end, True)

    def place(self, change: Change) -> Change | None:
        """A change to `text` as a change to the document, unless it would touch or cross markup."""
        if self._home(change) is None and self._respells_a_part(change):
            change = change.narrowed(self.text)
        if (index := self._home(change)) is None:
            return None
        start = self._offset(index, change.start, False)
        return Change(start, start + change.end - change.start, change.replacement)

    def home(self, change: Change) -> Piece | None:
        """The editable piece that holds the whole of a change."""
        return None if (index := self._home(change)) is None else self.pieces[index]

    def between(self, start: int, end: int) -> Iterator[Piece]:
        """The pieces that read as `text[start:end]`, the outer ones cut to fit."""
        for index in range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)):
            first, last = max(start, self._starts[index]), min(end, self._starts[index + 1])
            span = self._offset(index, first, False), self._offset(index, last, True)
            yield Piece(*span, self.text[first:last], self.pieces[index].editable)

    def _respells_a_part(self, change: Change) -> bool:
        """Whether a change to a word that lies in two pieces is to its letters, and leaves some in each."""
        start, end, new = change.narrowed(self.text)
        old, parts = self.text[start:end], list(self.between(change.start, change.end))
        kept = all(part.editable and (new or old not in part.text.split()) for part in parts)
        return kept and (old + new).isalpha()

    def _home(self, change: Change) -> int | None:
        first = max(bisect_left(self._starts, change.end) - 1, 0)
        holding = range(first, min(bisect_right(self._starts, change.start), len(self.pieces)))
        if not (homes := [index for index in holding if self.pieces[index].editable]):
            return None
        return homes[0] if change.clings_left(self.text) else homes[-1]

    def _offset(self, index: int, position: int, is_end: bool) -> int:
        piece = self.pieces[index]
        if piece.editable:
            return piece.start + position - self._starts[index]
        return piece.end if is_end else piece.start


def verbatim(document: str, start: int, end: int) -> Piece:
    return Piece(start, end, document[start:end])
