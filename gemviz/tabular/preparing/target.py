"""What is predicted: a column's classes, one class against the rest, or a threshold."""

import re
from dataclasses import dataclass, replace

import numpy as np

from gemviz.arrays import Ints
from gemviz.errors import InputError
from gemviz.tabular.options import Question
from gemviz.tabular.preparing.choice import MAX_CATEGORIES, too_many_categories
from gemviz.tabular.reading.columns import Column, category_key, number_key
from gemviz.tabular.reading.names import listed
from gemviz.tabular.reading.numbers import looks_like_number

_FEW_VALUES = 20
_PLAIN_NUMBER = r"-?(?:0|[1-9]\d*)(?:\.\d*[1-9])?(?:e[+-]\d+)?"  # as `number_key` writes them


@dataclass(frozen=True)
class Target:
    """A rule that gives each cell of the label column its class."""

    column: str
    classes: tuple[str, ...]
    keys: tuple[str, ...] = ()
    """The category of each class; with `one_class`, of the first alone."""
    one_class: bool = False
    threshold: float | None = None
    unlabelled: bool = False
    """Whether the last class is that of the rows without a label."""

    def with_unlabelled_class(self) -> "Target":
        return replace(self, classes=(*self.classes, "(no label)"), unlabelled=True)

    @property
    def spelt_as_text(self) -> bool:
        """Whether a class, such as 01 or 2 mm, would be lost by reading the column as numbers."""
        return any(
            looks_like_number(key) and not re.fullmatch(_PLAIN_NUMBER, key) for key in self.keys
        )

    def codes(self, column: Column) -> Ints:
        """Each row's class: -1 if it is missing, and len(classes) if it is none of them."""
        codes = self._codes_of_values(column)
        return np.where(codes < 0, len(self.classes) - 1, codes) if self.unlabelled else codes

    def _codes_of_values(self, column: Column) -> Ints:
        if column.fault:
            raise column.fault
        if self.threshold is not None:
            if column.doubt:
                raise column.doubt
            if column.numbers is None:
                raise InputError(f"A threshold needs numbers, but “{column.name}” holds text.")
            return np.where(column.missing, -1, column.numbers >= self.threshold).astype(np.intp)
        other = 1 if self.one_class else len(self.classes)
        return column.categories.recoded(self.keys, other)


def define_target(column: Column, one_class: str | None, threshold: float | None) -> Target:
    if column.fault:
        raise column.fault
    if column.kind == "empty":
        raise InputError(f"The label column “{column.name}” is empty. Choose another.")
    if threshold is not None:
        if one_class is not None:
            raise InputError("Choose one class against the rest, or a threshold, but not both.")
        value = number_key(threshold)
        return Target(column.name, (f"below {value}", f"{value} or more"), threshold=threshold)
    if one_class is not None:
        found = column.categories
        key = category_key(one_class, column.keep_case)
        if one_class not in found.names and key not in found.keys:
            raise InputError(
                f"“{column.name}” has no class “{one_class}”. It has {listed(found.names, 12)}."
            )
        place = found.names.index(one_class) if one_class in found.names else found.keys.index(key)
        name = found.names[place]
        return Target(column.name, (name, f"not {name}"), (found.keys[place],), one_class=True)
    if is_continuous(column):
        raise Question(
            f"The label “{column.name}” has {column.distinct:,} different numbers, so it looks "
            "like a measurement, not classes. Choose another label, or split it at a threshold.",
            "label",
            "threshold",
        )
    if too_many_categories(column):
        raise Question(
            f"The label “{column.name}” has more classes than the limit of {MAX_CATEGORIES}. "
            "Choose another label, or set one class against the rest.",
            "label",
            "one-class",
        )
    return Target(column.name, column.categories.names, column.categories.keys)


def is_continuous(column: Column) -> bool:
    if column.numbers is None:
        return False
    values = column.numbers[~np.isnan(column.numbers)]
    distinct = len(np.unique(values))
    hardly_repeats = 2 * distinct > len(values)
    if (values != np.rint(values)).any():
        return distinct > _FEW_VALUES or (hardly_repeats and distinct > 3)
    # Whole numbers may number many classes, but then they have no gaps and each comes often.
    numbers_classes = np.ptp(values) < distinct <= MAX_CATEGORIES and len(values) >= 20 * distinct
    return bool(distinct > _FEW_VALUES and not numbers_classes) or (
        hardly_repeats and distinct > 10
    )
