"""Checks that the bounds share."""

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
