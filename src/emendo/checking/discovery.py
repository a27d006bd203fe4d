"""Which files to check, of those named and of those in the folders named."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from emendo.checking.settings import SettingsFinder, absolute
from emendo.errors import EmendoError
from emendo.files import read_lines
from emendo.text.formats import EXTENSIONS

DOCUMENTS = {ending for endings in EXTENSIONS.values() for ending in endings}
# Writing that Emendo cannot read, which a teacher should hear of and not take for faultless.
UNREADABLE = {".doc", ".odt", ".pages", ".pdf", ".rtf"}
# Hidden files, Word's lock files, other people's packages, and ".txt" files that are not prose.
NOT_WRITING = re.compile(
    r"(?i)(?:\.|~\$).*|node_modules|site-packages|__MACOSX|.*\.(?:egg|dist)-info"
    r"|(?:(?:.*[-_])?(?:requirements|constraints).*|CMakeLists|robots)\.txt|(?:LICEN[CS]E|COPYING)(?:[-.].*)?"
)


class _Patterns(NamedTuple):
    """Lines as in a `.gitignore` in `folder`."""

    folder: Path
    spec: GitIgnoreSpec

    def verdict(self, path: Path) -> bool | None:
        """Whether a path is left out, if these patterns speak of it."""
        if not (full := absolute(path)).is_relative_to(self.folder):
            return None
        return self.spec.check_file(full.relative_to(self.folder).as_posix() + "/" * path.is_dir()).include


class Discovery:
    def __init__(self, settings: SettingsFinder) -> None:
        self._settings = settings
        self.unreadable: list[Path] = []

    def files(self, paths: Iterable[Path]) -> list[Path]:
        """In order, each once. `exclude` holds for a named file too, since pre-commit names them all."""
        found: dict[Path, Path] = {}
        for path in paths:
            for file in self._walk(path, _ignores_above(path)) if path.is_dir() else [path]:
                if not self._is_excluded(file):
                    found.setdefault(absolute(file), file)
        return list(found.values())

    def _walk(self, top: Path, outer: list[_Patterns]) -> Iterator[Path]:
        inherited = {top: outer}
        for place, folders, files in os.walk(top, onerror=_fail):
            folder = Path(place)
            ignores = [*_ignores_in(folder), *inherited.pop(folder)]
            folders[:] = sorted(
                (name for name in folders if self._counts(folder / name, ignores)), key=_natural
            )
            inherited |= {folder / name: ignores for name in folders}
            for file in (folder / name for name in sorted(files, key=_natural)):
                ending = file.suffix.lower()
                if ending in DOCUMENTS | UNREADABLE and file.is_file() and self._counts(file, ignores):
                    if ending in DOCUMENTS:
                        yield file
                    else:
                        self.unreadable.append(file)

    def _counts(self, path: Path, ignores: list[_Patterns]) -> bool:
        verdicts = (patterns.verdict(path) for patterns in ignores)
        return not (
            NOT_WRITING.fullmatch(path.name)
            or next((verdict for verdict in verdicts if verdict is not None), False)
            or os.path.isfile(path / "pyvenv.cfg")  # noqa: PTH113, which would raise for a closed folder.
            or self._is_excluded(path)
        )

    def _is_excluded(self, path: Path) -> bool:
        settings = self._settings.for_file(path)
        return bool(settings.folder and _patterns(settings.folder, tuple(settings.exclude)).verdict(path))


def _ignores_above(folder: Path) -> list[_Patterns]:
    """What the rest of its repository leaves out, unless that is the very folder that the user named."""
    above = [absolute(folder), *absolute(folder).parents]
    depth = next((index for index, parent in enumerate(above) if (parent / ".git").exists()), 0)
    found = [patterns for parent in above[1 : depth + 1] for patterns in _ignores_in(parent)]
    return [] if any(patterns.verdict(folder) for patterns in found) else found


def _ignores_in(folder: Path) -> list[_Patterns]:
    file = folder / ".gitignore"
    return [_patterns(absolute(folder), tuple(read_lines(file)))] if file.is_file() else []


@lru_cache
def _patterns(folder: Path, lines: Sequence[str]) -> _Patterns:
    try:
        return _Patterns(folder, GitIgnoreSpec.from_lines(lines))
    except (ValueError, re.error) as error:
        raise EmendoError(f"a pattern of paths to skip in {folder} is not valid: {error}") from error


def _natural(name: str) -> list[str | int]:
    """Puts "essay 2" before "essay 10"."""
    return [
        int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name.casefold()))
    ]


def _fail(error: OSError) -> None:
    raise error
