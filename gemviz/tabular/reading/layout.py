"""Where the table is in a grid: titles, the header and the data.

A row that could be a record is never left out on a guess. It is kept, or the user is asked.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gemviz.arrays import Floats
from gemviz.errors import InputError
from gemviz.tabular.options import DECIMAL_MARKS, Question, ReadOptions
from gemviz.tabular.reading.grid import MARGIN_ROWS, Grid
from gemviz.tabular.reading.header import (
    completes,
    is_header,
    is_units,
    recurring,
    rows_unlike_data,
)
from gemviz.tabular.reading.numbers import read_numerals
from gemviz.tabular.reading.shape import Shape, extent, filled, quoted, shape_of

_MOST_ROWS = 20
_COLUMNS_CHECKED = 10
_Statistic = Callable[[Floats], list[float]]
# What a summary row is called, and the figures that it may then hold.
_SUMS: dict[str, _Statistic] = {
    "total[se]?|sum|summe|gesamt|somme|suma": lambda x: [x.sum()],
    "means?|averages?|avg|mittelwert|moyenne|media|promedio": lambda x: [x.mean()],
    r"s\.?d|std|std?\.? ?dev|st(andard|d\.?) deviation": lambda x: [x.std(), x.std(ddof=1)],
    r"sem?|st(andard|d\.?) error": lambda x: [x.std(ddof=1) / len(x) ** 0.5],
    "var(iance)?": lambda x: [x.var(), x.var(ddof=1)],
    "count": lambda x: [len(x)],
}
# A record may well hold these figures, so by themselves they prove nothing.
_RANKS: dict[str, _Statistic] = {
    "min(imum)?|max(imum)?": lambda x: [x.min(), x.max()],
    "median|[27]5%|50%": lambda x: list(np.percentile(x, [25, 50, 75])),
}


def find_end(grid: Grid, start: int, shape: Shape) -> int:
    """The place after the last record."""
    stop = end = len(grid.lines)
    lowest = max(start + 1, end - _MOST_ROWS)
    breaks = np.flatnonzero(np.diff(grid.places[start:]) > 1)
    apart_from = start + 1 + breaks[0] if 0 < len(breaks) < 3 else end
    notes = {p for p in range(lowest, end) if shape.is_note(grid, p, set_apart=p >= apart_from)}
    while stop - 1 in notes:
        stop -= 1
    named = {p: found for p in range(lowest, stop) if (found := _statistic(grid, start, p))}
    for first in named:
        rest = [place for place in range(first, stop) if place not in notes]
        right = [p for p in rest if p in named and _adds_up(grid, start, first, p, named[p], shape)]
        proven = any(named[place] in _SUMS.values() for place in right)
        if proven and right == rest:
            return first
        if (proven and first in right) or all(place in named for place in rest):
            count = end - first
            raise Question(
                f"Line {grid.lines[first]:,} ({quoted(grid.row(first))}) could be a record, or "
                "begin a summary. Say how many rows at the end are not data: "
                f"{count} if it is a summary, or {count - 1} if it is the last record.",
                "skip-footer",
                answers={
                    "It is a summary": {"skip_footer": count},
                    "It is the last record": {"skip_footer": count - 1},
                },
            )
    return stop


def _statistic(grid: Grid, start: int, place: int) -> _Statistic | None:
    """What a row says that it holds, unless an earlier row has the same cell."""
    row = grid.row(place)
    for name, statistic in (_SUMS | _RANKS).items():
        pattern = re.compile(rf"((grand|overall) )?({name})[.:]?( ?\(.*\))?", re.IGNORECASE)
        for j, cell in enumerate(row):
            if pattern.fullmatch(cell):
                above = grid.columns[j][start:place]
                is_share = cell.endswith("%") and pc.any(pc.ends_with(above[:10], "%")).as_py()
                if not is_share and pc.index(above, cell).as_py() < 0:
                    return statistic
    return None


def _adds_up(
    grid: Grid, start: int, stop: int, place: int, statistic: _Statistic, shape: Shape
) -> bool:
    """Whether most of a row's numbers are that statistic of their columns, to the digits shown."""
    row = grid.row(place)
    columns = [j for j in sorted(shape.numeric) if re.search("[0-9]", row[j])][:_COLUMNS_CHECKED]
    agree = dict.fromkeys(DECIMAL_MARKS, 0)
    for j in columns:
        above = read_numerals(grid.columns[j][start:stop])
        stated = read_numerals(pa.array([row[j]]))
        decimals = re.search(r"[.,]([0-9]+)[^0-9]*$", row[j])
        rounding = 0.501 * 0.1 ** len(decimals[1] if decimals else "")
        for mark in agree:
            values = above.values(mark)
            if len(values := values[~np.isnan(values)]) > 1:
                with np.errstate(all="ignore"):
                    close = np.isclose(statistic(values), stated.values(mark), 1e-9, rounding)
                agree[mark] += bool(close.any())
    return 2 * max(agree.values()) > len(columns)


@dataclass(frozen=True)
class Layout:
    """Places in the grid: of the header's rows, if there are any, and of the data."""

    header: range
    data: range
    width: int
    shape: Shape


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    first = int(np.searchsorted(grid.lines, min(options.skip_lines or 0, grid.lines[-1]) + 1))
    stop = max(0, len(grid.lines) - (options.skip_footer or 0))
    rows = grid.rows(first, min(stop, first + 2 * MARGIN_ROWS))
    if not rows:
        raise InputError("Nothing is left after skipping those lines.")
    shape = shape_of(rows[len(rows) // 2 :], options)
    top = _find_top(grid, rows, shape) if options.skip_lines is None else first
    has_header = options.header
    if has_header is None:
        has_header = options.header_rows is not None or is_header(grid, top, shape)
    if has_header:
        header = _header_rows(grid, range(first, stop), top, shape, options)
    else:
        start = _first_record(grid, first, top, shape, ask=options.header is None)
        header = range(start, start)
    if options.skip_footer is None:
        stop = find_end(grid, header.stop, shape)
    width = max(shape.width, *(extent(grid.row(place)) for place in (top, *header)))
    return Layout(header, range(header.stop, stop), width, shape)


def _find_top(grid: Grid, rows: list[list[str]], shape: Shape) -> int:
    """The fullest row of the header or, failing that, the first full row of data."""
    if not shape.numeric:
        # The corner of a header may be empty.
        return next(i for i, row in enumerate(rows) if filled(row) + (not row[0]) >= shape.filled)
    full = [i for i, row in enumerate(rows) if shape.is_full(row)]
    complete = (i for i in full if filled(rows[i]) >= shape.filled)
    data = next((i for i in complete if not shape.words(rows[i])), 0)

    def merit(i: int) -> tuple[bool, bool, int, bool, int]:
        """Names are no data, differ, fill the table's width, and have no blank line under them."""
        row = rows[i]
        return (
            not shape.numbers(row),
            not any(recurring(grid, i, shape)),
            len(set(row[: shape.width]) - {""}) + (not row[0]),
            extent(row) <= shape.width,
            int(grid.places[i]) - i,
        )

    above = (i for i in range(data) if filled(rows[i]) > 1 or i in full)
    named = [i for i in above if shape.words(rows[i]) and (i in full or not shape.numbers(rows[i]))]
    wide = [i for i in named if i in full or grid.lengths[i] >= shape.width]
    return max(wide, key=merit, default=full[0])


def _header_rows(grid: Grid, within: range, top: int, shape: Shape, options: ReadOptions) -> range:
    def joins_above(place: int) -> bool:
        adjoins = place > within.start and grid.places[place - 1] == grid.places[place] - 1
        return bool(
            adjoins and grid.lengths[place - 1] >= shape.width and filled(grid.row(place - 1)) > 1
        )

    names, start = grid.row(top), top + 1
    unlike = rows_unlike_data(grid, start, within.stop, shape)
    if options.header_rows is not None:
        while start + unlike - top < options.header_rows and joins_above(top):
            top -= 1
        last = min(int(grid.places[top]) + options.header_rows, int(grid.places[-1]) + 1)
        return range(top, int(np.searchsorted(grid.places, last)))
    if joins_above(top) and completes(names, grid.row(top - 1), shape):
        top -= 1
    if not unlike:
        return range(top, start)
    below = grid.row(start)
    if unlike == 1 and (is_units(below) or completes(names, below, shape)):
        return range(top, start + 1)
    count, least = (
        int(grid.places[p] - grid.places[top]) + 1 for p in (start + unlike - 1, start - 1)
    )
    raise Question(
        f"Line {grid.lines[start]:,} ({quoted(below)}) could be data, or more of the header. Say "
        f"how many rows the header has: {count} if the data starts on line "
        f"{grid.lines[start + unlike]:,}, or {least} if it starts on line {grid.lines[start]:,}.",
        "header-rows",
        answers={
            f"The header has {count} rows": {"header_rows": count},
            f"Line {grid.lines[start]:,} is data": {"header_rows": least},
        },
    )


def _first_record(grid: Grid, first: int, start: int, shape: Shape, ask: bool) -> int:
    """Without a header, rows with few values may come before the first full one."""
    while start > first:
        above = grid.row(start - 1)
        if shape.is_note(grid, start - 1, grid.places[start] - grid.places[start - 1] > 1):
            break
        has_every_cell = grid.lengths[start - 1] >= shape.width
        if not (has_every_cell or (shape.numbers(above) and not shape.words(above))):
            if ask and filled(above) > 1 and not (shape.numbers(above) or above[0][:1] == "#"):
                raise Question(
                    f"Line {grid.lines[start - 1]:,} has {filled(above)} names, but the rows under "
                    f"it have {shape.width} cells. Check the separator or, if that line is a "
                    "title, skip it.",
                    "separator",
                    "skip-lines",
                    answers={"It is a title": {"skip_lines": int(grid.lines[start]) - 1}},
                )
            break
        start -= 1
    return start
