"""The `emendo` command. Each module here parses, calls the library and prints.

Commands import the library when they run, which keeps `--help` quick.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from emendo import __version__
from emendo.errors import EmendoError

app = typer.Typer(
    help="Correct English grammar on your own machine; train and measure correctors.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for name in (
    "correct",
    "check",
    "serve",
    "score",
    "compare",
    "train",
    "backtranslate",
    "export",
    "run",
    "data",
):
    if find_spec(f"emendo.cli.{name}"):
        command = getattr(import_module(f"emendo.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"emendo {__version__}")
        raise typer.Exit


@app.callback()
def common(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app(prog_name="emendo")
    except (EmendoError, OSError) as error:
        named = isinstance(error, OSError) and error.filename
        print(f"emendo: {error.filename}: {error.strerror}" if named else f"emendo: {error}", file=sys.stderr)
        sys.exit(2)
