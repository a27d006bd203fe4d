"""`emendo backtranslate`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from emendo.errors import EmendoError, needs_extra

if TYPE_CHECKING:
    from emendo.pseudo.output import Report


def backtranslate(
    clean: Annotated[list[Path], typer.Argument(help="A sentence a line; plain, .gz, .bz2 or .xz.")],
    out: Annotated[Path, Option(help="The pairs, as source TAB target. The report goes to OUT.json.")],
    models: Annotated[
        list[Path] | None, Option("--model", help="A reverse model; repeat it for an ensemble.")
    ] = None,
    beam: Annotated[int | None, Option(help="The width of the search.  [default: 5]")] = None,
    beta: Annotated[
        str | None, Option(metavar="X|auto", help="The size of its noise; 0 is none.  [default: 8]")
    ] = None,
    temperature: Annotated[
        str | None, Option(metavar="X|auto", help="Sample in place of searching, which is cheaper.")
    ] = None,
    learner: Annotated[
        list[str] | None,
        Option(
            metavar="PATTERN",
            help="Real pairs (.json, .m2, .tsv) to compare with and learn from; repeatable.",
        ),
    ] = None,
    edit_rate: Annotated[float | None, Option(help="What 'auto' aims at, if not the learners' rate.")] = None,
    patterns: Annotated[
        float | None, Option(help="Make the learners' own errors, this many times as often as they do.")
    ] = None,
    grammar: Annotated[
        float | None, Option(help="The chance of a wrong form, article or preposition at each English word.")
    ] = None,
    spelling: Annotated[float | None, Option(help="Misspell this share of the words.")] = None,
    language: Annotated[str | None, Option(help="[default: the model's, else en]")] = None,
    exclude: Annotated[Path | None, Option(help="A file of sentences to leave out.")] = None,
    sample: Annotated[int | None, Option(help="Use this many sentences, drawn at random.")] = None,
    max_tokens: Annotated[int | None, Option(help="A model skips longer sentences.  [default: 128]")] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same pairs.  [default: 1]")] = None,
    chunk: Annotated[int | None, Option(help="Sentences saved at a time.  [default: 4096]")] = None,
    device: Annotated[str, Option(metavar="auto|cpu|cuda")] = "auto",
    precision: Annotated[
        str, Option(metavar="auto|fp32", help="auto is bf16 where the hardware has it.")
    ] = "auto",
    threads: int | None = None,
) -> None:
    """Make pseudo training pairs from clean text. The same command resumes a job that was stopped."""
    options = {name: value for name, value in locals().items() if value is not None and name != "out"}
    options["learner"] = [{"path": pattern} for pattern in learner or []]

    from pydantic import ValidationError

    from emendo.cli.progress import progress_bar
    from emendo.pseudo.config import PseudoConfig

    try:
        config = PseudoConfig.model_validate(options)
    except ValidationError as error:
        fault = error.errors()[0]
        raise EmendoError(f"--{str(fault['loc'][0]).replace('_', '-')}: {fault['msg']}") from error
    with needs_extra("train", "back-translation"):
        from emendo.pseudo import job

    with progress_bar("Making errors") as show:
        report = job.backtranslate(config, out, lambda done, total: show(done, total, f"{done:,} sentences"))
    if os.environ.get("RANK", "0") == "0":
        _print(report)
        typer.echo(f"The pairs are in {out}", err=True)


def _print(report: Report) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    assert report.pseudo
    named = {"pseudo": report.pseudo} | ({"real": report.real} if report.real else {})
    profiles = named.values()
    table = Table("", *(Column(name, justify="right") for name in named), box=None)
    for name, strength in ("beta", report.beta), ("temperature", report.temperature):
        if strength is not None:
            table.add_row(name, f"{strength:g}")
    table.add_row("pairs", *(f"{profile.pairs:,}" for profile in profiles))
    for reason, count in report.pseudo.dropped.most_common():
        table.add_row(f"dropped: {reason}", f"{count:,}")
    table.add_row("edited pairs", *(f"{profile.edited / max(1, profile.pairs):.1%}" for profile in profiles))
    table.add_row("edit rate", *(f"{profile.edit_rate:.1%}" for profile in profiles))
    if report.aim is not None:
        table.add_row("  aimed at", f"{report.aim:.1%}")
    table.add_row("share of the edits:")
    for kind, _ in (report.pseudo + (report.real or report.pseudo)).types.most_common():
        shares = (profile.types[kind] / max(1, profile.types.total()) for profile in profiles)
        table.add_row(f"  {kind}", *(f"{share:.1%}" for share in shares))
    Console().print(table)
