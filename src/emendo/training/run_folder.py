"""A run's folder: its config, log and checkpoint. The finished model is saved there too."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from emendo.errors import EmendoError
from emendo.files import atomic, write_bytes
from emendo.runtime.description import DESCRIPTION
from emendo.training.config import TrainConfig

FORMAT_VERSION = 1
# A run may go on with these changed, as on another machine.
CIRCUMSTANCES = {"data", "device", "precision", "threads", "log_every", "checkpoint_seconds"}


class RunFolder:
    def __init__(self, path: Path, config: TrainConfig) -> None:
        self.path = path
        self.log_path, self.checkpoint = path / "log.jsonl", path / "checkpoint.safetensors"
        self.settings = config.model_dump(mode="json", exclude=CIRCUMSTANCES, exclude_defaults=True)
        record = path / "run.json"
        if record.exists() and (self.finished or self.checkpoint.exists()):
            self._check_same_run(json.loads(record.read_bytes()))
        elif self.finished:
            raise EmendoError(f"{path} already holds a model: choose another --out")
        else:
            path.mkdir(parents=True, exist_ok=True)
            fields = {"format_version": FORMAT_VERSION, "config": self.settings}
            write_bytes(record, json.dumps(fields, indent=1).encode())

    @property
    def finished(self) -> bool:
        return (self.path / DESCRIPTION).exists()

    def _check_same_run(self, record: dict[str, Any]) -> None:
        if record["format_version"] > FORMAT_VERSION:
            raise EmendoError(f"the run in {self.path} was made by a newer Emendo: upgrade to go on")
        earlier = record["config"]
        changed = sorted(key for key in earlier | self.settings if earlier.get(key) != self.settings.get(key))
        if changed:
            raise EmendoError(
                f"{self.path} holds a run with other settings for {', '.join(changed)}: choose another --out"
            )

    def log(self, **fields: Any) -> None:
        with self.log_path.open("a", encoding="utf-8") as log:
            log.write(json.dumps(fields) + "\n")

    def save(self, step: int, parameters: dict[str, nn.Parameter], optimizer: torch.optim.Optimizer) -> None:
        tensors = {"step": torch.tensor(step), "log_size": torch.tensor(self.log_path.stat().st_size)}
        for name, parameter in parameters.items():
            tensors[f"weight/{name}"] = parameter.detach()
            tensors |= {f"state/{name}/{key}": value for key, value in optimizer.state[parameter].items()}
        with atomic(self.checkpoint) as draft:
            save_file(tensors, draft, {"format_version": str(FORMAT_VERSION)})

    def restore(self, parameters: dict[str, nn.Parameter], optimizer: torch.optim.Optimizer) -> int:
        """Go back to the checkpoint, log included, and return its step; 0 if there is none."""
        for leftover in self.path.glob(".*.safetensors.*.tmp"):
            leftover.unlink()
        if not self.checkpoint.exists():
            self.log_path.write_bytes(b"")
            return 0
        try:
            tensors = load_file(self.checkpoint)
        except SafetensorError as error:
            raise EmendoError(f"{self.checkpoint} is damaged: {error}") from error
        state: dict[int, dict[str, Tensor]] = {}
        for index, (name, parameter) in enumerate(parameters.items()):
            parameter.data.copy_(tensors[f"weight/{name}"])
            prefix = f"state/{name}/"
            state[index] = {key[len(prefix) :]: tensors[key] for key in tensors if key.startswith(prefix)}
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        with self.log_path.open("ab") as log:
            log.truncate(min(int(tensors["log_size"]), log.tell()))
        return int(tensors["step"])
