"""Reading text as people save it, and writing so that a crash loses nothing."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import IO

import charset_normalizer

from emendo.errors import EmendoError

# Left to choose among all code pages, the detector reads short English texts as Baltic or Chinese.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
BOM = "\ufeff"


@dataclass(frozen=True)
class TextFile:
    """A file's text, with what it takes to write it back the same way."""

    text: str
    encoding: str = "utf_8"
    bom: str = ""

    def encode(self, text: str) -> bytes:
        return (self.bom + text).encode(self.encoding)


def decode(data: bytes, name: str | Path) -> TextFile:
    """Decode the bytes of a text file, which errors call `name`. Line ends stay as they are."""
    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS).best()
    if match is None or "\0" in str(match):
        raise EmendoError(f"{name} is not a text file in UTF-8, UTF-16 or Windows-1252")
    return TextFile(str(match).removeprefix(BOM), match.encoding)


def read_text(path: Path) -> str:
    return decode(path.read_bytes(), path).text


def read_lines(path: Path) -> list[str]:
    """A file's lines, without their ends. Only a line feed ends a line, as in the field's scorers."""
    lines = read_text(path).split("\n")
    if not lines[-1]:
        lines.pop()
    return [line.rstrip("\r") for line in lines]


def stream_lines(file: IO[bytes], name: str | Path) -> Iterator[str]:
    for line in io.TextIOWrapper(file, "utf-8", newline="\n"):
        yield line.rstrip("\r\n")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or a folder; it becomes `path` once it is complete."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{token_hex(4)}.tmp")
    try:
        yield draft
        for file in draft.iterdir() if draft.is_dir() else [draft]:
            with file.open("r+b") as written:
                os.fsync(written.fileno())
        draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with atomic(path) as draft:
        draft.write_bytes(data)
