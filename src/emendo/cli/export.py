"""`emendo export`."""

from pathlib import Path
from typing import Annotated

import typer

from emendo.errors import needs_extra

SAMPLE_SIZE = 20_000


def export(
    models: Annotated[
        list[Path], typer.Argument(help="A trained BART model's folder, or several stages of one to average.")
    ],
    out: Annotated[Path, typer.Option(help="A new folder for the exported model.")],
    sample: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN",
            help="Pairs (.json, .m2, .tsv) on whose sources it learns what it may skip; repeatable.",
        ),
    ] = None,
) -> None:
    """Turn a trained model into the fast int8 form, which runs without torch."""
    with needs_extra("train", "exporting"):
        from emendo.models.export import export as export_model
        from emendo.training.config import CorpusConfig
        from emendo.training.corpora import read_corpus

    corpora = [CorpusConfig(path=pattern, sample=SAMPLE_SIZE) for pattern in sample or []]
    sentences = [pair.source for corpus in corpora for pair in read_corpus(corpus, Path(), seed=1)]
    export_model(models[-1], out, models[:-1], sentences)
    typer.echo(f"The exported model is in {out}", err=True)
