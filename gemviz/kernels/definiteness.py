"""A test that a function is a kernel: symmetric and positive semi-definite. Passing is no proof."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gemviz.arrays import Floats, Ints
from gemviz.kernels.inputs import describe_point

_SMALL_NUMBERS = (0.0, 1.0, -1.0, 2.0, -2.0, 3.0)
_MOST_PLAIN_FEATURES = 2
_DENSE_PROBES = 12
_LARGEST_WEIGHTS = (1, 2, 3, 5, 10, 100, 1000, 10**6)


def probes(n_features: int, *, signed: bool) -> Floats:
    """Fixed inputs of small whole numbers, the simplest first."""
    numbers = [number for number in _SMALL_NUMBERS if signed or number >= 0]
    plain = sorted(
        product(numbers, repeat=min(n_features, _MOST_PLAIN_FEATURES)),
        key=lambda point: sum(map(abs, point)),
    )
    rows = np.pad(plain, ((0, 0), (0, n_features - len(plain[0]))))
    if n_features <= _MOST_PLAIN_FEATURES:
        return rows
    return np.vstack([rows, np.random.default_rng(0).choice(numbers, (_DENSE_PROBES, n_features))])


def counter_example(gram: Floats, X: NDArray[Any], tolerance: float) -> str | None:
    """In words, the simplest proof that `gram`, which is K(X, X), is not that of a kernel.

    `tolerance` is the relative error that rounding may explain.
    """
    if not gram.any():
        return None
    diagonal = gram.diagonal()
    scales = np.sqrt(np.maximum(np.abs(diagonal), tolerance * np.abs(gram).max()))
    unit = gram / scales / scales[:, None]
    squares = diagonal + diagonal[:, None] - 2 * gram
    tests = {
        "K(x, y) = {xy} but K(y, x) = {yx}. A kernel is symmetric": (
            np.abs(unit - unit.T) > tolerance * np.maximum(np.abs(unit), 1)
        ),
        "K(x, x) = {xx}. That is a squared length, which cannot be negative": (
            np.diag(unit.diagonal() < -tolerance)
        ),
        "the squared distance K(x, x) + K(y, y) − 2K(x, y) is {xx} + {yy} − 2·{xy}, which is "
        "negative": squares < -tolerance * (scales**2 + scales[:, None] ** 2),
        "K(x, y) = {xy}, K(x, x) = {xx} and K(y, y) = {yy}. A kernel has "
        "K(x, y)² ≤ K(x, x)·K(y, y)": (
            unit**2 > np.outer(unit.diagonal(), unit.diagonal()) + tolerance
        ),
    }
    for claim, fails in tests.items():
        for i, j in np.argwhere(np.tril(fails))[:1]:
            values = {"xx": gram[i, i], "yy": gram[j, j], "xy": gram[i, j], "yx": gram[j, i]}
            inputs = f"x = {describe_point(X[i])}" + f" and y = {describe_point(X[j])}" * int(
                i != j
            )
            return f"For {inputs}, {claim.format_map(_spelt(values))}."
    rows = _fewest_rows(unit, tolerance)
    if not len(rows):
        return None
    direction = np.linalg.eigh(unit[np.ix_(rows, rows)])[1][:, 0] / scales[rows]
    for largest in _LARGEST_WEIGHTS:
        weights = np.round(direction * largest / direction[np.abs(direction).argmax()]) + 0.0
        if (total := weights @ gram[np.ix_(rows, rows)] @ weights) < 0:
            break
    listed = (f"{describe_point(X[row])} by {w:.0f}" for row, w in zip(rows, weights, strict=True))
    return (
        f"Weight {', '.join(listed)}. Then Σ wᵢwⱼK(xᵢ, xⱼ) = {total:.4g}, but that is a squared "
        "length, which cannot be negative."
    )


def _spelt(values: dict[str, float]) -> dict[str, str]:
    """With the fewest digits, from four, that keep different values apart."""
    for digits in range(4, 17):
        texts = {name: f"{value + 0.0:.{digits}g}" for name, value in values.items()}
        if len(set(texts.values())) == len(set(values.values())):
            break
    return texts


def _fewest_rows(unit: Floats, tolerance: float) -> Ints:
    """A few rows whose own matrix has a negative eigenvalue; none if the whole has none."""

    def lowest(rows: Ints) -> float:
        return float(np.linalg.eigvalsh(unit[np.ix_(rows, rows)])[0])

    rows = np.arange(len(unit))
    if lowest(rows) >= -tolerance * len(rows):
        return rows[:0]
    while len(rows) > 2:
        rest = min((np.delete(rows, place) for place in range(len(rows))), key=lowest)
        if lowest(rest) >= -tolerance * len(rest):
            break
        rows = rest
    return rows
