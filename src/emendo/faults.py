"""Saying in one line what is wrong with some settings, and where."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from emendo.errors import EmendoError

MOST_FAULTS = 5


@contextmanager
def explained(place: object) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise EmendoError(f"{place}: " + "; ".join(map(_fault, error.errors()[:MOST_FAULTS]))) from error
    except (EmendoError, tomllib.TOMLDecodeError) as error:
        raise EmendoError(f"{place}: {error}") from error


def _fault(error: ErrorDetails) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        return f"unknown key '{key}'"
    cause = error["msg"].removeprefix("Value error, ")
    return f"{key}: {cause}" if key else cause
