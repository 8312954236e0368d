"""A distribution of one's own, from two functions."""

from collections.abc import Callable, Sequence
from typing import Self
from uuid import uuid4

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats, Ints
from gemviz.data.sample import Population
from gemviz.errors import InputError

_PROBE_ROWS = 64
# Allows for probabilities that were worked out in single precision.
_ROUNDING = 1e-6


class Distribution(Population):
    """Inputs from `sampler`, with labels drawn by `probabilities`.

    Parameters
    ----------
    sampler : `sampler(n, rng)` gives n independent inputs, shape (n, features). All its
        randomness must come from `rng`, a NumPy Generator.
    probabilities : `probabilities(X)` gives P(class | x), shape (n, classes). With two classes,
        shape (n,) may give the chance of the second alone, and True and False serve for 1 and 0.
    classes : their names; by default A, B, C and so on.
    name : for tables of results.

    Examples
    --------
    >>> ball = Distribution(lambda n, rng: rng.normal(size=(n, 3)), lambda X: X[:, 0] > 1)
    >>> ball.classes
    ('A', 'B')
    """

    def __init__(
        self,
        sampler: Callable[[int, np.random.Generator], ArrayLike],
        probabilities: Callable[[Floats], ArrayLike],
        classes: Sequence[object] | None = None,
        name: str = "own",
    ) -> None:
        if not (callable(sampler) and callable(probabilities)):
            raise InputError("A Distribution takes two functions: sampler and probabilities.")
        self._sampler, self._probabilities = sampler, probabilities
        # Workers get a new copy with each trial, which must find the test inputs of the last.
        self._identity = uuid4()
        probe, again = (self._inputs(_PROBE_ROWS, np.random.default_rng(0)) for _ in range(2))
        if not np.array_equal(probe, again):
            raise InputError(
                "The sampler gave different inputs for the same seed. Draw only from the rng that "
                "it is given, so that a study can be repeated."
            )
        count = self.clean_chances(probe).shape[1]
        lettered = (chr(ord("A") + j) if count <= 26 else j for j in range(count))
        names = tuple(map(str, lettered if classes is None else classes))
        if len(names) != count or len(set(names)) != count:
            raise InputError(f"classes must be {count} different names, not {classes!r}.")
        super().__init__(str(name), str(name), "", classes=names)

    @property
    def source(self) -> Self:
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> object:
        return self._identity, self.noise, self.test_points

    def __repr__(self) -> str:
        return f"Distribution(name={self.title!r}, classes={self.classes!r})"

    def _inputs(self, n: int, rng: np.random.Generator) -> Floats:
        X = _numbers("sampler", self._sampler(n, rng))
        if X.ndim != 2 or len(X) != n or not X.shape[1]:
            raise InputError(f"sampler must give the shape ({n}, features), not {X.shape}.")
        return X

    def clean_chances(self, X: Floats) -> Floats:
        given = _numbers("probabilities", self._probabilities(X.copy()))
        chances = np.column_stack([1 - given, given]) if given.ndim == 1 else given
        if chances.ndim != 2 or len(chances) != len(X) or chances.shape[1] < 2:
            raise InputError(
                f"probabilities must give the shape ({len(X)},) or ({len(X)}, classes), with at "
                f"least two classes, not {given.shape}."
            )
        totals = chances.sum(axis=1, keepdims=True)
        if (chances < -_ROUNDING).any() or (np.abs(totals - 1) > _ROUNDING).any():
            raise InputError("probabilities must lie from 0 to 1, and add up to 1 in each row.")
        return np.asarray(chances.clip(min=0) / totals)

    def draw(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        # A sampler that goes class by class would otherwise fix the initial example's class.
        X = rng.permutation(self._inputs(n, rng))
        return X, self.noisy_labels(X, *rng.random((2, n)))

    def test_inputs(self, rng: np.random.Generator) -> Floats:
        return rng.permutation(self._inputs(self.test_points, rng))


def _numbers(function: str, result: ArrayLike) -> Floats:
    try:
        numbers = np.array(result, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{function} must give one array of numbers.") from None
    if not np.isfinite(numbers).all():
        raise InputError(f"{function} gave a number that is not finite.")
    return numbers
