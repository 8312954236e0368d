"""Where the table is in a grid: titles, the header, the data, totals and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_high

import numpy as np
import pyarrow.compute as pc

from gemviz.arrays import Ints
from gemviz.data.tables.columns import GAPS_AMONG_NUMBERS, MISSING
from gemviz.data.tables.grid import Grid
from gemviz.data.tables.limits import MARGIN_ROWS
from gemviz.data.tables.numbers import looks_like_number
from gemviz.data.tables.options import Question, ReadOptions
from gemviz.errors import InputError

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """Row numbers in the grid: of the header, if there is one, and of the data."""

    header: int | None
    start: int
    stop: int
    width: int


@dataclass(frozen=True)
class _Shape:
    """What a row of data looks like."""

    filled: int
    width: int
    numeric: tuple[int, ...]
    gaps: frozenset[str]

    def is_footnote(self, row: list[str]) -> bool:
        """A lone text at the left of a wider table."""
        return (
            self.filled > 1
            and _filled(row) == 1
            and _extent(row) <= 2
            and not (looks_like_number("".join(row)))
        )

    def numbers(self, row: list[str]) -> int:
        return sum(looks_like_number(row[j]) for j in self.numeric)

    def words(self, row: list[str]) -> int:
        """How many cells hold words where the data has numbers."""
        cells = (row[j] for j in self.numeric)
        return sum(c.lower() not in self.gaps and not looks_like_number(c) for c in cells)

    def is_full(self, row: list[str]) -> bool:
        return _filled(row) >= max(self.filled - 1, min(self.filled, 2))


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    first = int(np.searchsorted(grid.lines, (options.skip_lines or 0) + 1))
    rows = grid.rows(first, first + 2 * MARGIN_ROWS)
    if not rows:
        raise InputError(f"Nothing is left after skipping {options.skip_lines} lines.")
    shape = _shape_of(rows[len(rows) // 2 :], options)
    top = 0 if options.skip_lines is not None else _find_top(rows, grid.lines[first:], shape)
    has_header = options.header
    if has_header is None:
        has_header = _is_header(rows[top], grid, first + top, shape)
    start = top + has_header
    if has_header:
        # Units under the names.
        if start < len(rows) - 1 and shape.words(rows[start]) and not shape.numbers(rows[start]):
            start += 1
    elif options.skip_lines is None:
        while start and shape.numbers(rows[start - 1]) and not shape.words(rows[start - 1]):
            start -= 1
    stop = _find_end(grid, first + start, shape)
    width = max(shape.width, _extent(rows[top]))
    return Layout(first + top if has_header else None, first + start, stop, width)


def _shape_of(rows: list[list[str]], options: ReadOptions) -> _Shape:
    gaps = MISSING | GAPS_AMONG_NUMBERS | {text.lower() for text in options.missing}
    numeric = []
    for j, cells in enumerate(zip(*rows[:40], strict=True)):
        values = [cell for cell in cells if cell.lower() not in gaps]
        if 2 * sum(map(looks_like_number, values)) > len(values):
            numeric.append(j)
    return _Shape(
        median_high(map(_filled, rows)), median_high(map(_extent, rows)), tuple(numeric), gaps
    )


def _find_top(rows: list[list[str]], lines: Ints, shape: _Shape) -> int:
    """The header or, failing that, the first row of data."""
    if not shape.numeric:
        # The corner of a header may be empty.
        return next(i for i, row in enumerate(rows) if _filled(row) + (not row[0]) >= shape.filled)
    full = [i for i, row in enumerate(rows) if shape.is_full(row)]
    complete = (i for i in full if _filled(rows[i]) >= shape.filled)
    data = next((i for i in complete if not shape.words(rows[i])), 0)

    def merit(i: int) -> tuple[bool, int, bool, int]:
        """Names are words, differ, fill the table's width, and have no blank line under them."""
        row = rows[i]
        names = set(row[: shape.width]) - {""}
        return not shape.numbers(row), len(names), _extent(row) <= shape.width, int(lines[i]) - i

    return max((i for i in full if i < data and shape.words(rows[i])), key=merit, default=full[0])


def _is_header(row: list[str], grid: Grid, place: int, shape: _Shape) -> bool:
    if shape.words(row) > shape.numbers(row) or _counts_columns(row):
        return True
    # A name does not come up again in a column whose values repeat.
    verdicts: Counter[bool] = Counter()
    for j, cell in enumerate(row):
        if j not in shape.numeric and cell.lower() not in shape.gaps:
            below = pc.utf8_lower(grid.columns[j][place + 1 :])
            if 3 * pc.count_distinct(below).as_py() <= len(below):
                verdicts[pc.index(below, cell.lower()).as_py() < 0] += 1
    if not shape.numeric:
        if not verdicts[False]:
            return True
        if not verdicts[True]:
            return False
    elif not shape.words(row) and (verdicts[False] or not verdicts[True]):
        return False
    raise Question(
        f"Line {grid.lines[place]:,} ({', '.join(row[:6])[:80]}) could be column names or data. "
        "Say whether the table has a header.",
        "header",
        "no-header",
    )


def _counts_columns(row: list[str]) -> bool:
    """pandas numbers the columns that it has no names for: 0, 1, 2, and perhaps then "label"."""
    cells = [cell for cell in row if cell]
    if cells and not looks_like_number(cells[-1]):
        cells.pop()
    return len(cells) > 2 and cells == [str(j) for j in range(len(cells))]


def _find_end(grid: Grid, start: int, shape: _Shape) -> int:
    stop = len(grid.lines)
    for row in reversed(grid.rows(max(start + 1, stop - 10), stop)):
        lead = max(range(len(row)), key=lambda j: bool(row[j]))
        is_total = (
            _TOTAL.fullmatch(row[lead])
            and pc.index(grid.columns[lead][start:], row[lead]).as_py() == stop - start - 1
        )
        if not (is_total or shape.is_footnote(row)):
            break
        stop -= 1
    return stop


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _extent(row: list[str]) -> int:
    return max((j + 1 for j, cell in enumerate(row) if cell), default=0)
