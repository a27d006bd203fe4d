"""What `emendo correct` and `emendo check` share: options for their inputs, and the way to their edits."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from itertools import batched, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from emendo.errors import EmendoError

if TYPE_CHECKING:
    from emendo.checking.settings import Settings
    from emendo.corrector import Corrector
    from emendo.text.edits import Edit
    from emendo.text.formats.source import Source

# Shorter jobs, in characters, are over before a progress bar could be read.
LONG_JOB = 20_000
# A shorter file is too little work for the engine to run at its best.
SHORT_FILE, FILES_TOGETHER = 5000, 64

type Job = tuple[Source, Settings]
Format = Annotated[
    str | None,
    typer.Option(
        metavar="text|markdown|latex|html|docx", help="By default, by the file's extension, else text."
    ),
]
Words = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own words, one a line, which are never touched.")
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(metavar="CATEGORY", help="Leave this kind of error alone; repeat it for more."),
]
Config = Annotated[
    Path | None, typer.Option(metavar="FILE", help="These settings, and not the nearest emendo.toml's.")
]


def overrides(
    level: str, min_confidence: float | None, words: Path | None, ignore: list[str] | None
) -> dict[str, Any]:
    """The arguments for `Settings.overridden`."""
    from emendo.files import read_lines

    return {
        "level": level,
        "min_confidence": min_confidence,
        "words": read_lines(words) if words else [],
        "ignore": [category.strip() for given in ignore or [] for category in given.split(",")],
    }


def require_folder(out: Path | None) -> None:
    """Fail before the work is done, and not after."""
    if out and not out.absolute().parent.is_dir():
        raise EmendoError(f"cannot write {out}: there is no folder {out.parent}")


def read_ahead(corrector: Corrector, jobs: Iterable[Job]) -> Iterator[Job]:
    """Pass the jobs on, once the sentences of the short ones have gone into the cache in one batch."""
    for group in batched(jobs, FILES_TOGETHER, strict=False):
        short = [(source, own) for source, own in group if len(source.file.text) < SHORT_FILE]
        for (format, own), alike in groupby(short, lambda job: (job[0].format, job[1])):
            if len(texts := [source.file.text for source, _ in alike]) > 1:
                with suppress(EmendoError):  # It comes again in its own file's turn.
                    deque(own.configure(corrector).correct_many(texts, format), 0)
        yield from group


def edits(corrector: Corrector, source: Source, show_progress: bool) -> Iterator[Edit]:
    text = source.file.text
    bar = None
    if show_progress and len(text) > LONG_JOB:
        from emendo.cli.progress import progress_bar

        bar = progress_bar("Reading")
    with bar or nullcontext() as show:
        for position, found in corrector.stream(text, source.format):
            yield from found
            if show:
                show(position, len(text), repr(source.path.name)[1:-1])
