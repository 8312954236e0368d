"""Any table reads back equal however it is written, and any damage gives a message."""

import csv
import io
from contextlib import contextmanager, suppress

import arff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file

from gemviz.errors import InputError
from gemviz.tabular import certify_table
from gemviz.tabular.model.predictions import Predictions
from gemviz.tabular.options import SEPARATORS, Question
from tests.tabular.reading.cells import book_of, file_bytes, parquet, read, rezipped, saved, values

NAMES = ["length", "Größe (mm)", "body mass", "a,b", 'the "kind"', "≥x", "=y", "t;u"]
WORDS = [
    "oak",
    "red elm",
    "a, b",
    "x;y",
    'say "so"',
    "one\ntwo",
    "≥50",
    "木",
    "=1+1",
    "it's",
    "p|q",
]
NUMBERS = st.one_of(
    st.integers(-2000, 2000).map(float),
    st.integers(-(10**6), 10**6).map(lambda thousandths: thousandths / 1000),
    st.floats(-1e20, 1e20).map(lambda value: float(f"{value:.15g}") + 0.0),
)


@st.composite
def tables(draw):
    """Columns by name. Any cell may be missing, but for the last column's and one in each other."""
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True))
    rows, columns = draw(st.integers(2, 12)), {}
    for name in names:
        cells = NUMBERS if draw(st.booleans()) else st.sampled_from(WORDS)
        gappy = cells if name == names[-1] else st.one_of(cells, st.none())
        columns[name] = draw(st.lists(gappy, min_size=rows, max_size=rows))
        columns[name][draw(st.integers(0, rows - 1))] = draw(cells)
    return columns


def rows_of(columns):
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


@st.composite
def delimited(draw, columns):
    """A file, and the options that describe it."""
    separator = draw(st.sampled_from(list(SEPARATORS)))
    decimal = draw(st.sampled_from(["point", "comma"]))
    gap = "NA" if separator == "spaces" else draw(st.sampled_from(["", "NA", "?"]))

    def spell(cell):
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", "," if decimal == "comma" else ".")
        return cell or gap

    csv.writer(
        file := io.StringIO(),
        delimiter=SEPARATORS[separator],
        lineterminator=draw(st.sampled_from(["\n", "\r\n"])),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    ).writerows(map(spell, row) for row in rows_of(columns))
    content = file.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))
    return content, {"separator": separator, "decimal": decimal, "header_rows": 1}


def as_xlsx(columns):
    book = book_of(data=rows_of(columns))
    for row in book["data"]:
        for cell in row:
            cell.data_type = cell.data_type.replace("f", "s")
    return saved(book)


def as_arff(columns):
    kinds = [
        (f"c{j}", "STRING" if any(isinstance(cell, str) for cell in cells) else "REAL")
        for j, cells in enumerate(columns.values())
    ]
    return arff.dumps({"relation": "r", "attributes": kinds, "data": rows_of(columns)[1:]})


def contents(table):
    return {column.name: values(column) for column in table.columns}


@contextmanager
def unless_ambiguous(columns):
    """A cell that spans lines can look like rows after a stray quotation mark."""
    try:
        yield
    except InputError as error:
        if not ("is not closed" in str(error) and any("one\ntwo" in c for c in columns.values())):
            raise


def assert_reads_back(content, columns, options):
    """Told how, it reads back equal. Left to itself it does too, or it asks."""
    assert contents(read(content, **options)) == columns
    with suppress(Question):
        table = read(content)
        # 1.234 is a fraction and 1,234 a question, so a doubt may rightly hold other values.
        sure = {c.name: values(c) if not c.doubt else columns.get(c.name) for c in table.columns}
        assert sure == columns


@given(tables(), st.data())
def test_delimited_text_reads_back(columns, data):
    content, options = data.draw(delimited(columns))
    with unless_ambiguous(columns):
        assert_reads_back(content, columns, options)


@given(tables())
def test_a_workbook_reads_back(columns):
    assert_reads_back(as_xlsx(columns), columns, {"header_rows": 1})


@given(tables())
def test_parquet_and_arff_read_back(columns):
    assert contents(read(parquet(**columns))) == columns
    assert list(contents(read(as_arff(columns))).values()) == list(columns.values())


@given(st.lists(st.tuples(NUMBERS, NUMBERS, NUMBERS.filter(bool)), min_size=1), st.booleans())
def test_libsvm_reads_back(rows, zero_based):
    rows = np.array([*rows, (1, 1, 1)])
    dump_svmlight_file(rows[:, 1:], rows[:, 0], file := io.BytesIO(), zero_based=zero_based)
    assert list(contents(read(file.getvalue())).values()) == rows.T.tolist()


@given(tables(), st.data())
def test_predictions_read_back(columns, data):
    with unless_ambiguous(columns):
        content, options = data.draw(delimited(columns))
        table = read(content, **options)
        codes = np.zeros(len(table), dtype=int)
        written = Predictions(table, TARGET, codes, codes, (), ()).to_csv()
        added = {"prediction": [1.5] * len(table), "status": ["predicted"] * len(table)}
        assert_reads_back(written, columns | added, options)


TARGET = certify_table(read("x,y\n1,1.5\n2,1.5\n3,2.5\n4,2.5\n")).target
WHOLE = {
    name: file_bytes(name)
    for name in (
        *("mean-sd-rows.csv", "multi-line-cell.csv", "orange-numbers.tab", "libsvm-sparse.txt"),
        *("arff-commented.arff", "durations.parquet"),
        *("saplings.xlsx", "saplings.xls", "saplings.ods"),
    )
}
PIECES = [
    *(bytes([byte]) for byte in b',;\t \n"\0\xff:<>#-'),
    b"1",
    b"2.5",
    b"9" * 9,
    b"NA",
    b"Total",
]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 2**20),
        st.sampled_from([0, 1, 1, 4, 40, 10**6]),
        st.one_of(st.sampled_from(PIECES), st.binary(max_size=4)),
    ),
    min_size=1,
    max_size=4,
)


def damaged(content, edits):
    for place, length, piece in edits:
        # Multiplied, so that small numbers reach all through the file.
        place = place * 7919 % (len(content) + 1)
        content = content[:place] + piece + content[place + length :]
    return content


def assert_read_or_refused(content, **options):
    try:
        table = read(content, **options)
    except InputError as error:
        message = str(error)
    else:
        message = str(table.reading)
        padded = table.for_prediction([])
        for column in padded.columns:
            again = padded.reread(column, table.conventions, as_text=False)
            assert len(values(column)) == len(values(again)) == len(padded) >= len(table) > 0
    assert message


@pytest.mark.parametrize("name", WHOLE)
@given(edits=EDITS)
def test_a_damaged_file_is_read_or_refused(name, edits):
    assert_read_or_refused(damaged(WHOLE[name], edits))


@pytest.mark.parametrize(
    ("name", "part"),
    [("saplings.xlsx", "xl/worksheets/sheet3.xml"), ("saplings.ods", "content.xml")],
)
@given(edits=EDITS)
def test_a_damaged_sheet_is_read_or_refused(name, part, edits):
    assert_read_or_refused(rezipped(WHOLE[name], part, lambda xml: damaged(xml, edits)))


COUNTS = st.one_of(st.none(), st.integers(0, 4), st.just(10**30))


@given(
    st.lists(st.sampled_from([*PIECES, b"\n", b",", b"a", "é".encode()]), max_size=40),
    st.fixed_dictionaries(
        {},
        optional={
            "header": st.booleans(),
            "separator": st.sampled_from(list(SEPARATORS)),
            "missing": st.tuples(st.text(max_size=3)),
        }
        | dict.fromkeys(["skip_lines", "header_rows", "skip_footer"], COUNTS),
    ),
)
def test_any_text_with_any_options_is_read_or_refused(pieces, options):
    assert_read_or_refused(b"".join(pieces), **options)
