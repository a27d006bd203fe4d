"""`emendo train`."""

from pathlib import Path
from typing import Annotated

import typer

from emendo.errors import needs_extra


def train(
    config: Annotated[Path, typer.Argument(help="A TOML config.")],
    out: Annotated[Path, typer.Option(help="The run's folder, which ends up holding the model.")],
    overrides: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting; repeatable.")
    ] = None,
) -> None:
    """Train a model. The same command resumes a run that was stopped."""
    from emendo.cli.progress import progress_bar
    from emendo.training.config import load_config

    settings = load_config(config, overrides or [])
    with needs_extra("train", "training"):
        from emendo.training import loop

    with progress_bar("Training") as show:

        def report(step: int, steps: int, losses: dict[str, float]) -> None:
            show(step, steps, "  ".join(f"{name} {value:.3f}" for name, value in losses.items()))

        loop.train(settings, out, report)
    typer.echo(f"The model is in {out}", err=True)
