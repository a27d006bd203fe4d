"""What a scorer is given, and the mistakes that people make in giving it."""

import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import product
from os import PathLike
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from emendo.corpus.m2 import M2Sentence, is_m2, parse_m2
from emendo.errors import EmendoError
from emendo.files import read_lines
from emendo.scoring.counts import OPERATIONS
from emendo.scoring.signature import digest

type Sentences = Sequence[list[str]]

SHIFTS = (1, -1, 2, -2, 3, -3)
SHIFTED_RUN = 3  # lines that must be displaced alike before it is called a shift
UNTOKENISED_SHARE = 0.2  # of lines
MARKS = ".,;:!?"
MARK_AFTER_WORD = re.compile(rf"[{MARKS}](?<=\S.)")


class InputWarning(UserWarning):
    """The input can be scored, but the score probably does not mean what its user thinks."""


class Text(NamedTuple):
    """Lines, and what to call them in a message."""

    name: str
    lines: list[str]


# A file's path, or its lines.
type Input = str | PathLike[str] | Sequence[str] | Text


def load(given: Input, role: str) -> Text:
    if isinstance(given, Text):
        return given
    if isinstance(given, str | PathLike):
        return Text(str(given), read_lines(Path(given)))
    return Text(f"the {role}", list(given))


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


class Gold:
    """An M2 file to score against."""

    def __init__(self, given: Input) -> None:
        self.name, lines = load(given, "gold")
        self.sentences: list[M2Sentence] = parse_m2(lines, self.name)
        if not self.sentences:
            raise EmendoError(f"{self.name} holds no sentences")
        self.sources = [sentence.tokens for sentence in self.sentences]
        self.digest = digest(lines)

    @property
    def has_errant_types(self) -> bool:
        edits = (
            edit for sentence in self.sentences for edits in sentence.annotations.values() for edit in edits
        )
        return all(edit.type == "UNK" or edit.type.startswith(OPERATIONS) for edit in edits)


def check_not_swapped(hypothesis: Text, gold: Text) -> None:
    if is_m2(hypothesis.lines) and gold.lines and not is_m2(gold.lines):
        raise EmendoError(
            f"the arguments look swapped: the hypothesis {hypothesis.name} is an M2 file, "
            f"and the gold {gold.name} is not"
        )


def _split_plain(text: Text) -> list[list[str]]:
    if is_m2(text.lines) and any("|||" in line for line in text.lines):
        raise EmendoError(
            f"{text.name} is an M2 file, but plain text is needed, one tokenised sentence a line"
        )
    return [line.split() for line in text.lines]


def split_source(text: Text) -> list[list[str]]:
    sentences = _split_plain(text)
    if not any(sentences):
        raise EmendoError(f"{text.name} holds no sentences")
    while not sentences[-1]:
        sentences.pop()
    return sentences


def split_parallel(text: Text, sources: Sentences, source_name: str) -> list[list[str]]:
    """The tokens of each line of a text that should correct the sources, line for line."""
    sentences = _split_plain(text)
    while len(sentences) > len(sources) and not sentences[-1]:
        sentences.pop()
    shift = find_shift(sentences, sources)
    if len(sentences) != len(sources):
        raise EmendoError(
            f"{text.name} has {len(sentences)} lines, but {source_name} has {len(sources)} sentences"
            + (f"; they part at line {shift[0]}" if shift else "")
        )
    if shift:
        warn(f"{text.name} looks shifted from line {shift[0]} on: that line corrects sentence {shift[1]}")
    glued = list(_glued_lines(text.lines, sources))
    if len(glued) > UNTOKENISED_SHARE * len(sources):
        warn(
            f"{text.name} looks untokenised, but {source_name} is tokenised: punctuation is joined to "
            f"a word on {len(glued)} lines (first on line {glued[0]}), and each counts as a wrong edit"
        )
    if line := next(_recomposed_lines(text.lines, sources), None):
        warn(
            f"{text.name} and {source_name} spell accents in different Unicode forms, NFC and NFD "
            f"(first on line {line}), and each such word counts as a wrong edit"
        )
    return sentences


def find_shift(sentences: Sentences, sources: Sentences) -> tuple[int, int] | None:
    """The first line of a run that resembles other sources than its own, and its source, both from 1."""

    def likeness(line: int, source: int) -> float:
        if not (0 <= line < len(sentences) and 0 <= source < len(sources)):
            return 0.0
        written = set(sentences[line])
        return len(written.intersection(sources[source])) / (len(written) or 1)

    def is_displaced(line: int, shift: int) -> bool:
        return likeness(line, line + shift) > likeness(line, line) + 0.2

    for probe in range(0, len(sentences), SHIFTED_RUN):  # no run fits between two probes
        if likeness(probe, probe) < 0.6:
            for first, shift in product(range(probe - SHIFTED_RUN + 1, probe + 1), SHIFTS):
                if all(is_displaced(line, shift) for line in range(first, first + SHIFTED_RUN)):
                    return first + 1, first + shift + 1
    return None


def _glued_lines(lines: Sequence[str], sources: Sentences) -> Iterator[int]:
    """The numbers of the lines that join a word and a mark which the source has apart."""
    for number, (line, source) in enumerate(zip(lines, sources, strict=False), 1):
        if MARK_AFTER_WORD.search(line) and any(
            token[-1] in MARKS and token not in source and token[:-1] in source and token[-1] in source
            for token in line.split()
        ):
            yield number


def _recomposed_lines(lines: Sequence[str], sources: Sentences) -> Iterator[int]:
    """The numbers of the lines with a word that differs from the source's only in its normal form."""
    for number, (line, source) in enumerate(zip(lines, sources, strict=False), 1):
        if not line.isascii() and any(
            normalize(form, token) in source
            for token in set(line.split()).difference(source)
            for form in ("NFC", "NFD")
        ):
            yield number


def check_size(name: str, sentences: Sentences, sources: Sentences, limit: int) -> None:
    """Refuse a line whose alignment table would have more than `limit` cells."""
    for number, (tokens, source) in enumerate(zip(sentences, sources, strict=True), 1):
        if tokens != source and (len(tokens) + 1) * (len(source) + 1) > limit:
            raise EmendoError(
                f"{name}:{number}: too long to align: {len(tokens)} tokens against {len(source)} "
                f"(their product may be {limit:,} at most)"
            )
