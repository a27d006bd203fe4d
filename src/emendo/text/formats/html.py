"""HTML, as a whole page or as tags in Markdown."""

import re
from collections.abc import Iterator
from html import unescape
from html.parser import HTMLParser

from emendo.text.formats.markup import MarkupPassage, Site
from emendo.text.formats.prose import Prose, Role
from emendo.text.passages import Passage

TAGS = {
    Role.INLINE: """a abbr b bdi bdo big cite data dfn em font i ins mark nobr q ruby small span strong time
        u wbr""",
    Role.WORD: "code img input kbd math object output samp select sub svg tt var",
    Role.SILENT: "del rp rt s script strike style sup template",
    Role.FRAGMENT: """address button caption figcaption h1 h2 h3 h4 h5 h6 label legend li nav option summary
        table td th title""",
    Role.LIST: "dl menu ol ul",
    Role.DISPLAY: "iframe listing plaintext pre textarea xmp",
}
ROLES = {tag: role for role, tags in TAGS.items() for tag in tags.split()}
VOID = {"area", "base", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
# The next one ends these, with or without an end tag.
SELF_ENDING = {"dd", "dt", "li", "option", "p", "td", "th", "tr"}
NOT_PROSE = re.compile(
    r"translate=no|spellcheck=false|class=(?:.* )?(?:math|katex|mermaid|notranslate)(?: .*)?"
)
ENTITY = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[a-zA-Z][a-zA-Z0-9]{1,31});?")
# A bare "<" or "&", which the next characters could turn into markup.
UNFINISHED = re.compile(r"(?:<|&#?\w*)\Z")


def passages(document: str) -> Iterator[Passage]:
    prose = Prose(document)
    read(prose, document, 0)
    return prose.passages(HtmlPassage)


def read(prose: Prose, source: str, offset: int) -> None:
    """Read `source`, which lies at `offset` in the document."""
    # As in a browser, "<![" opens a comment, and a tag that never ends takes the rest: so there is no
    # `close`, and a last tag brings out the last text.
    _Reader(prose, source, offset).feed(re.sub(r"<!\[|&#(?=\d{9})", _defused, source) + "<!>")


def _defused(match: re.Match[str]) -> str:
    """The parser raises on a marked section that it does not know, and on a huge character number."""
    return match[0][:-1] + "?"


class HtmlPassage(MarkupPassage):
    reserved = frozenset("<>&")

    def fits(self, source: Site, inside: Site, prose: Site) -> bool:
        return not UNFINISHED.search(source.before)


class _Reader(HTMLParser):
    def __init__(self, prose: Prose, source: str, offset: int) -> None:
        super().__init__()
        self._prose = prose
        self._line_starts = [offset, *(offset + match.end() for match in re.finditer("\n", source))]
        self._end = offset + len(source)

    @property
    def _here(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        role, start = ROLES.get(tag, Role.BLOCK), self._here
        marked = any(NOT_PROSE.fullmatch(f"{name}={value}") for name, value in attrs)
        if marked and tag not in ("html", "body"):
            role = Role.WORD if role in (Role.INLINE, Role.WORD) else Role.DISPLAY
        if tag in SELF_ENDING and self._prose.innermost == tag:
            self._prose.close(tag, start)
        end = start + len(self.get_starttag_text() or "")
        if tag == "br":
            self._prose.line_break(start, end)
        elif tag in VOID:
            self._prose.empty(role, start, end)
        else:
            self._prose.open(tag, role, start)

    def handle_endtag(self, tag: str) -> None:
        self._prose.close(tag, self._prose.document.find(">", self._here) + 1 or self._end)

    def handle_comment(self, data: str) -> None:
        self._prose.comment(data)

    def handle_data(self, data: str) -> None:
        document, position = self._prose.document, self._here
        if document.startswith("<", position):  # A bare "<", a script, or a tag too broken to parse.
            self._prose.fixed(position, position + len(data), "<")
            return
        end = document.find("<", position, self._end)
        end = self._end if end < 0 else end
        for entity in ENTITY.finditer(document, position, end):
            if (text := unescape(entity[0])) != entity[0]:
                self._prose.words(position, entity.start())
                self._prose.fixed(*entity.span(), text)
                position = entity.end()
        self._prose.words(position, end)
