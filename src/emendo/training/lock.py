"""Keeping two jobs out of one folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from emendo.errors import EmendoError


@contextmanager
def locked(folder: Path, refusal: str) -> Iterator[None]:
    """The system frees the lock of a process that is killed."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise EmendoError(refusal) from error
    with lock:
        yield
