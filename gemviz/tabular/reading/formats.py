"""Telling a file's format from its contents, and handing it to the reader of that format."""

from dataclasses import dataclass, replace

from gemviz.progress import Progress
from gemviz.tabular.reading import declared
from gemviz.tabular.reading.body import Body, cut_body
from gemviz.tabular.reading.delimited import decode, find_separator, split_text
from gemviz.tabular.reading.grid import WidthCheck
from gemviz.tabular.reading.layout import find_layout
from gemviz.tabular.reading.options import ReadOptions

# How files of these formats begin.
WORKBOOK, PARQUET = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), b"PAR1"
TEXT, LIBSVM = "text", "LIBSVM"


@dataclass(frozen=True)
class Reading:
    """What the file was understood to be. Fields that its format lacks are None."""

    format: str
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    header: bool = True
    decimal: str | None = None

    def __str__(self) -> str:
        parts = [
            f"{self.encoding.upper()} {self.format}" if self.encoding else self.format,
            self.separator and f"separated by {self.separator.removesuffix('s')}s",
            self.sheet and f"sheet “{self.sheet}”",
            self.format != LIBSVM and ("with a header" if self.header else "no header"),
            self.decimal == "comma" and "decimal comma",
        ]
        return ", ".join(part for part in parts if part)


def read_body(
    content: bytes, options: ReadOptions, progress: Progress, check_width: WidthCheck
) -> tuple[Body, Reading]:
    # These formats' libraries are slow to import.
    if content.startswith(PARQUET) and b"\0" in content:
        from gemviz.tabular.reading.parquet import read_parquet

        return read_parquet(content), Reading("Parquet")
    if content.startswith(WORKBOOK):
        from gemviz.tabular.reading.workbook import read_sheet

        sheet = read_sheet(content, options.sheet, progress)
        body = cut_body(sheet.grid, find_layout(sheet.grid, options), None)
        reading = Reading(sheet.format, sheet=sheet.name, sheets=sheet.all_names)
        return replace(body, notes=(*sheet.notes, *body.notes)), reading
    text, encoding = decode(content, options.encoding)
    skipped = options.skip_lines or 0
    if not skipped and declared.is_arff(text):
        body, reading = declared.read_arff(text, progress), Reading("ARFF", encoding)
    elif not (skipped or options.separator) and declared.is_libsvm(text):
        body, reading = declared.read_libsvm(text, progress), Reading(LIBSVM, encoding)
    else:
        separator = options.separator or find_separator(text, skipped)
        grid = split_text(text, separator, skipped, progress, check_width)
        body = cut_body(grid, find_layout(grid, options), separator)
        reading = Reading(TEXT, encoding, separator)
    if options.encoding or encoding.startswith(("utf", "ascii")):
        return body, reading
    note = f"The encoding is taken to be {encoding}: check any accented letters."
    return replace(body, notes=(note, *body.notes)), reading
