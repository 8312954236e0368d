"""Distances in feature space, between points that a kernel has embedded.

Embedded points are arrays with the coordinates on the first axis; the other axes broadcast.
Coordinates are added one at a time, in order, so a distance depends on its two points alone,
bit for bit. A matrix product would round differently from one batch size to the next, and could
put a blocker inside its own ball.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial, reduce
from itertools import repeat
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats
from gemviz.errors import InputError
from gemviz.kernels.inputs import holds_objects, values_of

# Distances closer than this, relatively, count as a tie: decimal data rarely tie to the last bit.
TIE_TOLERANCE = 1e-12
_FEW_POINTS = 64
# It gets two arrays of rows, or two lists of objects.
KernelFunction = Callable[[Any, Any], ArrayLike]
Gram = Callable[[Floats, Floats], Floats]

# How far, relatively, a function's values may move with the batch. Covers single precision.
_BATCH_ROUNDING = 1e-5
_DIAGONAL_BLOCK = 128


def _sum_in_order(terms: Iterable[Floats]) -> Floats:
    remaining = iter(terms)
    total = next(remaining)
    for term in remaining:
        total += term
    return total


def _sum_of_differences(
    size: Callable[[Floats], Floats], a: Floats, b: Floats, weights: tuple[float, ...] | None = None
) -> Floats:
    """Σ wⱼ·size(aⱼ − bⱼ)."""
    if len(a) > 4 and a.ndim == b.ndim == 2 and max(a.shape[1], b.shape[1]) <= _FEW_POINTS:
        # Fewer calls for the same additions: unlike a sum, a running sum keeps them in order.
        table = size(a - b) if weights is None else np.array(weights)[:, None] * size(a - b)
        return np.asarray(table.cumsum(axis=0)[-1])
    sizes = (size(left - right) for left, right in zip(a, b, strict=True))
    return _sum_in_order(sizes if weights is None else map(np.multiply, weights, sizes))


class Metric(ABC):
    """A kernel's distances and inner products, between embedded points."""

    # Whether `distances_to` is far quicker than `scan`, and gives the very same numbers.
    indexed: ClassVar[bool] = False

    @abstractmethod
    def distance(self, a: Floats, b: Floats) -> Floats:
        """‖φ(a) − φ(b)‖²."""

    @abstractmethod
    def norm(self, a: Floats) -> Floats:
        """‖φ(a)‖² = K(a, a)."""

    def inner(self, a: Floats, b: Floats) -> Floats:
        """K(a, b). This formula cancels, so each metric here has a direct one."""
        return (self.norm(a) + self.norm(b) - self.distance(a, b)) / 2

    def distances_to(self, points: Floats) -> Callable[[Floats], Floats]:
        """A function from some centres to their distances to `points`, shape (centres, n)."""
        return lambda centres: np.array([self.distance(points, one[:, None]) for one in centres.T])

    def separation(self, a: Floats, b: Floats) -> Floats:
        """What GEM compares: a function that grows with the distance and does not saturate."""
        return self.distance(a, b)

    @property
    def monotone(self) -> bool:
        """Whether separation grows with each coordinate's gap, so that boxes can bound it."""
        return False

    def square_weights(self, n_coordinates: int) -> Floats | None:
        """The wⱼ, if separation is Σ wⱼ(aⱼ − bⱼ)², so that a matrix product can bound it."""
        return None

    def identity(self, points: Floats) -> Floats:
        """The coordinates that say whether two points are the same."""
        return points

    def scan(self, points: Floats, centre: Floats, reach: float | None = None) -> Floats:
        """Separations of `points`, shape (coordinates, n), from one centre.

        They need be exact only near `reach` or, without one, near the smallest of them.
        """
        return self.separation(points, centre[:, None])

    def scanner(self, points: Floats) -> Callable[[Floats], Floats]:
        """`scan` of these points, for one centre after another."""
        if not self.indexed:
            return partial(self.scan, points)
        distances = self.distances_to(points)
        return lambda centre: distances(centre[:, None])[0]


@dataclass(frozen=True)
class Euclidean(Metric):
    """Σ wⱼ(aⱼ − bⱼ)², for explicit features. Unlike the kernel trick, it does not cancel."""

    weights: tuple[float, ...] | None = None

    def distance(self, a: Floats, b: Floats) -> Floats:
        return _sum_of_differences(np.square, a, b, self.weights)

    def norm(self, a: Floats) -> Floats:
        return _sum_in_order(
            w * np.square(x) for w, x in zip(self.weights or repeat(1.0), a, strict=False)
        )

    def inner(self, a: Floats, b: Floats) -> Floats:
        products = (left * right for left, right in zip(a, b, strict=True))
        return _sum_in_order(map(np.multiply, self.weights, products) if self.weights else products)

    @property
    def monotone(self) -> bool:
        return True

    def square_weights(self, n_coordinates: int) -> Floats | None:
        return np.ones(n_coordinates) if self.weights is None else np.array(self.weights)


class Decaying(Metric):
    """For K(a, b) = level·exp(−decay(a, b)). The distance saturates; the decay does not."""

    @property
    def level(self) -> float:
        return 1.0

    @abstractmethod
    def decay(self, a: Floats, b: Floats) -> Floats: ...

    def separation(self, a: Floats, b: Floats) -> Floats:
        return self.decay(a, b)

    def distance(self, a: Floats, b: Floats) -> Floats:
        return -2 * self.level * np.expm1(-self.decay(a, b))

    def norm(self, a: Floats) -> Floats:
        return np.full(a.shape[1:], self.level)

    def inner(self, a: Floats, b: Floats) -> Floats:
        return self.level * np.exp(-self.decay(a, b))

    @property
    def monotone(self) -> bool:
        return True


@dataclass(frozen=True)
class Radial(Decaying):
    """decay = rate·Σ size(aⱼ − bⱼ). The rate is left out of comparisons, where it cancels."""

    rate: float
    size: Callable[[Floats], Floats] = np.square

    def separation(self, a: Floats, b: Floats) -> Floats:
        return _sum_of_differences(self.size, a, b)

    def decay(self, a: Floats, b: Floats) -> Floats:
        return self.rate * self.separation(a, b)

    def square_weights(self, n_coordinates: int) -> Floats | None:
        return np.ones(n_coordinates) if self.size is np.square else None


def product_distance(
    first: Floats, first_norms: tuple[Floats, Floats], second: Floats, norms: tuple[Floats, Floats]
) -> Floats:
    """The squared distance under K₁K₂, from those under K₁ and K₂ and the points' squared norms.

    This is the kernel trick with K = (‖a‖² + ‖b‖² − distance)/2 put in, so that the large terms
    cancel on paper and not in floating point.
    """
    (a, b), (p, q) = first_norms, norms
    twice = (a - b) * (p - q) + first * (p + q) + second * (a + b - first)
    return np.maximum(twice / 2, 0.0)


@dataclass(frozen=True)
class Power(Metric):
    """For the `degree`-th power of the kernel that `base` measures."""

    base: Metric
    degree: int

    def distance(self, a: Floats, b: Floats) -> Floats:
        step, step_norms = self.base.distance(a, b), (self.base.norm(a), self.base.norm(b))
        distance, norms = step, step_norms
        for _ in range(self.degree - 1):
            distance = product_distance(distance, norms, step, step_norms)
            norms = (norms[0] * step_norms[0], norms[1] * step_norms[1])
        return distance

    def norm(self, a: Floats) -> Floats:
        return self.base.norm(a) ** self.degree

    def inner(self, a: Floats, b: Floats) -> Floats:
        return reduce(np.multiply, repeat(self.base.inner(a, b), self.degree))


M = TypeVar("M", bound=Metric)


@dataclass(frozen=True)
class _Pair(Generic[M]):
    """Two metrics side by side: the first reads `split` coordinates and the second the rest."""

    first: M
    second: M
    split: int

    def _norms(self, a: Floats) -> tuple[Floats, Floats]:
        return self.first.norm(a[: self.split]), self.second.norm(a[self.split :])

    def _distances(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        at = self.split
        return self.first.distance(a[:at], b[:at]), self.second.distance(a[at:], b[at:])

    def _inners(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        at = self.split
        return self.first.inner(a[:at], b[:at]), self.second.inner(a[at:], b[at:])


class _SumMetric(_Pair[Metric], Metric):
    def distance(self, a: Floats, b: Floats) -> Floats:
        first, second = self._distances(a, b)
        return first + second

    def norm(self, a: Floats) -> Floats:
        first, second = self._norms(a)
        return first + second

    def inner(self, a: Floats, b: Floats) -> Floats:
        first, second = self._inners(a, b)
        return first + second

    @property
    def monotone(self) -> bool:
        return self.first.monotone and self.second.monotone


class _ProductMetric(_Pair[Metric], Metric):
    def distance(self, a: Floats, b: Floats) -> Floats:
        first, second = self._distances(a, b)
        (first_a, second_a), (first_b, second_b) = self._norms(a), self._norms(b)
        return product_distance(first, (first_a, first_b), second, (second_a, second_b))

    def norm(self, a: Floats) -> Floats:
        first, second = self._norms(a)
        return first * second

    def inner(self, a: Floats, b: Floats) -> Floats:
        first, second = self._inners(a, b)
        return first * second


class _DecayingPair(_Pair[Decaying], Decaying):
    @property
    def monotone(self) -> bool:
        return self.first.monotone and self.second.monotone

    def _decays(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        at = self.split
        return self.first.decay(a[:at], b[:at]), self.second.decay(a[at:], b[at:])


class _DecayingSum(_DecayingPair):
    @property
    def level(self) -> float:
        return self.first.level + self.second.level

    def decay(self, a: Floats, b: Floats) -> Floats:
        """−log of the weighted mean of exp(−decay), accurate both near 0 and far out."""
        first, second = self._decays(a, b)
        faster_share = np.where(first > second, self.first.level, self.second.level) / self.level
        excess: Floats = np.log1p(faster_share * np.expm1(-np.abs(first - second)))
        return np.minimum(first, second) - excess


class _DecayingProduct(_DecayingPair):
    @property
    def level(self) -> float:
        return self.first.level * self.second.level

    def decay(self, a: Floats, b: Floats) -> Floats:
        first, second = self._decays(a, b)
        return first + second


def sum_metric(first: Metric, second: Metric, split: int) -> Metric:
    """The metric of K₁ + K₂."""
    if isinstance(first, Decaying) and isinstance(second, Decaying):
        return _DecayingSum(first, second, split)
    return _SumMetric(first, second, split)


def product_metric(first: Metric, second: Metric, split: int) -> Metric:
    """The metric of K₁·K₂."""
    if isinstance(first, Decaying) and isinstance(second, Decaying):
        return _DecayingProduct(first, second, split)
    return _ProductMetric(first, second, split)


def checked_gram(function: KernelFunction, X: Floats, Y: Floats) -> Floats:
    given = values_of if holds_objects(X) else np.ascontiguousarray
    try:
        values = np.asarray(function(given(X), given(Y)), dtype=float)
    except (TypeError, AttributeError) as error:
        raise InputError(
            f"The kernel function failed: {error}. It gets two whole collections of inputs, and "
            "returns a matrix. For k on one pair, pass "
            "lambda A, B: [[k(a, b) for b in B] for a in A]."
        ) from error
    if values.shape != (len(X), len(Y)):
        raise InputError(
            f"The kernel function must return a matrix of shape {(len(X), len(Y))}, with one "
            f"entry for each row of X and each row of Y, not one of shape {values.shape}."
        )
    if not np.isfinite(values).all():
        raise InputError("The kernel function returned NaN or infinity.")
    return values


def with_diagonal(gram: Gram, x: Floats) -> Floats:
    """The inputs, then K(x, x), which only screens points and so may round by batch."""
    diagonal = np.empty(x.shape[1])
    for start in range(0, len(diagonal), _DIAGONAL_BLOCK):
        rows = x.T[start : start + _DIAGONAL_BLOCK]
        diagonal[start : start + len(rows)] = gram(rows, rows).diagonal()
    return np.vstack([x, diagonal])


def _pairs(a: Floats, b: Floats) -> Floats:
    """The inputs of embedded points, with shape (…, 2, features)."""
    return np.moveaxis(np.array(np.broadcast_arrays(a[:-1], b[:-1])), (0, 1), (-2, -1))


@dataclass(frozen=True)
class KernelTrick(Metric):
    """K(a, a) + K(b, b) − 2K(a, b), from a call that is given those two points and no others."""

    gram: Gram

    def distance(self, a: Floats, b: Floats) -> Floats:
        pairs = _pairs(a, b)
        distances = np.zeros(pairs.shape[:-2])
        for index in np.ndindex(distances.shape):
            pair = pairs[index]
            if not np.array_equal(*pair):
                gram = self.gram(pair, pair)
                distances[index] = max(gram[0, 0] + gram[1, 1] - 2 * gram[0, 1], 0.0)
        return distances

    def inner(self, a: Floats, b: Floats) -> Floats:
        pairs = _pairs(a, b)
        values = np.empty(pairs.shape[:-2])
        for index in np.ndindex(values.shape):
            values[index] = self.gram(pairs[index][:1], pairs[index][1:])[0, 0]
        return values

    def norm(self, a: Floats) -> Floats:
        return np.asarray(a[-1], dtype=float)

    def distances_to(self, points: Floats) -> Callable[[Floats], Floats]:
        """One call of the function for each centre, and not one for each pair."""
        return lambda centres: np.array([self.scan(points, one, np.inf) for one in centres.T])

    def identity(self, points: Floats) -> Floats:
        return points[:-1]

    def scan(self, points: Floats, centre: Floats, reach: float | None = None) -> Floats:
        """One call for the batch, then one a pair wherever rounding could change a decision."""
        if points.shape[1] == 0:
            return np.empty(0)
        cross = self.gram(points[:-1].T, centre[None, :-1])[:, 0]
        norms = self.norm(points)
        rough: Floats = np.maximum(norms + centre[-1] - 2 * cross, 0.0)
        slack = _BATCH_ROUNDING * (np.abs(norms) + abs(centre[-1]) + 2 * np.abs(cross))
        if reach is None:
            close = rough - slack <= np.min(rough + slack)
        else:
            close = np.abs(rough - reach) <= slack
        rough[close] = self.distance(points[:, close], centre[:, None])
        return rough
