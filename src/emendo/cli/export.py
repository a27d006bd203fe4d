"""`emendo export`."""

from pathlib import Path
from typing import Annotated

import typer

from emendo.errors import needs_extra


def export(
    models: Annotated[
        list[Path], typer.Argument(help="A trained BART model's folder, or several stages of one to average.")
    ],
    out: Annotated[Path, typer.Option(help="A new folder for the exported model.")],
) -> None:
    """Turn a trained model into the fast int8 form, which runs without torch."""
    with needs_extra("train", "exporting"):
        from emendo.models.export import export as export_model

    export_model(models[-1], out, models[:-1])
    typer.echo(f"The exported model is in {out}", err=True)
