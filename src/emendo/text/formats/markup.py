"""What may be written in prose that has markup in and around it, whatever the format."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import ClassVar, NamedTuple

from emendo.text.passages import Change, Passage, Piece
from emendo.text.view import STAND_IN

# How many characters on each side of a change the rules look at.
REACH = 200
# Code that no parser marks as such: template tags, and maths left for MathJax to set.
EMBEDDED = re.compile(
    r"\{\{.{0,300}?\}\}+|\{%.{0,300}?%\}|\{[#:].{0,300}?\}|\\\(.{0,300}?\\\)|\\\[.{0,300}?\\\]|\$\$.{0,300}?\$\$",
    re.DOTALL,
)
# A blank line ends a paragraph, and in Markdown two spaces may end a line.
LAYOUT = re.compile(r"\s{2,}|[\r\n]")
# With whatever is joined to it, as in "$k$-fold" and "`list`s".
STANDING_IN = re.compile(rf"(?<![\w'’-])[\w'’-]*?{re.escape(STAND_IN)}[\w'’-]*")
CAPITAL_AFTER = re.compile(rf"{re.escape(STAND_IN)}[^\w.!?]*\b(?!I\b)[A-Z]")


class Site(NamedTuple):
    """A change, with the text on each side of it."""

    before: str
    old: str
    new: str
    after: str

    @classmethod
    def of(cls, text: str, change: Change, first: int = 0, last: int | None = None) -> Site:
        """What `text[first:last]` has around a change."""
        start, end, new = change
        stop = min(end + REACH, len(text) if last is None else last)
        return cls(text[max(start - REACH, first) : start], text[start:end], new, text[end:stop])

    def alters(self, pattern: re.Pattern[str]) -> bool:
        """Whether the change makes a difference to what `pattern` finds."""
        was, will_be = (pattern.findall(self.before + middle + self.after) for middle in (self.old, self.new))
        return was != will_be


class MarkupPassage(Passage):
    """Each format says which characters are its own, and where a change `fits`."""

    reserved: ClassVar[frozenset[str]] = frozenset()

    def __init__(
        self, document: str, pieces: Sequence[Piece], terms: Container[str], *, fragment: bool = False
    ) -> None:
        super().__init__(pieces, fragment=fragment)
        self.document, self._terms = document, terms
        if embedded := [match.span() for match in EMBEDDED.finditer(self.text)]:
            super().__init__(list(self._standing_in_for(embedded)), fragment=fragment)

    def place(self, change: Change) -> Change | None:
        site = Site.of(self.text, change)
        if _misreads_stand_in(site) or site.old.removesuffix("'s") in self._terms:
            return None
        for form in self._forms(change):
            if (piece := self.home(form)) is None or not (placed := super().place(form)):
                continue
            inside = Site.of(self.document, placed, piece.start, piece.end)
            source, prose = Site.of(self.document, placed), Site.of(self.text, form)
            if _strays(inside, prose) or not self.reserved.isdisjoint(inside.old + inside.new):
                continue
            source = source._replace(new=self.spell(source))
            if not source.alters(LAYOUT) and self.fits(source, inside, prose):
                return placed._replace(replacement=source.new)
        return None

    def spell(self, source: Site) -> str:
        """The replacement as this format writes it."""
        return source.new

    def fits(self, source: Site, inside: Site, prose: Site) -> bool:
        """Whether a change leaves the markup as it is.

        It is shown among the document's source, inside its own run of text, and in the passage as that reads.
        """
        return True

    def _forms(self, change: Change) -> Iterator[Change]:
        """The change, and then others to the same effect that may keep clear of markup."""
        yield change
        start, end, new = change
        old = self.text[start:end]
        if not new and old[-1:] == " " == self.text[start - 1 : start]:
            yield Change(start - 1, end - 1, "")
        elif not new and old[:1] == " " == self.text[end : end + 1]:
            yield Change(start + 1, end + 1, "")
        if (narrow := change.narrowed(self.text)) != change:
            yield narrow

    def _standing_in_for(self, spans: list[tuple[int, int]]) -> Iterator[Piece]:
        position = 0
        for start, end in spans:
            yield from self.between(position, start)
            yield Piece(*self.span(start, end), STAND_IN, editable=False)
            position = end
        yield from self.between(position, len(self.text))


def _strays(inside: Site, prose: Site) -> bool:
    """Whether a change would leave its link or emphasis empty, or add letters to a word beyond it."""
    if inside.old:
        return not (inside.before + inside.new + inside.after).strip()
    suffixes = not inside.before and (prose.before[-1:] + inside.new[:1]).isalnum() and bool(prose.before)
    prefixes = not inside.after and (inside.new[-1:] + prose.after[:1]).isalnum() and bool(prose.after)
    return suffixes or prefixes


def _misreads_stand_in(site: Site) -> bool:
    """Whether a change rests on how the stand-in is spelt or spoken, which says nothing of the real thing."""
    return STAND_IN in site.before + site.old + site.after and any(
        map(site.alters, (STANDING_IN, CAPITAL_AFTER))
    )
