"""A recipe's cells, given the scores that are known.

A sweep tries each value of a setting on the first seed, and keeps the best on a dev set. The value is then
written into the recipe, so its steps have the keys that they would have had without a sweep, and the winning
trial is not trained again. Until then the first value stands in, and a step whose key would change with
the value has to wait.
"""

import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from emendo.errors import EmendoError
from emendo.studies.comparison import ENSEMBLE
from emendo.studies.pipeline.data import DataFolder
from emendo.studies.pipeline.grid import Cell, Grid
from emendo.studies.pipeline.recipe import RecipeFile, check_names
from emendo.studies.pipeline.steps import Device, Scores, Step, in_order

type Value = int | float | str


def headline(scores: Scores) -> float:
    return scores["gleu" if "gleu" in scores else "f"]


@dataclass(frozen=True)
class Part:
    """The systems, seeds and datasets to run now. None of a kind stands for all."""

    systems: Collection[str] = ()
    seeds: Collection[int] = ()
    datasets: Collection[str] = ()


@dataclass
class Plan:
    file: RecipeFile
    data: DataFolder
    scores: Callable[[Step], Scores | None]
    device: Device = "auto"
    trials: dict[str, list[Cell]] = field(init=False, default_factory=dict)
    """Each sweep's cells, in the order of its values."""
    chosen: dict[str, Value] = field(init=False, default_factory=dict)
    waits: dict[str, set[str]] = field(init=False, default_factory=dict)
    """By key, the open sweeps that a step of the table depends on."""
    cells: list[Cell] = field(init=False)

    def __post_init__(self) -> None:
        for name in self.file.recipe.sweeps:
            self._sweep(name)
        self.cells = list(self._grid(self.chosen).cells())
        steps = in_order(cell.step for cell in self.cells)
        for name, sweep in self.file.recipe.sweeps.items():
            if name not in self.chosen:
                other = self._grid(self.chosen | {name: sweep.values[1]})
                for key in _keys(steps) - _keys(in_order(cell.step for cell in other.cells())):
                    self.waits.setdefault(key, set()).add(name)

    def _sweep(self, name: str) -> None:
        """Sweeps are independent: in a trial, every other swept setting has its first value."""
        recipe = self.file.recipe
        sweep, cells = recipe.sweeps[name], []
        if len(sweep.values) == 1:
            self.chosen[name] = sweep.values[0]
            return
        for value in sweep.values:
            grid = self._grid({name: value}, sweep.trial)
            cell = next(grid.measured(sweep.system, recipe.seeds[0], sweep.dataset))
            cells.append(cell._replace(system=f"{sweep.system}@{name}={value}"))
        if len(_keys(cell.step for cell in cells)) < len(cells):
            raise EmendoError(f"sweeps.{name}: not every value of {sweep.setting} changes {sweep.system}")
        self.trials[name] = cells
        shared = set.intersection(*(_keys(in_order([cell.step])) for cell in cells))
        for value, cell in zip(sweep.values, cells, strict=True):
            for step in in_order([cell.step], lambda step: step.key in shared):
                step.label += f", trying {name}={value}"
        results = [headline(scores) for cell in cells if (scores := self.scores(cell.step))]
        if len(results) == len(cells):
            self.chosen[name] = sweep.values[results.index(max(results))]

    def _grid(self, values: dict[str, Value], changes: Iterable[str] = ()) -> Grid:
        settings = [
            f"{sweep.setting}={json.dumps(values.get(name, sweep.values[0]), ensure_ascii=False)}"
            for name, sweep in self.file.recipe.sweeps.items()
        ]
        return Grid(self.file.changed([*settings, *changes]), self.data, self.device)

    @property
    def settled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.step.key not in self.waits]

    def goals(self, part: Part) -> tuple[list[Step], list[Step]]:
        """The last steps of the trials that a part's cells wait for, and of those cells."""
        recipe = self.file.recipe
        check_names("--system", part.systems, recipe.systems)
        check_names("--seed", part.seeds, recipe.seeds)
        check_names("--dataset", part.datasets, recipe.datasets)
        seeds = set(part.seeds or recipe.seeds)
        steps = [
            cell.step
            for cell in self.cells
            if cell.system in (part.systems or recipe.systems)
            and cell.dataset in (part.datasets or recipe.datasets)
            and (seeds == set(recipe.seeds) if cell.seed == ENSEMBLE else cell.seed in seeds)
        ]
        sweeps = {name for step in steps for name in self.waits.get(step.key, ())}
        return [cell.step for name in self.trials if name in sweeps for cell in self.trials[name]], steps


def _keys(steps: Iterable[Step]) -> set[str]:
    return {step.key for step in steps}
