"""Line-by-line corpora: two parallel files, one file of tab-separated pairs, or clean text."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from emendo.corpus.pairs import Pair
from emendo.errors import EmendoError
from emendo.files import stream_lines

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# How a spreadsheet saves a cell that holds quotes. The csv module would also strip a sentence's own quotes.
QUOTED_CELL = re.compile(r'"((?:[^"]*"")+[^"]*)"')


def corpus_lines(path: Path) -> Iterator[str]:
    """The lines of a plain or compressed file, in constant memory."""
    with OPENERS.get(path.suffix, open)(path, "rb") as file:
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
    for number, line in enumerate(corpus_lines(path), 1):
        if not line.strip():
            continue
        cells = line.rstrip("\t").split("\t")
        if len(cells) != 2:
            raise EmendoError(f"{path}:{number}: expected a sentence, one tab and its correction")
        yield Pair(*map(_unquoted, cells))


def _unquoted(cell: str) -> str:
    quoted = QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def read_clean(path: Path) -> Iterator[Pair]:
    """Clean text as pairs that teach a model to leave it alone."""
    return (Pair(line, line) for line in corpus_lines(path))
