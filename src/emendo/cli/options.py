"""The options that every command that corrects text has."""

from pathlib import Path
from typing import Annotated

import typer

Level = Annotated[
    str, typer.Option(metavar="default|thorough", help="thorough finds more errors, and is wrong more often.")
]
MinConfidence = Annotated[
    float | None, typer.Option(metavar="P", help="Keep the edits at least this likely, whatever the level.")
]
Models = Annotated[
    list[Path] | None,
    typer.Option("--model", metavar="DIR", help="A trained model's folder; repeat it for an ensemble."),
]
Threads = Annotated[int | None, typer.Option(metavar="N", help="By default, one for each core up to 8.")]
Device = Annotated[str, typer.Option(metavar="auto|cpu|cuda", help="Where a torch model runs.")]
