"""Which columns are the label and the features, unless the user says otherwise."""

import re
from collections.abc import Sequence

import numpy as np

from gemviz.data.tables.columns import Column
from gemviz.data.tables.names import default_name
from gemviz.data.tables.numbers import matches
from gemviz.data.tables.options import Question
from gemviz.data.tables.table import Table
from gemviz.errors import InputError

MAX_CATEGORIES = 100

_ID_NAME = re.compile(
    r"(?i:(?:.*[\s_.-])?(?:id|uuid|guid)|id[\s_.-].*|index|idx|no\.?|nr\.?|#|s\.? ?no\.?"
    r"|row[\s_.]?(?:names?|num|number|no)?|unnamed: \d+|__index_level_\d+__)|.*[a-z](?:Id|ID)"
)
_DATE = r"^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})(?:[ T].*)?$"
# With fewer rows, any column may look like a count or have no repeats.
_ENOUGH_ROWS = 10


def choose_label(table: Table, wanted: str | None) -> Column:
    if wanted is not None:
        return table.column(wanted)
    return next((c for c in reversed(table.columns) if c.kind != "empty"), table.columns[-1])


def choose_features(table: Table, label: Column, wanted: Sequence[str] | None) -> list[Column]:
    """The features in the file's order, so that the order of asking changes nothing."""
    names = default_features(table, label) if wanted is None else wanted
    chosen = {table.column(name).name for name in names}
    if label.name in chosen:
        raise InputError(f"Column “{label.name}” is the label, so it cannot be a feature too.")
    if len(table.columns) == 1:
        raise InputError("The table has a single column. Check the separator.")
    if not chosen:
        reasons = [f"“{name}” ({reason})" for name, reason in left_out(table, label).items()]
        why = f" Left out: {', '.join(reasons[:4])}." if wanted is None else ""
        raise Question(f"No column is chosen as a feature. Choose at least one.{why}", "features")
    return [column for column in table.columns if column.name in chosen]


def default_features(table: Table, label: Column) -> list[str]:
    reasons = left_out(table, label)
    return [c.name for c in table.columns if c is not label and c.name not in reasons]


def left_out(table: Table, label: Column) -> dict[str, str]:
    """The columns that are not features by default, each with the reason.

    The label's values are never consulted: that would be feature selection on the certified rows.
    """
    reasons = {column.name: _objection(column) for column in table.columns if column is not label}
    return {name: reason for name, reason in reasons.items() if reason}


def _objection(column: Column) -> str | None:
    present = int((~column.missing).sum())
    if not present:
        return "empty"
    if _identifies_rows(column, present):
        return "row numbers or IDs, which in a sorted file give the label away"
    if 2 * present < len(column.cells):
        return "mostly missing"
    if column.kind == "text":
        if 2 * matches(column.cells, _DATE).sum() > present:
            return "dates"
        if column.distinct > max(_ENOUGH_ROWS, present / 2) or too_many_categories(column):
            return "text with too many different values, like names or IDs"
    return None


def too_many_categories(column: Column) -> bool:
    # Merging spellings is slow for free text, and cannot bring so many down to the limit.
    return column.distinct > 20 * MAX_CATEGORIES or len(column.categories.keys) > MAX_CATEGORIES


def _identifies_rows(column: Column, present: int) -> bool:
    named = _ID_NAME.fullmatch(column.name) is not None
    if column.numbers is None:
        return named
    values = column.numbers[~np.isnan(column.numbers)]
    if (values != np.rint(values)).any():
        return False
    if named or present < _ENOUGH_ROWS:
        return named
    steps = np.diff(values)
    counts_rows = column.distinct == present and (
        np.ptp(values) < 1.5 * present
        or (column.name == default_name(1) and bool((steps > 0).all()))
    )
    is_long_code = (
        column.name == default_name(1)
        and column.distinct > 0.8 * present
        and np.median(values) >= 100_000
    )
    return bool(counts_rows or is_long_code)
