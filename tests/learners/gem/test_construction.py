from fractions import Fraction

import numpy as np
import pytest

from gemviz.data import load_sample
from gemviz.errors import InputError
from gemviz.kernels import RBF, FeatureMap, FromFunction, Laplacian, Lifted, Linear, Polynomial
from gemviz.learners.balls import ABSTAIN
from gemviz.learners.gem.construction import NEVER, grow_balls
from tests.learners.gem.samples import KERNELS, examples, problems
from tests.learners.gem.twin import by_kernel_trick, dot, twin_gem


def lifted(x, y):
    return dot(x, y) + dot(x, x) * dot(y, y)


# The RBF and Laplacian distances grow with the L2 and L1 distances, which stay rational.
TWINS = {
    "linear": (Linear(), by_kernel_trick(dot)),
    "lifted": (Lifted(), by_kernel_trick(lifted)),
    "monomials": (
        Polynomial(2, 0.5),
        by_kernel_trick(lambda x, y: (dot(x, y) + Fraction(1, 2)) ** 2),
    ),
    "power": (Polynomial(6), by_kernel_trick(lambda x, y: (dot(x, y) + 1) ** 6)),
    "rbf": (RBF(1000.0), by_kernel_trick(dot)),
    "laplacian": (Laplacian(), lambda x, c: sum(abs(a - b) for a, b in zip(x, c, strict=True))),
    "formula": (FeatureMap("x1**2"), by_kernel_trick(lambda x, y: (x[0] * y[0]) ** 2)),
    "sum": (Linear() + Lifted(), by_kernel_trick(lambda x, y: dot(x, y) + lifted(x, y))),
    "product": (Linear() * Lifted(), by_kernel_trick(lambda x, y: dot(x, y) * lifted(x, y))),
    "function": (FromFunction(lambda X, Y: X @ Y.T), by_kernel_trick(dot)),
}


def assert_same_as_twin(X, y, initial, name, d, new_X):
    kernel, distance = TWINS[name]
    run, twin = grow_balls(X, y, initial, kernel, d), twin_gem(X, y, initial, distance, d)
    assert run.blockers.tolist() == twin.blockers
    assert run.balls.labels.tolist() == [label for _, _, label in twin.balls]
    assert np.flatnonzero(run.removed_by == NEVER).tolist() == twin.uncovered
    predicted = [None if label == ABSTAIN else label for label in run.balls.predict(new_X)]
    assert predicted == [twin.predict(x) for x in new_X]


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("name", TWINS)
def test_matches_the_exact_twin(name, tied):
    for p in problems(40, tied):
        assert_same_as_twin(p.X[: p.n], p.y[: p.n], p.initial, name, p.d, p.X)


@pytest.mark.parametrize("name", ["linear", "rbf", "laplacian", "lifted", "monomials", "product"])
def test_matches_the_exact_twin_near_1e8(name):
    X, y = examples(np.random.default_rng(0), 50, tied=False)
    X += 1e8
    assert_same_as_twin(X[1:30], y[1:30], (X[0], int(y[0])), name, None, X)


@pytest.mark.parametrize(("kernel", "k"), [(Linear(), 35), (Lifted(), 11)])
def test_the_opening_sample_gives_the_papers_k(kernel, k):
    sample = load_sample("disc", seed=1226)
    run = grow_balls(sample.X, sample.y, sample.initial, kernel, 50)
    assert (run.k, run.n, len(run.balls)) == (k, 500, k + 1)


def on_a_line(inputs, labels, d=None, start=(0.0, 0)):
    X = np.array(inputs, dtype=float).reshape(-1, 1)
    return grow_balls(X, np.array(labels, dtype=int), (np.array(start[:1]), start[1]), Linear(), d)


def test_a_run_stopped_by_d_has_no_ball_around_its_last_blocker():
    run = on_a_line([1, 2, 5], [0, 1, 0], d=1)
    assert (run.k, len(run.balls)) == (1, 1)
    assert run.balls.predict(np.array([[-1.9], [-2.0], [2.0]])).tolist() == [0, ABSTAIN, ABSTAIN]


def test_a_tie_goes_to_the_smallest_input_and_then_the_smallest_label():
    assert on_a_line([1, -1], [1, 2], d=1).blockers.tolist() == [1]
    assert on_a_line([1, 1], [2, 1], d=1).blockers.tolist() == [1]


def test_an_empty_ball_removes_its_centres_own_row_and_no_copy():
    run = on_a_line([0, 0, 0], [0, 1, 1])
    assert run.blockers.tolist() == [1, 0, 2]
    assert run.removed_by.tolist() == [2, 1, 3]


def test_without_examples_the_initial_ball_covers_everything():
    run = on_a_line([], [], start=(0.0, 1))
    assert (run.k, run.balls.predict(np.array([[1e100]])).tolist()) == (0, [1])


@pytest.mark.parametrize("name", KERNELS)
def test_each_training_row_is_labelled_by_the_ball_that_removed_it(name):
    X, y = examples(np.random.default_rng(1), 200, tied=False, n_features=3, n_classes=3)
    run = grow_balls(X[1:], y[1:], (X[0], int(y[0])), KERNELS[name])
    assert run.balls.owners(X[1:]).tolist() == run.removed_by.tolist()
    alone = [run.balls.predict(X[1 + row][None])[0] for row in run.blockers[:15]]
    assert alone == y[1:][run.blockers[:15]].tolist()


@pytest.mark.parametrize("d", [0, -1, 2.0, True, "3"])
def test_a_bad_d_is_refused(d):
    with pytest.raises(InputError, match="d must be a whole number"):
        on_a_line([1], [1], d=d)
    with pytest.raises(InputError, match="d must be a whole number"):
        on_a_line([1], [1]).stopped_at(d)


def test_a_short_run_cannot_stand_in_for_a_longer_one():
    with pytest.raises(InputError, match="does not hold"):
        on_a_line([1, 2, 3], [1, 0, 1], d=1).stopped_at(2)


def test_progress_hears_of_each_blocker_and_the_examples_left():
    heard = []
    X, y = np.array([[1.0], [2.0], [2.5], [5.0]]), np.array([0, 1, 1, 0])
    grow_balls(X, y, (np.zeros(1), 0), Linear(), progress=lambda *counts: heard.append(counts))
    assert heard == [(1, 3), (2, 1)]
