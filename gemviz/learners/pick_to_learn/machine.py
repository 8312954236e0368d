"""A fitted support vector machine as plain numbers. Predicting needs no scikit-learn.

It works with D(a, b) = K(a, a) + K(b, b) − 2K(a, b), from the kernel's true values. The weights of
an SVM sum to zero, so −D/2 gives the same machine as K, and it does not cancel far from the origin.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.errors import InputError
from gemviz.kernels import Kernel
from gemviz.kernels.base import embed

_VALUES_PER_CHUNK = 4_000_000
_MOST_ROWS_PER_CHUNK = 16_384


@dataclass(frozen=True)
class MachinePlan:
    """One border for each pair of `classes`: intercept + Σ weight·D(x, support vector).

    A border is positive on the side of its first class. `supports` are places among some points.
    """

    n_classes: int
    classes: tuple[int, ...]
    supports: tuple[tuple[int, ...], ...]
    weights: tuple[tuple[float, ...], ...]
    intercepts: tuple[float, ...]

    def __post_init__(self) -> None:
        n_pairs = len(self.classes) * (len(self.classes) - 1) // 2
        in_order = list(self.classes) == sorted(set(self.classes))
        if not (self.classes and in_order and 0 <= self.classes[0] <= self.classes[-1]):
            raise InputError("An SVM's classes must be different numbers from 0, in order.")
        if self.classes[-1] >= self.n_classes:
            raise InputError("An SVM names a class that it does not have.")
        lengths = list(map(len, self.supports))
        if not n_pairs == len(self.intercepts) == len(lengths):
            raise InputError("An SVM needs one border for each pair of its classes.")
        if lengths != list(map(len, self.weights)):
            raise InputError("An SVM needs one weight for each support vector.")
        if not all(np.isfinite(numbers).all() for numbers in (self.intercepts, *self.weights)):
            raise InputError("An SVM's weights must be finite.")

    def classifier(self, kernel: Kernel, points: Floats) -> "Machine":
        if any(not 0 <= place < len(points) for places in self.supports for place in places):
            raise InputError("An SVM names a support vector that it does not have.")
        return Machine(kernel, points, self)

    def scores(self, column: Callable[[int], Floats], n: int) -> Floats:
        """Shape (n, classes), where `column(place)` is D from that point to each of n others.

        A class scores the least of its borders, so one that beats every other scores highest.
        Terms are added in order, never by a matrix product, so a row's scores depend on it alone.
        """
        scores = np.full((self.n_classes, n), np.inf if self.intercepts else 0.0)
        term = np.empty(n)
        borders = zip(self.supports, self.weights, self.intercepts, strict=True)
        for (first, second), border in zip(combinations(self.classes, 2), borders, strict=True):
            places, weights, intercept = border
            side = np.full(n, intercept)
            for place, weight in zip(places, weights, strict=True):
                side += np.multiply(column(place), weight, out=term)
            np.minimum(scores[first], side, out=scores[first])
            np.minimum(scores[second], -side, out=scores[second])
        if len(self.classes) < self.n_classes:
            unseen = np.setdiff1d(np.arange(self.n_classes), self.classes)
            scores[unseen] = -1 - np.abs(scores[list(self.classes)]).max(axis=0)
        return scores.T


@dataclass(frozen=True, eq=False)
class Machine:
    """The classifier. It never abstains."""

    kernel: Kernel
    points: Floats
    plan: MachinePlan

    @cached_property
    def _embedded(self) -> Floats:
        return embed(self.kernel, self.points)

    def columns(self, X: Floats) -> Callable[[int], Floats]:
        """D from any of the machine's points to the rows of X, each worked out once."""
        measure = self.kernel.metric(X.shape[1]).distances_to(embed(self.kernel, X))
        return cache(lambda place: measure(self._embedded[:, [place]])[0])

    def scores(self, X: Floats) -> Floats:
        size = min(_VALUES_PER_CHUNK // len(self.points) + 1, _MOST_ROWS_PER_CHUNK)
        chunks = np.split(X, range(size, len(X), size))
        return np.vstack([self.plan.scores(self.columns(chunk), len(chunk)) for chunk in chunks])

    def predict(self, X: Floats) -> Ints:
        return np.asarray(self.scores(X).argmax(axis=1))
