"""Small invented files, each untidy in one way, through the commands."""

import csv
import io
import json

import pytest

from gemviz.cli import main
from gemviz.tabular import load_model, read_table
from tests.tabular.reading.cells import FILES


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.chdir(FILES)

    def run(command, succeeds=True):
        status = main(command.split())
        out, err = capsys.readouterr()
        assert (status == 0) == succeeds, err
        return out if succeeds else " ".join(err.split())

    return run


@pytest.fixture
def predicted(run, tmp_path):
    def predicted(training, new, separator=","):
        run(f"certify {training} --save {tmp_path}/m.json")
        text = run(f"predict {tmp_path}/m.json {new}")
        return list(csv.DictReader(io.StringIO(text), delimiter=separator))

    return predicted


SAPLINGS = {"rows": 24, "rows_dropped": 0, "label": "kind"}
RIGHT_RESULTS = {
    "utf8-symbols.csv": {"classes": {"≥50", "≤49"}},
    "multi-line-cell.csv": {"rows": 60},
    "missing-code.csv --missing=-999": {"rows": 57},
    "first-record.csv --missing <0.1": {"rows": 60, "rows_dropped": 1},
    "mean-sd-rows.csv": {"rows": 24, "classes": {"0", "1"}},
    "hidden-sheet.xlsx": SAPLINGS,
    "hidden-rows.xlsx": SAPLINGS,
    "merged-label.xlsx": SAPLINGS,
    "two-row-header.xlsx": {"features": ["Blood Glucose", "Blood Delta", "Site"]},
    "arff-attribute-as-header.arff": SAPLINGS | {"features": ["length", "mass"]},
    "arff-commented.arff": SAPLINGS | {"features": ["m0", "m1", "m2", "m3"]},
    "libsvm-sparse.txt": {"rows": 24, "label": "label", "classes": {"-1", "1"}},
    "keel-preamble.dat --skip-lines 7": {"rows": 24},
    "orange-words.tab --header-rows 3": SAPLINGS | {"classes": {"elm", "oak"}},
    "orange-numbers.tab --header-rows 3": SAPLINGS | {"classes": {"elm", "oak"}},
    "qualtrics-three-headers.csv --header-rows 3": {"rows": 24, "label": "Q3"},
}


@pytest.mark.parametrize("arguments", RIGHT_RESULTS)
def test_the_right_rows_and_columns_are_certified(run, arguments):
    found = json.loads(run(f"certify {arguments} --json"))
    found["classes"] = set(found["classes"])
    assert {key: found[key] for key in RIGHT_RESULTS[arguments]} == RIGHT_RESULTS[arguments]


@pytest.mark.parametrize(
    ("name", "offer"),
    [
        ("first-record.csv", "line 2 has “<0.1”"),
        ("keel-preamble.dat", "--skip-lines 7"),
        ("orange-words.tab", "--header-rows 3"),
        ("orange-numbers.tab", "--header-rows 3"),
        ("qualtrics-three-headers.csv", "--header-rows 3"),
    ],
)
def test_a_question_offers_its_answer(run, name, offer):
    assert offer in run(f"certify {name}", succeeds=False)


def test_hidden_rows_are_counted(run):
    assert "8 hidden rows" in run("certify hidden-rows.xlsx")


def test_the_saved_certificate_names_the_sheet(run, tmp_path):
    run(f"certify hidden-sheet.xlsx --save {tmp_path}/m.json")
    assert load_model(tmp_path / "m.json").provenance.sheet == "Sheet2"


def test_a_code_is_the_same_category_with_a_decimal_point(run):
    found = run("certify codes-as-text.csv --as-text site --test codes-as-text.new.csv --json")
    assert json.loads(found)["test"]["overall"] == {"rows": 20, "wrong": 1, "abstained": 0}


def test_a_model_remembers_that_points_marked_thousands(run, tmp_path):
    run(f"certify thousands-point.csv --save {tmp_path}/m.json")
    found = load_model(tmp_path / "m.json").predict(read_table("thousands-point.new.csv"))
    assert found.values.tolist() == [[3100, 40], [2400, 35]]


def test_a_last_record_with_few_values_is_predicted(predicted):
    rows = predicted("last-record.csv", "last-record.new.csv")
    assert [row["tag"] for row in rows] == ["T1", "T2", "T3", "T4", "T5", "T6"]
    assert rows[-1]["status"] == "missing value"


def test_durations_are_the_same_in_any_unit(predicted):
    new = predicted("durations.parquet --not-id wait", "durations.new.parquet")
    assert new == predicted("durations.parquet --not-id wait", "durations.parquet")
