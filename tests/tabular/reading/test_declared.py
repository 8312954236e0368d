"""ARFF and LIBSVM."""

import pytest

from gemviz.errors import InputError
from gemviz.tabular import certify_table
from tests.tabular.reading.cells import read, values

PREAMBLE = """% A comment, with commas
@RELATION 'young trees'

@ATTRIBUTE 'stem length'\tREAL
@attribute site {1,2,3}
@attribute planted date "yyyy-MM-dd"
@attribute kind {'red oak', elm}
@DATA
"""
ARFF = PREAMBLE + "1.234,2,2024-05-01,'red oak'\n% another\n\n?,3,2024-05-02,elm\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_arff_declares_its_names_and_categories(newline, encoding):
    table = read(ARFF.replace("\n", newline).encode(encoding))
    assert {column.name: values(column) for column in table.columns} == {
        "stem length": [1.234, None],
        "site": ["2", "3"],
        "planted": ["2024-05-01", "2024-05-02"],
        "kind": ["red oak", "elm"],
    }
    assert table.lines.tolist() == [9, 12]


def test_sparse_arff_leaves_out_zeros_and_first_categories():
    text = "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n{0 1.5}\n{1 b}\n"
    assert [values(column) for column in read(text).columns] == [[1.5, 0], ["a", "b"]]


def test_arff_integers_are_not_cut_to_whole_numbers():
    text = "@relation r\n@attribute x integer\n@attribute y {a,b}\n@data\n1.5,a\n2,b\n"
    assert values(read(text).column("x")) == [1.5, 2]


def test_libsvm_has_its_label_first_and_zeros_for_absent_indices():
    table = read("# made up\n-1\n+1 qid:4 1:1.234 3:2e3 # a remark\n\n-1 2:5\n")
    assert (table.label, table.names) == ("label", ["label", *(f"feature {j}" for j in "123")])
    assert list(map(values, table.columns)) == [[-1, 1, -1], [0, 1.234, 0], [0, 0, 5], [0, 2000, 0]]
    assert table.lines.tolist() == [2, 3, 5]


def test_a_new_libsvm_file_need_not_reach_the_model_s_last_index():
    model = certify_table(read("1 0:1.5 3:2.5\n2 1:4.5 2:1.5\n1 0:1.7 3:2.1\n2 1:4.1 2:1.1\n"))
    assert model.predict(read("1 1:4.5\n")).values.tolist() == [[0, 4.5, 0, 0]]


def test_times_of_day_are_not_libsvm():
    assert read("1 08:30\n2 09:15\n3 10:45\n").reading.format == "text"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PREAMBLE, "no rows of data"),
        (ARFF.replace(",elm", ",ash"), "Line 12 is not valid ARFF"),
        (ARFF.replace("?,3,", "3,"), "Line 12 is not valid ARFF"),
        ("1 1:2\n2 3:1 2:1\n", "begins as LIBSVM"),
        ("1 1:2\n2 1:x\n", "begins as LIBSVM"),
        ("1 1:2\n2 2000000000:1\n", "more columns than the limit"),
    ],
)
def test_bad_files_get_a_message(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_arff_takes_the_liberties_that_weka_does():
    table = read(
        "@relation steel beams % a remark\n@attribute length numeric % metres\n"
        "@attribute\twidth integer [0,9]\n@attribute state{cracked 'a % b' , 50%}% it's so\n@data\n"
        "1.5\t2\tcracked% twice, by hand\n2.5  3 'a % b' % it's odd\n3.5 , ?, 50%\n"
        "{0 4.5} % sparse\n"
    )
    assert {column.name: values(column) for column in table.columns} == {
        "length": [1.5, 2.5, 3.5, 4.5],
        "width": [2, 3, None, 0],
        "state": ["cracked", "a % b", "50%", "cracked"],
    }


@pytest.mark.parametrize(
    ("kind", "classes"), [("{C,c,G}", "C c G"), ("{NA,EU,null}", "NA EU null"), ("string", "NA EU")]
)
def test_declared_classes_stay_in_the_table_and_in_its_model(kind, classes):
    classes = classes.split()
    rows = "".join(f"{10 * j + i / 8},{name}\n" for i in range(4) for j, name in enumerate(classes))
    table = read(f"@relation r\n@attribute x real\n@attribute y {kind}\n@data\n{rows}0.7,?\n")
    assert values(table.column("y")) == [*classes * 4, None]
    model = certify_table(
        read(f"@relation r\n@attribute x real\n@attribute y {kind}\n@data\n{rows}")
    )
    again = read("x,y\n" + rows)
    assert values(again.reread(again.column("y"), model.reading, True)) == classes * 4


def test_a_declared_class_can_still_be_named_as_missing():
    text = "@relation r\n@attribute y {NA,EU}\n@data\nNA\nEU\n"
    assert values(read(text, missing=("NA",)).column("y")) == [None, "EU"]


@pytest.mark.parametrize("gap", ["nan", "NaN", "-nan"])
def test_libsvm_may_begin_with_a_gap(gap):
    table = read(f"1 1:{gap} 2:3\n2 1:4 2:5\n")
    assert list(map(values, table.columns)) == [[1, 2], [None, 4], [3, 5]]


@pytest.mark.parametrize("first", ["1 1:? 2:3", "1,2 1:4 2:3", "oak 1:4 2:3"])
def test_what_is_nearly_libsvm_is_not_read_as_text(first):
    with pytest.raises(InputError, match="begins as LIBSVM"):
        read(f"{first}\n2 1:4 2:5\n")
