"""Four ways of looking at the rows. No one of them suits every table, so a blend uses all."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from gemviz.arrays import Flags, Floats
from gemviz.learners.best.blend import Ridge, similarities
from gemviz.learners.best.ridge import RidgeProblem
from gemviz.learners.projection import Projection

_MOST_TURNED_COLUMNS = 100
_MOST_SLOPES = 500
# These keep a column, or a direction, in which no class varies from being blown up.
_LEAST_VARIANCE, _LEAST_SHRINKAGE = 1e-2, 1e-3
_LEAST_WEIGHT = 1e-3


class Views(NamedTuple):
    """`aligned` has its axes in order, from the one along which the class changes most."""

    scaled: Projection
    weighted: Projection
    aligned: Projection
    discriminant: Projection


def views_from(first: Ridge, problem: RidgeProblem) -> Views | None:
    """Learn from a first fit, on scaled columns, which directions matter. None if none do."""
    scaled = first.projection
    slopes = _slopes(first, scaled(problem.centres))
    relevance = np.sqrt(np.square(slopes).sum(axis=0))
    if not relevance.max() > 1e-9:
        return None
    weights = np.maximum(relevance / relevance.max(), _LEAST_WEIGHT)
    places = np.sort(np.argsort(-relevance, kind="stable")[:_MOST_TURNED_COLUMNS])
    slopes, telling = slopes[:, places], scaled.keeping(places)
    changes, along = np.linalg.eigh(slopes.T @ slopes)
    return Views(
        scaled=scaled,
        weighted=scaled.keeping(np.arange(len(weights)), weights),
        aligned=telling.turned((along * _relative(changes) ** 0.25).T[::-1]),
        discriminant=telling.turned(discriminant_axes(telling(problem.points), problem.targets)),
    )


def discriminant_axes(points: Floats, members: Flags) -> Floats:
    """Fisher's directions, with Ledoit and Wolf's shrinkage of the spread within the classes.

    `points` are scaled, and `members` has a column for each class. scikit-learn's own analysis
    fails on a class of one row, and on a column that is constant within the classes.
    """
    from sklearn.covariance import ledoit_wolf_shrinkage  # slow to import

    sizes = members.sum(axis=0)[:, None]
    means = members.T @ points / sizes
    residuals = points - members @ means
    spreads = np.sqrt(residuals.var(axis=0) + _LEAST_VARIANCE * points.var(axis=0))
    residuals /= spreads
    estimate = ledoit_wolf_shrinkage(residuals, assume_centered=True)
    shrinkage = np.clip(estimate, _LEAST_SHRINKAGE, 1)
    within = residuals.T @ residuals / max(len(points) - len(means), 1)
    within = (1 - shrinkage) * within + shrinkage * np.eye(len(within))
    offsets = (means - points.mean(axis=0)) / spreads
    _, axes = eigh(offsets.T @ (sizes * offsets), within)
    return np.asarray(axes.T[::-1][: len(means) - 1] / spreads)


def _slopes(ridge: Ridge, centres: Floats) -> Floats:
    """The gradients of each class's score at some of the centres, up to a common factor."""
    points = centres[: max(_MOST_SLOPES // len(ridge.weights), 50)]
    near = similarities(ridge.shape, ridge.gamma, points, centres)
    if ridge.shape == "laplacian":
        by_column = (
            (near * np.sign(theirs - ours[:, None])) @ ridge.matrix
            for ours, theirs in zip(points.T, centres.T, strict=True)
        )
        return np.column_stack([slopes.ravel() for slopes in by_column])
    pulls = (near * weights for weights in ridge.matrix.T)
    return np.vstack([pull @ centres - pull.sum(axis=1)[:, None] * points for pull in pulls])


def _relative(values: Floats) -> Floats:
    return np.asarray(np.maximum(values, 0) / values.max())
