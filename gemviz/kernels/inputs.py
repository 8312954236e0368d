"""The kinds of input. Numbers come as rows of floats, and anything else as a column of objects.

Each such object is a string, so it can be sorted and compared by its content: a text, or an `Item`.
"""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

InputKind = Literal["points", "pictures", "signals", "text"]
NUMERIC: tuple[InputKind, ...] = ("points", "pictures", "signals")

_LONGEST_SHOWN = 40


class Item(str):
    """Any object, as `value`, under a key that spells its content."""

    value: object

    @classmethod
    def of(cls, value: object, key: str) -> "Item":
        item = cls(key)
        item.value = value
        return item


def as_column(objects: Iterable[str]) -> NDArray[Any]:
    return np.fromiter(objects, object)[:, None]


def holds_objects(X: NDArray[Any]) -> bool:
    return bool(X.dtype == object)


def values_of(X: NDArray[Any]) -> list[object]:
    """A column of objects as the caller gave them."""
    return [each.value if isinstance(each, Item) else each for each in X[:, 0]]


def looks_discrete(X: NDArray[Any]) -> bool:
    """Whether the inputs are objects or whole numbers, which may well come up twice."""
    return holds_objects(X) or bool((X[:1] % 1 == 0).all() and (X % 1 == 0).all())


def describe_point(x: NDArray[Any]) -> str:
    if holds_objects(x):
        text = repr(values_of(x[None])[0])
        return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"
    shown = np.trim_zeros(x, "b") if len(x) > 6 else x
    rest = ["…"] if len(shown) > 6 else ["0, …, 0"] if len(shown) < len(x) else []
    return f"({', '.join([*(f'{value:.4g}' for value in shown[:6]), *rest])})"
