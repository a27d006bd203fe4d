"""Early stopping and checkpoint averaging: which weights a run ends with."""

from collections.abc import Mapping
from pathlib import Path

import torch
from torch import Tensor

from emendo.training.config import TrainConfig
from emendo.training.run_folder import read_tensors, write_tensors


class Selection:
    """Keeps snapshots of the best weights on disk. Without dev losses, the latest count as the best."""

    def __init__(self, config: TrainConfig, folder: Path) -> None:
        self.folder, self.patience = folder, config.patience
        self.size = config.average or (1 if config.patience else 0)
        self.history: list[tuple[int, float]] = []  # each step that was judged, and its dev loss

    @property
    def best(self) -> list[int]:
        """The steps whose weights make the model, best first."""
        return [step for step, _ in sorted(self.history, key=lambda entry: entry[1])[: self.size]]

    @property
    def exhausted(self) -> bool:
        if not (self.patience and self.history):
            return False
        return sum(step > self.best[0] for step, _ in self.history) >= self.patience

    def judge(self, step: int, dev_loss: float | None) -> None:
        self.history.append((step, -step if dev_loss is None else dev_loss))

    def snapshot(self, step: int, weights: Mapping[str, Tensor]) -> None:
        if step in self.best:
            write_tensors(self._path(step), weights)

    def prune(self) -> None:
        """Call this after a checkpoint: the one before may have needed the snapshots that go."""
        for path in set(self.folder.glob("snapshot-*.safetensors")) - set(map(self._path, self.best)):
            path.unlink()

    @torch.no_grad()
    def average_into(self, weights: Mapping[str, Tensor]) -> None:
        for count, step in enumerate(self.best, 1):
            snapshot, _ = read_tensors(self._path(step))
            for name, value in weights.items():
                value.lerp_(snapshot[name].to(value.device), 1 / count)

    def _path(self, step: int) -> Path:
        return self.folder / f"snapshot-{step}.safetensors"
