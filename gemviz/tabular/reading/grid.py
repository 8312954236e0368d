"""The cells of a file as text, before anything is known of headers or types, and their limits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gemviz.arrays import Flags, Ints
from gemviz.errors import InputError

MAX_MEGABYTES = 50
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_ROWS = 500_000
MAX_COLUMNS = 25_000
# How many of the columns can be used at once.
MAX_FEATURES = 1_000
# As many one-digit cells as a text file of the largest size holds. Sparse formats could hold more.
MAX_CELLS = MAX_BYTES // 2
# Room for titles, a header and footnotes, which are not rows of the table.
MARGIN_ROWS = 100


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{what} is larger than the limit of {MAX_MEGABYTES} MB. "
            "Keep fewer columns, or a random sample of the rows."
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(
            f"The table has more rows than the limit of {MAX_ROWS:,}. Keep a random sample of them."
        )
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has more columns than the limit of {MAX_COLUMNS:,}.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"The table has more cells than the limit of {MAX_CELLS:,}.")


# Stands in a workbook's grid for a formula that was never calculated.
UNSAVED = "#UNSAVED"
_CELLS_AT_ONCE = 200_000
# Told a table's number of columns as soon as that is known. It may raise to refuse the table.
WidthCheck = Callable[[int], object]


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows that are not blank, as columns of trimmed strings with "" for an empty cell."""

    columns: tuple[pa.Array, ...]
    lines: Ints
    """Where each row is in the file, counted from 1."""
    lengths: Ints
    """How many cells each row had before it was padded."""
    places: Ints
    """How many rows, blank or not, come before each. A row may take up several lines."""
    empty_lines: Ints
    """The lines that have several cells, or one in a single column, but nothing in them."""
    hidden_lines: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()

    def row(self, place: int) -> list[str]:
        return [column[place].as_py() for column in self.columns]

    def rows_equal_to(self, row: list[str]) -> Flags:
        same = np.ones(len(self.lines), dtype=bool)
        for column, cell in zip(self.columns, row, strict=True):
            same &= pc.equal(column, cell).to_numpy(zero_copy_only=False)
        return same

    def rows(self, start: int, stop: int) -> list[list[str]]:
        cells = (column[start:stop].to_pylist() for column in self.columns)
        return [list(row) for row in zip(*cells, strict=True)]


def collect_grid(
    numbered_rows: Iterable[tuple[int, Sequence[str]]], check_width: WidthCheck = int
) -> Grid:
    """Gather rows into columns, stopping as soon as a limit is passed."""
    lines: list[int] = []
    lengths: list[int] = []
    places: list[int] = []
    empty_lines: list[int] = []
    blocks: list[list[pa.Array]] = []
    pending: list[Sequence[str]] = []
    width = 0
    for place, (line, row) in enumerate(numbered_rows):
        if not "".join(row).strip():
            if len(row) >= min(width, 2):
                empty_lines.append(line)
            continue
        if len(row) > width:
            width = len(row)
            check_shape(0, width if row[-1].strip() else width - 1)
            check_width(sum(map(bool, row)))
        lines.append(line)
        lengths.append(len(row))
        places.append(place)
        pending.append(row)
        if len(pending) * width >= _CELLS_AT_ONCE:
            check_shape(len(lines) - MARGIN_ROWS, width - 1)
            blocks.append(_transpose(pending))
            pending = []
    if not lines:
        raise InputError("The file is empty.")
    if pending:
        blocks.append(_transpose(pending))
    columns = (
        pa.concat_arrays([b[j] if j < len(b) else pa.repeat("", len(b[0])) for b in blocks])
        for j in range(width)
    )
    return Grid(
        columns=tuple(map(trimmed, columns)),
        lines=np.array(lines, dtype=np.intp),
        lengths=np.array(lengths, dtype=np.intp),
        places=np.array(places, dtype=np.intp),
        empty_lines=np.array(empty_lines, dtype=np.intp),
    )


def trimmed(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(pc.utf8_trim(cells, "\0\ufeff\u200b"))


def _transpose(rows: list[Sequence[str]]) -> list[pa.Array]:
    return [pa.array(cells, pa.string()) for cells in zip_longest(*rows, fillvalue="")]
