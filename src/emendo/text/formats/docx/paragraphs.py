"""The text of a Word document as it reads with its revisions accepted, and where each stretch of it lies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml.etree import QName, _Element

from emendo.text.formats.prose import Prose, Role

# What Unicode has for a picture or a formula in text.
OBJECT = "\ufffc"
OBJECTS = {
    "AlternateContent",
    "contentPart",
    "drawing",
    "object",
    "oMath",
    "oMathPara",
    "pict",
    "ruby",
    "sym",
}
CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
NOT_READ = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr"}
# Word writes the text in these itself, and would write it again.
GENERATED = {"fldSimple", "moveTo"}
# By a style's name, which unlike its identifier is in English in every language's Word.
FRAGMENT_STYLE = re.compile(r"(?i)heading|title|caption|list|date|author|signature|closing|salutation")
CODE_STYLE = re.compile(r"(?i)code|verbatim|preformatted|source text|typewriter|bibliography|^toc ")


class Stretch(NamedTuple):
    """The `w:t` element that holds the text from `start` to `end`."""

    start: int
    end: int
    element: _Element


def name(element: _Element) -> str:
    return QName(element).localname if isinstance(element.tag, str) else ""


def attribute(element: _Element | None, key: str = "val") -> str | None:
    return None if element is None else element.get(f"{{{QName(element).namespace}}}{key}")


def _is_set(properties: _Element | None, flag: str) -> bool:
    element = None if properties is None else properties.find(f"{{*}}{flag}")
    return element is not None and attribute(element) not in ("0", "false", "off")


class _Span(NamedTuple):
    """Text, or a boundary that no edit crosses. Only text with an `element` may be edited."""

    text: str
    role: Role | None = None
    element: _Element | None = None


class Paragraphs:
    """Reads parts into `text`, a paragraph to a line."""

    def __init__(self, parts: list[_Element], styles: _Element | None) -> None:
        self._styles = {} if styles is None else {attribute(s, "styleId"): s for s in styles.iter("{*}style")}
        self._fields = 0
        paragraphs = [(self._role(p), list(self._spans(p))) for part in parts for p in _paragraphs(part)]
        self.text = "".join("".join(span.text for span in spans) + "\n" for _, spans in paragraphs)
        self.prose = Prose(self.text)
        self.stretches: list[Stretch] = []
        position = 0
        for role, spans in paragraphs:
            self.prose.open("p", role, position)
            for span in spans:
                self._add(span, position, position := position + len(span.text))
            self.prose.close("p", position)
            position += 1

    def _add(self, span: _Span, start: int, end: int) -> None:
        if span.element is not None:
            self.prose.words(start, end)
            self.stretches.append(Stretch(start, end, span.element))
        elif span.role:
            self.prose.empty(span.role, start, end)
        elif span.text == "\n":
            self.prose.line_break(start, end)
        else:
            self.prose.fixed(start, end, span.text)

    def _role(self, paragraph: _Element) -> Role:
        style = self._styles.get(attribute(paragraph.find("{*}pPr/{*}pStyle")))
        title = _style_name(style)
        if CODE_STYLE.search(title):
            return Role.DISPLAY
        owners = [paragraph] if style is None else [paragraph, style]
        if any(owner.find("{*}pPr/{*}numPr") is not None for owner in owners):
            return Role.LIST
        outlined = any(owner.find("{*}pPr/{*}outlineLvl") is not None for owner in owners)
        enclosed = any(True for _ in paragraph.iterancestors("{*}tc", "{*}footnote", "{*}endnote"))
        return Role.FRAGMENT if outlined or enclosed or FRAGMENT_STYLE.search(title) else Role.BLOCK

    def _spans(self, parent: _Element, editable: bool = True) -> Iterator[_Span]:
        for child in parent:
            kind = name(child)
            if kind == "r":
                yield from self._run(child, editable)
            elif kind in OBJECTS:
                yield _Span(OBJECT, Role.WORD)
            elif kind in NOT_READ:
                self._follow_fields(child)
            elif len(child):
                # An insertion can be split around a new one only where it holds its runs directly.
                is_open = (
                    editable and kind not in GENERATED and name(parent) != "ins" and not _is_filled(child)
                )
                boundary = [_Span("", Role.INLINE)] * (kind != "ins")
                yield from [*boundary, *self._spans(child, is_open), *boundary]

    def _run(self, run: _Element, editable: bool) -> Iterator[_Span]:
        role = self._run_role(run.find("{*}rPr"))
        for child in run:
            kind = name(child)
            if kind == "t" and child.text:
                is_open = editable and not (role or self._fields or len(child))
                yield _Span(child.text, role, child if is_open else None)
            elif kind == "fldChar":
                self._follow_fields(child)
                yield _Span("", Role.INLINE)
            elif kind in OBJECTS and child.find(".//{*}anchor") is None:  # A floating one is in no sentence.
                yield _Span(OBJECT, Role.WORD)
            elif kind in ("br", "cr"):
                yield _Span("\n")
            elif kind in CHARACTERS:
                yield _Span(CHARACTERS[kind])
            elif kind in ("footnoteReference", "endnoteReference"):
                yield _Span("", Role.INLINE)

    def _run_role(self, properties: _Element | None) -> Role | None:
        if properties is None:
            return None
        height = attribute(properties.find("{*}vertAlign"))
        if height == "superscript" or _is_set(properties, "vanish") or _is_set(properties, "strike"):
            return Role.SILENT
        style = self._styles.get(attribute(properties.find("{*}rStyle")))
        return Role.WORD if height == "subscript" or CODE_STYLE.search(_style_name(style)) else None

    def _follow_fields(self, element: _Element) -> None:
        """A field, such as a citation or the table of contents, may run over many paragraphs."""
        for mark in element.iter("{*}fldChar"):
            step = {"begin": 1, "end": -1}.get(attribute(mark, "fldCharType") or "", 0)
            self._fields = max(self._fields + step, 0)


def _paragraphs(part: _Element) -> Iterator[_Element]:
    """Those of tables and text boxes too. A text box is stored twice; the copy for old readers is left."""
    for paragraph in part.iter(f"{{{QName(part).namespace}}}p"):
        if not any(map(_is_left, paragraph.iterancestors())):
            yield paragraph


def _is_left(element: _Element) -> bool:
    is_rule = name(element) in ("footnote", "endnote") and attribute(element, "type") not in (None, "normal")
    return is_rule or name(element) in ("Fallback", "del", "moveFrom") or _is_filled(element)


def _is_filled(element: _Element) -> bool:
    """Whether this is a content control that shows a prompt, or text kept elsewhere."""
    if name(element) != "sdt":
        return False
    return any(
        element.find(f"{{*}}sdtPr/{{*}}{flag}") is not None for flag in ("showingPlcHdr", "dataBinding")
    )


def _style_name(style: _Element | None) -> str:
    return "" if style is None else attribute(style.find("{*}name")) or ""
