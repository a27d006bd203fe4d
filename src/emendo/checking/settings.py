"""A project's settings, from `emendo.toml` or from `[tool.emendo]` in `pyproject.toml`."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from emendo.corrector import Corrector
from emendo.errors import EmendoError
from emendo.faults import explained
from emendo.files import read_text
from emendo.runtime.selection import Selection

FILE_NAMES = ("emendo.toml", "pyproject.toml")


@dataclass(frozen=True)
class Settings:
    words: Sequence[str] = ()
    ignore: Sequence[str] = ()
    level: str = "default"
    min_confidence: float | None = None
    exclude: Sequence[str] = ()
    folder: Path | None = None
    """Where they were read, which the patterns in `exclude` start from."""

    def __post_init__(self) -> None:
        Selection(**self._options())

    def overridden(
        self,
        level: str | None = None,
        min_confidence: float | None = None,
        words: Sequence[str] = (),
        ignore: Sequence[str] = (),
    ) -> Self:
        """With options from the command line: its level wins, and its lists add to these."""
        if min_confidence is None and not level:
            min_confidence = self.min_confidence
        return replace(
            self,
            level=level or self.level,
            min_confidence=min_confidence,
            words=(*self.words, *words),
            ignore=(*self.ignore, *ignore),
        )

    def configure(self, corrector: Corrector) -> Corrector:
        return corrector.with_options(**self._options())

    def _options(self) -> dict[str, Any]:
        return {option.name: getattr(self, option.name) for option in fields(Selection)}


class SettingsFinder:
    """Gives each path the settings nearest above it, or else those of `config` to all."""

    def __init__(self, config: Path | None = None) -> None:
        self._chosen = config and read_settings(config)
        if config and not self._chosen:
            raise EmendoError(f"{config} has no [tool.emendo] table")
        self._by_folder: dict[Path, Settings | None] = {}

    def for_file(self, path: Path) -> Settings:
        if self._chosen:
            return self._chosen
        return next(filter(None, map(self._in, absolute(path).parents)), Settings())

    def _in(self, folder: Path) -> Settings | None:
        if folder not in self._by_folder:
            files = filter(os.path.isfile, (folder / name for name in FILE_NAMES))
            self._by_folder[folder] = next(filter(None, map(read_settings, files)), None)
        return self._by_folder[folder]


def absolute(path: Path) -> Path:
    """With no ".." in it, and unlike `resolve` with its links as they are."""
    return Path(os.path.normpath(path.absolute()))


def read_settings(path: Path) -> Settings | None:
    """None for a `pyproject.toml` that says nothing to Emendo."""
    text, is_shared = read_text(path), path.name == "pyproject.toml"
    if is_shared and "emendo" not in text:
        return None
    with explained(path):
        table = tomllib.loads(text)
        tools = table.get("tool")
        if isinstance(tools, dict) and isinstance(tools.get("emendo"), dict):
            table = tools["emendo"]
        elif is_shared:
            return None
        return Settings(**dict(map(_checked, table.items())), folder=absolute(path).parent)


def _checked(setting: tuple[str, Any]) -> tuple[str, Any]:
    key, value = setting
    match name := key.replace("-", "_"):
        case "words" | "ignore" | "exclude":
            if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
                raise EmendoError(f'{key} must be a list of strings, as in {key} = ["…"]')
            return name, tuple(value)
        case "level":
            return name, str(value)
        case "min_confidence":
            if type(value) not in (int, float):
                raise EmendoError(f"{key} must be a number from 0 to 1")
            return name, value
    raise EmendoError(f"unknown setting {key!r}: choose from words, ignore, level, min-confidence, exclude")
