"""`emendo score`."""

import gc
import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from emendo.cli.inputs import require_folder

if TYPE_CHECKING:
    from emendo.scoring.counts import Counts, FScore
    from emendo.scoring.extraction import Extractor
    from emendo.scoring.inputs import Text

score = typer.Typer(
    help="Score a system's output with M², GLEU or ERRANT.", no_args_is_help=True, rich_markup_mode=None
)

Hypothesis = Annotated[Path, typer.Argument(help="The system's output, one tokenised sentence a line.")]
GoldFile = Annotated[Path, typer.Option(help="The gold edits, as an M2 file.")]
Source = Annotated[Path, typer.Option(help="The uncorrected sentences.")]
Beta = Annotated[float, typer.Option(help="The weight of recall against precision.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, with scores as fractions.")]
Processes = Annotated[
    int | None, typer.Option(min=1, help="Processes that parse; by default one for each core up to 8.")
]
Cache = Annotated[bool, typer.Option(help="Keep parsed sources in the user's cache folder.")]


class Breakdown(StrEnum):
    TYPE = "type"
    OPERATION = "operation"
    BOTH = "both"


@score.command()
def m2(
    hypothesis: Hypothesis,
    gold: GoldFile,
    beta: Beta = 0.5,
    max_unchanged_words: Annotated[int, typer.Option(help="Unchanged tokens that one edit may span.")] = 2,
    ignore_case_spacing: Annotated[
        bool,
        typer.Option(
            "--ignore-case-spacing",
            "--ignore-whitespace-casing",
            help="Drop the system's edits that change only case or spacing.",
        ),
    ] = False,
    as_json: Json = False,
) -> None:
    """MaxMatch, the metric of CoNLL-2014."""
    _stop_collecting_garbage()
    from emendo.scoring.m2 import M2

    with plain_warnings():
        written, annotated = _load_with_gold(hypothesis, gold)
        result = M2(annotated, beta, max_unchanged_words, ignore_case_spacing).score(written)
    typer.echo(json.dumps(result.as_dict()) if as_json else _format(result, {}))


@score.command()
def gleu(
    hypothesis: Hypothesis,
    source: Source,
    ref: Annotated[list[Path], typer.Option(help="A file of references; repeat it for each.")],
    as_json: Json = False,
) -> None:
    """GLEU, the metric of JFLEG."""
    _stop_collecting_garbage()
    from emendo.scoring.gleu import Gleu

    with plain_warnings():
        result = Gleu(source, ref).score(hypothesis)
    text = f"GLEU {100 * result.gleu:.4f} ± {100 * result.std:.4f}\n{result.signature}"
    typer.echo(json.dumps(result.as_dict()) if as_json else text)


@score.command()
def errant(
    hypothesis: Annotated[Path, typer.Argument(help="The system's output, as tokenised lines or as M2.")],
    gold: GoldFile,
    beta: Beta = 0.5,
    by: Annotated[
        Breakdown | None, typer.Option(help="Break the score down; JSON always has all three.")
    ] = None,
    processes: Processes = None,
    cache: Cache = True,
    as_json: Json = False,
) -> None:
    """ERRANT, the metric of BEA-2019."""
    from emendo.scoring.errant import Errant
    from emendo.scoring.inputs import warn

    with plain_warnings():
        written, annotated = _load_with_gold(hypothesis, gold)
        metric = Errant(annotated, beta, make_extractor(processes, cache))
        if by and not metric.gold.has_errant_types:
            warn(
                f"{gold} does not have ERRANT's types, so this mixes two schemes; `emendo compare` retypes it"
            )
        result = metric.score(written)
    parts = {
        "by_type": result.by_type,
        "by_operation": result.by_operation,
        "by_full_type": result.by_full_type,
    }
    if as_json:
        details = {
            key: {name: counts.as_dict(beta) for name, counts in part.items()} for key, part in parts.items()
        }
        typer.echo(json.dumps(result.as_dict() | details))
    else:
        typer.echo(_format(result, dict(zip(Breakdown, parts.values(), strict=True))[by] if by else {}))


@score.command()
def annotate(
    corrections: Annotated[
        list[Path], typer.Argument(help="Corrected text; each file becomes one annotator.")
    ],
    source: Source,
    out: Annotated[
        Path | None, typer.Option(help="The M2 file to write; by default, standard output.")
    ] = None,
    processes: Processes = None,
    cache: Cache = True,
) -> None:
    """Write M2 with ERRANT's edits and types from tokenised parallel text."""
    from emendo.corpus.m2 import format_m2
    from emendo.files import write_bytes

    require_folder(out)
    with plain_warnings():
        data = format_m2(make_extractor(processes, cache).annotate(source, corrections)).encode()
    if out:
        write_bytes(out, data)
    else:
        typer.echo(data, nl=False)


def make_extractor(processes: int | None, cache: bool) -> Extractor:
    from emendo.runtime.cores import usable_cores
    from emendo.scoring.extraction import Extractor
    from emendo.scoring.parses import default_cache

    return Extractor(processes or usable_cores(), default_cache() if cache else None)


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Print each warning as one line, as soon as it is raised."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: typer.echo(f"emendo: warning: {message}", err=True)
        yield


def _stop_collecting_garbage() -> None:
    """M² and GLEU make no cycles, and looking for them, at exit too, takes a tenth of the command's time."""
    gc.disable()
    gc.freeze()


def _load_with_gold(hypothesis: Path, gold: Path) -> tuple[Text, Text]:
    from emendo.scoring.inputs import check_not_swapped, load

    texts = load(hypothesis, "hypothesis"), load(gold, "gold")
    check_not_swapped(*texts)
    return texts


def _format(result: FScore, parts: dict[str, Counts]) -> str:
    rows = [["", "TP", "FP", "FN", "P", "R", f"F{result.beta:g}"]]
    for name, counts in [*parts.items(), ("all" if parts else "", result.counts)]:
        fractions = counts.precision, counts.recall, counts.f(result.beta)
        rows.append([name, *map(str, counts), *(f"{100 * value:.2f}" for value in fractions)])
    width = max(len(row[0]) for row in rows)
    lines = [name.ljust(width) + "".join(f" {cell:>6}" for cell in cells) for name, *cells in rows]
    return "\n".join([*lines, result.signature])
