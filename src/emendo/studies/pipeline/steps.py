"""A step: a task, keyed by all that its result depends on.

A task names the steps before it by their folders, whose names hold their keys, and names data by its
digests. So a key covers the whole history of a step, and nothing of the machine or of where files lie.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from emendo.files import write_bytes
from emendo.studies.comparison import Seed
from emendo.studies.pipeline.recipe import Corpus
from emendo.training.config import Section

FORMAT_VERSION = 1
"""Part of every key. Raise it when the same task would no longer give the same result."""
UNKEYED = {"device", "threads", "log_every", "checkpoint_seconds"}

# The files in a step's folder.
RECORD, LOG = "step.json", "log.txt"
SOURCES, TARGETS, PAIRS = "sources.txt", "targets.txt", "pairs.tsv"
OUTPUT, SCORES, PAGE = "output.txt", "scores.json", "page.html"

Device = Literal["auto", "cpu", "cuda"]
type Scores = dict[str, float]


class Prepare(Section):
    corpus: Corpus = Field(exclude=True)
    root: Path = Field(exclude=True)
    options: dict[str, Any]
    """How the corpus is read, and the digests of its files."""
    near: tuple[Path, ...] = ()


class Benchmark(Section):
    """A dataset's files: the gold M2, or the sources and then their references."""

    metric: Literal["m2", "errant", "gleu"]
    paths: tuple[Path, ...] = Field(exclude=True)
    digests: tuple[str, ...]
    first: int | None = None


class Decode(Section):
    models: list[Path]
    beam: int
    benchmark: Benchmark
    device: Device = "auto"


class Score(Section):
    output: Path
    benchmark: Benchmark
    min_count: int


class Compare(Section):
    title: str
    sentences: bool
    datasets: list[tuple[str, list[tuple[str, Seed, Score]]]]
    """Each one's name, and its outputs with their systems and seeds."""


@dataclass(eq=False)
class Step:
    kind: str
    label: str
    task: BaseModel = field(repr=False)
    needs: list[Step] = field(default_factory=list, repr=False)

    @cached_property
    def record(self) -> str:
        # Without the defaults, a new setting with a harmless default leaves published keys as they are.
        task = self.task.model_dump(exclude=UNKEYED, exclude_defaults=True)
        fields = {"format_version": FORMAT_VERSION, "kind": self.kind, "task": task}
        return json.dumps(fields, sort_keys=True, indent=1, default=Path.as_posix) + "\n"

    @cached_property
    def key(self) -> str:
        return sha256(self.record.encode()).hexdigest()[:16]

    @property
    def folder(self) -> Path:
        """Within the store."""
        return Path(f"{self.kind}-{self.key}")


class Store:
    """The folder of the steps' folders. A step's record is written last, so one that has it is done."""

    def __init__(self, out: Path) -> None:
        self.path = out / "steps"
        self._done: set[str] = set()

    def file(self, step: Step, name: str) -> Path:
        return self.path / step.folder / name

    def has(self, step: Step) -> bool:
        if step.key not in self._done and self.file(step, RECORD).exists():
            self._done.add(step.key)
        return step.key in self._done

    def finish(self, step: Step) -> None:
        write_bytes(self.file(step, RECORD), step.record.encode())


def in_order(goals: Iterable[Step], done: Callable[[Step], bool] = lambda _: False) -> list[Step]:
    """The steps still to be taken towards the goals, once each, and each after those that it needs."""
    found: dict[str, Step] = {}

    def visit(step: Step) -> None:
        if step.key not in found and not done(step):
            for needed in step.needs:
                visit(needed)
            found[step.key] = step

    for goal in goals:
        visit(goal)
    return list(found.values())
