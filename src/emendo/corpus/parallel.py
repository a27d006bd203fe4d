"""Line-by-line corpora: two parallel files, one file of tab-separated pairs, or clean text."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from emendo.corpus.pairs import Pair
from emendo.errors import EmendoError
from emendo.files import stream_lines

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# A spreadsheet quotes the cells that hold quotes, or all. The csv module would also strip a sentence's own.
NEEDS_QUOTES, ANY_QUOTED = re.compile(r'"((?:[^"]*"")+[^"]*)"'), re.compile(r'"((?:[^"]|"")*)"')
SAMPLE_ROWS = 100


def corpus_lines(path: Path) -> Iterator[str]:
    """The lines of a plain or compressed file, in constant memory."""
    with OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
        try:
            yield from stream_lines(file, path)
        except (EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile) as error:
            raise EmendoError(f"{path} cannot be unpacked: {error}") from error


def read_parallel(sources: Path, targets: Path) -> Iterator[Pair]:
    rows = zip_longest(corpus_lines(sources), corpus_lines(targets))
    for number, (source, target) in enumerate(rows):
        if source is not None and target is not None:
            yield Pair(source, target)
            continue
        surplus = [(source or target or "").strip() != "", *(any(row) for row in rows)]
        if any(surplus):
            short, long = (sources, targets) if source is None else (targets, sources)
            raise EmendoError(f"{short} has {number} lines, but {long} has {number + len(surplus)}")


def read_tsv(path: Path) -> Iterator[Pair]:
    rows = _rows(path)
    first = list(islice(rows, SAMPLE_ROWS))
    quoted = ANY_QUOTED if all(ANY_QUOTED.fullmatch(cell) for row in first for cell in row) else NEEDS_QUOTES
    for row in chain(first, rows):
        yield Pair(
            *(match[1].replace('""', '"') if (match := quoted.fullmatch(cell)) else cell for cell in row)
        )


def _rows(path: Path) -> Iterator[list[str]]:
    for number, line in enumerate(corpus_lines(path), 1):
        if line.strip():
            if len(cells := line.rstrip("\t").split("\t")) != 2:
                raise EmendoError(f"{path}:{number}: expected a sentence, one tab and its correction")
            yield cells


def read_clean(path: Path) -> Iterator[Pair]:
    """Clean text as pairs that teach a model to leave it alone."""
    return (Pair(line, line) for line in corpus_lines(path))
