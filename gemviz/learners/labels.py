"""Class labels, and the label that stands for an abstention."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from gemviz.errors import InputError

# Too far from 0 to be an index, so that `names[predictions]` fails rather than name a class.
_NO_CLASS = -999_999_999


def check_labels(y: ArrayLike | None) -> None:
    """Refuse what NumPy would quietly turn into the class "nan", or could not sort."""
    if y is None or (isinstance(y, np.ndarray) and y.dtype != object):
        return
    labels = np.asarray(y, dtype=object).ravel()
    if pd.isna(labels).any():
        raise InputError("y has missing labels. Drop those rows first.")
    if len({issubclass(kind, str) for kind in set(map(type, labels))}) > 1:
        raise InputError("y mixes text and numbers. Make the labels all of one kind.")


def check_initial_label(label: object, labels: NDArray[Any]) -> None:
    same_kind = isinstance(label, str) == isinstance(labels[0], str)
    fractional = isinstance(label, float | np.floating) and not label.is_integer()
    if not np.isscalar(label) or fractional or not same_kind:
        raise InputError(f"The initial example's label {label!r} is not like the labels in y.")


def joined_labels(given: list[Any], labels: NDArray[Any]) -> NDArray[Any]:
    """`given` and then `labels`, whose type stays unless a given one is new."""
    known = set(given) <= set(np.unique(labels).tolist())
    return np.append(np.array(given, dtype=labels.dtype if known else None), labels)


def abstain_label_for(classes: NDArray[Any], chosen: object) -> object:
    taken = classes.tolist()
    if chosen is not None:
        if not np.isscalar(chosen):
            raise InputError(f"abstain_label must be one number or text, not {chosen!r}.")
        if chosen in taken or str(chosen) in map(str, taken):
            raise InputError(f"abstain_label {chosen!r} is also a class. Choose another value.")
        return chosen
    if all(isinstance(label, Real) for label in taken):
        return 0 if taken == [-1, 1] else min(int(taken[0]) - 1, _NO_CLASS)
    label = "abstain"
    while label in taken:
        label = f"({label})"
    return label


def with_abstention(classes: NDArray[Any], abstain_label: object) -> NDArray[Any]:
    """The classes and then the abstention, as objects if a common type would alter any of them."""
    answers = [*classes.tolist(), abstain_label]
    common = np.array(answers)
    unaltered = common[:-1].tolist() == answers[:-1] and common.item(-1) not in answers[:-1]
    same_kind = (common.dtype.kind == "U") == isinstance(abstain_label, str)
    return common if unaltered and same_kind else np.array(answers, dtype=object)


def check_same_kind(classes: NDArray[Any], labels: NDArray[Any]) -> None:
    """Text never equals a number, so comparing the two would quietly score 0."""
    kinds = ("numbers", "text")
    fitted, given = (isinstance(values[0], str) for values in (classes, labels))
    if fitted != given:
        raise InputError(
            f"The classifier's labels are {kinds[fitted]}, but y holds {kinds[given]}."
        )
