"""One step of training, and the state that it changes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import batched, chain, count, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from emendo.errors import EmendoError
from emendo.models.folder import Model
from emendo.models.hardware import has_bf16
from emendo.training.config import TrainConfig
from emendo.training.dataset import Dataset
from emendo.training.kernels import QuickKernels
from emendo.training.objectives.likelihood import log_probs
from emendo.training.objectives.objective import Objective
from emendo.training.optimizers import Learner, scheduled_rate
from emendo.training.processes import Processes
from emendo.training.start import from_scratch
from emendo.training.tally import Tally


class DivergedError(EmendoError):
    def __init__(self, step: int) -> None:
        super().__init__(f"the loss is not finite at step {step}: lower optimizer.rate")


def uses_bf16(config: TrainConfig, device: torch.device) -> bool:
    return config.precision == "auto" and has_bf16(device)


class Trainer:
    def __init__(self, config: TrainConfig, model: Model, folder: Path, processes: Processes) -> None:
        self.config, self.processes, self.device = config, processes, processes.device
        self.network = model.network
        self.bf16 = uses_bf16(config, self.device)
        self.data = Dataset(config.train, config, model, folder)
        self.dev = Dataset(config.dev, config, model, folder) if config.dev else None
        self.steps = config.steps or sum(1 for _ in self.batches())
        if not self.steps:
            raise EmendoError("the corpora's weights are too small to draw a single pair")
        with self._autocast():
            example = self.data.batch(np.array([0]), self.device)
            self.objective = Objective(config, self.network, self.data, example, self.steps)
        self.learner = Learner(self.network, config.optimizer)
        self.learners = {"model": self.learner, **self.objective.adversaries}

    def batches(self) -> Iterator[Sequence[np.ndarray]]:
        """The batches of each step, from the first step to the last."""
        config = self.config
        batches = chain.from_iterable(map(self.data.epoch, count() if config.steps else range(config.epochs)))
        return islice(batched(batches, config.accumulate, strict=False), config.steps)

    def backward(self, step: int, batches: Sequence[np.ndarray], compare: bool = False) -> Tally:
        """Compute and clip a step's gradients. No weight changes until `update`."""
        torch.manual_seed(self.config.seed * 1_000_003 + step + self.processes.rank * 2_654_435_761)
        self.network.train()
        tally, tokens = Tally(self.device), sum(map(self.data.target_tokens, batches))
        for pairs in filter(len, map(self.processes.own, batches)):
            batch, share = self.data.batch(pairs, self.device), self.data.target_tokens(pairs) / tokens
            with self._autocast(), QuickKernels() if self.device.type == "cpu" else nullcontext():
                loss, measures = self.objective(self.network, batch, step, compare)
            (loss * share).backward()
            tally.add(measures, share)
        learners = self.learners.values()
        self.processes.sum_gradients([value for learner in learners for value in learner.weights.values()])
        self.processes.sum(tally.sums)
        if not math.isfinite(sum((learner.clip() for learner in learners), tally.sums.sum())):
            raise DivergedError(step)
        return tally

    def update(self, step: int, tally: Tally) -> None:
        self.learner.set_rate(self.rate(step))
        for learner in self.learners.values():
            learner.update()
        self.objective.observe(tally)

    def rate(self, step: int) -> float:
        return scheduled_rate(self.config.optimizer, step, self.steps, from_scratch(self.config))

    @torch.no_grad()
    def exact_loss(self, step: int, data: Dataset, batches: Sequence[np.ndarray]) -> float:
        """The mean loss of a target token, with no dropout, smoothing, sampling or perturbation."""
        self.network.eval()
        tally = Tally(self.device)
        with self._autocast():
            for pairs in filter(len, map(self.processes.own, batches)):
                batch = data.batch(pairs, self.device)
                scores = log_probs(self.network, batch, self.network.embed(batch.source))
                tally.add({"loss": -scores.mean()}, len(scores))
        self.processes.sum(tally.sums)
        if not math.isfinite(loss := tally.means()["loss"]):
            raise DivergedError(step)
        return loss

    def state(self) -> dict[str, Tensor]:
        states = {owner: learner.state() for owner, learner in self.learners.items()}
        states["objective"] = dict(self.objective.named_buffers())
        return {f"{owner}:{name}": value for owner, state in states.items() for name, value in state.items()}

    def load_state(self, tensors: Mapping[str, Tensor]) -> None:
        for owner, learner in self.learners.items():
            own = (name for name in tensors if name.startswith(f"{owner}:"))
            learner.load_state({name.removeprefix(f"{owner}:"): tensors[name] for name in own})
        for name, buffer in self.objective.named_buffers():
            buffer.copy_(tensors[f"objective:{name}"])

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16)
