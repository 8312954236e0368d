"""Delimited text: from bytes to a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from statistics import fmean

from charset_normalizer import from_bytes
from clevercsv.detect_type import type_score
from clevercsv.dialect import SimpleDialect

from gemviz.data.tables.grid import Grid, collect_grid
from gemviz.data.tables.limits import MAX_ROWS
from gemviz.data.tables.numbers import looks_like_number
from gemviz.data.tables.options import SEPARATORS
from gemviz.errors import InputError

# Left to choose among all code pages, the detector takes Western text for rarer ones.
_LIKELY_ENCODINGS = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1251", "cp932", "cp949", "gb18030"),
]
_MARKUP = re.compile(r'\s*(?:\[\s*[\[{]|\{\s*"|<(?:!doctype|html|table|\?xml))', re.IGNORECASE)
_MOST_LINES = 4 * MAX_ROWS
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 60_000


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text and the name of its encoding."""
    if encoding is not None:
        try:
            return content.decode(encoding), encoding
        except (LookupError, ValueError) as error:
            raise InputError(f"The file cannot be read as {encoding}: {error}.") from error
    match = from_bytes(content, cp_isolation=_LIKELY_ENCODINGS).best()
    if match is None:
        raise InputError(
            "The file is not xlsx, Parquet or text in a known encoding. "
            "Save it as CSV in UTF-8, or name its encoding."
        )
    return str(match), match.encoding.replace("_", "-")


def check_text(text: str) -> None:
    if _MARKUP.match(text):
        raise InputError("The file is JSON, HTML or XML. Save the table as CSV, xlsx or Parquet.")
    if max(text.count("\n"), text.count("\r")) > _MOST_LINES:
        raise InputError(f"The file has too many lines for the limit of {MAX_ROWS:,} rows.")


def find_separator(text: str) -> str:
    """The name of the separator that gives the most regular table of the most plausible cells."""
    lines = [line.strip(" ") for line in text[:_SAMPLE_CHARACTERS].splitlines() if line.strip()]
    sample = re.sub(" +", " ", "\n".join(lines[:_SAMPLE_LINES]).replace("\0", ""))
    # Spaces beside another separator are padding.
    sample = re.sub(r" ?([\t;|,]) ?", r"\1", sample)
    present = [name for name, mark in SEPARATORS.items() if mark in sample]
    return max(present, key=lambda name: _merit(sample, SEPARATORS[name]), default="comma")


def _merit(sample: str, mark: str) -> float:
    """CleverCSV's own choice favours many columns, and so splits text at its spaces."""
    rows = [row for row in csv.reader(io.StringIO(sample), delimiter=mark) if len(row) > 1]
    if not rows:
        return 0.0
    [(_, regular_rows)] = Counter(map(len, rows)).most_common(1)
    numbers = fmean(looks_like_number(cell) for row in rows for cell in row)
    return regular_rows * (0.5 + numbers) * (0.1 + type_score(sample, SimpleDialect(mark, '"', "")))


def split_text(text: str, separator: str) -> Grid:
    rows = _numbered_rows(text, separator)
    if separator == "tab":
        lengths = Counter(
            len(row) for _, row in islice(_numbered_rows(text, separator), 200) if row
        )
        width = max(lengths, key=lambda length: lengths[length], default=0)
        rows = ((line, _without_doubled_tabs(row, width)) for line, row in rows)
    return collect_grid(rows)


def _numbered_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if separator == "spaces":
        # numpy.savetxt puts "# " before the column names.
        lines = (line.replace("\t", " ").strip().removeprefix("# ") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=SEPARATORS[separator], skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if reader.line_num > line:
                _check_quotes(row, line, SEPARATORS[separator])
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line:,} cannot be read ({error}). Look for a quotation mark that is not closed."
        ) from error


def _check_quotes(row: list[str], line: int, mark: str) -> None:
    """A cell may span lines, but one that swallows whole rows comes from a stray quotation mark."""
    for cell in row:
        swallowed = cell.split("\n")[1:-1]
        if swallowed and all(part.count(mark) >= max(1, len(row) - 1) for part in swallowed):
            raise InputError(
                f"A quotation mark on line {line:,} is not closed. Remove or close it."
            )


def _without_doubled_tabs(row: list[str], width: int) -> list[str]:
    """Tabs typed to line columns up are dropped, if that leaves exactly a full row."""
    if len(row) <= width:
        return row
    filled = [cell for cell in row if cell.strip()]
    return filled if len(filled) == width else row
