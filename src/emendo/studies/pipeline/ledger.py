"""The scores that are known, by key, and the CSV files that hold them."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from emendo.errors import EmendoError
from emendo.files import read_text, write_bytes
from emendo.studies.pipeline.grid import Cell
from emendo.studies.pipeline.steps import SCORES, Scores, Step, Store

TABLE, TRIALS, EARLIER = "scores.csv", "sweeps.csv", "earlier.csv"


class Row(NamedTuple):
    system: str
    seed: str
    dataset: str
    metric: str
    value: float
    key: str


class Ledger:
    def __init__(self, out: Path, published: Path | None) -> None:
        self.out, self.store = out, Store(out)
        self._own = [row for name in (EARLIER, TRIALS, TABLE) for row in _read(out / name)]
        others = [row for name in (TRIALS, TABLE) for row in _read(published / name)] if published else []
        self._measured: dict[str, Scores] = {}
        self._listed: dict[str, Scores] = {}
        for row in others + self._own:
            self._listed.setdefault(row.key, {})[row.metric] = row.value

    def scores(self, step: Step) -> Scores | None:
        """Those measured in this folder come before those that a file lists."""
        if step.key not in self._measured and self.store.has(step):
            self._measured[step.key] = json.loads(self.store.file(step, SCORES).read_bytes())
        return self._measured.get(step.key) or self._listed.get(step.key)

    def knows(self, step: Step) -> bool:
        return step.key in self._listed or self.store.has(step)

    def write(self, cells: Iterable[Cell], trials: Iterable[Cell]) -> None:
        """Rows that the recipe no longer asks for are set aside, and come back if it does again."""
        table, tried = list(self._rows(cells)), list(self._rows(trials))
        current = {row.key for row in table + tried}
        earlier = [row for row in dict.fromkeys(self._own) if row.key not in current]
        for name, rows in {EARLIER: earlier, TRIALS: tried, TABLE: table}.items():
            if rows or name == TABLE or (self.out / name).exists():
                text = io.StringIO()
                csv.writer(text, lineterminator="\n").writerows([Row._fields, *rows])
                write_bytes(self.out / name, text.getvalue().encode())

    def _rows(self, cells: Iterable[Cell]) -> Iterator[Row]:
        for system, seed, dataset, step in cells:
            for metric, value in (self.scores(step) or {}).items():
                yield Row(system, str(seed), dataset, metric, value, step.key)


def _read(path: Path) -> Iterator[Row]:
    if not path.exists():
        return
    reader = csv.reader(io.StringIO(read_text(path), newline=""))
    if tuple(next(reader, Row._fields)) != Row._fields:
        raise EmendoError(f"{path} is not a study's: its first line should be {','.join(Row._fields)}")
    for fields in filter(any, reader):
        try:
            system, seed, dataset, metric, value, key = fields
            yield Row(system, seed, dataset, metric, float(value), key)
        except ValueError as error:
            raise EmendoError(f"{path}:{reader.line_num}: expected six fields, the fifth a number") from error
