"""A recipe, run in an output folder."""

from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from emendo.errors import EmendoError, needs_extra
from emendo.files import write_bytes
from emendo.runtime.cores import usable_cores
from emendo.scoring.extraction import installed_versions
from emendo.studies.comparison import ENSEMBLE, Seed
from emendo.studies.pipeline.data import DataFolder
from emendo.studies.pipeline.ledger import Ledger
from emendo.studies.pipeline.overview import with_overview
from emendo.studies.pipeline.plan import Part, Plan
from emendo.studies.pipeline.recipe import RecipeFile
from emendo.studies.pipeline.steps import PAGE, Compare, Device, Score, Step, Store, in_order
from emendo.studies.pipeline.workers import Outcome, Workers
from emendo.studies.report import render_report
from emendo.training.lock import locked

REPORT = "report.html"
EVERYTHING = Part()

type Observer = Callable[[Step, Outcome | None], None]
"""Told of a step when it starts, and again with its outcome."""


class Study:
    def __init__(
        self, file: RecipeFile, data: Path, out: Path, part: Part = EVERYTHING, device: Device = "auto"
    ) -> None:
        self.file, self.out, self.part, self.device = file, out, part, device
        self.data, self.store = DataFolder(data), Store(out)
        published = file.recipe.results
        self.ledger = Ledger(out, file.path.parent / published if published else None)
        self._plan()

    def _plan(self) -> None:
        self.plan = Plan(self.file, self.data, self.ledger.scores, self.device)
        trials, cells = self.plan.goals(self.part)
        self.goals = trials + cells
        # A trial never waits, though it may be the very step that stands in for the sweep's winner.
        tried = {step.key for step in in_order(trials)}
        self.waits = {key: sweeps for key, sweeps in self.plan.waits.items() if key not in tried}

    def remaining(self) -> list[Step]:
        """The steps to take, in order. A cell whose scores are known needs none."""
        return in_order(self.goals, self.ledger.knows)

    def run(
        self,
        jobs: int = 1,
        threads: int | None = None,
        sentences: bool = True,
        observe: Observer = lambda *_: None,
    ) -> list[Outcome]:
        """Take every step that can be taken, write the scores and the report, and return the failures."""
        self._check_needs()
        failures: dict[str, Outcome] = {}

        def finish_one() -> Step:
            outcome = workers.outcome()
            if outcome.failure:
                failures[outcome.step.key] = outcome
            observe(outcome.step, outcome)
            return outcome.step

        def start(step: Step) -> None:
            workers.start(step)
            observe(step, None)

        threads = threads or max(1, usable_cores() // jobs)
        lock = locked(self.store.path, f"another study is running in {self.out}")
        with lock, closing(Workers(self.store, jobs, threads)) as workers:
            self._write_scores()
            while True:
                for step in self._ready(workers.running | failures.keys())[: jobs - len(workers.running)]:
                    start(step)
                if not workers.running:
                    break
                ended = finish_one()
                if any(cell.step.key == ended.key for cells in self.plan.trials.values() for cell in cells):
                    self._plan()
                if ended.kind in ("score", "consistency"):
                    self._write_scores()
            comparison = self._comparison(sentences)
            if comparison and not self.store.has(comparison):
                start(comparison)
                finish_one()
            self._write_report(comparison, list(failures.values()))
        return list(failures.values())

    def _check_needs(self) -> None:
        """Now, and not hours into the run."""
        if self.data.missing:
            names = ", ".join(sorted(self.data.missing))
            raise EmendoError(f"{self.data.root} lacks {names}: see `emendo data list`")
        if self.remaining():
            with needs_extra("train", "running a recipe"):
                version("torch")
            if any(dataset.metric == "errant" for dataset in self.file.recipe.datasets.values()):
                installed_versions()
        if (self.out / REPORT).exists() and not self.store.path.exists():
            raise EmendoError(f"{self.out / REPORT} is not from a run in that folder: choose another --out")

    def _ready(self, taken: set[str]) -> list[Step]:
        return [
            step
            for step in self.remaining()
            if step.key not in taken and step.key not in self.waits and all(map(self.store.has, step.needs))
        ]

    def _write_scores(self) -> None:
        self.ledger.write(self.plan.settled, (cell for cells in self.plan.trials.values() for cell in cells))

    def _comparison(self, sentences: bool) -> Step | None:
        """Of the outputs that are here. A cell that was run elsewhere has only its scores."""
        datasets: dict[str, list[tuple[str, Seed, Score]]] = {}
        for system, seed, dataset, step in self.plan.settled:
            alone = seed == ENSEMBLE and not any(run[0] == system for run in datasets.get(dataset, []))
            if isinstance(step.task, Score) and all(map(self.store.has, [step, *step.needs])) and not alone:
                datasets.setdefault(dataset, []).append((system, seed, step.task))
        task = Compare(title=self.file.recipe.title, sentences=sentences, datasets=list(datasets.items()))
        return Step("compare", "the outputs", task) if datasets else None

    def _write_report(self, comparison: Step | None, failures: list[Outcome]) -> None:
        if comparison and self.store.has(comparison):
            page = self.store.file(comparison, PAGE).read_bytes().decode()
        else:
            page = render_report([], self.file.recipe.title)
        write_bytes(self.out / REPORT, with_overview(page, self.plan, failures).encode())
