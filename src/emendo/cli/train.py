"""`emendo train`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from emendo.errors import needs_extra

SHOWN = ("loss", "dev_loss", "reward")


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

    if int(os.environ.get("RANK", 0)):  # Under torchrun, the first process speaks for all.
        loop.train(settings, out)
        return
    with progress_bar("Training", silent_for=0) as show:

        def report(step: int, steps: int, measures: dict[str, float]) -> None:
            latest = (f"{name} {measures[name]:.3f}" for name in SHOWN if name in measures)
            show(step, steps, "  ".join([f"step {step}/{steps}", *latest]))

        loop.train(settings, out, report)
    typer.echo(f"The model is in {out}", err=True)
