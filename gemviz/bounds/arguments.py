"""How the bounds check their arguments, and return a number or an array."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats
from gemviz.errors import InputError

LARGEST_COUNT = 10**12


def _numbers(name: str, values: ArrayLike) -> Floats:
    array = np.asarray(values)
    if array.dtype.kind not in "iuf":
        raise InputError(f"{name} must be a number, not {values!r}.")
    return array.astype(float)


def whole_numbers(name: str, values: ArrayLike, least: int = 0) -> Floats:
    array = _numbers(name, values)
    good = (array >= least) & (array <= LARGEST_COUNT) & (array == np.floor(array))
    if not good.all():
        raise InputError(
            f"{name} must be a whole number from {least} to {LARGEST_COUNT:.0e}, "
            f"not {array[~good].flat[0]:g}."
        )
    return array


def probabilities(name: str, values: ArrayLike) -> Floats:
    array = _numbers(name, values)
    good = (array > 0) & (array < 1)
    if not good.all():
        raise InputError(f"{name} must lie strictly between 0 and 1, not {array[~good].flat[0]:g}.")
    return array


def numbers_between(
    name: str, values: ArrayLike, low: float, high: float, allowed: str = ""
) -> Floats:
    array = _numbers(name, values)
    if not (good := (array >= low) & (array <= high)).all():
        allowed = allowed or f"from {low:g} to {high:g}"
        raise InputError(f"{name} must be {allowed}, not {array[~good].flat[0]:g}.")
    return array


def error_counts(n: ArrayLike, errors: ArrayLike) -> tuple[Floats, Floats]:
    counts, wrong = whole_numbers("The number of examples", n), whole_numbers("errors", errors)
    if (wrong > counts).any():
        raise InputError("There cannot be more errors than examples on which they are counted.")
    return counts, wrong


def float_or_array(values: Floats) -> Any:
    return float(values) if values.ndim == 0 else values
