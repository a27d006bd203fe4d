"""The training loop.

A step's batch and random numbers depend on the seed and the step's number alone, so a run that resumes
from a checkpoint ends with the same weights as one that never stopped.
"""

import math
import time
from collections.abc import Callable
from contextlib import nullcontext
from itertools import chain, count, islice
from pathlib import Path

import torch

from emendo.errors import EmendoError
from emendo.models.folder import Model
from emendo.models.hardware import choose_device, has_bf16, keep_freed_memory
from emendo.training.config import TrainConfig
from emendo.training.dataset import Batch, Dataset
from emendo.training.dropout import CheapDropout
from emendo.training.lora import adapted
from emendo.training.objectives.likelihood import Likelihood
from emendo.training.run_folder import RunFolder
from emendo.training.start import starting_model

Report = Callable[[int, int, dict[str, float]], None]
"""Told of each step: its number, the number of steps, and the latest losses."""


def train(config: TrainConfig, out: Path, report: Report = lambda *_: None) -> None:
    """Train a model into the folder `out`, going on from its checkpoint if it has one."""
    run = RunFolder(out, config)
    if run.finished:
        return
    if config.threads:
        torch.set_num_threads(config.threads)
    keep_freed_memory()
    torch.manual_seed(config.seed)
    model = starting_model(config)
    trainer = Trainer(config, model, run)
    rank = config.model.lora_rank
    with adapted(model.network, rank, trainer.bf16) if rank else nullcontext():
        trainer.fit(report)
    model.description.provenance.append({"step": "train", "steps": trainer.steps, "config": run.settings})
    model.save(out)
    run.checkpoint.unlink(missing_ok=True)


class Trainer:
    def __init__(self, config: TrainConfig, model: Model, run: RunFolder) -> None:
        self.config, self.run = config, run
        self.device = choose_device(config.device)
        self.bf16 = config.precision == "auto" and has_bf16(self.device)
        self.network = model.network.to(self.device)
        self.data = Dataset(config.train, config, model, run.path)
        self.dev = Dataset(config.dev, config, model, run.path) if config.dev else None
        self.objective = Likelihood(config.loss, self.data.target_counts)
        self.steps = config.steps or sum(len(self.data.epoch(number)) for number in range(config.epochs))

    def fit(self, report: Report) -> None:
        config, run = self.config, self.run
        parameters = {name: value for name, value in self.network.named_parameters() if value.requires_grad}
        optimizer = torch.optim.AdamW(
            parameters.values(), betas=(0.9, 0.98), weight_decay=config.optimizer.weight_decay, fused=True
        )
        done = run.restore(parameters, optimizer)
        run.log(step=done, steps=self.steps, pairs=len(self.data.weights), too_long=self.data.too_long)
        batches = islice(chain.from_iterable(map(self.data.epoch, count())), done, self.steps)
        saved = logged = time.monotonic()
        losses, tokens, latest = [], 0, {}
        for step, pairs in enumerate(batches, done + 1):
            batch = self.data.batch(pairs, self.device)
            losses.append(self._step(step, batch, optimizer))
            tokens += int(batch.target_mask.sum())
            if step % config.log_every == 0 or step == self.steps:
                seconds = time.monotonic() - logged
                latest["loss"] = sum(losses) / len(losses)
                run.log(step=step, loss=latest["loss"], rate=self._rate(step), tokens=tokens, seconds=seconds)
                losses, tokens, logged = [], 0, time.monotonic()
            if self.dev and (step % config.dev_every == 0 or step == self.steps):
                latest["dev_loss"] = self._dev_loss(self.dev)
                run.log(step=step, dev_loss=latest["dev_loss"])
            if time.monotonic() - saved >= config.checkpoint_seconds:
                run.save(step, parameters, optimizer)
                saved = time.monotonic()
            report(step, self.steps, latest)

    def _step(self, step: int, batch: Batch, optimizer: torch.optim.Optimizer) -> float:
        torch.manual_seed(self.config.seed * 1_000_003 + step)
        self.network.train()
        with self._autocast(), CheapDropout():
            loss = self.objective(self.network, batch)
        loss.backward()
        (group,) = optimizer.param_groups
        norm = torch.nn.utils.clip_grad_norm_(group["params"], self.config.optimizer.clip)
        if not math.isfinite(loss.item() + norm.item()):
            raise EmendoError(f"the loss is not finite at step {step}: lower optimizer.rate")
        group["lr"] = self._rate(step)
        optimizer.step()
        optimizer.zero_grad()
        return loss.item()

    def _rate(self, step: int) -> float:
        warmup = max(1, round(self.config.optimizer.warmup * self.steps))
        share = min(step / warmup, (self.steps + 1 - step) / (self.steps + 1 - warmup))
        return self.config.optimizer.rate * share

    @torch.no_grad()
    def _dev_loss(self, dev: Dataset) -> float:
        self.network.eval()
        total = tokens = 0.0
        for pairs in dev.epoch(0):
            batch = dev.batch(pairs, self.device)
            size = int(batch.target_mask.sum())
            with self._autocast():
                total += self.objective(self.network, batch).item() * size
            tokens += size
        return total / tokens

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16)
