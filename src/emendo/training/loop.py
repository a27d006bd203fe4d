"""The training loop.

A step's batches and random numbers depend on the seed and the step's number alone, so a run that resumes
from a checkpoint ends with the same weights as one that never stopped.
"""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path

import torch

from emendo.errors import EmendoError
from emendo.models.folder import Model
from emendo.models.hardware import choose_device, keep_freed_memory
from emendo.training.config import TrainConfig
from emendo.training.processes import Processes, joined
from emendo.training.record import Record
from emendo.training.run_folder import RunFolder, read_tensors, write_tensors
from emendo.training.selection import Selection
from emendo.training.start import starting_model
from emendo.training.tally import Tally
from emendo.training.trainer import DivergedError, Trainer, uses_bf16

type Report = Callable[[int, int, dict[str, float]], None]
"""Told of each step: its number, the number of steps, and the latest measures."""

LAST_GOOD = "last-good"


def train(config: TrainConfig, out: Path, report: Report = lambda *_: None) -> None:
    """Train a model into the folder `out`, going on from its checkpoint if it has one."""
    if config.threads:
        torch.set_num_threads(config.threads)
    keep_freed_memory()
    with joined(choose_device(config.device)) as processes:
        run = RunFolder(out, Record.of(config), writes=processes.leads)
        if not run.finished:
            config = config.as_stored() if run.record.format_version == 1 else config
            with run.claimed():
                _train(config, run, processes, report)
        if run.writes:
            run.tidy()


def _train(config: TrainConfig, run: RunFolder, processes: Processes, report: Report) -> None:
    torch.manual_seed(config.seed)
    model = starting_model(config)
    model.network.to(processes.device)
    failure = None
    with _trainable(model, config, processes.device):
        loop = Loop(Trainer(config, model, run.path, processes), run)
        try:
            loop.fit(report)
        except DivergedError as error:
            if not (run.writes and run.checkpoint.exists()):
                processes.wait()
                raise
            failure = error
            loop.restore()
    if run.writes:
        averaged = {"averaged": loop.selection.best} if loop.selection.best and not failure else {}
        facts = run.record.model_dump(exclude={"format_version"})
        if model.description.thresholds:
            facts["thresholds"] = "inherited, not tuned for these weights"
        model.description.provenance.append({"step": "train", "steps": loop.done, **averaged, **facts})
        model.save(run.path / LAST_GOOD if failure else run.path)
    processes.wait()
    if failure:
        raise EmendoError(f"{failure}; the model of step {loop.done} is in {run.path / LAST_GOOD}")


def _trainable(model: Model, config: TrainConfig, device: torch.device) -> AbstractContextManager[None]:
    if not config.model.lora_rank:
        return nullcontext()
    from emendo.training.lora import adapted  # Importing peft takes seconds.

    return adapted(model.network, config.model.lora_rank, uses_bf16(config, device))


class Loop:
    def __init__(self, trainer: Trainer, run: RunFolder) -> None:
        self.trainer, self.run, self.config = trainer, run, trainer.config
        self.selection = Selection(self.config, run.path)
        self.done = 0
        self.latest: dict[str, float] = {}

    def fit(self, report: Report) -> None:
        trainer, config = self.trainer, self.config
        self._begin()
        saved = logged = time.monotonic()
        interval, pairs, tokens = Tally(trainer.device), 0, 0
        for step, batches in enumerate(islice(trainer.batches(), self.done, None), self.done + 1):
            last = step == trainer.steps
            logs = last or step % config.log_every == 0
            tally = trainer.backward(step, batches, compare=logs)
            # Only now are the weights of the step before known to give a finite loss.
            if self.done and time.monotonic() - saved >= config.checkpoint_seconds:
                self._save()
                saved = time.monotonic()
            trainer.update(step, tally)
            self.done = step
            interval.sums += tally.sums
            pairs += sum(map(len, batches))
            tokens += sum(map(trainer.data.target_tokens, batches))
            if logs:
                seconds = time.monotonic() - logged
                self._log(
                    interval.means(), rate=trainer.rate(step), pairs=pairs, tokens=tokens, seconds=seconds
                )
                interval, pairs, tokens, logged = Tally(trainer.device), 0, 0, time.monotonic()
            if last or step % config.dev_every == 0:
                self._evaluate()
            if last and not trainer.dev:
                trainer.exact_loss(step, trainer.data, batches)  # No later step will check these weights.
            report(step, trainer.steps, self.latest)
            if self.selection.exhausted:
                break
        self._select()

    def _begin(self) -> None:
        trainer, data = self.trainer, self.trainer.data
        self.run.cut_log(self.restore() if self.run.checkpoint.exists() else 0)
        if not trainer.processes.agree(self.done, trainer.steps, data.checksum):
            raise EmendoError("the processes differ: they need the same corpora and one shared --out folder")
        self.run.log(
            step=self.done,
            steps=trainer.steps,
            corpus_pairs=len(data),
            too_long=data.too_long,
            parameters=sum(value.numel() for value in trainer.learner.weights.values()),
            processes=trainer.processes.size,
            device=trainer.device.type,
            bf16=trainer.bf16,
        )

    def _log(self, measures: dict[str, float], **details: float) -> None:
        self.latest |= measures
        self.run.log(step=self.done, **measures, **details)

    def _dev_loss(self, name: str) -> float | None:
        if not (dev := self.trainer.dev):
            return None
        loss = self.trainer.exact_loss(self.done, dev, dev.once())
        self._log({name: loss})
        return loss

    def _evaluate(self) -> None:
        self.selection.judge(self.done, self._dev_loss("dev_loss"))
        if self.run.writes:
            self.selection.snapshot(self.done, self.trainer.learner.weights)

    def _select(self) -> None:
        if self.selection.best:
            self.trainer.processes.wait()  # for the leader's last snapshot
            self.selection.average_into(self.trainer.learner.weights)
            self._dev_loss("final_dev_loss")

    def _save(self) -> None:
        if self.run.writes:
            write_tensors(
                self.run.checkpoint,
                self.trainer.state(),
                step=self.done,
                history=self.selection.history,
                log_size=self.run.log_size(),
                data=self.trainer.data.checksum,
            )
            self.selection.prune()

    def restore(self) -> int:
        """Go back to the checkpoint, and return the size that the log had then."""
        tensors, facts = read_tensors(self.run.checkpoint)
        if facts["data"] != self.trainer.data.checksum:
            raise EmendoError(f"the corpora no longer give the tokens of the run in {self.run.path}")
        self.trainer.load_state(tensors)
        self.done, self.selection.history = facts["step"], facts["history"]
        return int(facts["log_size"])
