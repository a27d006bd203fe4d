"""One sentence a line."""

import re
from collections.abc import Iterator

from emendo.text.passages import Passage, verbatim

LINE = re.compile(r"\S(?:[^\n]*\S)?")


def passages(document: str) -> Iterator[Passage]:
    for line in LINE.finditer(document):
        yield Passage([verbatim(document, *line.span())], one_sentence=True)
