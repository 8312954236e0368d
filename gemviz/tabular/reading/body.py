"""Cutting the named columns of data out of a grid."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gemviz.arrays import Flags, Ints
from gemviz.errors import InputError
from gemviz.formatting import counted, default_name
from gemviz.tabular.reading.grid import Grid
from gemviz.tabular.reading.header import joined_names
from gemviz.tabular.reading.layout import Layout
from gemviz.tabular.reading.numbers import matches
from gemviz.tabular.reading.shape import Shape, quoted

_FRACTION = r"^[-+]?\d*[.,]\d+$"
_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__")


@dataclass(frozen=True, eq=False)
class Body:
    """Columns of data as text, with the header's cells if there is a header."""

    header: list[str] | None
    columns: list[pa.Array]
    lines: Ints
    notes: tuple[str, ...] = ()
    empty_lines: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    """Records among the data in which every cell is empty."""
    index: Collection[int] = ()
    """The places of the columns that pandas or R added as row labels."""
    hidden: Collection[int] = ()
    categorical: Collection[int] = ()
    """The places of the columns that the file itself declares to be categories."""
    not_missing: tuple[str, ...] = ()
    keep_case: bool = False
    """The two `ReadOptions` that keep every declared category, and keep them apart."""


def cut_body(grid: Grid, layout: Layout, separator: str | None) -> Body:
    keep = np.zeros(len(grid.lines), dtype=bool)
    keep[layout.data.start : layout.data.stop] = True
    header_rows = grid.rows(layout.header.start, layout.header.stop)
    # The header comes again, with any titles, where files were joined. Digits may be data, though.
    if header_rows and not all(cell.isdigit() for cell in header_rows[0] if cell):
        for row in header_rows:
            keep &= ~grid.rows_equal_to(row)
        for place in np.flatnonzero(keep[:-1] & grid.rows_equal_to(header_rows[0])[1:]).tolist():
            while keep[place] and layout.shape.is_title(grid.row(place)):
                keep[place], place = False, place - 1
    if not keep.any():
        raise InputError("The table has no rows of data.")
    header = joined_names(header_rows) if header_rows else None
    lines, lengths = grid.lines[keep], grid.lengths[keep]
    mask = pa.array(keep)
    columns = [column.filter(mask) for column in grid.columns]
    used = [j for j, column in enumerate(columns) if _filled(column).any()]
    notes = _skipped_lines(grid, keep, layout.header[:1]) + _hidden_rows(grid, lines)
    if separator is not None:
        usual = int(np.bincount(lengths).argmax())
        if header and grid.lengths[layout.header[0]] == usual - 1 and usual - 1 in used:
            header = _with_missing_name(header, columns[:usual], layout.shape, notes)
        _check_long_rows(columns, lines, lengths, max(usual, layout.width))
        notes += _short_rows(lines, lengths, used[-1] + 1, separator)
    used = sorted({*used, *(j for j, name in enumerate(header or ()) if name)})
    span = slice(used[0], used[-1] + 1)
    header = header and header[span]
    # Blank rows around a title or a footnote are no records.
    after = grid.lines[layout.header[-1]] if layout.header else lines[0]
    before = lines[-1] if layout.data.stop < len(grid.lines) else np.inf
    return Body(
        header=header,
        columns=columns[span],
        lines=lines,
        notes=tuple(notes),
        empty_lines=grid.empty_lines[(grid.empty_lines > after) & (grid.empty_lines < before)],
        index=range(len(list(takewhile(_UNNAMED.fullmatch, (header or [])[:-1])))),
        hidden={j - span.start for j in grid.hidden_columns},
    )


def _filled(cells: pa.Array) -> Flags:
    return np.asarray(pc.binary_length(cells).to_numpy() > 0)


def _skipped_lines(grid: Grid, keep: Flags, names: range) -> list[str]:
    skipped = [int(i) for i in np.flatnonzero(~keep) if int(i) not in names]
    notes = [
        f"Line {grid.lines[i]:,} is not read as data: {quoted(grid.row(i))}." for i in skipped[:5]
    ]
    if len(skipped) > 5:
        notes.append(f"Nor are {len(skipped) - 5:,} more, up to line {grid.lines[skipped[-1]]:,}.")
    return notes


def _hidden_rows(grid: Grid, lines: Ints) -> list[str]:
    """They stay: what a filter lets through is no random sample."""
    hidden = lines[np.isin(lines, list(grid.hidden_lines))]
    if not len(hidden):
        return []
    return [
        f"{counted(len(hidden), 'hidden row is', 'hidden rows are')} read like the others, "
        f"starting at line {hidden[0]:,}. To leave rows out, delete them from a copy of the sheet."
    ]


def _with_missing_name(
    header: list[str], columns: list[pa.Array], shape: Shape, notes: list[str]
) -> list[str]:
    """R leaves its row labels unnamed, and some archives a class before or after the numbers."""
    first, last = columns[0], len(columns) - 1
    if pc.count_distinct(first).as_py() == len(first) and not matches(first, _FRACTION).any():
        return ["", *header[:-1]]
    [place, *others] = sorted({*range(last + 1)} - shape.numeric) or [-1]
    # Without any fraction, the extra cell may come from a decimal comma.
    if others or place not in (0, last) or not any(matches(c, _FRACTION).any() for c in columns):
        raise InputError(
            f"The header has {last} names, but the rows have {last + 1} cells. "
            "Check the separator, or add the missing name."
        )
    notes.append(f"The header lacks a name, taken to be that of the text in column {place + 1}.")
    return [*header[:place], default_name(place + 1), *header[place:-1]]


def _check_long_rows(columns: list[pa.Array], lines: Ints, lengths: Ints, width: int) -> None:
    """A row of the wrong length may have its values under the wrong names."""
    for column in columns[width:]:
        for row in np.flatnonzero(_filled(column))[:1]:
            raise InputError(
                f"Line {lines[row]:,} has {lengths[row]} cells, but other rows have {width}. "
                "Check the separator, and put quotation marks around any text that contains it."
            )


def _short_rows(lines: Ints, lengths: Ints, needed: int, separator: str) -> list[str]:
    short = np.flatnonzero(lengths < needed)
    if not len(short):
        return []
    problem = f"Line {lines[short[0]]:,} has {lengths[short[0]]} of the {needed} cells"
    if separator == "spaces":
        raise InputError(f"{problem}, and spaces cannot show which is missing. Write NA for it.")
    others = f", and {len(short) - 1:,} more lines are short" if len(short) > 1 else ""
    return [f"{problem}{others}. The cells at the end are taken to be missing."]
