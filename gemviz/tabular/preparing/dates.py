"""Columns of dates, and the period that a table in date order covers."""

from typing import TYPE_CHECKING

import numpy as np

from gemviz.arrays import Ints
from gemviz.tabular.reading.columns import Column
from gemviz.tabular.reading.numbers import matches

if TYPE_CHECKING:
    import pandas as pd

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\.?"
_DATE = (
    r"^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|(?:19|20)\d\d-(?:0[1-9]|1[0-2])"
    rf"|\d{{1,4}}[-/. ]?{_MONTH}[-/., ]*\d{{2,4}}|{_MONTH}[-/ ](?:\d\d?,? )?\d{{2,4}})(?:[ T].*)?$"
)
_DATE_AS_NUMBER = r"^(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])$"
_FEWEST_ROWS, _MOST_PARSED, _NEARLY_ALL = 10, 200, 0.9


def holds_dates(column: Column) -> bool:
    present = len(column.cells) - column.cells.null_count
    if column.kind == "number":
        first = column.cells.drop_null()[:1]
        return all(
            matches(cells, _DATE_AS_NUMBER).all() for cells in (first, column.cells.drop_null())
        )
    return bool(2 * matches(column.cells, _DATE).sum() > present)


def period_of(column: Column, rows: Ints) -> str | None:
    """“First to last”, as written, if `rows` stand in the order of this column's dates."""
    import pandas as pd

    cells = column.cells.take(rows).drop_null()
    if len(cells) < _FEWEST_ROWS:
        return None
    places = np.unique(np.linspace(0, len(cells) - 1, _MOST_PARSED).astype(np.intp))
    texts = pd.Series(cells.take(places).to_pylist())
    readings = (
        pd.to_datetime(texts, errors="coerce", format="mixed", dayfirst=first, utc=True).dropna()
        for first in (False, True)
    )
    dates = max(readings, key=_share_in_order)
    if _share_in_order(dates) < _NEARLY_ALL:
        return None
    ends = texts.loc[dates.sort_values().index[[0, -1]]]
    return " to ".join(ends.str[:40])


def _share_in_order(dates: "pd.Series[pd.Timestamp]") -> float:
    steps = dates.diff().dt.total_seconds()
    up, down = (steps > 0).sum(), (steps < 0).sum()
    return float(max(up, down) / max(up + down, 1))
