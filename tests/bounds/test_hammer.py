import csv
from pathlib import Path

import numpy as np
import pytest

from gemviz.bounds import (
    hammer_binomial_bound,
    hammer_explicit_bound,
    hammer_kl_bound,
    holdout_bound,
)
from gemviz.errors import InputError

BOUNDS = {
    "theorem4_kl": hammer_kl_bound,
    "theorem5_binomial": hammer_binomial_bound,
    "corollary6": hammer_explicit_bound,
}
# Worked out apart from this library. The last row's level, exp(−4098), is far below any float.
REFERENCE = list(
    csv.DictReader(Path(__file__).with_name("hammer_bounds.csv").read_text().splitlines())
)


@pytest.mark.parametrize("column", BOUNDS)
@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: f"{row['rest']}:{row['log_ratio']}")
def test_reference_values(row, column):
    arguments = [float(row[name]) for name in ("rest", "errors", "log_ratio", "kappa", "delta")]
    assert BOUNDS[column](*arguments) == pytest.approx(float(row[column]), rel=1e-7)


def test_theorem_5_is_the_tightest():
    rng = np.random.default_rng(0)
    rest = rng.integers(1, 5000, 400)
    arguments = (rest, rng.integers(0, rest + 1), rng.uniform(-5, 900, 400), 10.0, 1e-4)
    tightest = hammer_binomial_bound(*arguments)
    assert (tightest <= hammer_kl_bound(*arguments) + 1e-9).all()
    assert (tightest <= hammer_explicit_bound(*arguments) + 1e-9).all()


@pytest.mark.parametrize("bound", BOUNDS.values())
def test_nothing_is_certified_without_a_right_answer(bound):
    assert bound([0, 7], [0, 7], 3.0, 1.0, 0.05).tolist() == [1, 1]
    assert bound(100, 3, np.inf, 1.0, 0.05) == 1


@pytest.mark.parametrize("bound", BOUNDS.values())
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((10, 11, 0, 1, 0.05), "more errors"),
        ((10.5, 1, 0, 1, 0.05), "whole number"),
        ((10, 1, np.nan, 1, 0.05), "log_ratio"),
        ((10, 1, 0, 0, 0.05), "kappa"),
        ((10, 1, 0, 1, 0), "delta"),
        ((10, 1, 0, 1, "0.05"), "delta"),
    ],
)
def test_bad_arguments_are_named(bound, arguments, cause):
    with pytest.raises(InputError, match=cause):
        bound(*arguments)


def test_coverage_where_the_bound_is_nearly_tight():
    """Of 256 coin-flipping classifiers, one of the 8 luckiest is drawn, so Q̄/P is 32."""
    rng, n, delta = np.random.default_rng(1), 400, 0.3
    errors = np.sort(rng.binomial(n, 0.5, (2000, 256)), axis=1)[:, :8]
    drawn = errors[np.arange(2000), rng.integers(8, size=2000)]

    def miss_rate(bounds):
        return np.mean(bounds < 0.5)

    assert 0 < miss_rate(hammer_binomial_bound(n, drawn, np.log(32), 3, delta)) <= delta
    # The same count exposes a bound that forgets the choice, and a draw that was shopped for.
    assert miss_rate(holdout_bound(n, drawn, delta)) > 0.9
    shopped = hammer_binomial_bound(n, errors[:, 0], 0.0, 3, delta)
    assert miss_rate(shopped) > 0.9
