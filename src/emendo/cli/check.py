"""`emendo check`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from emendo.cli import inputs
from emendo.cli.options import Device, Level, MinConfidence, Models, Threads
from emendo.errors import EmendoError

if TYPE_CHECKING:
    from rich.console import RenderableType

    from emendo.checking.reports import Tally
    from emendo.text.formats.source import Source


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Files and folders; - is standard input. By default, this folder."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each file.")] = False,
    summary: Annotated[bool, typer.Option("--summary", help="Count each file's errors by category.")] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the summary for a spreadsheet as well.")
    ] = None,
    format: inputs.Format = None,
    level: Level = "",
    min_confidence: MinConfidence = None,
    ignore: inputs.Ignore = None,
    words: inputs.Words = None,
    config: inputs.Config = None,
    models: Models = None,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Report errors without changing anything.

    Exits with 0 if there are none, 1 if there are some, and 2 if a file could not be checked.
    """
    from emendo.checking import display
    from emendo.checking.discovery import Discovery
    from emendo.checking.reports import Report
    from emendo.checking.settings import SettingsFinder
    from emendo.corrector import Corrector
    from emendo.files import write_bytes
    from emendo.text.formats import require

    require(format or "text")
    inputs.require_folder(csv)
    finder, overrides = SettingsFinder(config), inputs.overrides(level, min_confidence, words, ignore)
    discovery = Discovery(finder)
    files = discovery.files(paths or [Path()])
    settings = [finder.for_file(path).overridden(**overrides) for path in files]
    corrector = Corrector(models, threads, device=device)

    tallies: list[Tally] = []
    errors = faulty = checked = 0
    jobs = (
        (source, own) for path, own in zip(files, settings, strict=True) if (source := _read(path, format))
    )
    for source, own in inputs.read_ahead(corrector, jobs):
        try:
            report = Report(source, list(inputs.edits(own.configure(corrector), source, show_progress=True)))
        except EmendoError as error:
            _note(f"emendo: {error}")
            continue
        errors, faulty, checked = errors + len(report.edits), faulty + bool(report.edits), checked + 1
        if summary or csv:
            tallies.append(report.tally())
        if as_json:
            typer.echo(display.tally_as_json(tallies[-1]) if summary else display.findings_as_json(report))
        elif not summary:
            _show(display.findings(report), wrap=False)

    if summary and tallies and not as_json:
        _show([display.table(tallies)], wrap=sys.stdout.isatty())
    if csv:
        write_bytes(csv, display.spreadsheet(tallies))
    for path in discovery.unreadable if summary or not files else []:
        _note(f"Skipped {path}: save it as .docx or .txt to have it checked.")
    if not (as_json or summary) or not files:
        _note(_verdict(errors, faulty, checked))
    raise typer.Exit(2 if checked < len(files) else 1 if errors else 0)


def _read(path: Path, format: str | None) -> Source | None:
    from emendo.text.formats.source import Source

    try:
        return Source.read(path, format)
    except EmendoError as error:
        _note(f"emendo: {error}")
    except OSError as error:
        _note(f"emendo: {path}: {error.strerror}")
    return None


def _show(items: Iterable[RenderableType], wrap: bool) -> None:
    from rich.console import Console

    console = Console(width=None if wrap else 10_000, highlight=False)
    for item in items:
        with console.capture() as capture:
            console.print(item)
        lines = "".join(line.rstrip(" ") + "\n" for line in capture.get().split("\n")[:-1])
        typer.echo(lines.encode(sys.stdout.encoding, "replace"), nl=False)


def _note(message: str) -> None:
    from emendo.checking.display import printable

    typer.echo(printable(message), err=True)


def _verdict(errors: int, faulty: int, checked: int) -> str:
    files = f"{checked} file{'s' * (checked != 1)}"
    if not errors:
        return f"No errors found in {files}." if checked else "No files were checked."
    return f"Found {errors} error{'s' * (errors != 1)} in {f'{faulty} of ' * (faulty < checked)}{files}."
