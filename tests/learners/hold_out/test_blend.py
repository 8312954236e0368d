"""The classifier that a hold-out certifies."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from gemviz.learners.hold_out.blend import Blend
from gemviz.learners.hold_out.learner import Tuning
from gemviz.learners.hold_out.views import discriminant_axes


def test_the_discriminant_axes_are_fishers_when_rows_are_plenty():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=20_000)
    X = (rng.normal(size=(len(y), 5)) + rng.normal(size=(3, 5))[y]) @ rng.normal(size=(5, 5))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    ours = X @ discriminant_axes(X, y[:, None] == np.arange(3)).T
    theirs = LinearDiscriminantAnalysis().fit_transform(X, y)
    assert ours.shape == theirs.shape
    for one, other in zip(ours.T, theirs.T, strict=True):
        assert abs(np.corrcoef(one, other)[0, 1]) > 0.99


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
