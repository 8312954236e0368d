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
from typing import ClassVar, Generic, TypeVar

import numpy as np

from gemviz.arrays import Floats

# Distances closer than this, relatively, count as a tie: decimal data rarely tie to the last bit.
TIE_TOLERANCE = 1e-12
_FEW_POINTS = 64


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
