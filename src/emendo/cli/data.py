"""`emendo data`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from emendo.errors import EmendoError, needs_extra

data = typer.Typer(help="Get the public corpora.", no_args_is_help=True, rich_markup_mode=None)

Folder = Annotated[Path, Option("--data", help="The folder of corpora.")]


@data.command("list")
def list_corpora(folder: Folder = Path("data")) -> None:
    """Show the corpora, and which of them the folder has."""
    from emendo.corpus.public.catalogue import catalogue

    for name, source in catalogue().items():
        state = "present" if (folder / source.path).exists() else "to fetch" if source.licence else "licensed"
        typer.echo(f"{name:10}  {state:8}  {source.path!s:32}  {source.title}")


@data.command()
def fetch(
    name: Annotated[str, typer.Argument(help="A corpus from `emendo data list`.")],
    folder: Folder = Path("data"),
    yes: Annotated[bool, Option("--yes", help="Accept the licence without being asked.")] = False,
    location: Annotated[
        str | None, Option("--from", metavar="URL|FILE", help="A copy of the official archive or dump.")
    ] = None,
    verify: Annotated[bool, Option(help="Refuse files that differ from the known ones.")] = True,
    sentences: Annotated[int, Option(min=0, help="Of Wikipedia; 0 reads the whole dump.")] = 1_000_000,
) -> None:
    """Download a corpus from its official address, after showing its licence."""
    from emendo.corpus.public.archives import fetch_archive
    from emendo.corpus.public.catalogue import fetchable

    source = fetchable(name, folder)
    target, location = folder / source.path, location or source.url
    if target.exists():
        typer.echo(f"{target} is already there: remove it to fetch it again", err=True)
        return
    typer.echo(f"{source.title}\nFrom {location}\n\n{source.licence}\n", err=True)
    if not (yes or _accepts()):
        raise EmendoError("the licence was not accepted, so nothing was fetched: --yes accepts it")
    if source.files:
        fetch_archive(source, location, target, verify)
        typer.echo(f"The corpus is in {target}", err=True)
    else:
        _fetch_wikipedia(location, target, sentences)


def _accepts() -> bool:
    try:
        return typer.confirm("Do you accept these terms?", err=True)
    except typer.Abort:
        return False


def _fetch_wikipedia(location: str, target: Path, limit: int) -> None:
    from emendo.cli.progress import progress_bar

    with needs_extra("train", "reading a Wikipedia dump"):
        from emendo.corpus.public.wikipedia import fetch_wikipedia

    with progress_bar("Reading") as show:
        count = fetch_wikipedia(location, target, limit or None, lambda n: show(n, limit, f"{n:,} sentences"))
    typer.echo(f"{count:,} sentences are in {target}", err=True)
