"""The corpora that Emendo knows of."""

import tomllib
from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel

from emendo.errors import EmendoError


class Source(BaseModel, extra="forbid", frozen=True):
    """An archive if it has `files`, else a Wikipedia dump."""

    title: str
    url: str
    path: Path
    """Its place in the data folder."""
    licence: str | None = None
    """None if it must be signed for, and so cannot be fetched."""
    keep: dict[str, str] = {}
    files: dict[str, str] = {}


def catalogue() -> dict[str, Source]:
    tables = tomllib.loads((files(__package__) / "catalogue.toml").read_text(encoding="utf-8"))
    return {name: Source.model_validate({"path": name} | table) for name, table in tables.items()}


def fetchable(name: str, data: Path) -> Source:
    sources = catalogue()
    if name not in sources:
        raise EmendoError(f"no corpus is called '{name}': choose from {', '.join(sources)}")
    source = sources[name]
    if not source.licence:
        raise EmendoError(
            f"{name} needs a signed licence: ask for BEA-2019's release of it at {source.url}, "
            f"and save its M2 file as {data / source.path}"
        )
    return source
