"""PAIRS.tsv, its report, and the folder of finished chunks from which a stopped job goes on."""

import json
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, Any

from pydantic import BaseModel

from emendo.corpus.pairs import Pair
from emendo.corpus.parallel import OPENERS
from emendo.errors import EmendoError
from emendo.files import atomic, write_bytes
from emendo.pseudo.config import PseudoConfig
from emendo.pseudo.profile import Profile

FORMAT_VERSION = 2


class Report(BaseModel, extra="forbid"):
    format_version: int = FORMAT_VERSION
    settings: dict[str, Any]
    """All that the pairs depend on. Inputs are named by their digests, so that they may move."""
    beta: float | None = None
    temperature: float | None = None
    aim: float | None = None
    """The edit rate that calibration aimed at."""
    real: Profile | None = None
    pseudo: Profile | None = None


class Chunk(BaseModel):
    format_version: int = FORMAT_VERSION
    pairs: list[Pair]
    profile: Profile


class Output:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.report_path, self.parts = (Path(f"{path}.{suffix}") for suffix in ("json", "parts"))

    @property
    def begun(self) -> bool:
        return self.path.exists() or any(self.parts.glob("*.json"))

    @property
    def format_version(self) -> int:
        """A job keeps the one that it was begun with."""
        return self.report().format_version if self.begun and self.report_path.exists() else FORMAT_VERSION

    def earlier(self, settings: dict[str, Any]) -> Report | None:
        """The report of the same job, if it has been started. The work of another is never replaced."""
        report = self.report() if self.report_path.exists() else None
        if not self.begun:
            return None
        if not report or (self.path.exists() and not report.pseudo):
            raise EmendoError(
                f"{self.path if self.path.exists() else self.parts} exists: choose another --out"
            )
        # A setting that is newer than the job had its default.
        begun = {name: field.default for name, field in PseudoConfig.model_fields.items()} | report.settings
        if changed := [key for key in settings if settings[key] != begun[key]]:
            raise EmendoError(
                f"{self.path} was begun with other settings for {', '.join(changed)}: choose another --out"
            )
        return report

    def begin(self, report: Report) -> None:
        self.parts.mkdir(parents=True, exist_ok=True)
        self._save(report)

    def report(self) -> Report:
        if not self.report_path.exists():
            raise EmendoError(f"{self.report_path} is missing: every process must see the same --out")
        return _load(Report, self.report_path)

    def has(self, number: int) -> bool:
        return self._part(number).exists()

    def add(self, number: int, chunk: Chunk) -> None:
        write_bytes(self._part(number), chunk.model_dump_json().encode())

    def join(self, chunks: int) -> None:
        """The file of pairs comes last, so one that exists is complete and has its report."""
        openers: Mapping[str, Callable[..., IO[bytes]]] = OPENERS
        profile, joined = Profile(), self.parts / "joined"
        with atomic(joined) as draft, openers.get(self.path.suffix.lower(), open)(draft, "wb") as file:
            for number in range(chunks):
                chunk = _load(Chunk, self._part(number))
                file.write("".join(f"{source}\t{target}\n" for source, target in chunk.pairs).encode())
                profile += chunk.profile
        self._save(self.report().model_copy(update={"pseudo": profile}))
        joined.replace(self.path)

    def tidy(self) -> None:
        if self.parts.exists():
            shutil.rmtree(self.parts)

    def _save(self, report: Report) -> None:
        write_bytes(self.report_path, report.model_dump_json(indent=1).encode() + b"\n")

    def _part(self, number: int) -> Path:
        return self.parts / f"{number:06}.json"


def _load[Stored: (Report, Chunk)](kind: type[Stored], path: Path) -> Stored:
    try:
        fields = json.loads(path.read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise EmendoError(f"{path} was made by a newer Emendo: upgrade to go on")
        return kind.model_validate(fields)
    except (ValueError, KeyError, TypeError) as error:
        raise EmendoError(f"{path} is damaged, or not a job's: move it away") from error
