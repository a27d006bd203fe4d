"""The error that Emendo raises for bad input."""

from collections.abc import Iterator
from contextlib import contextmanager


class EmendoError(Exception):
    """A fault in what the user gave, with a one-line message that names its cause."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("emendo"):
            raise
        raise EmendoError(
            f"{purpose} needs the '{extra}' extra ({error.name} is missing): "
            f'run pip install ".[{extra}]" in Emendo\'s source folder'
        ) from error
