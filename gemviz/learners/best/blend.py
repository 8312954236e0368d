"""A blend of kernel ridge classifiers as plain numbers. Predicting needs no scikit-learn."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
from scipy.spatial.distance import cdist

from gemviz.arrays import Floats, Ints
from gemviz.kernels import Kernel
from gemviz.learners.projection import Projection

Shape = Literal["rbf", "laplacian"]
_VALUES_PER_CHUNK = 250_000
# A matrix product rounds by its batch. Coarser scores keep that from deciding a tie.
_DECIMALS = 6


def gaps(shape: Shape, points: Floats, centres: Floats) -> Floats:
    """Shape (points, centres). The kernel is exp(−γ·gap)."""
    if shape == "laplacian":
        return np.asarray(cdist(points, centres, "cityblock"))
    table: Floats = points @ (-2 * centres.T)
    table += np.square(points).sum(axis=1)[:, None]
    table += np.square(centres).sum(axis=1)
    return np.maximum(table, 0, out=table)


def similarities(shape: Shape, gamma: float, points: Floats, centres: Floats) -> Floats:
    table = gaps(shape, points, centres)
    table *= -gamma
    return np.exp(table, out=table)


@dataclass(frozen=True)
class Ridge:
    """Scores each class as intercept + Σ weight·K(x, centre), after a projection of both."""

    projection: Projection
    shape: Shape
    gamma: float
    weights: tuple[tuple[float, ...], ...]  # (classes, centres)
    intercepts: tuple[float, ...]

    @cached_property
    def matrix(self) -> Floats:
        return np.array(self.weights).T

    def times(self, factor: float) -> Self:
        return replace(
            self,
            weights=tuple(map(tuple, (factor * self.matrix.T).tolist())),
            intercepts=tuple(np.multiply(factor, self.intercepts).tolist()),
        )

    def scores(self, X: Floats, centres: Floats) -> Floats:
        points, centres = self.projection(X), self.projection(centres)
        size = _VALUES_PER_CHUNK // len(centres) + 1
        parts = (
            similarities(self.shape, self.gamma, chunk, centres) @ self.matrix
            for chunk in np.split(points, range(size, len(points), size))
        )
        return np.asarray(np.vstack(list(parts)) + self.intercepts)


@dataclass(frozen=True)
class BlendPlan:
    """The mean score of `members` for each of `classes`, which are those that they have seen."""

    n_classes: int
    classes: tuple[int, ...]
    members: tuple[Ridge, ...]

    def __post_init__(self) -> None:
        if not self.classes or list(self.classes) != sorted(set(self.classes)):
            raise ValueError("a blend's classes must be different numbers, in order")
        if self.classes[0] < 0 or self.classes[-1] >= self.n_classes:
            raise ValueError("a blend names a class that it does not have")
        counts = {len(each) for m in self.members for each in (m.weights, m.intercepts)}
        if counts != {len(self.classes)} or min(member.gamma for member in self.members) <= 0:
            raise ValueError("a blend's members need a positive γ, and weights for each class")

    def classifier(self, kernel: Kernel, points: Floats) -> "Blend":
        if any(len(row) != len(points) for member in self.members for row in member.weights):
            raise ValueError("a blend needs one weight for each of its rows")
        return Blend(points, self)


@dataclass(frozen=True, eq=False)
class Blend:
    """The classifier. It never abstains."""

    centres: Floats
    plan: BlendPlan

    def scores(self, X: Floats) -> Floats:
        plan = self.plan
        seen = np.mean([member.scores(X, self.centres) for member in plan.members], axis=0)
        scores = np.tile(seen.min(axis=1, keepdims=True) - 1, plan.n_classes)
        scores[:, list(plan.classes)] = seen
        return np.asarray(scores.round(_DECIMALS))

    def predict(self, X: Floats) -> Ints:
        return np.asarray(self.scores(X).argmax(axis=1))
