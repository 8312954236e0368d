"""Telling column names from data, and naming columns from a header of several rows."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gemviz.tabular.options import Question
from gemviz.tabular.reading.grid import Grid
from gemviz.tabular.reading.numbers import looks_like_number, read_numerals
from gemviz.tabular.reading.shape import Shape, filled

_ROWS_COMPARED = 50_000
_MOST_HEADER_ROWS = _WORDS_COMPARED = 10
_SYMBOL = (
    "[kcmµμunpdM]?(?:m|g|s|[lL]|mol|Hz|Pa|V|W|J|N|U|bar|cal)[23²³]?"
    "|h|min|sec|years?|days?|in|ft|lbs?|K|mmHg|ppm|ppb|bpm|rpm|dB|deg|EUR|USD"
)
_UNIT = re.compile(rf"[(\[]\D.*[)\]]|[-%$€£]?|°[CF]?|(?:{_SYMBOL})(?:/(?:{_SYMBOL}))?")


def recurring(grid: Grid, place: int, shape: Shape) -> list[bool]:
    """For each cell in a column of categories, whether it comes up again below. A name does not."""
    found = []
    for j, cell in enumerate(grid.row(place)):
        if j not in shape.numeric and cell.lower() not in shape.gaps:
            below = _below(grid, place, j)
            if 3 * pc.count_distinct(below).as_py() <= len(below):
                found.append(_is_among(cell, below))
    return found


def _below(grid: Grid, place: int, column: int) -> pa.Array:
    return pc.utf8_lower(grid.columns[column][place + 1 : place + _ROWS_COMPARED])


def _is_among(cell: str, cells: pa.Array) -> bool:
    return bool(pc.index(cells, cell.lower()).as_py() >= 0)


def is_header(grid: Grid, place: int, shape: Shape) -> bool:
    row = grid.row(place)
    categories = set(recurring(grid, place, shape))
    if shape.words(row) > shape.numbers(row):
        words = (j for j in sorted(shape.numeric)[:_WORDS_COMPARED] if row[j])
        like_data = categories == {True} or all(
            _is_among(row[j], _below(grid, place, j)) for j in words
        )
        # An index has no name, and where files were joined the whole header comes again.
        is_full = shape.is_full(row) or all(row[: shape.width][-filled(row) :])
        if is_full and (not like_data or grid.rows_equal_to(row).sum() > 1):
            return True
    elif not shape.numeric:
        if len(categories) < 2:
            return True not in categories
    elif _counts_columns(row):
        again = (_is_among(cell, _below(grid, place, j)) for j, cell in enumerate(row))
        if not all(again) and True not in categories:
            return True
    elif not (shape.words(row) or categories == {False} or _far_out(grid, place, shape)):
        return False
    raise Question(
        f"Line {grid.lines[place]:,} ({', '.join(row[:6])[:80]}) could be column names or data. "
        "Say whether the table has a header.",
        "header",
        "no-header",
        answers={"It holds column names": {"header": True}, "It is data": {"header": False}},
    )


def _counts_columns(row: list[str]) -> bool:
    """pandas numbers the columns that it has no names for: 0, 1, 2, and perhaps then "label"."""
    cells = [cell for cell in row if cell]
    counted = cells if cells and looks_like_number(cells[-1]) else cells[:-1]
    return len(cells) > 2 and counted == [str(j) for j in range(len(counted))]


def _far_out(grid: Grid, place: int, shape: Shape) -> bool:
    """Whether the row is numbers that are unlike all those under them, as years for names are."""
    row = grid.row(place)
    for j in shape.numeric:
        value = read_numerals(pa.array([row[j]])).values("point")[0]
        others = read_numerals(_below(grid, place, j)).values("point")
        others = others[~np.isnan(others)] / 4  # so that no difference overflows
        if len(others) < 10 or not abs(value / 4 - others[0]) > 2 * np.ptp(others):
            return False
    return len(shape.numeric) > 1


def rows_unlike_data(grid: Grid, start: int, stop: int, shape: Shape) -> int:
    """How many rows from `start` on have words for numbers, or categories that no other row has."""
    count = 0
    for place in range(start, min(stop - 1, start + _MOST_HEADER_ROWS)):
        row = grid.row(place)
        if shape.numbers(row) and shape.words(row) <= 2 * shape.numbers(row):
            break
        categories = recurring(grid, place, shape)
        # One rare category is no sign, unless a header has already begun.
        if any(categories) or not (shape.words(row) or len(categories) > (count == 0)):
            break
        count += 1
    return count


def is_units(row: list[str]) -> bool:
    return all(map(_UNIT.fullmatch, row))


def completes(names: list[str], other: list[str], shape: Shape) -> bool:
    """Whether another row has words for columns that `names` leaves blank or gives one name."""
    counts = Counter(names)
    pairs = enumerate(zip(names[: shape.width], other, strict=False))
    gaps = [j for j, (name, word) in pairs if word and (not name or counts[name] > 1)]
    return any(gaps) and not shape.numbers(other)


def joined_names(rows: list[list[str]]) -> list[str]:
    """The first row names the columns, and lower rows join in where it does not tell them apart."""
    names = list(rows[0])
    for lower in rows[1:]:
        for j in range(1, len(names)):
            # A group's name stands over its first column only.
            if not names[j] and lower[j] and lower[j - 1]:
                names[j] = names[j - 1]
        counts = Counter(names)
        names = [
            name if name and (counts[name] == 1 or name == word) else f"{name} {word}".strip()
            for name, word in zip(names, lower, strict=True)
        ]
    return names
