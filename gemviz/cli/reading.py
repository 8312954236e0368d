"""The options that correct how a table is read."""

import argparse
import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from gemviz.cli.terminal import progress_line
from gemviz.errors import InputError
from gemviz.files import read_bytes

if TYPE_CHECKING:
    from gemviz.tabular.reading import ReadOptions, Table


def add_reading_options(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("reading the file", "Each is worked out unless it is given.")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1250")
    group.add_argument("--separator", metavar="NAME", help="comma, semicolon, tab, bar or spaces")
    group.add_argument("--decimal", metavar="MARK", help="point or comma")
    group.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether columns have names"
    )
    group.add_argument("--skip-lines", type=int, metavar="N", help="lines above the table")
    group.add_argument("--header-rows", type=int, metavar="N", help="rows in the header")
    group.add_argument("--skip-footer", type=int, metavar="N", help="rows below the table")
    group.add_argument(
        "--missing",
        action="append",
        default=[],
        metavar="TEXT",
        help="one more text that marks a missing value; may be repeated",
    )
    return group


def reading_options(options: argparse.Namespace) -> "ReadOptions":
    from gemviz.tabular.reading import ReadOptions

    return ReadOptions(
        sheet=options.sheet,
        encoding=options.encoding,
        separator=options.separator,
        decimal=options.decimal,
        header=options.header,
        skip_lines=options.skip_lines,
        header_rows=options.header_rows,
        skip_footer=options.skip_footer,
        missing=tuple(options.missing),
    )


def read_file(file: str, reading: "ReadOptions", *, all_features: bool = False) -> "Table":
    """With `all_features`, a table that has far too many is refused at its first row."""
    from gemviz.tabular.reading.limits import MAX_BYTES, MAX_FEATURES
    from gemviz.tabular.reading.options import Question
    from gemviz.tabular.reading.table import parse_table

    def check_width(columns: int) -> None:
        # Only a full reading tells which columns are IDs or empty, so leave room for those.
        if all_features and columns > 2 * MAX_FEATURES:
            raise Question(
                f"There are {columns:,} columns, but the limit is {MAX_FEATURES:,} features. "
                "Choose fewer.",
                "features",
            )

    with progress_line("Reading") as progress:
        content = read_bytes(file, MAX_BYTES)
        return parse_table(content, Path(file).name, reading, progress, check_width)


@contextmanager
def naming_options(options: argparse.Namespace) -> Iterator[None]:
    """Add to a question the options of this command that answer it."""
    from gemviz.tabular.reading.options import Question

    try:
        yield
    except Question as question:
        known = [o for o in question.options if o.removeprefix("no-").replace("-", "_") in options]
        counts = [
            f"--{option.replace('_', '-')} {value}"
            for changes in question.answers.values()
            for option, value in changes.items()
            if type(value) is int and option in options
        ]
        if len(known) == 1 and counts:
            raise InputError(f"{question} Add {' or '.join(counts)}.") from question
        raise InputError(f"{question} See --{', --'.join(known)}.") from question


def comma_list(text: str) -> tuple[str, ...]:
    """Names separated by commas; one that holds a comma goes in double quotation marks."""
    cells = next(csv.reader([text.replace("\n", " ")], skipinitialspace=True), [])
    return tuple(cell.strip() for cell in cells if cell.strip())
