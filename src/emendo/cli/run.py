"""`emendo run`."""

from collections import Counter
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from emendo.errors import needs_extra

if TYPE_CHECKING:
    from emendo.studies.pipeline.steps import Step
    from emendo.studies.pipeline.study import Study
    from emendo.studies.pipeline.workers import Outcome


class DeviceName(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


def run(
    recipe: Annotated[Path, typer.Argument(help="A study's TOML recipe.")],
    data: Annotated[Path, Option(help="The folder of corpora.")] = Path("data"),
    out: Annotated[
        Path | None, Option(help="For the steps, scores.csv and report.html.  [default: runs/RECIPE]")
    ] = None,
    jobs: Annotated[int, Option(min=1, help="Steps to take side by side.")] = 1,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the plan, and write nothing.")] = False,
    systems: Annotated[list[str] | None, Option("--system", help="Run only this one; repeatable.")] = None,
    seeds: Annotated[list[int] | None, Option("--seed", help="Run only this one; repeatable.")] = None,
    datasets: Annotated[list[str] | None, Option("--dataset", help="Score only this; repeatable.")] = None,
    overrides: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change the recipe; repeatable.")
    ] = None,
    sentences: Annotated[bool, Option(help="Quote the datasets' sentences in the report.")] = True,
    threads: Annotated[int | None, Option(min=1, help="For each job.  [default: the cores / jobs]")] = None,
    device: DeviceName = DeviceName.AUTO,
) -> None:
    """Run a study, from corpora to a report. The same command resumes it, and redoes nothing."""
    with needs_extra("train", "running a recipe"):
        from emendo.studies.pipeline.ledger import TABLE
        from emendo.studies.pipeline.plan import Part
        from emendo.studies.pipeline.recipe import RecipeFile
        from emendo.studies.pipeline.steps import LOG
        from emendo.studies.pipeline.study import REPORT, Study

    out = out or Path("runs", recipe.stem)
    part = Part(systems or (), seeds or (), datasets or ())
    study = Study(RecipeFile(recipe, overrides or []), data, out, part, device.value)
    if dry_run:
        _print_plan(study)
        return

    def failure(outcome: Outcome) -> str:
        return f"{outcome.failure}; see {study.store.file(outcome.step, LOG)}"

    def observe(step: Step, outcome: Outcome | None) -> None:
        if outcome is None:
            state, note = "started", str(study.store.file(step, LOG))
        elif outcome.failure:
            state, note = "FAILED", failure(outcome)
        else:
            state, note = (
                "done",
                f"{timedelta(seconds=round(outcome.seconds))}, {len(study.remaining())} left",
            )
        typer.echo(f"{datetime.now():%H:%M:%S}  {state:7}  {step.kind} {step.label}  ({note})", err=True)

    failures = study.run(jobs, threads, sentences, observe)
    typer.echo(f"The scores are in {out / TABLE}, and the report in {out / REPORT}", err=True)
    for outcome in failures:
        typer.echo(f"emendo: {outcome.step.kind} {outcome.step.label} failed: {failure(outcome)}", err=True)
    if failures:
        raise typer.Exit(1)


def _print_plan(study: Study) -> None:
    from emendo.studies.pipeline.steps import in_order

    remaining, counts = {step.key for step in study.remaining()}, Counter[str]()
    for step in in_order(study.goals):
        folder, note = str(step.folder), ""
        if sweeps := study.waits.get(step.key):
            state, folder, note = "waits", step.kind, f"  (for {', '.join(sorted(sweeps))})"
        else:
            state = "run" if step.key in remaining else "done" if study.store.has(step) else "skip"
        counts[state] += 1
        typer.echo(f"{state:5}  {folder:28}  {step.label}{note}")
    typer.echo(
        f"{counts.total()} steps: {counts['run']} to run, {counts['waits']} waiting for a sweep, "
        f"{counts['done']} done, {counts['skip']} not needed since their cells' scores are known"
    )
    for name, value in study.plan.chosen.items():
        typer.echo(f"{name} is {value}")
    for pattern in sorted(study.data.missing):
        typer.echo(f"emendo: warning: {study.data.root} lacks {pattern}", err=True)
