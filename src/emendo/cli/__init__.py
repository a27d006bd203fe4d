"""The `emendo` command. Each module here parses, calls the library and prints.

Commands import the library when they run, which keeps `--help` quick.
"""

import sys

import typer

from emendo.cli.train import train
from emendo.errors import EmendoError

app = typer.Typer(
    help="Correct English grammar on your own machine; train and measure correctors.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(train)


@app.callback()
def options() -> None:
    pass


def main() -> None:
    try:
        app(prog_name="emendo")
    except (EmendoError, OSError) as error:
        print(f"emendo: {error}", file=sys.stderr)
        sys.exit(2)
