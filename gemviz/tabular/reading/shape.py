"""What a row of data looks like in a file, so that other rows can be told from it."""

import re
from dataclasses import dataclass
from statistics import median_high

from gemviz.tabular.options import ReadOptions
from gemviz.tabular.reading.columns import GAPS_AMONG_NUMBERS, MISSING
from gemviz.tabular.reading.grid import UNSAVED, Grid
from gemviz.tabular.reading.numbers import looks_like_number

_MARKED_NOTE = re.compile(r"(?:[*†‡]+ ?|# )[^\W\d]|(source|note)s? ?:", re.IGNORECASE)
# A line drawn across the table, such as ------, or a code fence with its language.
_RULE = re.compile(r"([-=_*#])\1{2,}|(`{3,}|~{3,}) ?\w*")
_ROWS_TYPED = 40


@dataclass(frozen=True)
class Shape:
    """A typical row's count of filled cells and its width, and which columns hold numbers."""

    filled: int
    width: int
    numeric: frozenset[int]
    gaps: frozenset[str]

    def numbers(self, row: list[str]) -> int:
        """How many cells hold numbers, or limits such as <0.1, where the data has numbers."""
        return sum(looks_like_number(row[j].lstrip("<>=≤≥~")) for j in self.numeric)

    def words(self, row: list[str]) -> int:
        """How many cells hold words where the data has numbers."""
        return sum(row[j].lower() not in self.gaps for j in self.numeric) - self.numbers(row)

    def is_full(self, row: list[str]) -> bool:
        return filled(row) >= max(self.filled - 1, min(self.filled, 2))

    def is_title(self, row: list[str]) -> bool:
        """Whether a row above a repeated header is no record."""
        return not self.numbers(row) and (filled(row) == 1 < self.width or self.words(row) > 0)

    def is_note(self, grid: Grid, place: int, set_apart: bool) -> bool:
        """Whether a row is a title, rule or footnote for certain. Few values do not make it one."""
        row = grid.row(place)
        if self.numbers(row) or (self.is_full(row) and filled(row) >= self.width):
            return False
        text = " ".join(row).strip()
        sentence = filled(row) == 1 and " " in text
        has_no_cells = grid.lengths[place] == 1 and 0 in self.numeric
        marked = _MARKED_NOTE.match(text) and (filled(row) == 1 or extent(row) < self.width)
        return bool(marked or _RULE.fullmatch(text) or (sentence and (set_apart or has_no_cells)))


def shape_of(rows: list[list[str]], options: ReadOptions) -> Shape:
    marks = {text.lower() for text in (*options.missing, UNSAVED) if not looks_like_number(text)}
    gaps = MISSING | GAPS_AMONG_NUMBERS | marks
    numeric = set()
    for j, cells in enumerate(zip(*rows[:_ROWS_TYPED], strict=True)):
        values = [cell for cell in cells if cell.lower() not in gaps]
        if 2 * sum(map(looks_like_number, values)) > len(values):
            numeric.add(j)
    return Shape(
        median_high(map(filled, rows)), median_high(map(extent, rows)), frozenset(numeric), gaps
    )


def filled(row: list[str]) -> int:
    return sum(map(bool, row))


def extent(row: list[str]) -> int:
    return max((j + 1 for j, cell in enumerate(row) if cell), default=0)


def quoted(row: list[str]) -> str:
    return f"“{' '.join(' '.join(row).split())[:60]}”"
