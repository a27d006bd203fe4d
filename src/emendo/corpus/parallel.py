"""Line-by-line corpora: two parallel files, one file of tab-separated pairs, or clean text."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import IO

from emendo.corpus.pairs import Pair
from emendo.errors import EmendoError
from emendo.files import stream_lines

OPENERS: dict[str, Callable[[Path], IO[bytes]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}  # type: ignore[dict-item]


def corpus_lines(path: Path) -> Iterator[str]:
    """The lines of a plain or compressed file, in constant memory."""
    with OPENERS[path.suffix](path) if path.suffix in OPENERS else path.open("rb") as file:
        yield from stream_lines(file, path)


def read_parallel(sources: Path, targets: Path) -> Iterator[Pair]:
    for number, (source, target) in enumerate(zip_longest(corpus_lines(sources), corpus_lines(targets))):
        if source is not None and target is not None:
            yield Pair(source, target)
        elif (source or target or "").strip():
            short, long = (sources, targets) if source is None else (targets, sources)
            raise EmendoError(f"{short} has {number} lines, but {long} has more")


def read_tsv(path: Path) -> Iterator[Pair]:
    for number, line in enumerate(corpus_lines(path), 1):
        if not line.strip():
            continue
        fields = line.rstrip("\t").split("\t")
        if len(fields) != 2:
            raise EmendoError(f"{path}:{number}: expected a sentence, one tab and its correction")
        yield Pair(*fields)


def read_clean(path: Path) -> Iterator[Pair]:
    """Clean text as pairs that teach a model to leave it alone."""
    return (Pair(line, line) for line in corpus_lines(path))
