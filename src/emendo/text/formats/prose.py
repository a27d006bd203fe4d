"""Gathering a document's prose into passages, as a format's parser meets its text and its markup."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from emendo.text.english.lexicon import RARE, band
from emendo.text.formats.markup import MarkupPassage
from emendo.text.passages import Passage, Piece, verbatim
from emendo.text.view import STAND_IN

SWITCH = re.compile(r"[\s%-]*emendo[\s:-]+(?:(?P<off>off|disable)|on|enable)(?![\w-])", re.IGNORECASE)
FINAL_MARK = re.compile(r"""[.!?…]["'”’)\]]*$""")
UNFINISHED = re.compile(r"\S\s+\S+\s+\S*[\w,]\s*$")
TERM = re.compile(r"[a-z]{3,}")
GAP_CLOSER = re.compile(r"[\s.,;:!?)]")
# A line of so few words with no final mark is a title, a label or a signature.
LONGEST_LABEL = 7


class Role(Enum):
    """What an element means for the sentences in and around it."""

    INLINE = auto()
    """Emphasis or a link, which a sentence runs across."""
    WORD = auto()
    """Code or maths in a sentence, for which a word stands in."""
    SILENT = auto()
    """No part of the sentence around it, as a footnote's mark."""
    ASIDE = auto()
    """Prose of its own in the middle of a sentence, as a footnote."""
    BLOCK = auto()
    FRAGMENT = auto()
    """A heading or a cell, which need not be a sentence."""
    LIST = auto()
    """Fragments that may finish the sentence before them."""
    DISPLAY = auto()
    """A block that is not prose, and may lie in the middle of a sentence."""


HIDING = {Role.WORD, Role.SILENT, Role.DISPLAY}
BREAKING = {Role.BLOCK, Role.FRAGMENT, Role.LIST, Role.DISPLAY}


@dataclass
class _Draft:
    pieces: list[Piece] = field(default_factory=list)
    fragment: bool = False
    line_before: tuple[_Draft, Piece] | None = None
    """An unfinished line, and the break after it, until it is known whether its sentence goes on."""


class _Element(NamedTuple):
    name: str
    role: Role
    start: int
    hidden: bool
    fragment: bool
    interrupted: _Draft


class Prose:
    """A parser calls these methods in the document's order, and then takes the `passages`."""

    def __init__(self, document: str) -> None:
        self.document = document
        self._draft = self._previous = _Draft()
        self._drafts: list[_Draft] = []
        self._elements = [_Element("", Role.BLOCK, 0, False, False, self._draft)]
        self._open: Counter[str] = Counter()
        self._off = self._joins = False

    @property
    def innermost(self) -> str:
        return self._elements[-1].name

    def words(self, start: int, end: int) -> None:
        """Text that reads as it is written, and may be edited."""
        pieces = self._draft.pieces
        if self._joins and pieces and pieces[-1].end == start:
            start = pieces.pop().start
        # Its text is cut out at the end, since it may yet grow many times.
        self._joins = start < end and self._add(Piece(start, end, ""))

    def fixed(self, start: int, end: int, text: str) -> None:
        """What reads as `text` but may not be edited, as an entity."""
        self._joins = False
        self._add(Piece(start, end, text, editable=False))

    def stand_in(self, start: int, end: int) -> None:
        self.fixed(start, end, STAND_IN)

    def comment(self, text: str) -> None:
        if switch := SWITCH.match(text):
            self.cut()
            self._off = bool(switch["off"])

    def open(self, name: str, role: Role, start: int) -> None:
        outer = self._elements[-1]
        if role in BREAKING and not outer.hidden:
            self.end_paragraph()
            self._previous.fragment |= role in (Role.LIST, Role.DISPLAY)
        hidden = role in HIDING or (outer.hidden and role is not Role.ASIDE)
        fragment = outer.fragment or role in (Role.FRAGMENT, Role.LIST, Role.ASIDE)
        self._elements.append(_Element(name, role, start, hidden, fragment, self._draft))
        self._open[name] += 1
        self._joins = False
        if role is Role.ASIDE:
            self._draft = _Draft()

    def close(self, name: str, end: int) -> None:
        """Close an element, if one of this name is open, and any that were left open inside it."""
        still_open = self._open[name] - 1
        while 0 <= still_open < self._open[name]:
            element = self._elements.pop()
            self._open[element.name] -= 1
            self._joins = False
            if element.role is Role.WORD:
                self.stand_in(element.start, end)
            elif element.role in (Role.SILENT, Role.ASIDE):
                self._draft = element.interrupted if element.role is Role.ASIDE else self._draft
                self._close_gap(end)
            elif element.role in BREAKING and not self._elements[-1].hidden:
                self.end_paragraph()
                self._draft.fragment |= element.role is Role.DISPLAY

    def empty(self, role: Role, start: int, end: int) -> None:
        """An element with no prose in it."""
        self.open("", role, start)
        self.close("", end)

    def end_paragraph(self) -> None:
        self._draft.line_before = None
        if self._draft.pieces:
            self._previous, self._draft = self._draft, _Draft()

    def cut(self) -> None:
        """End the passage where a sentence need not end, as at a line break in an address."""
        if not self._elements[-1].hidden:
            self._draft.fragment = True
            self.end_paragraph()
            self._draft.fragment = True

    def line_break(self, start: int, end: int) -> None:
        """It ends the passage, unless a line of several words stops short and the next is in lower case."""
        line = self._draft
        self.cut()
        if line is not self._draft and UNFINISHED.search("".join(map(self._read, line.pieces[-20:]))[-100:]):
            self._draft.line_before = line, Piece(start, end, " ", editable=False)

    def passages(self, kind: type[MarkupPassage]) -> Iterator[Passage]:
        text, terms = "", self._terms()
        for draft in self._drafts:
            pieces = [verbatim(self.document, p.start, p.end) if p.editable else p for p in draft.pieces]
            previous, text = text, "".join(piece.text for piece in pieces).strip()
            # A sentence may go on after a colon, or after code that is set on a line of its own.
            goes_on = text[:1].islower() and previous.endswith((":", STAND_IN))
            if any(piece.editable and not piece.text.isspace() for piece in pieces):
                fragment = _is_fragment(text, draft.fragment or goes_on)
                yield kind(self.document, pieces, terms, fragment=fragment)

    def _terms(self) -> set[str]:
        """The rare words of the document's inline code. In its prose too they are jargon, and no slips."""
        code = (piece for draft in self._drafts for piece in draft.pieces if piece.text == STAND_IN)
        words = {word for piece in code for word in TERM.findall(self.document, piece.start, piece.end)}
        return {word for word in words if band(word) < RARE}

    def _close_gap(self, end: int) -> None:
        """The space before a mark that is not read goes with it, or "so [1]." would read as "so ."."""
        pieces = self._draft.pieces
        if pieces and not self._elements[-1].hidden and GAP_CLOSER.match(self.document, end):
            last = pieces[-1]
            if not self._read(last).strip():
                pieces.pop()
            elif last.editable:
                pieces[-1] = last._replace(end=last.start + len(self._read(last).rstrip()))

    def _read(self, piece: Piece) -> str:
        return self.document[piece.start : piece.end] if piece.editable else piece.text

    def _add(self, piece: Piece) -> bool:
        element, draft = self._elements[-1], self._draft
        if self._off or element.hidden:
            return False
        if not draft.pieces and not (self._drafts and self._drafts[-1] is draft):
            if not (text := (piece.text or self.document[piece.start : piece.end]).strip()):
                return False
            if draft.line_before and text[0].islower() and text != STAND_IN:
                draft, gap = draft.line_before
                draft.pieces.append(gap)
                self._draft = draft
            else:
                self._drafts.append(draft)
        draft.pieces.append(piece)
        draft.fragment |= element.fragment
        return True


def _is_fragment(text: str, may_be_one: bool) -> bool:
    if FINAL_MARK.search(text[-8:]):
        return may_be_one and not text[0].isupper()
    return may_be_one or len(text.split()) <= LONGEST_LABEL or text.endswith(STAND_IN)
