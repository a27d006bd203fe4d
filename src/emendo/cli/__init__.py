"""The `emendo` command. Each module here parses, calls the library and prints.

Commands import the library when they run, which keeps `--help` quick.
"""

import sys
from _thread import interrupt_main
from threading import Timer
from typing import Annotated

import typer

from emendo import __version__
from emendo.cli import backtranslate, check, compare, correct, data, export, run, score, serve, train
from emendo.errors import EmendoError

app = typer.Typer(
    help="Correct English grammar on your own machine; train and measure correctors.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(correct.correct)
app.command()(check.check)
app.command()(serve.serve)
app.command()(compare.compare)
app.command()(train.train)
app.command()(backtranslate.backtranslate)
app.command()(export.export)
app.command()(run.run)
app.add_typer(score.score, name="score")
app.add_typer(data.data, name="data")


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


def _repeat_lost_interrupt(unraisable: sys.UnraisableHookArgs) -> None:
    """Python drops a Ctrl-C that lands in a destructor, and the job would go on to write its files."""
    if unraisable.exc_type is KeyboardInterrupt:
        Timer(0.01, interrupt_main).start()
    else:
        sys.__unraisablehook__(unraisable)


def main() -> None:
    sys.unraisablehook = _repeat_lost_interrupt
    try:
        app(prog_name="emendo")
    except EmendoError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))


def _fail(message: str) -> None:
    print(f"emendo: {message}", file=sys.stderr)
    sys.exit(2)
