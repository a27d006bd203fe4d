"""The JSON essays of BEA-2019 (W&I+LOCNESS and FCE): untokenised text with character edits."""

import json
import re
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from emendo.corpus.pairs import Pair
from emendo.errors import EmendoError
from emendo.files import read_lines
from emendo.text.sentences import Span, sentence_spans
from emendo.text.typography import plain

SENTENCE_END = re.compile(r"""[.!?]["')]*$""")
CLOSING_MARK = re.compile(r"[.,;:!?)]")


class Correction(NamedTuple):
    start: int
    end: int
    text: str


def read_essays(path: Path) -> Iterator[Pair]:
    """Sentence pairs, with the first annotator's corrections."""
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            essay = json.loads(line)
            text, edits = essay["text"], essay["edits"][0][1] if essay["edits"] else []
            # A null correction marks an error that the annotator found but could not correct.
            corrections = sorted(Correction(*edit[:3]) for edit in edits if edit[2] is not None)
        except (ValueError, LookupError, TypeError) as error:
            raise EmendoError(f"{path}:{number}: not an essay with 'text' and 'edits' ({error})") from error
        yield from _pairs(text, corrections)


def _pairs(text: str, corrections: list[Correction]) -> Iterator[Pair]:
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


def _corrected(text: str, span: Span, corrections: list[Correction]) -> str:
    position, end = span
    pieces = []
    for edit in corrections:
        if edit.start >= position:
            pieces += [text[position : edit.start], edit.text]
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
