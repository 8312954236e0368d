"""The classifier that a hold-out certifies."""

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from gemviz.learners.best.blend import Blend
from gemviz.learners.best.hold_out import Tuning
from gemviz.learners.best.ridge import fit_margin, solve
from gemviz.learners.projection import Projection


@pytest.mark.parametrize("labels", [[0, 1], [0, 1, 2, 3], [0, 0, 0, 1], [0, 0, 1, 1], [1, 1, 1]])
@pytest.mark.parametrize("noise_columns", [0, 1, 30])
def test_a_blend_learns_from_classes_with_no_spread(labels, noise_columns):
    y = np.array(labels)
    X = np.column_stack([y, np.random.default_rng(0).normal(size=(len(y), noise_columns))])
    X = X.astype(float)
    blend = Blend(X, Tuning.of(X, y, 10).blend(4))
    assert np.isfinite(blend.scores(X)).all()
    assert set(blend.predict(X)) <= set(labels)


def test_a_blend_finds_a_thin_gap_across_columns_that_move_together():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=2040)
    X = 20 * rng.normal(size=(len(y), 1)) + 0.3 * rng.normal(size=(len(y), 5))
    X[:, 0] += 3 * y
    blend = Blend(X[:40], Tuning.of(X[:40], y[:40], 2000).blend(2))
    assert np.mean(blend.predict(X[40:]) != y[40:]) < 0.05


def test_the_margin_fit_is_an_svm_with_a_squared_hinge():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 4))
    signs = np.sign(X[:, 0] + 0.3 * rng.normal(size=80))
    weights, left_out = solve(X @ X.T, signs, np.ones(80, dtype=bool), penalty=2.0)

    def svm(rows):
        return LinearSVC(C=1 / 4, fit_intercept=False, tol=1e-10).fit(X[rows], signs[rows])

    assert X.T @ weights == pytest.approx(svm(slice(None)).coef_[0], abs=1e-5)
    refitted = [svm(np.arange(80) != row).decision_function(X[[row]])[0] for row in range(80)]
    assert left_out == pytest.approx(refitted, abs=0.05)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_stored_margin_fit_scores_the_rows_outside_its_margin_as_the_solver_did(n_classes):
    X = np.random.default_rng(0).uniform(size=(90, 2))
    targets = (X[:, :1] * n_classes).astype(int) == np.arange(n_classes)
    fit = fit_margin(X, targets, Projection.standardising(X), "rbf", 0.1)
    outside = fit.ridge.matrix == 0
    assert outside.mean() > 0.5
    assert fit.ridge.scores(X, X)[outside] == pytest.approx(fit.left_out[outside], abs=1e-6)


def test_a_blend_draws_a_crisp_boundary_better_than_plain_ridge_regression():
    X = np.random.default_rng(0).uniform(-1, 1, size=(5300, 2))
    y = (np.square(X).sum(axis=1) < 0.6).astype(int)
    tuning, known, new = Tuning.of(X[:300], y[:300], 5000), X[:300], X[300:]
    plain = np.mean(tuning.first.ridge.scores(new, known).argmax(axis=1) != y[300:])
    assert np.mean(Blend(known, tuning.blend(2)).predict(new) != y[300:]) < 0.6 * plain
