"""No record is left out on a guess, and what is no record is not certified."""

import io

import pandas as pd
import pytest

from gemviz.tabular.options import Question
from tests.tabular.reading.cells import read, values, workbook

NAMES = ["tag", "length", "mass", "kind"]
HEADER = ",".join(NAMES) + "\n"
BODY = "".join(f"P{i},{1.5 * i},{3 * i % 7}.2,{'oak' if i % 2 else 'elm'}\n" for i in range(20))
FRAME = pd.read_csv(io.StringIO(HEADER + BODY))
SPARSE = [
    *("A1,,,", "Plot 1,,,", ",,,oak", ",,,ash", "A1,,,ash", "m,,,", ",4.5,,", "#12,,,"),
    *("A1,ND,ND,oak", ",<0.1,,oak", "A1,>5,<2,ash", ",-,-,ash", "*A1,,,oak", "A1"),
]


def question(content, **options):
    with pytest.raises(Question) as asked:
        read(content, **options)
    return asked.value


def sizes_by_answer(content):
    return [len(read(content, **changes)) for changes in question(content).answers.values()]


@pytest.mark.parametrize("record", SPARSE)
def test_a_first_or_last_record_with_few_values_stays(record):
    text = f"{HEADER}{record}\n{BODY}{record}\n"
    for content in (f"{HEADER}{record}\n{BODY}", f"{HEADER}{BODY}{record}\n", text):
        table = read(content)
        assert (table.names, len(table)) == (NAMES, content.count("\n") - 1)
    assert len(read(workbook(data=[line.split(",") for line in text.splitlines()]))) == 22


@pytest.mark.parametrize("record", ["A1,,,", ",,,oak", ",4.5,,", "Plot 1,,,"])
def test_without_a_header_too(record):
    assert len(read(f"{record}\n{BODY}{record}\n")) == 22


@pytest.mark.parametrize("header", [HEADER, ""])
@pytest.mark.parametrize(
    ("above", "below"),
    [("```csv", "```"), ("```", "```"), ("~~~ text", "~~~"), ("=" * 20, "-" * 20), ("", "***,,,")],
)
def test_a_fence_or_rule_around_the_table_is_no_record(above, below, header):
    clean, table = read(header + BODY), read(f"{above}\n{header}{BODY}{below}\n")
    assert table.names == clean.names
    assert list(map(values, table.columns)) == list(map(values, clean.columns))
    assert any(f"not read as data: “{below.rstrip(',')}”" in note for note in table.notes)


def test_a_record_of_words_does_not_displace_a_header_with_a_blank_corner():
    text = ",length,mass\nA1,ND,bdl\n" + FRAME[NAMES[:3]].to_csv(index=False, header=False)
    assert sizes_by_answer(text) == [20, 21]
    assert read(text, header_rows=1).names[1:] == ["length", "mass"]


@pytest.mark.parametrize("units", [",mm,g,", ",(cm),[kg],", ",mg/dL,µmol/L,", "-,°C,%,-"])
def test_a_row_of_units_is_part_of_the_header(units):
    table = read(f"{HEADER}{units}\n{BODY}")
    assert (table.names, len(table)) == (NAMES, 20)


@pytest.mark.parametrize(
    "more",
    [
        "A1,ND,bdl,ash\n",
        "string,continuous,continuous,discrete\nmeta,,,class\n",
        "Which plot?,How long is it?,How heavy?,Which kind?\n{a},{b},{c},{d}\n",
    ],
)
def test_other_rows_unlike_data_are_asked_about(more):
    text, rows = HEADER + more + BODY, more.count("\n")
    assert sizes_by_answer(text) == [20, 20 + rows]
    assert read(text, header_rows=1 + rows).names == NAMES


@pytest.mark.parametrize("upper", ["tag,Size,,kind", "tag,Size,Size,kind"])
def test_lower_rows_of_a_header_tell_columns_apart(upper):
    table = read(f"Spring survey\n\n{upper}\n,length,mass,\n{BODY}")
    assert (table.names, len(table)) == (["tag", "Size length", "Size mass", "kind"], 20)


SUMMARIES = {
    "totals": "Grand total:,285,63,\n",
    "mean and spread": "Mean (n=20),14.25,3.2,\nStd. Dev.,8.87,2.1,\n",
    "named in the last column": ",14.25,3.2,Mean\n,8.87,2.09,SD\n",
    "with a footnote": "\nAverage,14.3,3.2,\n* Measured in spring\n",
    "by pandas": FRAME.describe().assign(kind="").to_csv(header=False),
}


@pytest.mark.parametrize("form", SUMMARIES)
def test_summary_rows_that_add_up_are_left_out(form):
    assert len(read(HEADER + BODY + SUMMARIES[form])) == 20


@pytest.mark.parametrize(
    ("end", "sizes"),
    [
        ("Max,28.5,6.2,oak\n", [20, 21]),
        ("Total,3.5,1.2,oak\n", [20, 21]),
        ("Mean,14.25,3.2,\nSkew,0.0,0.1,\n", [20, 21]),
    ],
)
def test_what_may_be_a_summary_is_asked_about(end, sizes):
    assert sizes_by_answer(HEADER + BODY + end) == sizes


def test_records_named_like_summaries_among_others_stay():
    assert len(read(HEADER + BODY + "SD,3.5,1.2,oak\nMax,28.5,6.2,elm\nTX,1.5,2.2,oak\n")) == 23


def test_the_number_of_rows_below_the_table_can_be_given():
    assert len(read(HEADER + BODY + "Total,285,64,\n", skip_footer=0)) == 21
    assert values(read(HEADER + BODY, skip_footer=18).column("tag")) == ["P0", "P1"]
