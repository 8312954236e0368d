"""Blocks, screens and chunks must give exactly what a plain scan gives."""

import numpy as np
import pytest

from gemviz.kernels import Linear
from gemviz.kernels.base import embed, has_repeats
from gemviz.learners.gem.construction import grow_balls
from gemviz.learners.gem.remaining import BlockedRows, FewRows, ScannedRows, ScreenedRows
from gemviz.learners.owners import (
    BLOCK_SIZE,
    NO_BALL,
    BlockedPoints,
    scan_owners,
    screened_owners,
    suits_screen,
)
from tests.learners.gem.samples import KERNELS

BOXED = [name for name, kernel in KERNELS.items() if kernel.metric(2).monotone]
INPUTS = {
    "continuous": lambda X: X,
    "grid": lambda X: np.round(4 * X) / 4,
    "decimals": lambda X: np.round(X, 1),
}


def sample(n, inputs, n_features=2, noise=0.03):
    rng = np.random.default_rng(n)
    X = INPUTS[inputs](rng.uniform(-5, 5, (n, n_features)))
    y = np.where(rng.random(n) < noise, 2, np.linalg.norm(X[:, :2], axis=1) < 3)
    return X[1:], y[1:], (X[0], int(y[0]))


def assert_same_runs(X, y, initial, kernel, d=None):
    plain = grow_balls(X, y, initial, kernel, d, search=ScannedRows)
    screens = suits_screen(plain.balls.metric, plain.balls.embedded_centres)
    for search in [BlockedRows, FewRows, None] + [ScreenedRows] * screens:
        fast = grow_balls(X, y, initial, kernel, d, search=search)
        for name in ("blockers", "removed_by", "tied"):
            assert np.array_equal(getattr(fast, name), getattr(plain, name)), (search, name)
    return plain


def owners_one_ball_at_a_time(balls, points):
    owners = np.full(points.shape[1], NO_BALL)
    for ball in reversed(range(len(balls))):
        away = balls.metric.separation(points, balls.embedded_centres[:, [ball]])
        owners[away < balls.reaches[ball]] = ball
    return owners


@pytest.mark.slow
@pytest.mark.parametrize("inputs", INPUTS)
@pytest.mark.parametrize("name", BOXED)
def test_every_search_gives_the_same_run(name, inputs):
    assert_same_runs(*sample(2500, inputs), KERNELS[name], 200)


@pytest.mark.parametrize("inputs", INPUTS)
@pytest.mark.parametrize(
    ("n", "n_features"), [(2, 2), (258, 1), (3000, 1), (900, 6), (500, 30), (70_000, 2)]
)
def test_every_search_gives_the_same_run_at_any_size(n, n_features, inputs):
    assert_same_runs(*sample(n, inputs, n_features), Linear(), 100 if n > 3000 else None)


def test_every_search_gives_the_same_run_when_the_initial_class_has_no_rows():
    X, y, (start, _) = sample(1000, "grid")
    assert_same_runs(X, y, (start, 3), Linear())


def test_every_search_gives_the_same_run_when_all_inputs_are_equal():
    assert_same_runs(np.ones((700, 2)), np.arange(700) % 2, (np.ones(2), 0), Linear())


@pytest.mark.parametrize("labels", [(1, 1), (0, 1), (1, 0)])
def test_every_search_sees_a_decimal_tie_at_the_corners_of_two_blocks(labels):
    steps = np.arange(BLOCK_SIZE)
    X = np.concatenate([0.1 - steps, 0.5 + steps])[:, None]
    run = assert_same_runs(X, np.repeat(labels, BLOCK_SIZE), (np.array([0.3]), 0), Linear(), 1)
    assert run.tied.tolist() == [True]


@pytest.mark.parametrize("inputs", INPUTS)
@pytest.mark.parametrize("name", BOXED)
def test_every_way_of_predicting_agrees(name, inputs):
    X, y, initial = sample(400, inputs)
    run = grow_balls(X, y, initial, KERNELS[name])
    # The training rows include a point on the boundary of every ball.
    new_X = np.vstack([X, sample(8000, inputs)[0]])
    points = embed(KERNELS[name], new_X)
    for balls in (run.balls, run.balls.first(33)):
        expected = owners_one_ball_at_a_time(balls, points)
        arguments = (balls.embedded_centres, balls.reaches)
        assert np.array_equal(scan_owners(balls.metric, points, *arguments), expected)
        blocked = BlockedPoints.arrange(points)
        assert np.array_equal(blocked.owners(balls.metric, *arguments), expected)
        assert np.array_equal(balls.owners(new_X), expected)
        if suits_screen(balls.metric, points):
            assert np.array_equal(screened_owners(balls.metric, points, *arguments), expected)


AWKWARD = {
    "far from the origin": lambda X: X + 1e8,
    "two groups far apart": lambda X: X + 1e8 * (np.arange(len(X)) % 2)[:, None],
    "one outlier": lambda X: np.vstack([X[1:], 1e140 * X[0]]),
    "mixed scales": lambda X: X * np.logspace(-9, 9, X.shape[1]),
    "huge": lambda X: X * 1e148,
    "squares underflow": lambda X: X * 1e-161,
}


@pytest.mark.parametrize("inputs", ["continuous", "decimals"])
@pytest.mark.parametrize("awkward", AWKWARD)
def test_awkward_scales_change_nothing(awkward, inputs):
    X, y, _ = sample(400, inputs, n_features=9)
    X = AWKWARD[awkward](X)
    balls = assert_same_runs(X[1:300], y[1:300], (X[0], int(y[0])), Linear()).balls
    assert np.array_equal(balls.owners(X), owners_one_ball_at_a_time(balls, embed(Linear(), X)))


def test_predicting_in_chunks_agrees():
    balls = grow_balls(*sample(300, "grid"), KERNELS["product"], 20).balls
    new_X = sample(70_000, "grid")[0]
    expected = owners_one_ball_at_a_time(balls, embed(balls.kernel, new_X))
    assert np.array_equal(balls.owners(new_X), expected)


def test_repeats_are_found_exactly_when_a_set_finds_them():
    rng = np.random.default_rng(0)
    for n in range(1, 80):
        points = rng.integers(9, size=(3, n)).astype(float)
        assert has_repeats(points) == (len(set(map(tuple, points.T))) < n)
