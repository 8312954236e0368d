"""Four ways of looking at the rows. No one of them suits every table, so a blend uses all."""

import warnings
from contextlib import suppress

import numpy as np

from gemviz.arrays import Floats
from gemviz.learners.best.blend import Ridge, similarities
from gemviz.learners.best.ridge import RidgeProblem
from gemviz.learners.projection import Projection

_MOST_TURNED_COLUMNS = 100
_MOST_SLOPES = 500
_LEAST_WEIGHT = 1e-3


def views_from(first: Ridge, problem: RidgeProblem) -> list[Projection]:
    """Further views, learnt from a first fit on scaled columns; none if no column matters.

    The first has its axes in order, from the one along which the class changes most.
    """
    scaled = first.projection
    slopes = _slopes(first, scaled(problem.centres))
    relevance = np.sqrt(np.square(slopes).sum(axis=0))
    if not relevance.max() > 1e-9:
        return []
    weights = np.maximum(relevance / relevance.max(), _LEAST_WEIGHT)
    places = np.sort(np.argsort(-relevance, kind="stable")[:_MOST_TURNED_COLUMNS])
    slopes, telling = slopes[:, places], scaled.keeping(places)
    changes, along = np.linalg.eigh(slopes.T @ slopes)
    views = [
        telling.turned((along * _relative(changes) ** 0.25).T[::-1]),
        scaled.keeping(np.arange(len(weights)), weights),
    ]
    # There are no Fisher's directions without some spread within the classes.
    with suppress(ValueError, np.linalg.LinAlgError), warnings.catch_warnings(action="ignore"):
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis  # slow to import

        analysis = LinearDiscriminantAnalysis(solver="eigen", shrinkage="auto")
        analysis.fit(telling(problem.points), problem.labels)
        views.append(telling.turned(analysis.scalings_.T[: len(problem.classes) - 1]))
    return views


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
