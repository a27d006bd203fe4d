"""The M2 format: tokenised sentences, each with the edits of one or more annotators."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from emendo.corpus.pairs import Pair
from emendo.errors import EmendoError
from emendo.files import read_lines

EDIT_LINE = re.compile(
    r"A\s+(?P<start>-?\d{1,9})\s+(?P<end>-?\d{1,9})\s*\|\|\|(?P<type>[^|]*)\|\|\|(?P<correction>.*)"
    r"\|\|\|[^|]*\|\|\|[^|]*\|\|\|\s*(?P<annotator>\d{1,9})"
)
# Errors that were found but not corrected, as BEA-2019 and NUCLE label them.
UNCORRECTED = frozenset({"UNK", "Um"})


class M2Edit(NamedTuple):
    """Tokens `start` to `end` (exclusive) become `correction`, which is the field as the file has it."""

    start: int
    end: int
    type: str
    correction: str

    @property
    def alternatives(self) -> list[list[str]]:
        """The tokens of each accepted correction."""
        return [[] if text == "-NONE-" else text.split() for text in self.correction.split("||")]


NOOP = M2Edit(-1, -1, "noop", "-NONE-")


class M2Sentence(NamedTuple):
    """A sentence and each annotator's edits. There is always an annotator, who may have changed nothing."""

    tokens: list[str]
    annotations: dict[int, list[M2Edit]]

    @property
    def source(self) -> str:
        return " ".join(self.tokens)

    @property
    def edits(self) -> list[M2Edit]:
        """The first annotator's edits."""
        return next(iter(self.annotations.values()))


def applicable(edits: Iterable[M2Edit]) -> Iterator[M2Edit]:
    """The edits that correct something, from left to right. Of two that overlap, only the first."""
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if edit.type not in UNCORRECTED and edit.start >= done:
            yield edit
            done = edit.end


def apply_edits(tokens: list[str], edits: Iterable[M2Edit]) -> list[str]:
    corrected = list(tokens)
    for edit in reversed(list(applicable(edits))):
        corrected[edit.start : edit.end] = edit.alternatives[0]
    return corrected


def is_m2(lines: list[str]) -> bool:
    """Whether the lines are laid out as M2, well formed or not."""
    first, second, *_ = [line.strip() for line in lines[:100] if line.strip()] + ["", ""]
    return _tag(first) == "S" and (not second or _tag(second) == "S" or any("|||" in line for line in lines))


def parse_m2(lines: Iterable[str], name: str | Path) -> list[M2Sentence]:
    """Parse the lines of an M2 file, which errors call `name`."""
    sentences: list[M2Sentence] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        tag = _tag(line)
        if tag == "S":
            sentences.append(M2Sentence(line.split()[1:], {}))
        elif tag == "A" and sentences:
            _add_edit(sentences[-1], line, f"{name}:{number}")
        elif line:
            expected = "'S ' or 'A '" if sentences else "'S '"
            raise EmendoError(f"{name}:{number}: malformed M2 line: it should start with {expected}")
    for sentence in sentences:
        if not sentence.annotations:
            sentence.annotations[0] = []
    return sentences


def read_m2(path: Path) -> list[M2Sentence]:
    return parse_m2(read_lines(path), path)


def read_m2_pairs(path: Path) -> Iterator[Pair]:
    """Each tokenised source with its first annotator's correction."""
    for sentence in read_m2(path):
        yield Pair(sentence.source, " ".join(apply_edits(sentence.tokens, sentence.edits)))


def format_m2(sentences: Iterable[M2Sentence]) -> str:
    lines = []
    for sentence in sentences:
        lines.append(f"S {sentence.source}\n")
        lines += [
            f"A {edit.start} {edit.end}|||{edit.type}|||{edit.correction}|||REQUIRED|||-NONE-|||{annotator}\n"
            for annotator, edits in sentence.annotations.items()
            for edit in edits or [NOOP]
        ]
        lines.append("\n")
    return "".join(lines)


def _tag(line: str) -> str:
    return line[:2].rstrip()


def _add_edit(sentence: M2Sentence, line: str, place: str) -> None:
    fields = EDIT_LINE.fullmatch(line)
    if not fields:
        raise EmendoError(
            f"{place}: malformed M2 line: expected "
            "'A start end|||type|||correction|||REQUIRED|||comment|||annotator'"
        )
    edit = M2Edit(int(fields["start"]), int(fields["end"]), fields["type"], fields["correction"])
    edits = sentence.annotations.setdefault(int(fields["annotator"]), [])
    if edit.type == NOOP.type or edit.start == edit.end == NOOP.start:
        return
    if not 0 <= edit.start <= edit.end <= len(sentence.tokens):
        raise EmendoError(
            f"{place}: malformed M2 line: {edit.start} {edit.end} is not a span "
            f"of this sentence of {len(sentence.tokens)} tokens"
        )
    edits.append(edit)
