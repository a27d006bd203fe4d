"""The paired bootstrap (Koehn 2004), for any score that is a function of summed sentence statistics."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONFIDENCE = 0.95


class Interval(NamedTuple):
    low: float
    high: float


class Difference(NamedTuple):
    """A system's score less the baseline's, and the two-sided p-value of there being none."""

    value: float
    interval: Interval
    p: float


def bootstrap_errors(
    runs: Sequence[ArrayLike], score: Callable[[Any], float], resamples: int, seed: int
) -> NDArray[np.float64]:
    """How far each run's score moves on each resampled test set, as [run, resample].

    A run is its [sentence, statistic] table. All runs meet the same resamples, which is what pairs them.
    """
    stats = np.asarray(runs, dtype=np.float64)
    sentences = stats.shape[1]
    generator = np.random.default_rng(seed)

    def scores(weights: ArrayLike) -> list[float]:
        return [score(totals) for totals in (np.asarray(weights) @ stats).tolist()]

    draws = (generator.integers(sentences, size=sentences) for _ in range(resamples))
    resampled = np.array([scores(np.bincount(draw, minlength=sentences)) for draw in draws])
    errors: NDArray[np.float64] = (resampled - scores(np.ones(sentences))).T
    return errors


def interval(value: float, errors: NDArray[np.float64]) -> Interval:
    """The percentile interval."""
    tail = (1 - CONFIDENCE) / 2
    return Interval(*(value + np.quantile(errors, [tail, 1 - tail])).tolist())


def difference(value: float, errors: NDArray[np.float64]) -> Difference:
    """Test an observed difference against its own errors, which is how it would vary were it truly zero."""
    as_large = int((np.abs(errors) >= abs(value) - 1e-12).sum())
    return Difference(value, interval(value, errors), (as_large + 1) / (len(errors) + 1))
