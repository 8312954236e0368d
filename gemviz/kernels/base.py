"""The kernel base class, sums and products of kernels, and a function as a kernel."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Flags, Floats
from gemviz.errors import InputError
from gemviz.kernels.definiteness import counter_example
from gemviz.kernels.inputs import NUMERIC, InputKind, as_column, describe_point, holds_objects
from gemviz.kernels.metrics import Euclidean, Metric, product_metric, sum_metric
from gemviz.kernels.trick import KernelFunction, KernelTrick, checked_gram, with_diagonal

_DEFINING_METHODS = ("features", "metric", "embed", "__call__")
# Any two points with squared norms below this are a finite distance apart.
_LARGEST_NORM = 1e300
_TESTED_ROWS = 24
# Generous, since a function may work in single precision, or cancel far from the origin.
_FUNCTION_ROUNDING = 1e-3


@dataclass(frozen=True)
class Kernel(ABC):
    """A small immutable object. With an explicit feature map, `features` is all it needs.

    Call it for the matrix K(X, Y); add or multiply two for a new kernel.
    """

    # The inputs for which the menus offer it. The library lets it try any rows of numbers.
    takes: ClassVar[tuple[InputKind, ...]] = ("points",)

    def __init_subclass__(cls) -> None:
        # A subclass that redefines the kernel does not inherit `safe_on_one_hot`.
        declarer = next(parent for parent in cls.__mro__ if "safe_on_one_hot" in vars(parent))
        if any(
            getattr(cls, name) is not getattr(declarer, name, None) for name in _DEFINING_METHODS
        ):
            cls.safe_on_one_hot = Kernel.safe_on_one_hot  # type: ignore[method-assign]

    @abstractmethod
    def features(self, x: Floats) -> Floats:
        """Coordinates on which `metric` works: shape (features, n) to (coordinates, n).

        A point's coordinates must not depend on the other points, so use no matrix product.
        """

    def metric(self, n_features: int) -> Metric:
        return Euclidean()

    def safe_on_one_hot(self, n_numbers: int) -> bool:
        """Whether the inputs after the first `n_numbers` may be one-hot columns.

        The list of categories comes from the sample, so the classifier must not depend on it:
        K must stay the same when those columns are reordered, or one that is always 0 is added.
        """
        return False

    def written(self) -> str:
        """K(x, y) with this kernel's numbers: as `KernelFormula` reads it, if it can."""
        return repr(self)

    @property
    def takes_objects(self) -> bool:
        """Whether its inputs may be other than rows of numbers."""
        return "text" in self.takes

    def check(self, X: Floats) -> None:
        """Raise an InputError if this is no kernel for inputs like the rows of X."""
        self.embed(X[:1])

    def embed(self, X: Floats) -> Floats:
        """`features` of the rows of X. Where the kernel is undefined they are not finite."""
        if holds_objects(X):
            if not self.takes_objects:
                raise InputError(
                    f"{type(self).__name__} takes rows of numbers. For text use Spectrum, and for "
                    "other objects a function K(A, B)."
                )
            return self.features(X.T)
        # Adding 0 turns −0.0 into 0.0, so that equal inputs have equal features.
        columns = np.add(X.T, 0.0, order="C", dtype=np.float64)
        with np.errstate(all="ignore"):
            return self.features(columns)

    def explain_undefined(self, x: Floats) -> str:
        """Why the point x cannot be embedded."""
        return f"The kernel overflows at {describe_point(x)}. Scale the features down."

    def __call__(self, X: ArrayLike, Y: ArrayLike) -> Floats:
        """The matrix of K's true values. Each entry depends on its two rows alone."""
        rows, columns = self._rows(X), self._rows(Y)
        if rows.ndim != 2 or rows.shape[1:] != columns.shape[1:]:
            raise InputError(
                "K(X, Y) takes two arrays of rows with the same number of columns, "
                f"not the shapes {rows.shape} and {columns.shape}."
            )
        return self._gram(rows, columns)

    def _rows(self, X: Any) -> Floats:
        if self.takes_objects and np.size(X) and all(isinstance(cell, str) for cell in np.ravel(X)):
            return as_column(np.asarray(X, dtype=object).flat)
        return np.asarray(X, dtype=float)

    def _gram(self, X: Floats, Y: Floats) -> Floats:
        return self.metric(X.shape[1]).inner(self.embed(X)[:, :, None], self.embed(Y)[:, None, :])

    def __add__(self, other: "Kernel") -> "Kernel":
        return Sum(self, other)

    def __mul__(self, other: "Kernel") -> "Kernel":
        return Product(self, other)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name and, if `deep`, those of its parts, such as `first__gamma`."""
        params = {field.name: getattr(self, field.name) for field in fields(self) if field.init}
        for name, part in list(params.items()):
            if deep and isinstance(part, Kernel):
                params |= {f"{name}__{key}": value for key, value in part.get_params().items()}
        return params

    def with_params(self, **params: Any) -> Self:
        """A copy with other settings, named as in `get_params`."""
        own = Kernel.get_params(self, deep=False)
        own |= {name: value for name, value in params.items() if name in own}
        nested: dict[str, dict[str, Any]] = {}
        for key in params.keys() - own.keys():
            name, _, rest = key.partition("__")
            if not isinstance(own.get(name), Kernel):
                offered = ", ".join(self.get_params()) or "none"
                raise InputError(f"{self!r} has no setting “{key}”. It has: {offered}.")
            nested.setdefault(name, {})[rest] = params[key]
        parts = {name: own[name].with_params(**inner) for name, inner in nested.items()}
        return replace(self, **own | parts)

    def set_params(self, **params: Any) -> Self:
        """Change this kernel in place, as scikit-learn's own estimators expect of their parts.

        Prefer `with_params`: whatever was fitted with this very object would change too.
        """
        vars(self).update(vars(self.with_params(**params)))
        return self

    def __sklearn_clone__(self) -> Self:
        return deepcopy(self)


@dataclass(frozen=True)
class _Combination(Kernel):
    first: Kernel
    second: Kernel

    _join_formulas: ClassVar[str]
    _join_values: ClassVar[np.ufunc]
    _join_metrics: ClassVar[Callable[[Metric, Metric, int], Metric]]

    def __post_init__(self) -> None:
        for part in (self.first, self.second):
            if not isinstance(part, Kernel):
                raise InputError(f"Only kernel objects can be combined, not {part!r}.")

    def _gram(self, X: Floats, Y: Floats) -> Floats:
        return np.asarray(self._join_values(self.first(X, Y), self.second(X, Y)))

    @property
    def takes_objects(self) -> bool:
        return self.first.takes_objects and self.second.takes_objects

    def written(self) -> str:
        return self._join_formulas.format(self.first.written(), self.second.written())

    def check(self, X: Floats) -> None:
        self.first.check(X)
        self.second.check(X)

    def _holds_function(self, n_features: int) -> bool:
        parts = (self.first, self.second)
        return any(
            part.takes_objects or isinstance(part.metric(n_features), KernelTrick) for part in parts
        )

    def features(self, x: Floats) -> Floats:
        if self._holds_function(len(x)):
            return with_diagonal(self._gram, x)
        return np.vstack([self.first.features(x), self.second.features(x)])

    def metric(self, n_features: int) -> Metric:
        if self._holds_function(n_features):
            return KernelTrick(self._gram)
        split = len(self.first.embed(np.empty((0, n_features))))
        first, second = self.first.metric(n_features), self.second.metric(n_features)
        return type(self)._join_metrics(first, second, split)

    def safe_on_one_hot(self, n_numbers: int) -> bool:
        return self.first.safe_on_one_hot(n_numbers) and self.second.safe_on_one_hot(n_numbers)

    def explain_undefined(self, x: Floats) -> str:
        first_is_fine = np.isfinite(self.first.embed(x[None])).all()
        return (self.second if first_is_fine else self.first).explain_undefined(x)


@dataclass(frozen=True)
class Sum(_Combination):
    """K = K₁ + K₂, whose feature map lists both kernels' features. Also written `k1 + k2`."""

    _join_formulas = "{} + {}"
    _join_values = np.add
    _join_metrics = sum_metric


@dataclass(frozen=True)
class Product(_Combination):
    """K = K₁·K₂. Also written `k1 * k2`."""

    _join_formulas = "({}) * ({})"
    _join_values = np.multiply
    _join_metrics = product_metric


@dataclass(frozen=True)
class FromFunction(Kernel):
    """The kernel trick on `function`, which gives K for two arrays of rows or lists of objects."""

    takes = (*NUMERIC, "text")

    function: KernelFunction

    def features(self, x: Floats) -> Floats:
        return with_diagonal(self._gram, x)

    def metric(self, n_features: int) -> Metric:
        return KernelTrick(self._gram)

    def _gram(self, X: Floats, Y: Floats) -> Floats:
        return checked_gram(self.function, X, Y)

    def check(self, X: Floats) -> None:
        """On some rows of X, since nothing else is sure to be an input that the function takes."""
        rows = X[np.lexsort(X.T[::-1])[:: len(X) // _TESTED_ROWS + 1]]
        if proof := len(rows) and self._counter_example(rows):
            # Whole numbers are easier to check, if the function takes them.
            with suppress(Exception):
                proof = self._counter_example(np.round(rows) + 0.0) or proof
            raise InputError(f"The function is not a kernel. {proof}")

    def _counter_example(self, X: Floats) -> str | None:
        return counter_example(self._gram(X, X), X, _FUNCTION_ROUNDING)


def require_number(name: str, value: object, low: float = -np.inf, *, above: bool = False) -> None:
    """Refuse a parameter that is not a finite number of at least (or `above`) `low`."""
    try:
        number = float(value) if isinstance(value, Real) else np.nan
    except OverflowError:
        number = np.inf
    if not np.isfinite(number) or number < low or (above and number == low):
        limit = "" if low == -np.inf else f" {'above' if above else 'of at least'} {low:g}"
        raise InputError(f"{name} must be a finite number{limit}, not {value!r}.")


def embed_where_defined(kernel: Kernel, X: Floats) -> tuple[Floats, Flags]:
    """The embedded rows, shape (coordinates, n), and which of them the kernel can measure."""
    points = kernel.embed(X)
    if holds_objects(points):
        return points, np.ones(len(X), dtype=bool)
    with np.errstate(all="ignore"):
        norms = kernel.metric(X.shape[1]).norm(points)
    # A decaying kernel's norm is constant, so the coordinates need a check of their own.
    small = (np.abs(points) < np.sqrt(_LARGEST_NORM)).all(axis=0)
    return points, small & (np.abs(norms) < _LARGEST_NORM)


def embed(kernel: Kernel, X: Floats) -> Floats:
    """The embedded rows, or an error that names the first row the kernel cannot measure."""
    points, defined = embed_where_defined(kernel, X)
    if not defined.all():
        raise InputError(kernel.explain_undefined(X[np.argmin(defined)]))
    return points


def require_usable(kernel: Kernel, X: Floats) -> None:
    """Raise an InputError unless this is a kernel, and can measure every row."""
    embed(kernel, X)
    kernel.check(X)


def has_repeats(points: Floats) -> bool:
    """Whether two embedded points coincide."""
    for coordinate in points:
        ordered = np.sort(coordinate)
        if not (ordered[1:] == ordered[:-1]).any():
            return False
    ordered = points[:, np.lexsort(points)]
    return bool((ordered[:, 1:] == ordered[:, :-1]).all(axis=0).any())
