"""LaTeX. The prose in commands that Emendo does not know is left alone."""

import re
from collections.abc import Iterator

from emendo.text.formats.latex.reader import Reader
from emendo.text.formats.markup import MarkupPassage, Site
from emendo.text.passages import Passage
from emendo.text.typography import QuoteStyle

SPELLINGS = str.maketrans({"“": "``", "”": "''", "‘": "`", "’": "'", "–": "--", "—": "---"})
COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)\*?", re.DOTALL)
LIGATURE = re.compile(r"-{2,}|'{2,}|`{2,}|[!?]`|,,")
# Whether a group is an argument depends on what comes between it and the command.
ARGUMENT = re.compile(r"(?:\\[a-zA-Z]+|[\]}])\s*[\[{]")


def passages(document: str) -> Iterator[Passage]:
    return Reader(document).read().passages(LatexPassage)


class LatexPassage(MarkupPassage):
    reserved = frozenset("\\{}[]$&%#_^~`<>|*")

    def spell(self, source: Site) -> str:
        """Quotes and dashes in TeX's way, unless the writer types them as they are printed."""
        if any(chr(mark) in source.before + source.after for mark in SPELLINGS):
            return source.new
        before = " " if source.before.endswith(("{", "~")) else source.before[-1:]
        return QuoteStyle(True, True).write(source.new, before).translate(SPELLINGS)

    def fits(self, source: Site, inside: Site, prose: Site) -> bool:
        # A ligature may be written, but not made of one sign that is new and one that was there.
        joins = source._replace(new=LIGATURE.sub(lambda match: match[0][0] + " " + match[0][0], source.new))
        return not (source.alters(COMMAND) or source.alters(ARGUMENT) or joins.alters(LIGATURE))
