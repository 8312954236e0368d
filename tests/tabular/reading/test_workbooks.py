"""Workbooks read as a spreadsheet shows them."""

import io
import re
import zipfile

import numpy as np
import pytest

from gemviz.errors import InputError
from gemviz.tabular.reading import grid as limits
from tests.tabular.reading.cells import book_of, file_bytes, read, rezipped, saved, values, workbook
from tests.tabular.reading.saplings import KINDS, LENGTHS, NAMES, saplings

DATA = [["x", "y", "kind"], [1.234, "2,5", "a"], [0.1 + 0.7, "3,125", "b"], [None, "4", "a"]]
SHEET = "xl/worksheets/sheet1.xml"
BY_LIBREOFFICE = ["saplings.xlsx", "saplings.xls", "saplings.ods"]


def saplings_table(name, **options):
    return read(saved(saplings()) if name == "openpyxl" else file_bytes(name), **options)


@pytest.mark.parametrize("name", ["openpyxl", *BY_LIBREOFFICE])
def test_every_writer_and_format_gives_the_same_cells(name):
    table = saplings_table(name)
    assert (table.title, table.names) == ("t.csv, sheet “Plots & trees”", NAMES)
    assert table.lines.tolist() == list(range(3, 15))
    assert values(table.column("length")) == LENGTHS
    assert values(table.column("kind")) == KINDS
    assert values(table.column("wait")) == [5 * 3600 * i + 30 for i in range(12)]
    assert values(table.column("day"))[0] == "2024-03-01"
    assert values(table.column("remark"))[0] == "two\nlines"


@pytest.mark.parametrize("name", BY_LIBREOFFICE)
def test_a_formula_gives_its_saved_value_and_an_error_is_missing(name):
    table = saplings_table(name)
    assert values(table.column("double")) == [2 * length for length in LENGTHS]
    assert values(table.column("ratio"))[:3] == [None, 1, 0.5]


@pytest.mark.parametrize("name", ["openpyxl", "saplings.xlsx", "saplings.ods"])
def test_what_is_hidden_is_said(name):
    table = saplings_table(name)
    assert [column.name for column in table.columns if column.hidden] == ["secret"]
    assert "2 hidden rows are read like the others, starting at line 5" in " ".join(table.notes)


def test_an_xls_file_warns_that_it_may_hide_some():
    assert "any hidden rows and columns" in " ".join(saplings_table("saplings.xls").notes)


def test_a_formula_with_no_saved_value_is_asked_about():
    table = saplings_table("openpyxl")
    assert [column.name for column in table.columns if column.fault] == ["double", "ratio"]
    assert "line 3 is a formula with no saved value" in str(table.column("double").doubt)
    assert saplings_table("openpyxl", missing=("#UNSAVED",)).column("double").kind == "empty"


def test_zeros_saved_in_place_of_formulas_values_are_not_believed():
    content = workbook(data=[["x", "y"], [1, "=A2"], [2, "=A3"]])
    zeros = rezipped(content, SHEET, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", xml))
    assert read(zeros).column("y").fault


@pytest.mark.parametrize("data_type", ["e", "s"])
@pytest.mark.parametrize("error", ["#SPILL!", "#CALC!", "#N/A"])
def test_errors_are_missing(error, data_type):
    book = book_of(data=[["x", "y"], [1, "a"], [error, "b"], [3, "a"]])
    book["data"]["A3"].data_type = data_type
    assert values(read(saved(book)).column("x")) == [1, None, 3]


def test_an_escaped_carriage_return_is_no_text():
    table = read(workbook(data=[["x_x000D_\n(mm)", "y"], [1, "oak_x000D_"], [2, "oak"]]))
    assert (table.names[0], values(table.column("y"))) == ("x (mm)", ["oak", "oak"])


def test_merged_names_stand_over_all_their_columns():
    rows = [["Blood", None, "Urine", None, "kind"], ["glucose", "iron", "glucose", "iron"]]
    book = book_of(data=[*rows, [1.5, 2, 3, 4, "a"], [2.5, 3, 4, 5, "b"]])
    for cells in ("A1:B1", "C1:D1", "E1:E2"):
        book["data"].merge_cells(cells)
    names = [f"{fluid} {what}" for fluid in ("Blood", "Urine") for what in ("glucose", "iron")]
    assert read(saved(book)).names == [*names, "kind"]


def test_stored_numbers_are_not_reread_in_the_convention_of_typed_ones():
    table = read(workbook(data=[["A title"], [], *DATA]))
    np.testing.assert_array_equal(table.column("x").numbers, [1.234, 0.1 + 0.7, np.nan])
    assert list(table.column("y").numbers) == [2.5, 3.125, 4]
    assert list(table.lines) == [4, 5, 6]


def test_the_sheet_is_chosen_or_else_found():
    content = workbook(notes=[["Read me"]], first=DATA, second=DATA[:3])
    found = read(content)
    assert (found.reading.sheet, len(found)) == ("first", 3)
    assert "“first” is read" in found.notes[0]
    assert len(read(content, sheet="second")) == 2
    assert len(saplings_table("openpyxl", sheet="Draft", header=False)) == 40
    with pytest.raises(InputError, match="no sheet “third”"):
        read(content, sheet="third")


def test_a_stray_cell_far_out_is_refused_before_the_sheet_is_loaded():
    book = book_of(stray=DATA, data=DATA)
    book["stray"]["XFD1000000"] = 1
    with pytest.raises(InputError, match=r"Sheet “stray”.*row 1,000,000 and column 16,384"):
        read(saved(book))
    assert len(read(saved(book), sheet="data")) == 3


def test_too_many_rows_are_refused_before_the_sheet_is_loaded(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 50)
    unloadable = rezipped(workbook(data=[[1]] * 200), SHEET, lambda xml: xml[:-100])
    with pytest.raises(InputError, match="more rows than the limit of 50"):
        read(unloadable)


def test_a_workbook_that_unpacks_past_the_limit():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(SHEET, b" " * (51 * 2**20))
    with pytest.raises(InputError, match=r"Unpacked.*50 MB"):
        read(file.getvalue())


@pytest.mark.parametrize("name", BY_LIBREOFFICE)
def test_half_a_workbook_gets_a_message(name):
    with pytest.raises(InputError, match="damaged"):
        read(file_bytes(name)[:5000])
