"""Where the table is in a grid: titles, the header and the data.

A row that could be a record is never left out on a guess. It is kept, or the user is asked.
"""

from dataclasses import dataclass

import numpy as np

from gemviz.errors import InputError
from gemviz.tabular.reading.footer import find_end
from gemviz.tabular.reading.grid import Grid
from gemviz.tabular.reading.header import (
    completes,
    is_header,
    is_units,
    recurring,
    rows_unlike_data,
)
from gemviz.tabular.reading.limits import MARGIN_ROWS
from gemviz.tabular.reading.options import Question, ReadOptions
from gemviz.tabular.reading.shape import Shape, extent, filled, quoted, shape_of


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
