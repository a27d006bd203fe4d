"""Counts of edits, and the precision, recall and F-score that follow from them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from emendo.errors import EmendoError

OPERATIONS = ("M:", "R:", "U:")  # missing, replaced, unnecessary


class Counts(NamedTuple):
    tp: int = 0
    fp: int = 0
    fn: int = 0

    def plus(self, other: Counts) -> Counts:
        return Counts(self.tp + other.tp, self.fp + other.fp, self.fn + other.fn)

    @property
    def precision(self) -> float:
        return self.tp / (self.tp + self.fp) if self.fp else 1.0

    @property
    def recall(self) -> float:
        return self.tp / (self.tp + self.fn) if self.fn else 1.0

    def f(self, beta: float = 0.5) -> float:
        weight = beta * beta * (self.tp + self.fn) + (self.tp + self.fp)
        return (1 + beta * beta) * self.tp / weight if weight else 1.0

    def as_dict(self, beta: float) -> dict[str, Any]:
        return {**self._asdict(), "precision": self.precision, "recall": self.recall, "f": self.f(beta)}


@dataclass(frozen=True)
class FScore:
    """A corpus score of M² or ERRANT. Only ERRANT fills `by_full_type`, whose keys are like `R:VERB:SVA`."""

    counts: Counts
    beta: float
    signature: str
    by_full_type: dict[str, Counts] = field(default_factory=dict, repr=False)

    @property
    def precision(self) -> float:
        return self.counts.precision

    @property
    def recall(self) -> float:
        return self.counts.recall

    @property
    def f(self) -> float:
        return self.counts.f(self.beta)

    @property
    def by_type(self) -> dict[str, Counts]:
        return total_by((split_type(name)[1], counts) for name, counts in self.by_full_type.items())

    @property
    def by_operation(self) -> dict[str, Counts]:
        return total_by((split_type(name)[0], counts) for name, counts in self.by_full_type.items())

    def as_dict(self) -> dict[str, Any]:
        return {**self.counts.as_dict(self.beta), "signature": self.signature}


def split_type(full_type: str) -> tuple[str, str]:
    """`R:VERB:SVA` is the operation `R` and the type `VERB:SVA`. A label of another scheme is kept whole."""
    return (full_type[0], full_type[2:]) if full_type.startswith(OPERATIONS) else ("?", full_type)


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


def total_by(named: Iterable[tuple[str, Counts]]) -> dict[str, Counts]:
    totals: dict[str, Counts] = {}
    for name, counts in named:
        totals[name] = totals.get(name, Counts()).plus(counts)
    return dict(sorted(totals.items()))


def checked_beta(beta: float) -> float:
    if not 0 < beta * abs(beta) < math.inf:
        raise EmendoError(f"beta must be a positive number, not {beta}")
    return beta
