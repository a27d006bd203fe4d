"""Where things go in the report's plots. The template draws them."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from emendo.studies.comparison import Comparison

WIDTH, HEIGHT = 460, 340
CURVE_POINTS = 60


class Axis(NamedTuple):
    """A range in percent that starts and ends on a tick."""

    low: float
    high: float
    step: float

    @classmethod
    def around(cls, fractions: Iterable[float], bounds: tuple[float, float] = (0, 100)) -> Axis:
        values = [100 * fraction for fraction in fractions]
        margin = max(0.08 * (max(values) - min(values)), 0.25)
        low, high = max(min(values) - margin, bounds[0]), min(max(values) + margin, bounds[1])
        step = next(step for step in (0.25, 0.5, 1, 2, 5, 10, 20, 50) if high - low <= 7 * step)
        return cls(step * math.floor(low / step), step * math.ceil(high / step), step)

    @property
    def ticks(self) -> list[float]:
        return [
            (self.low + i * self.step) / 100 for i in range(round((self.high - self.low) / self.step) + 1)
        ]

    def share(self, fraction: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        return (100 * fraction - self.low) / (self.high - self.low)


class PrecisionRecall:
    """Recall across, precision up, and curves of equal F."""

    def __init__(self, comparison: Comparison) -> None:
        scores = [run.scores for system in comparison.systems for run in system.seeds]
        self.recall = Axis.around(score["recall"] for score in scores)
        self.precision = Axis.around(score["precision"] for score in scores)
        self._levels = Axis.around(score["f"] for score in scores).ticks
        self._weight = comparison.beta**2

    def x(self, recall: float) -> float:
        return round(WIDTH * self.recall.share(recall), 1)

    def y(self, precision: float) -> float:
        return round(HEIGHT * (1 - self.precision.share(precision)), 1)

    def curves(self) -> Iterator[tuple[float, list[tuple[float, float]]]]:
        """Each level of F, with the part of its curve that lies inside the plot, from left to right."""
        for f in filter(None, self._levels):
            first = max(self.recall.low / 100, self._recall(f, self.precision.high / 100))
            last = min(self.recall.high / 100, self._recall(f, self.precision.low / 100))
            if first < last:
                recalls = [first + (last - first) * i / CURVE_POINTS for i in range(CURVE_POINTS + 1)]
                yield (
                    f,
                    [
                        (self.x(r), self.y(f * r / ((1 + self._weight) * r - self._weight * f)))
                        for r in recalls
                    ],
                )

    def _recall(self, f: float, precision: float) -> float:
        room = (1 + self._weight) * precision - f
        return self._weight * f * precision / room if room > 0 else math.inf


def difference_axis(comparison: Comparison) -> Axis:
    ends = [end for system in comparison.systems if system.difference for end in system.difference.interval]
    return Axis.around([0, *ends], bounds=(-100, 100))
