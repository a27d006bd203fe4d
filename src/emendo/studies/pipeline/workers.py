"""Processes that take steps.

They last for the whole run, since importing torch takes longer than many a step. Each has a pipe of its own,
where a pool would break as a whole when one is killed for its memory.
"""

import os
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from pathlib import Path
from threading import Thread
from time import monotonic
from typing import NamedTuple

from emendo.errors import EmendoError
from emendo.studies.pipeline.steps import LOG, Step, Store


class Outcome(NamedTuple):
    step: Step
    seconds: float
    failure: str | None


class Worker:
    def __init__(self, store: Store, number: int, threads: int) -> None:
        context = get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, store.path.absolute(), number, threads))
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        """At any moment: every step either resumes or starts again."""
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers:
    """Up to `jobs` of them, each started when it is first needed."""

    def __init__(self, store: Store, jobs: int, threads: int) -> None:
        self.store, self.jobs, self.threads = store, jobs, threads
        self._workers: dict[int, Worker] = {}
        self._busy: dict[int, tuple[Step, float]] = {}

    @property
    def running(self) -> set[str]:
        return {step.key for step, _ in self._busy.values()}

    def start(self, step: Step) -> None:
        number = min(set(range(self.jobs)) - self._busy.keys())
        if number not in self._workers:
            self._workers[number] = Worker(self.store, number, self.threads)
        log = self.store.file(step, LOG)
        log.parent.mkdir(parents=True, exist_ok=True)
        _append(log, f"== {step.kind} {step.label}")
        self._busy[number] = step, monotonic()
        with suppress(BrokenPipeError):  # `outcome` will tell of its death.
            self._workers[number].pipe.send((step.kind, step.task, step.folder))

    def outcome(self) -> Outcome:
        """Wait for the next step to end."""
        ready = wait([self._workers[number].pipe for number in self._busy])
        number = next(number for number in self._busy if self._workers[number].pipe in ready)
        worker, (step, started) = self._workers[number], self._busy.pop(number)
        try:
            failure = worker.pipe.recv()
        except EOFError, ConnectionError:
            self._workers.pop(number).stop()
            failure = f"its process died with status {worker.process.exitcode}"
        if failure:
            _append(self.store.file(step, LOG), f"failed: {failure}")
        else:
            self.store.finish(step)
        return Outcome(step, monotonic() - started, failure)

    def close(self) -> None:
        for worker in self._workers.values():
            worker.stop()


def _append(log: Path, line: str) -> None:
    with log.open("a", encoding="utf-8") as file:
        print(line, file=file)


def _serve(pipe: Connection, store: Path, number: int, threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The run stops its workers itself.
    Thread(target=_die_with_parent, daemon=True).start()
    os.environ["OMP_NUM_THREADS"] = os.environ["RAYON_NUM_THREADS"] = str(threads)

    import torch

    from emendo.studies.pipeline.actions import ACTIONS

    torch.set_num_threads(threads)
    os.environ["LOCAL_RANK"] = str(number % max(1, torch.cuda.device_count()))  # The workers share out GPUs.
    os.chdir(store)
    sys.stdout = sys.stderr  # It is flushed at each line.
    while True:
        kind, task, folder = pipe.recv()
        with (folder / LOG).open("ab") as log:
            for descriptor in (1, 2):
                os.dup2(log.fileno(), descriptor)
        try:
            ACTIONS[kind](task, folder)
        except EmendoError as error:
            pipe.send(str(error))
        except Exception as error:
            traceback.print_exc()
            pipe.send(f"{type(error).__name__}: {error}".splitlines()[0])
        else:
            pipe.send(None)


def _die_with_parent() -> None:
    """Or else the workers of a killed run would hold its steps against the next one."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
