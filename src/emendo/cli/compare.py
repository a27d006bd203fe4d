"""`emendo compare`."""

import glob
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from emendo.cli.inputs import require_folder
from emendo.cli.score import Beta, Cache, Processes, make_extractor, plain_warnings
from emendo.errors import EmendoError

if TYPE_CHECKING:
    from emendo.studies.comparison import Comparison, Metric, Seed


class MetricName(StrEnum):
    M2 = "m2"
    ERRANT = "errant"
    GLEU = "gleu"


def compare(
    outputs: Annotated[
        list[str],
        typer.Argument(
            metavar="[NAME=]FILE...",
            help="The systems' outputs. Files that share a NAME are its seeds; FILE may be a pattern.",
        ),
    ],
    gold: Annotated[Path | None, typer.Option(help="The gold M2 file, for M² and ERRANT.")] = None,
    source: Annotated[Path | None, typer.Option(help="The uncorrected sentences, for GLEU.")] = None,
    ref: Annotated[
        list[Path] | None, typer.Option(help="A file of references, for GLEU; repeatable.")
    ] = None,
    metric: Annotated[
        MetricName | None,
        typer.Option(help="By default GLEU with --ref, ERRANT if the gold has ERRANT's types, else M²."),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(help="The system to test against; by default the first.")
    ] = None,
    ensemble: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FILE", help="A system's ensemble, shown beside its mean."),
    ] = None,
    dataset: Annotated[str | None, typer.Option(help="The test set's name in the output.")] = None,
    beta: Beta = 0.5,
    types: Annotated[
        bool, typer.Option(help="Add error types to M² or GLEU; needs ERRANT and English.")
    ] = True,
    min_count: Annotated[
        int, typer.Option(min=1, help="Occurrences that a type needs to be reported.")
    ] = 100,
    resamples: Annotated[int, typer.Option(min=1, max=1_000_000, help="Resamples of the bootstrap.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="The bootstrap's seed.")] = 0,
    csv: Annotated[Path | None, typer.Option(help="Write the figures as CSV.")] = None,
    latex: Annotated[Path | None, typer.Option(help="Write the tables as LaTeX.")] = None,
    html: Annotated[Path | None, typer.Option(help="Write a self-contained report.")] = None,
    sentences: Annotated[bool, typer.Option(help="Quote the test set's sentences in the report.")] = True,
    processes: Processes = None,
    cache: Cache = True,
) -> None:
    """Compare systems on one test set: seeds, significance and error types."""
    from emendo.files import write_bytes
    from emendo.scoring.inputs import check_not_swapped, load, warn
    from emendo.studies import comparison, tables
    from emendo.studies.report import render_report

    systems = _systems(outputs, ensemble or [])
    for path in (csv, latex, html):
        require_folder(path)
    if gold:
        check_not_swapped(load(next(iter(systems.values()))[0], "hypothesis"), load(gold, "gold"))
    with plain_warnings():
        scorer = _metric(metric, gold, source, ref, beta, processes, cache)
        try:
            extractor = make_extractor(processes, cache) if types else None
        except EmendoError as error:
            extractor = None
            warn(f"error types are left out, since {error}")
        result = comparison.compare(
            scorer,
            systems,
            dataset=dataset or (gold or source or Path()).name,
            baseline=baseline,
            extractor=extractor,
            min_count=min_count,
            resamples=resamples,
            seed=seed,
        )
    _print(result)
    if csv:
        write_bytes(csv, tables.to_csv(result).encode())
    if latex:
        write_bytes(latex, tables.to_latex(result).encode())
    if html:
        write_bytes(html, render_report([result], sentences=sentences).encode())


def _systems(outputs: list[str], ensembles: list[str]) -> dict[str, dict[Seed, Path]]:
    from emendo.studies.comparison import ENSEMBLE

    systems: dict[str, dict[Seed, Path]] = {}
    for argument in outputs:
        name, pattern = (
            argument.split("=", 1) if "=" in argument and not Path(argument).exists() else ("", argument)
        )
        for path in _files(pattern):
            runs = systems.setdefault(name or (str(path) if path.name in systems else path.name), {})
            runs[len(runs)] = path
    for argument in ensembles:
        name, _, pattern = argument.partition("=")
        if name not in systems or not pattern:
            raise EmendoError(f"--ensemble {argument} should be NAME=FILE, for one of: {', '.join(systems)}")
        systems[name][ENSEMBLE] = Path(pattern).expanduser()
    return systems


def _files(pattern: str) -> list[Path]:
    path = Path(pattern).expanduser()
    names = [str(path)] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207 - may be absolute
    if not names:
        raise EmendoError(f"no file matches {pattern}")
    return [Path(name) for name in names]


def _metric(
    name: MetricName | None,
    gold: Path | None,
    source: Path | None,
    references: list[Path] | None,
    beta: float,
    processes: int | None,
    cache: bool,
) -> Metric:
    from emendo.scoring.errant import Errant
    from emendo.scoring.gleu import Gleu
    from emendo.scoring.inputs import Gold, load
    from emendo.scoring.m2 import M2

    if source and references and not gold and name in (None, MetricName.GLEU):
        return Gleu(source, references)
    if not gold or source or references or name == MetricName.GLEU:
        raise EmendoError("give either --gold, for M² or ERRANT, or --source and --ref, for GLEU")
    text = load(gold, "gold")
    if name == MetricName.ERRANT or (name is None and Gold(text).has_errant_types):
        return Errant(text, beta, make_extractor(processes, cache))
    return M2(text, beta)


def _print(result: Comparison) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from emendo.studies.tables import tables

    console = Console(width=sys.maxsize)  # rich would cut figures short to fit the terminal
    for caption, header, rows in tables(result):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
        for column, title in enumerate(header):
            table.add_column(Text(title), justify="right" if column else "left")
        for row in rows:
            table.add_row(*(Text(cell.text, "bold" if cell.best else "") for cell in row))
        console.print(table, Text(caption + "\n", "dim"))
    typer.echo(result.signature)
