import numpy as np
import pytest

from emendo.scoring.significance import bootstrap_errors, difference, interval


def mean(totals):
    return totals[0] / totals[1]


def run(values):
    return np.column_stack([values, np.ones(len(values))])


def test_the_interval_of_a_mean_is_the_textbook_one():
    values = np.random.default_rng(1).normal(size=400)
    (errors,) = bootstrap_errors([run(values)], mean, 4000, seed=0)
    margin = 1.96 * values.std() / 20
    assert interval(values.mean(), errors) == pytest.approx(
        values.mean() + np.array([-margin, margin]), abs=0.01
    )


def test_pairing_finds_a_small_steady_gain_under_large_shared_noise():
    generator = np.random.default_rng(1)
    base = generator.normal(size=200)
    better = base + generator.normal(0.02, 0.02, size=200)
    errors = bootstrap_errors([run(base), run(better)], mean, 999, seed=0)
    test = difference((better - base).mean(), errors[1] - errors[0])
    assert test.p == 0.001
    assert 0 < test.interval.low < 0.02 < test.interval.high


def test_equal_systems_are_called_different_about_one_time_in_twenty():
    values = np.random.default_rng(1).normal(size=(400, 100))
    errors = bootstrap_errors([run(row) for row in values], mean, 300, seed=0)
    tests = [
        difference(values[i].mean() - values[i + 1].mean(), errors[i] - errors[i + 1])
        for i in range(0, 400, 2)
    ]
    assert 0.02 <= np.mean([test.p < 0.05 for test in tests]) <= 0.09
