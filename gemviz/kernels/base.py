"""What a kernel is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats
from gemviz.errors import InputError
from gemviz.kernels.metrics import Euclidean, Metric


@dataclass(frozen=True)
class Kernel(ABC):
    """A small immutable object. With an explicit feature map, `features` is all it needs.

    Call it for the matrix K(X, Y); add or multiply two for a new kernel.
    """

    @abstractmethod
    def features(self, x: Floats) -> Floats:
        """Coordinates on which `metric` works: shape (features, n) to (coordinates, n).

        A point's coordinates must not depend on the other points, so use no matrix product.
        """

    def metric(self, n_features: int) -> Metric:
        return Euclidean()

    def embed(self, X: Floats) -> Floats:
        """`features` of the rows of X. Where the kernel is undefined they are not finite."""
        # Adding 0 turns −0.0 into 0.0, so that equal inputs have equal features.
        columns = np.add(X.T, 0.0, order="C", dtype=np.float64)
        with np.errstate(all="ignore"):
            return self.features(columns)

    def explain_undefined(self, x: Floats) -> str:
        """Why the point x cannot be embedded."""
        return f"The kernel overflows at {describe_point(x)}. Scale the features down."

    def __call__(self, X: ArrayLike, Y: ArrayLike) -> Floats:
        rows, columns = np.asarray(X, dtype=float), np.asarray(Y, dtype=float)
        if rows.ndim != 2 or rows.shape[1:] != columns.shape[1:]:
            raise InputError(
                "K(X, Y) takes two arrays of rows with the same number of columns, "
                f"not the shapes {rows.shape} and {columns.shape}."
            )
        metric = self.metric(rows.shape[1])
        a, b = self.embed(rows)[:, :, None], self.embed(columns)[:, None, :]
        return (metric.norm(a) + metric.norm(b) - metric.distance(a, b)) / 2

    def __add__(self, other: "Kernel") -> "Kernel":
        from gemviz.kernels.combined import Sum

        return Sum(self, other)

    def __mul__(self, other: "Kernel") -> "Kernel":
        from gemviz.kernels.combined import Product

        return Product(self, other)


def describe_point(x: Floats) -> str:
    return "(" + ", ".join(f"{value:.4g}" for value in x[:6]) + (", …)" if len(x) > 6 else ")")


def require_number(name: str, value: object, low: float = -np.inf, *, above: bool = False) -> None:
    """Refuse a parameter that is not a finite number of at least (or `above`) `low`."""
    try:
        number = float(value) if isinstance(value, Real) else np.nan
    except OverflowError:
        number = np.inf
    if not np.isfinite(number) or number < low or (above and number == low):
        limit = "" if low == -np.inf else f" {'above' if above else 'of at least'} {low:g}"
        raise InputError(f"{name} must be a finite number{limit}, not {value!r}.")
