"""CSV files in which a spreadsheet finds nothing to run."""

import csv
import io
import re
from collections.abc import Iterable, Mapping

# What a spreadsheet would run: anything after one of these signs, unless it is a plain number.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?\Z))")


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def to_csv(columns: Mapping[str, Iterable[object]]) -> str:
    """None becomes an empty cell, and numbers keep all their digits."""
    writer = csv.writer(file := io.StringIO(), lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows(map(_inert, row) for row in zip(*columns.values(), strict=True))
    return file.getvalue()
