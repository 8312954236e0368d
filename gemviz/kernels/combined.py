"""Sums and products of kernels."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from gemviz.arrays import Floats
from gemviz.errors import InputError
from gemviz.kernels.base import Kernel
from gemviz.kernels.callables import FromFunction, KernelTrick
from gemviz.kernels.metrics import Decaying, Metric, product_distance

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


class _Added(_Pair[Metric], Metric):
    def distance(self, a: Floats, b: Floats) -> Floats:
        first, second = self._distances(a, b)
        return first + second

    def norm(self, a: Floats) -> Floats:
        first, second = self._norms(a)
        return first + second

    @property
    def monotone(self) -> bool:
        return self.first.monotone and self.second.monotone


class _Multiplied(_Pair[Metric], Metric):
    def distance(self, a: Floats, b: Floats) -> Floats:
        first, second = self._distances(a, b)
        (first_a, second_a), (first_b, second_b) = self._norms(a), self._norms(b)
        return product_distance(first, (first_a, first_b), second, (second_a, second_b))

    def norm(self, a: Floats) -> Floats:
        first, second = self._norms(a)
        return first * second


class _DecayingPair(_Pair[Decaying], Decaying):
    def _decays(self, a: Floats, b: Floats) -> tuple[Floats, Floats]:
        at = self.split
        return self.first.decay(a[:at], b[:at]), self.second.decay(a[at:], b[at:])


class _AddedDecays(_DecayingPair):
    @property
    def level(self) -> float:
        return self.first.level + self.second.level

    def decay(self, a: Floats, b: Floats) -> Floats:
        """−log of the weighted mean of exp(−decay), accurate both near 0 and far out."""
        first, second = self._decays(a, b)
        faster_share = np.where(first > second, self.first.level, self.second.level) / self.level
        excess: Floats = np.log1p(faster_share * np.expm1(-np.abs(first - second)))
        return np.minimum(first, second) - excess


class _MultipliedDecays(_DecayingPair):
    @property
    def level(self) -> float:
        return self.first.level * self.second.level

    def decay(self, a: Floats, b: Floats) -> Floats:
        first, second = self._decays(a, b)
        return first + second


@dataclass(frozen=True)
class _Combination(Kernel):
    first: Kernel
    second: Kernel

    def __post_init__(self) -> None:
        for part in (self.first, self.second):
            if not isinstance(part, Kernel):
                raise InputError(f"Only kernel objects can be combined, not {part!r}.")

    @abstractmethod
    def _gram(self, X: Floats, Y: Floats) -> Floats: ...

    @abstractmethod
    def _join(self, first: Metric, second: Metric, split: int) -> Metric: ...

    def _holds_function(self, n_features: int) -> bool:
        parts = (self.first, self.second)
        return any(isinstance(part.metric(n_features), KernelTrick) for part in parts)

    def features(self, x: Floats) -> Floats:
        if self._holds_function(len(x)):
            return FromFunction(self._gram).features(x)
        return np.vstack([self.first.features(x), self.second.features(x)])

    def metric(self, n_features: int) -> Metric:
        if self._holds_function(n_features):
            return KernelTrick(self._gram)
        split = len(self.first.embed(np.empty((0, n_features))))
        return self._join(self.first.metric(n_features), self.second.metric(n_features), split)

    def explain_undefined(self, x: Floats) -> str:
        first_is_fine = np.isfinite(self.first.embed(x[None])).all()
        return (self.second if first_is_fine else self.first).explain_undefined(x)


@dataclass(frozen=True)
class Sum(_Combination):
    """K = K₁ + K₂, whose feature map lists both kernels' features. Also written `k1 + k2`."""

    def _gram(self, X: Floats, Y: Floats) -> Floats:
        return self.first(X, Y) + self.second(X, Y)

    def _join(self, first: Metric, second: Metric, split: int) -> Metric:
        if isinstance(first, Decaying) and isinstance(second, Decaying):
            return _AddedDecays(first, second, split)
        return _Added(first, second, split)


@dataclass(frozen=True)
class Product(_Combination):
    """K = K₁·K₂. Also written `k1 * k2`."""

    def _gram(self, X: Floats, Y: Floats) -> Floats:
        return self.first(X, Y) * self.second(X, Y)

    def _join(self, first: Metric, second: Metric, split: int) -> Metric:
        if isinstance(first, Decaying) and isinstance(second, Decaying):
            return _MultipliedDecays(first, second, split)
        return _Multiplied(first, second, split)
