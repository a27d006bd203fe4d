"""The JSON essays of BEA-2019 (W&I+LOCNESS and FCE): untokenised text with character edits."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel

from emendo.corpus.pairs import Pair
from emendo.faults import explained
from emendo.files import read_lines
from emendo.text.passages import Change
from emendo.text.sentences import Span, sentence_spans
from emendo.text.typography import plain

SENTENCE_END = re.compile(r"""[.!?]["')]*$""")
CLOSING_MARK = re.compile(r"[.,;:!?)]")


class Essay(BaseModel):
    text: str
    edits: list[tuple[object, list[tuple[int, int, str | None] | tuple[int, int, str | None, object]]]]
    """Each annotator's. FCE's also have a type."""


def read_essays(path: Path) -> Iterator[Pair]:
    """Sentence pairs, with the first annotator's corrections."""
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        with explained(f"{path}:{number}: not an essay with 'text' and 'edits'"):
            essay = Essay.model_validate_json(line)
        # A null correction marks an error that the annotator found but could not correct.
        edits = [edit[:3] for edit in essay.edits[0][1]] if essay.edits else []
        yield from _pairs(essay.text, sorted(Change(a, b, new) for a, b, new in edits if new is not None))


def _pairs(text: str, corrections: list[Change]) -> Iterator[Pair]:
    spans = [
        (paragraph.start() + start, paragraph.start() + end)
        for paragraph in re.finditer(r"[^\n]+", text)
        for start, end in sentence_spans(paragraph[0])
    ]
    first = 0
    for (_, end), (following, _) in pairwise([*spans, (len(text) + 1, 0)]):
        own = [edit for edit in corrections if first <= edit.start < following]
        if any(edit.end > following for edit in own):
            continue
        pair = Pair(plain(text[first:end]), plain(_corrected(text, (first, following), own)))
        # Sentences that the annotator joined stay together.
        joined = SENTENCE_END.search(pair.source) and not SENTENCE_END.search(pair.target)
        if joined and text[end:following].strip(" ") == "" and following < len(text):
            continue
        if pair.source and pair.target and not CLOSING_MARK.match(pair.target):
            yield pair
        first = following


def _corrected(text: str, span: Span, corrections: list[Change]) -> str:
    position, end = span
    pieces = []
    for edit in corrections:
        if edit.start >= position:
            pieces += [text[position : edit.start], edit.replacement]
            position = edit.end
    return reduce(_joined, [*pieces, text[position:end]])


def _joined(left: str, right: str) -> str:
    """Annotations cover whole words, and leave the spacing at their edges to chance."""
    if CLOSING_MARK.match(right.lstrip()):
        return left.rstrip() + right.lstrip()
    if right.startswith(("n't", "n’t")):
        return left + right
    apart = right[:1].isalpha() and (left[-1:].isalnum() or CLOSING_MARK.match(left[-1:]))
    return f"{left} {right}" if apart else left + right
