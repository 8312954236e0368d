"""The rule for copies, on samples whose origin is known."""

import numpy as np
import pytest

from gemviz.copies import count_copies


def independent(kind, rng):
    if kind == "continuous":
        return rng.normal(size=(400, 4))
    if kind == "coarse":
        return rng.integers(0, 4, (400, 4))
    if kind == "one-hot":
        return np.eye(4)[rng.integers(0, 4, (400, 5))].reshape(400, -1)
    if kind == "correlated scores":
        return np.clip(np.rint(2 * rng.normal(size=(600, 1)) + rng.normal(size=(600, 9))), 1, 10)
    if kind == "often all zero":
        return rng.normal(size=(400, 5)) * (rng.random((400, 1)) < 0.7)
    return np.rint(rng.normal(size=(5000, 2)) * 20)


@pytest.mark.parametrize(
    "kind", ["continuous", "coarse", "one-hot", "correlated scores", "often all zero", "rounded"]
)
def test_chance_repeats_are_not_copies(kind):
    for seed in range(3):
        X = independent(kind, np.random.default_rng(seed))
        y = X[:, 0] > np.median(X[:, 0])
        found = count_copies(X, y)
        assert found.repeats == len(X) - len(np.unique(X, axis=0))
        assert not found.excessive


@pytest.mark.parametrize(("columns", "decimals"), [(2, 2), (4, 1), (8, 0), (60, 0)])
@pytest.mark.parametrize("times", [2, 6])
def test_copies_are_found(columns, decimals, times):
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(100, columns)).round(decimals), rng.choice(["a", "b"], 100)
    rows = rng.permutation(np.repeat(np.arange(100), times))
    assert count_copies(X[rows], y[rows]).excessive


def test_one_row_in_twenty_is_tolerated():
    X = np.random.default_rng(2).normal(size=(200, 3))
    X[0, 0] = np.nan
    for extra, excessive in [(10, False), (11, True)]:
        found = count_copies(np.vstack([X, X[:extra]]))
        assert (found.repeats, found.excessive) == (extra, excessive)
