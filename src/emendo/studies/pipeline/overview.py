"""The tables at the top of a study's report. They need only scores, so cells run elsewhere are in them."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence

from emendo.studies.comparison import ENSEMBLE, Seed
from emendo.studies.pipeline.plan import Plan, headline
from emendo.studies.pipeline.steps import LOG
from emendo.studies.pipeline.workers import Outcome
from emendo.studies.report import template
from emendo.studies.tables import Cell, Table, percent

LABELS = {"precision": "P", "recall": "R", "f": "F0.5", "gleu": "GLEU"}
CONSISTENCY = {"consistency:corrected": "Corrected", "consistency": "Still corrected after a swap"}
NOTHING = "–"

type Values = dict[tuple[str, str], dict[str, dict[Seed, float]]]
"""By dataset and metric, then by system and seed."""


def with_overview(page: str, plan: Plan, failures: Sequence[Outcome]) -> str:
    """A comparison's page, with the study's tables before its sections."""
    overview = template("overview.html").render(
        tables=[table for table in _tables(plan) if table.rows],
        known=sum(plan.scores(cell.step) is not None for cell in plan.settled),
        cells=len(plan.cells),
        failures=failures,
        log=LOG,
    )
    return page.replace("<main>", f"<main>\n{overview}", 1)


def _tables(plan: Plan) -> Iterator[Table]:
    values: Values = defaultdict(lambda: defaultdict(dict))
    for system, seed, dataset, step in plan.settled:
        for metric, value in (plan.scores(step) or {}).items():
            values[dataset, metric][system][seed] = value
    recipe = plan.file.recipe
    systems = list(recipe.systems)

    def by_system(caption: str, labels: dict[str, str], metrics: Sequence[str]) -> Table:
        keys = [(name, metric) for name in recipe.datasets for metric in metrics if (name, metric) in values]
        columns = [_cells(values[key], systems, len(recipe.seeds)) for key in keys]
        rows = [[Cell(name), *cells] for name, *cells in zip(systems, *columns, strict=True) if cells]
        return Table(caption, ["System", *(f"{name} {labels[metric]}" for name, metric in keys)], rows)

    caption = "Mean ± standard deviation over seeds / their ensemble. (n) is the count of seeds, if short."
    yield by_system(caption, LABELS, ["f", "gleu"])
    yield by_system("Precision and recall.", LABELS, ["precision", "recall"])
    for dataset in recipe.datasets:
        rows = [
            [Cell(metric[2:]), *_cells(runs, systems, len(recipe.seeds), ensemble=False)]
            for (name, metric), runs in values.items()
            if name == dataset and metric.startswith("f:")
        ]
        yield Table(f"{dataset}: F0.5 of single models by error type.", ["Type", *systems], rows)
    caption = "Consistency: one-word errors corrected, and how many stay so with another wrong word there."
    yield by_system(caption, CONSISTENCY, list(CONSISTENCY))
    yield from _sweeps(plan)


def _sweeps(plan: Plan) -> Iterator[Table]:
    for name, trials in plan.trials.items():
        sweep, results = plan.file.recipe.sweeps[name], [plan.scores(trial.step) for trial in trials]
        cells = [
            Cell(percent(headline(scores)) if scores else NOTHING, plan.chosen.get(name) == value)
            for value, scores in zip(sweep.values, results, strict=True)
        ]
        choice = f"chose {plan.chosen[name]}" if name in plan.chosen else "is not finished"
        caption = f"The sweep of {sweep.setting} on {sweep.dataset} {choice}."
        yield Table(caption, [name, *map(str, sweep.values)], [[Cell(sweep.system), *cells]])


def _cells(
    runs: dict[str, dict[Seed, float]], systems: list[str], seeds: int, ensemble: bool = True
) -> list[Cell]:
    """One for each system. The best mean is marked."""
    singles = {name: [value for seed, value in runs[name].items() if seed != ENSEMBLE] for name in systems}
    means = {name: statistics.fmean(values) for name, values in singles.items() if values}
    cells = []
    for name, values in singles.items():
        text = percent(means[name]) if values else NOTHING
        text += f" ± {percent(statistics.stdev(values))}" if len(values) > 1 else ""
        text += f" ({len(values)})" if 0 < len(values) < seeds else ""
        text += f" / {percent(runs[name][ENSEMBLE])}" if ensemble and ENSEMBLE in runs[name] else ""
        cells.append(Cell(text, bool(values) and min(means.values()) < means[name] == max(means.values())))
    return cells
