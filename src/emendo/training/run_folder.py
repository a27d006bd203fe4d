"""A run's folder: its record, log and checkpoint. The finished model is saved there too."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from emendo.errors import EmendoError
from emendo.files import atomic, usual_permissions, write_bytes
from emendo.runtime.description import DESCRIPTION
from emendo.training.lock import locked
from emendo.training.record import FORMAT_VERSION, Record


class RunFolder:
    def __init__(self, path: Path, record: Record, writes: bool = True) -> None:
        """Of the processes that share a run, one `writes`."""
        self.path, self.record, self.writes = path, record, writes
        self.record_path, self.log_path = path / "run.json", path / "log.jsonl"
        self.checkpoint = path / "checkpoint.safetensors"
        if not self.record_path.exists():
            if self.finished or any(path.glob("*.safetensors")):
                raise EmendoError(f"{path} already holds a model: choose another --out")
        elif self.finished or self.checkpoint.exists():
            self.record = self._same_run()

    @property
    def finished(self) -> bool:
        return (self.path / DESCRIPTION).exists()

    def _same_run(self) -> Record:
        try:
            earlier = Record.model_validate_json(self.record_path.read_bytes())
        except ValidationError as error:
            raise EmendoError(f"{self.record_path} is damaged: choose another --out") from error
        if earlier.format_version > FORMAT_VERSION:
            raise EmendoError(f"the run in {self.path} was made by a newer Emendo: upgrade to go on")
        if difference := self.record.difference(earlier):
            raise EmendoError(f"{self.path} holds a run with {difference}: choose another --out")
        return earlier

    @contextmanager
    def claimed(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        if not self.writes:
            yield
            return
        with locked(self.path, f"another process is training in {self.path}"):
            for leftover in self.path.glob(".*.safetensors.*.tmp"):
                leftover.unlink()
            write_bytes(self.record_path, self.record.model_dump_json(indent=1).encode() + b"\n")
            yield

    def log(self, **fields: Any) -> None:
        if self.writes:
            with self.log_path.open("a", encoding="utf-8") as log:
                log.write(json.dumps(fields) + "\n")

    def log_size(self) -> int:
        return self.log_path.stat().st_size

    def cut_log(self, size: int) -> None:
        if self.writes:
            with self.log_path.open("ab") as log:
                log.truncate(min(size, log.tell()))

    def tidy(self) -> None:
        """Remove what only an unfinished run needs."""
        for path in [self.checkpoint, *self.path.glob("snapshot-*.safetensors")]:
            path.unlink(missing_ok=True)


def write_tensors(path: Path, tensors: Mapping[str, Tensor], **facts: Any) -> None:
    packed = {name: tensor.detach().contiguous() for name, tensor in tensors.items()}
    with atomic(path) as draft, usual_permissions(draft):
        save_file(packed, draft, {"format_version": str(FORMAT_VERSION), "facts": json.dumps(facts)})


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            names = file.keys()
            # Copies, since the file that they are mapped from is soon replaced.
            tensors = {name: file.get_tensor(name).clone() for name in names}
            return tensors, json.loads(file.metadata()["facts"])
    except (SafetensorError, KeyError, TypeError) as error:
        raise EmendoError(f"{path} is damaged: {error}") from error
