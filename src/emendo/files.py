"""Reading text as people save it, and writing so that a crash loses nothing."""

import errno
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import IO

import charset_normalizer

from emendo.errors import EmendoError

# Left to choose among all code pages, the detector reads short English texts as Baltic or Chinese.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
BOM = "\ufeff"
SAMPLE_BYTES = 1 << 22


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
    # With no limit on how odd the text may look, the first encoding that the bytes are valid in wins.
    match = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, chunk_size=1, steps=1, threshold=100, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise EmendoError(f"{name} is not a text file in UTF-8, UTF-16 or Windows-1252")
    byte_order = "" if match.encoding not in ("utf_16", "utf_32") else "_le" if data[0] == 0xFF else "_be"
    return TextFile(str(match).removeprefix(BOM), match.encoding + byte_order, BOM * match.bom)


def read_text(path: Path) -> str:
    return decode(path.read_bytes(), path).text


def read_lines(path: Path) -> list[str]:
    """A file's lines, without their ends."""
    text = read_text(path)
    return list(_lines(io.StringIO(text, newline=_line_end(text))))


def stream_lines(file: IO[bytes], name: str | Path) -> Iterator[str]:
    """The same for a file of any size, whose encoding is that of its first few megabytes."""
    sample = file.read(SAMPLE_BYTES)
    while not sample[-1:].isascii() and (more := file.read(4)):  # Not in the middle of a character.
        sample += more
    start = decode(sample, name)
    file.seek(len(start.encode("")))
    try:
        yield from _lines(io.TextIOWrapper(file, start.encoding, newline=_line_end(start.text)))
    except UnicodeDecodeError as error:
        raise EmendoError(
            f"{name} starts in {start.encoding} but does not go on so: save it as UTF-8"
        ) from error


def _line_end(text: str) -> str:
    """Among line feeds a lone carriage return ends no line, as in the field's scorers."""
    return "\n" if "\n" in text else ""


def _lines(text: IO[str]) -> Iterator[str]:
    return (line.rstrip("\r\n") for line in text)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or a folder; it becomes `path` once it is complete."""
    target = path.resolve()
    draft = _sibling(target, "tmp")
    try:
        yield draft
        for file in filter(Path.is_file, [draft, *draft.rglob("*")]):
            with file.open("r+b") as written:
                os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        elif draft.exists():
            draft.unlink()


@contextmanager
def usual_permissions(path: Path) -> Iterator[None]:
    """Give a new file those that the umask allows, where a library would make it private."""
    path.touch()
    mode = path.stat().st_mode
    yield
    path.chmod(mode)


def write_bytes(path: Path, data: bytes) -> None:
    """Write a file whole or not at all. One that exists keeps its permissions, its owner and its links."""
    if not path.exists():
        with atomic(path) as draft:
            draft.write_bytes(data)
    elif not path.is_file():  # A device or a pipe.
        path.write_bytes(data)
    elif not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    elif path.stat().st_nlink > 1:
        _overwrite(path, data)
    else:
        with atomic(path) as draft:
            _write_like(path, draft, data)


def _write_like(model: Path, path: Path, data: bytes) -> None:
    path.touch(0o600)
    path.write_bytes(data)
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # Only root can give a file away.
            os.chown(path, model.stat().st_uid, model.stat().st_gid)
    shutil.copystat(model, path)
    os.utime(path)


def _overwrite(path: Path, data: bytes) -> None:
    """A rename would cut a file off from its hard links, so it is rewritten, with a copy kept meanwhile."""
    original, backup = path.read_bytes(), _sibling(path, "backup")

    def write(content: bytes) -> None:
        with path.open("r+b") as file:
            file.write(content)
            file.truncate()
            os.fsync(file.fileno())

    with atomic(backup) as draft:
        _write_like(path, draft, original)
    try:
        write(data)
    except BaseException:
        write(original)
        backup.unlink()
        raise
    backup.unlink()


def _sibling(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name[:50]}.{token_hex(4)}.{ending}")
