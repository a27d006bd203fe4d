"""Reports as people read them, as JSON, and as a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from rich.cells import cell_len
from rich.table import Column, Table
from rich.text import Text

from emendo.checking.reports import LINE_END, Report, Tally, total
from emendo.text.categories import MESSAGES
from emendo.text.edits import Edit

# How many characters of a long line are shown on each side of a finding.
CONTEXT = 45
# What would drive a terminal, turn its text round, or fail to encode.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def findings(report: Report) -> Iterator[Text]:
    """For each edit, `path:line:col: message`, the line, and the span marked with the suggestion."""
    text = report.source.file.text
    for edit in report.edits:
        line, column = report.position(edit.start)
        before, marked, after = map(printable, _excerpt(text, edit, column))
        gutter = len(str(line))
        yield Text.assemble(
            (printable(f"{report.source.path}:{line}:{column}:"), "bold"),
            f" {edit.message} ",
            (f"[{edit.category}]", "cyan"),
            (f"\n  {line} | ", "dim"),
            before,
            (marked, "red"),
            after,
            (f"\n  {'':{gutter}} | ", "dim"),
            " " * cell_len(before),
            ("^" * max(cell_len(marked), 1), "red"),
            (f" {_suggestion(edit)}\n", "green"),
        )


def _excerpt(text: str, edit: Edit, column: int) -> tuple[str, str, str]:
    """The edit's first line, in three parts."""
    before = text[edit.start - min(column - 1, CONTEXT) : edit.start]
    if column - 1 > CONTEXT:
        before = "…" + before.split(" ", 1)[-1]
    size = len(edit.original)
    rest = LINE_END.split(text[edit.start : edit.end + CONTEXT + 1], 1)[0]
    after = rest[size:]
    if len(after) > CONTEXT:
        after = after.rsplit(" ", 1)[0] + "…"
    return before.lstrip(), rest[:size], after.rstrip()


def _suggestion(edit: Edit) -> str:
    old, new = (printable(" ".join(side.split())) for side in (edit.original, edit.replacement))
    if not new:
        return f'remove "{old}"' if old else "remove the space" if edit.original else "add a space"
    return f'write "{new}"' if old else f'add "{new}"'


def findings_as_json(report: Report) -> str:
    def located(edit: Edit) -> dict[str, Any]:
        start, end = report.position(edit.start), report.position(edit.end)
        return start._asdict() | {"end_line": end.line, "end_column": end.column} | asdict(edit)

    return json.dumps({"path": str(report.source.path), "edits": [located(edit) for edit in report.edits]})


def tally_as_json(tally: Tally) -> str:
    categories = dict(tally.categories.most_common())
    return json.dumps(
        {"path": tally.name, "words": tally.words, "errors": tally.errors, "categories": categories}
    )


def table(tallies: Sequence[Tally]) -> Table:
    numbers = (Column(title, justify="right", no_wrap=True) for title in ("Words", "Errors", "Per 100"))
    shown = Table(Column("File", overflow="fold"), *numbers, "By category", box=None, pad_edge=False)
    for tally in [*tallies, total("All", tallies)] if len(tallies) > 1 else tallies:
        counts = ", ".join(f"{name} {count}" for name, count in tally.categories.most_common())
        cells = (
            printable(tally.name),
            f"{tally.words:,}",
            str(tally.errors),
            f"{tally.per_100_words:.1f}",
            counts,
        )
        shown.add_row(*map(Text, cells))
    return shown


def spreadsheet(tallies: Sequence[Tally]) -> bytes:
    """CSV with a column for each category, and the byte-order mark by which Excel knows UTF-8."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["file", "words", "errors", "per 100 words", *MESSAGES])
    for tally in tallies:
        # A pupil chose the name, and a spreadsheet would run "=…" as a formula. "./" leaves it the same path.
        name = re.sub(r"^(?=\s*[=+\-@])", "./", printable(tally.name))
        counts = (tally.categories[category] for category in MESSAGES)
        writer.writerow([name, tally.words, tally.errors, f"{tally.per_100_words:.1f}", *counts])
    return file.getvalue().encode("utf_8_sig")
