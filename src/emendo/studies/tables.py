"""A comparison as tables for people, and those tables in LaTeX; its figures in CSV."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from emendo.scoring.significance import CONFIDENCE, Interval
from emendo.studies.comparison import ENSEMBLE, Comparison, Spread

SIGNIFICANCE = 1 - CONFIDENCE
CSV_COLUMNS = "system,dataset,metric,seeds,mean,std,ensemble,low,high,delta,delta_low,delta_high,p,signature"
LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": "$<$", ">": "$>$", "±": r"$\pm$", "−": "$-$", "Δ": r"$\Delta$", "\n": " "}
)


class Cell(NamedTuple):
    text: str
    best: bool = False


class Table(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[Cell]]


def percent(value: float, sign: str = "") -> str:
    return f"{100 * value:{sign}z.2f}".replace("-", "−")


def label(comparison: Comparison, measure: str) -> str:
    return {"precision": "P", "recall": "R", "f": f"F{comparison.beta:g}", "gleu": "GLEU"}[measure]


def summary_table(comparison: Comparison) -> Table:
    systems, headline = comparison.systems, comparison.headline
    within = f"{CONFIDENCE:.0%} CI"
    columns = [
        ("System", [Cell(system.name) for system in systems]),
        ("Seeds", [Cell(str(len(system.seeds))) for system in systems]),
        *((label(comparison, measure), _spreads(comparison, measure)) for measure in comparison.measures),
        (within, [Cell(_interval(system.interval)) for system in systems]),
    ]
    if len(systems) > 1:
        tests = [system.difference for system in systems]
        columns += [
            ("Δ", [Cell(percent(test.value, "+") if test else "") for test in tests]),
            (f"{within} of Δ", [Cell(_interval(test.interval, "+") if test else "") for test in tests]),
            ("p", [Cell(_p_value(test.p) if test else "") for test in tests]),
        ]
    if any(ensembles := [system.runs.get(ENSEMBLE) for system in systems]):
        columns.append(
            ("Ensemble", [Cell(percent(run.scores[headline]) if run else "") for run in ensembles])
        )
    caption = (
        f"{comparison.dataset}: mean ± standard deviation over seeds. Intervals and p-values are from a "
        f"paired bootstrap over sentences ({comparison.resamples:,} resamples); "
        f"the baseline is {systems[0].name}."
    )
    header, cells = zip(*columns, strict=True)
    return Table(caption, list(header), [list(row) for row in zip(*cells, strict=True)])


def type_table(comparison: Comparison) -> Table:
    """Table 2 of Koyama et al."""
    caption = (
        f"{comparison.dataset}: ERRANT {label(comparison, 'f')} by error type, "
        f"for types with at least {comparison.min_count} occurrences."
    )
    rows = [
        [Cell(name), Cell(f"{count:.0f}"), *_spreads(comparison, f"f:{name}")]
        for name, count in comparison.types.items()
    ]
    return Table(caption, ["Type", "Count", *(system.name for system in comparison.systems)], rows)


def tables(comparison: Comparison) -> list[Table]:
    return [table for table in (summary_table(comparison), type_table(comparison)) if table.rows]


def to_latex(comparison: Comparison) -> str:
    """Tables for a document that loads `booktabs`."""

    def line(cells: Sequence[Cell]) -> str:
        # The braces keep a name that starts with [ or * from being read as an argument of the line before.
        texts = [text.translate(LATEX) for text, _ in cells]
        texts[0] = f"{{{texts[0]}}}"
        bold = [rf"\textbf{{{text}}}" if cell.best else text for text, cell in zip(texts, cells, strict=True)]
        return " & ".join(bold) + r" \\"

    lines = [f"% {comparison.signature}"]
    for table in tables(comparison):
        lines += [
            r"\begin{table*}",
            r"\centering\small",
            rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
        ]
        lines += [
            r"\toprule",
            line([Cell(text) for text in table.header]),
            r"\midrule",
            *map(line, table.rows),
        ]
        lines += [r"\bottomrule", r"\end{tabular}", rf"\caption{{{table.caption.translate(LATEX)}}}"]
        lines += [r"\end{table*}", ""]
    return "\n".join(lines)


def to_csv(comparison: Comparison) -> str:
    """A row for each system and measure, in fractions."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(CSV_COLUMNS.split(","))
    for system in comparison.systems:
        ensemble, test = system.runs.get(ENSEMBLE), system.difference
        for measure in system.seeds[0].scores:
            tested = measure == comparison.headline
            writer.writerow(
                [
                    *map(_as_text, (system.name, comparison.dataset, measure)),
                    len(system.seeds),
                    *system.spread(measure),
                    ensemble.scores[measure] if ensemble else None,
                    *(system.interval if tested else [None] * 2),
                    *([test.value, *test.interval, test.p] if tested and test else [None] * 4),
                    comparison.signature,
                ]
            )
    return text.getvalue()


def _as_text(field: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{field}" if field.startswith(tuple("=+-@\t\r")) else field


def _spreads(comparison: Comparison, measure: str) -> list[Cell]:
    spreads = [system.spread(measure) for system in comparison.systems]
    means = [spread.mean for spread in spreads]
    return [Cell(_spread(spread), min(means) < spread.mean == max(means)) for spread in spreads]


def _spread(spread: Spread) -> str:
    return percent(spread.mean) + ("" if spread.std is None else f" ± {percent(spread.std)}")


def _interval(interval: Interval, sign: str = "") -> str:
    return f"[{percent(interval.low, sign)}, {percent(interval.high, sign)}]"


def _p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
