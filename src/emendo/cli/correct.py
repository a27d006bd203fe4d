"""`emendo correct`."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from emendo.cli import options
from emendo.errors import EmendoError

if TYPE_CHECKING:
    from emendo.cli.output import Source
    from emendo.corrector import Corrector
    from emendo.text.edits import Edit

# Shorter jobs, in characters, are over before a progress bar could be read.
LONG_JOB = 20_000


def correct(
    files: Annotated[list[Path] | None, typer.Argument(help="Without any, standard input is read.")] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each input's text and edits as JSON.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print a unified diff.")] = False,
    in_place: Annotated[bool, typer.Option("--in-place", help="Rewrite the files.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write to this file.")] = None,
    format: Annotated[
        str | None, typer.Option(metavar="text", help="By default, by the file's extension, else text.")
    ] = None,
    lines: Annotated[bool, typer.Option("--lines", help="Each line is one sentence.")] = False,
    tokenized: Annotated[bool, typer.Option("--tokenized", help="--lines, with tokens in and out.")] = False,
    level: options.Level = "default",
    min_confidence: options.MinConfidence = None,
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own words, one a line, which are never touched.")
    ] = None,
    models: options.Models = None,
    beam: Annotated[int, typer.Option(metavar="N", help="Search with a beam this wide, on torch.")] = 1,
    threads: options.Threads = None,
    device: options.Device = "auto",
) -> None:
    """Correct files, and print the corrected text."""
    from emendo.cli import output
    from emendo.corrector import Corrector
    from emendo.files import read_lines, write_bytes

    _at_most_one({"--diff": diff, "--in-place": in_place, "--out": out})
    _at_most_one({"--diff": diff, "--in-place": in_place, "--json": as_json})
    _at_most_one({"--format": format not in (None, "text"), "--lines": lines or tokenized})
    if in_place and (not files or Path("-") in files):
        raise EmendoError("--in-place needs files, not standard input")
    if out and len(files or []) > 1 and not as_json:
        raise EmendoError("--out takes one input; use --in-place for several")
    if out and not out.absolute().parent.is_dir():
        raise EmendoError(f"cannot write {out}: there is no folder {out.parent}")
    format = "tokenized" if tokenized else "lines" if lines else format
    sources = [output.Source.read(path, format) for path in files or [Path("-")]]
    own_words = read_lines(words) if words else []
    corrector = Corrector(
        models, threads, level=level, min_confidence=min_confidence, words=own_words, beam=beam, device=device
    )

    on_screen = sys.stdout.isatty() and not (out or in_place)
    render = output.as_json if as_json else output.as_diff if diff else output.as_text
    kept: list[bytes] = []
    for source in sources:
        chunks = render(source, _edits(corrector, source, show_progress=not on_screen), on_screen)
        if in_place:
            source.rewrite(b"".join(chunks))
        elif out:
            kept += chunks
        else:
            for chunk in chunks:
                typer.echo(chunk, nl=False)
    if out:
        write_bytes(out, b"".join(kept))


def _at_most_one(flags: dict[str, object]) -> None:
    if len(given := [name for name, value in flags.items() if value]) > 1:
        raise EmendoError(f"{given[0]} and {given[1]} do not go together")


def _edits(corrector: "Corrector", source: "Source", show_progress: bool) -> Iterator["Edit"]:
    text = source.file.text
    bar = None
    if show_progress and len(text) > LONG_JOB:
        from emendo.cli.progress import progress_bar

        bar = progress_bar("Correcting")
    with bar or nullcontext() as show:
        for position, edits in corrector.stream(text, source.format):
            yield from edits
            if show:
                show(position, len(text), str(source.path))
