"""CommonMark with GitHub's extensions, parsed by pulldown-cmark, which knows where each element lies."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from emendo.text.formats import html
from emendo.text.formats.citations import is_a_noun
from emendo.text.formats.markup import MarkupPassage, Site
from emendo.text.formats.prose import Prose, Role
from emendo.text.passages import Passage
from emendo.text.view import STAND_IN

OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
)
ROLES = {
    "Emphasis": Role.INLINE,
    "Strong": Role.INLINE,
    "Link": Role.INLINE,
    "Image": Role.WORD,
    "Strikethrough": Role.SILENT,
    "Heading": Role.FRAGMENT,
    "TableCell": Role.FRAGMENT,
    "FootnoteDefinition": Role.FRAGMENT,
    "List": Role.LIST,
    "CodeBlock": Role.DISPLAY,
}
FRONT_MATTER = re.compile(
    r"\ufeff?(?:(---|\+\+\+)[ \t]*\r?\n(?!\s*\n)(?:.*\n)*?(?:\1|\.\.\.)[ \t\r]*$)?", re.M
)
# A line that opens an admonition, a tab or an include in MkDocs, MyST or Docusaurus.
DIRECTIVE = re.compile(r"(?<![^\r\n])(?:!!!|\?\?\?\+?|:::+|===(?= \")|--8<--)[^\r\n]*")
DEFINITION = re.compile(r"(?<![^\r\n]):[ \t]+")
# By numbers, or by Pandoc's keys: "[2, 5]" and "[see @li2019, p. 3]".
CITATION = re.compile(r"\[(?:[\d, –-]+|(?=[^\]]*(?<!\w)@\w)[^\]]+)\]")
# The inside of what is nearly a tag, a link's target or its definition.
NEARLY_MARKUP = re.compile(rf"(?:<[^\s>][^>]*|(?:{re.escape(STAND_IN)}|\])\([^)]*)\Z")
NEARLY_DEFINITION = re.compile(r"^[ \t>]*\[[^\]]+\]:[^\n]*\Z", re.M)
LINK_PARTS = re.compile(r"!\[|\][(:]")
LINE_OPENING = re.compile(r"(?:\A|[\r\n])[\W\d_]*\Z")
INDENT = re.compile(r"[ \t]*")
RESERVED = frozenset("\\`*_~$[]{}<>&#|=+^")


def passages(document: str) -> Iterator[Passage]:
    reader = _Reader(document)
    for event in _events(document):
        reader.read(*event)
    return reader.prose.passages(MarkdownPassage)


def _events(document: str) -> Iterator[tuple[str, Any, int, int]]:
    """The kind, value, start and end of what the parser finds after the front matter."""
    # One character for one: the parser takes no lone surrogate, and misses some lone carriage returns.
    document = re.sub(r"\r(?!\n)", "\n", document)
    body = match.end() if (match := FRONT_MATTER.match(document)) else 0
    source = document[body:].encode(errors="replace")
    trailing_bytes = [byte.start() for byte in re.finditer(rb"[\x80-\xbf]", source)]
    # A reference with no definition is a link still, since a site may define it in another file.
    for event, span in pyromark.events_with_range(
        source.decode(), options=OPTIONS, broken_link_callback=lambda _: ("", "")
    ):
        start, end = (body + at - bisect_left(trailing_bytes, at) for at in (span["start"], span["end"]))
        yield *_unpack(event), start, end


def _unpack(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


class _Reader:
    def __init__(self, document: str) -> None:
        self.document, self.prose = document, Prose(document)
        self._html_lines: list[tuple[int, int]] = []
        self._done = 0

    def read(self, kind: str, value: Any, start: int, end: int) -> None:
        match kind:
            case "Start":
                name, details = _unpack(value)
                # The text of any other link is its target too.
                is_target = name == "Link" and not details["link_type"].startswith(("Inline", "Reference"))
                role = self._role_of_target(start) if is_target else ROLES.get(name, Role.BLOCK)
                self.prose.open(name, role, start)
                return
            case "End":
                self._html_block()
                self.prose.close(_unpack(value)[0], end)
            case _ if end <= self._done:
                return
            case "Text":
                self._text(value, start, end)
            case "SoftBreak":
                self._soft_break(start, end)
            case "HardBreak":
                self.prose.line_break(start, end)
            case "Rule":
                self.prose.cut()
            case "Code" | "InlineMath":
                self.prose.stand_in(start, end)
            case "DisplayMath":
                self.prose.empty(Role.DISPLAY, start, end)
            case "FootnoteReference":
                self.prose.empty(Role.SILENT, start, end)
            case "InlineHtml":
                html.read(self.prose, self.document[start:end], start)
            case "Html":
                self._html_lines.append((start, end))
        self._done = max(self._done, end)

    def _role_of_target(self, start: int) -> Role:
        aside = CITATION.match(self.document, start) and not is_a_noun(self.document, start)
        return Role.SILENT if aside else Role.WORD

    def _text(self, text: str, start: int, end: int) -> None:
        document, prose = self.document, self.prose
        if start > self._done and document[start - 1] == "\\":
            # "\(" keeps its backslash, by which maths is known.
            prose.fixed(start - 1, start + 1, "\\" * (text[0] in "()[]") + text[0])
            prose.words(start + 1, end)
        elif prose.innermost != "CodeBlock" and (directive := DIRECTIVE.match(document, start)):
            prose.cut()
            self._done = directive.end()
        elif prose.innermost != "CodeBlock" and (mark := DEFINITION.match(document, start, end)):
            prose.cut()
            prose.words(mark.end(), end)
        elif document[start:end] == text:
            prose.words(start, end)
        else:
            prose.fixed(start, end, text)

    def _soft_break(self, start: int, end: int) -> None:
        while start > self._done and self.document[start - 1] in " \t":
            start -= 1
        end = indent.end() if (indent := INDENT.match(self.document, end)) else end
        if self.document.startswith(">", end):
            self.prose.fixed(start, end, " ")
        else:
            self.prose.words(start, end)

    def _html_block(self) -> None:
        """Read the lines as one, with spaces for the marks of any quotation that they are in."""
        if lines := self._html_lines:
            ends = [lines[0][0], *(end for _, end in lines)]
            parts = (self.document[a:b].rjust(b - done) for (a, b), done in zip(lines, ends, strict=False))
            html.read(self.prose, "".join(parts), lines[0][0])
            lines.clear()


class MarkdownPassage(MarkupPassage):
    reserved = RESERVED

    def fits(self, source: Site, inside: Site, prose: Site) -> bool:
        if html.UNFINISHED.search(source.before) or NEARLY_DEFINITION.search(source.before):
            return False
        if NEARLY_MARKUP.search(prose.before) or source.alters(LINK_PARTS):
            return False
        return (
            _lines_open_with_words(source, prose)
            and _spares_mark_before(source, is_text=bool(inside.before))
            and _spares_mark_before(_mirrored(source), is_text=bool(inside.after))
        )


def _mirrored(site: Site) -> Site:
    return Site(site.after[::-1], site.old[::-1], site.new[::-1], site.before[::-1])


def _lines_open_with_words(source: Site, prose: Site) -> bool:
    """A line that came to open with "-" or "1." would start a block."""
    written = source.new + source.after[:1]
    openings = [match.end() for match in re.finditer(r"[\r\n]\s*", source.new)]
    if LINE_OPENING.search(source.before) or LINE_OPENING.search(prose.before):
        openings.append(0)
    return all(written[at : at + 1].isalpha() or written.startswith(tuple(",\"'“‘"), at) for at in openings)


def _spares_mark_before(site: Site, is_text: bool) -> bool:
    """Whether a mark opens or closes anything depends on what is next to it: a letter, a space or a sign."""
    mark, old, new = site.before[-1:], (site.old + site.after)[:1], (site.new + site.after)[:1]
    if mark not in RESERVED or old == new or (old.isalnum() and new.isalnum()):
        return True
    if mark in "*_" and not is_text:
        # Outside emphasis that ends in a letter, a space and a sign are alike.
        beyond = site.before.rstrip(mark)[-1:]
        return beyond.isalnum() and not (old.isalnum() or new.isalnum() or new in RESERVED)
    return not is_text and mark != "~"
