"""`emendo correct`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from emendo.cli import inputs
from emendo.cli.options import Device, Level, MinConfidence, Models, Threads
from emendo.errors import EmendoError


def correct(
    files: Annotated[list[Path] | None, typer.Argument(help="Without any, standard input is read.")] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each input's text and edits as JSON.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print a unified diff.")] = False,
    in_place: Annotated[bool, typer.Option("--in-place", help="Rewrite the files.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write to this file.")] = None,
    format: inputs.Format = None,
    lines: Annotated[bool, typer.Option("--lines", help="Each line is one sentence.")] = False,
    tokenized: Annotated[bool, typer.Option("--tokenized", help="--lines, with tokens in and out.")] = False,
    level: Level = "",
    min_confidence: MinConfidence = None,
    ignore: inputs.Ignore = None,
    words: inputs.Words = None,
    config: inputs.Config = None,
    models: Models = None,
    beam: Annotated[int, typer.Option(metavar="N", help="Search with a beam this wide, on torch.")] = 1,
    threads: Threads = None,
    device: Device = "auto",
) -> None:
    """Correct files, and print the corrected text.

    With --out or --in-place, a Word file gets its corrections as tracked changes.
    """
    from emendo.checking.settings import Settings, SettingsFinder
    from emendo.cli import output
    from emendo.corrector import Corrector
    from emendo.files import write_bytes
    from emendo.text.formats import format_of
    from emendo.text.formats.source import Source

    _at_most_one({"--diff": diff, "--in-place": in_place, "--out": out})
    _at_most_one({"--diff": diff, "--in-place": in_place, "--json": as_json})
    _at_most_one({"--format": format not in (None, "text"), "--lines": lines or tokenized})
    if in_place and (not files or Path("-") in files):
        raise EmendoError("--in-place needs files, not standard input")
    if out and len(files or []) > 1 and not as_json:
        raise EmendoError("--out takes one input; use --in-place for several")
    inputs.require_folder(out)
    format = "tokenized" if tokenized else "lines" if lines else format
    sources = [Source.read(path, format) for path in files or [Path("-")]]
    if out and format_of(out) == "docx" and (as_json or not sources[0].word):
        raise EmendoError(f"cannot write {out}: only a Word file's tracked changes make a Word file")
    # A benchmark's result must not depend on the folder that it is run in.
    finder = SettingsFinder(config) if config or not tokenized else None
    overrides = inputs.overrides(level, min_confidence, words, ignore)
    settings = [(finder.for_file(s.path) if finder else Settings()).overridden(**overrides) for s in sources]
    corrector = Corrector(models, threads, beam=beam, device=device)

    on_screen = sys.stdout.isatty() and not (out or in_place)
    render = output.as_json if as_json else output.as_diff if diff else output.as_text
    kept: list[bytes] = []
    for source, own in inputs.read_ahead(corrector, zip(sources, settings, strict=True)):
        edits = inputs.edits(own.configure(corrector), source, show_progress=not on_screen)
        if in_place:
            source.rewrite(edits)
        elif out and format_of(out, unknown=source.format) == "docx" and not as_json:
            kept.append(source.corrected(edits))
        elif out:
            kept += render(source, edits, on_screen)
        else:
            for chunk in render(source, edits, on_screen):
                typer.echo(chunk, nl=False)
    if out:
        write_bytes(out, b"".join(kept))


def _at_most_one(flags: dict[str, object]) -> None:
    if len(given := [name for name, value in flags.items() if value]) > 1:
        raise EmendoError(f"{given[0]} and {given[1]} do not go together")
