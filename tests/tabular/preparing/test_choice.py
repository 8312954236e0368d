import io
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from gemviz.errors import InputError
from gemviz.kernels import Kernel
from gemviz.tabular import Recipe
from gemviz.tabular.preparing.prepared import prepare
from gemviz.tabular.reading import parse_table
from tests.tabular.orchard import as_table, orchard

RNG = np.random.default_rng(0)


def prepared(frame=None, **recipe):
    return prepare(as_table(orchard() if frame is None else frame), Recipe(**recipe))


def test_defaults_are_the_last_column_and_all_others_but_the_id():
    found = prepared()
    assert (found.target.column, found.target.classes) == ("fruit", ("apple", "pear", "plum"))
    assert found.encoding.names == ["width", "soil", "mass"]
    assert "Left out: “id” (row numbers or IDs" in found.notes[0]


@pytest.mark.parametrize(
    ("name", "cells", "is_feature"),
    [
        ("", np.arange(1, 121), False),
        ("", RNG.integers(10**6, 10**7, 120), False),
        ("shuffled", RNG.permutation(120), False),
        ("index", np.arange(120) % 30, False),
        ("PatientID", RNG.integers(0, 10**4, 120), False),
        ("name", [f"tree {i}" for i in range(120)], False),
        ("picked", ["2024-01-02", "2024-01-03"] * 60, False),
        ("rare", [1.5] * 20 + [None] * 100, False),
        ("nothing", [None] * 120, False),
        ("acid", RNG.integers(0, 9, 120), True),
        ("mass index", RNG.integers(15, 40, 120), True),
        ("PatientNo", RNG.integers(0, 10**4, 120), False),
        ("patientid", RNG.integers(0, 10**4, 120), False),
        ("Sample code", RNG.integers(0, 10**4, 120), False),
        ("Sample code number", RNG.integers(0, 10**4, 120), False),
        ("plot_no", RNG.choice(10**4, 120, replace=False), False),
        ("treeid", RNG.choice(10**4, 120, replace=False), False),
        ("Unnamed: 0.1", RNG.integers(0, 50, 120), False),
        ("uric acid", RNG.choice(10**4, 120, replace=False), True),
        ("lipid", RNG.choice(10**4, 120, replace=False), True),
        ("region code", RNG.integers(0, 6, 120), True),
        ("subject", ["art", "law", "maths", "music", "physics", "zoology"] * 20, True),
        ("sorted income", np.sort(RNG.choice(10**6, 120, replace=False)), True),
        ("participant", np.sort(RNG.choice(10**6, 120, replace=False)), False),
        ("countdown", np.arange(120)[::-1] * 7, False),
        ("one slip", np.r_[1:11, 10, 12:121], False),
        ("blocks", np.r_[2001:2061, 1001:1061], False),
        ("day", [20200101, 20200102] * 60, False),
        ("day", ["01-Jan-2020", "2 February 2020"] * 60, False),
        ("day", ["Jan 5, 2020", "Mar-20"] * 60, False),
        ("month", ["May", "June"] * 60, True),
        ("income", RNG.choice(10**6, 120, replace=False), True),
        ("sorted age", np.sort(RNG.integers(18, 90, 120)), True),
        ("sorted height", np.sort(RNG.normal(170, 9, 120).round(2)), True),
    ],
)
def test_what_is_left_out_by_default(name, cells, is_feature):
    frame = orchard().drop(columns="id")
    frame.insert(0, name, cells)
    assert (len(prepared(frame, assume_independent=True).encoding.features) == 4) == is_feature


@pytest.mark.parametrize("form", ["csv", "parquet", "xlsx", "csv twice"])
@pytest.mark.parametrize(
    "filtered",
    [
        lambda frame: frame,
        lambda frame: frame.sample(60, random_state=0),
        lambda frame: frame[frame.width > 7],
        lambda frame: pd.concat([frame[:60], frame[60:].reset_index(drop=True)]),
        lambda frame: frame.set_axis(RNG.normal(size=len(frame))),
    ],
)
def test_the_index_of_pandas_is_neither_a_feature_nor_the_label(form, filtered):
    frame, file = filtered(orchard().drop(columns="id")), io.BytesIO()
    if form == "csv twice":
        frame = pd.read_csv(io.StringIO(frame.to_csv()))
    {"parquet": frame.to_parquet, "xlsx": frame.to_excel}.get(form, frame.to_csv)(file)
    found = prepare(parse_table(file.getvalue(), "saved"), Recipe())
    assert (found.target.column, found.encoding.names) == ("fruit", ["width", "soil", "mass"])
    assert found.cautions == ()


@pytest.mark.parametrize("index", ["soil", ["soil", "id"]])
def test_a_named_index_is_not_the_label_of_a_parquet_file(index):
    table = parse_table(orchard().set_index(index).to_parquet(), "saved")
    found = prepare(table, Recipe())
    assert (found.target.column, found.encoding.names) == ("fruit", ["width", "mass"])
    assert found.cautions == ()


def test_whole_numbers_that_hardly_repeat_are_used_with_a_note():
    found = prepared(orchard().assign(id=RNG.choice(10**6, 120)).rename(columns={"id": "tag"}))
    assert "tag" in found.encoding.names
    assert any("may be an ID: “tag”" in note for note in found.notes)


@pytest.mark.parametrize("ascending", [True, False])
@pytest.mark.parametrize("unit", [1, 0.01])
def test_sorting_by_a_measurement_changes_no_feature_but_earns_a_caution(ascending, unit):
    frame = orchard().drop(columns="id")
    frame.insert(0, "income", RNG.choice(10**5, 120, replace=False) * unit)
    shuffled, ordered = prepared(frame), prepared(frame.sort_values("income", ascending=ascending))
    assert ordered.encoding.names == shuffled.encoding.names == ["income", "width", "soil", "mass"]
    [caution] = ordered.cautions
    assert ("in the order of “income”" in caution, shuffled.cautions) == (True, ())


def test_a_kernel_must_opt_in_to_text_features():
    @dataclass(frozen=True)
    class Saddle(Kernel):
        def features(self, x):
            return np.vstack([x, x[0] * x[1]])

    with pytest.raises(InputError, match="Leave out the text features"):
        prepared().encoding.check_kernel(Saddle())
    prepared(features=("width", "mass")).encoding.check_kernel(Saddle())


def test_the_limit_on_columns_is_on_those_used():
    frame = pd.DataFrame(RNG.normal(size=(12, 1001)).round(2)).add_prefix("w")
    table = as_table(frame.assign(kind=["elm", "oak"] * 6))
    assert prepare(table, Recipe(features=("w1", "w2"))).encoding.names == ["w1", "w2"]
    with pytest.raises(InputError, match="1,001 features, but the limit is 1,000"):
        prepare(table, Recipe())


def test_a_hidden_column_is_neither_a_feature_nor_the_label():
    with pd.ExcelWriter(file := io.BytesIO(), engine="openpyxl") as book:
        orchard().assign(check=[0, 1] * 60).to_excel(book, index=False)
        book.book.active.column_dimensions["F"].hidden = True
    found = prepare(parse_table(file.getvalue(), "hidden.xlsx"), Recipe())
    assert (found.target.column, found.encoding.names) == ("fruit", ["width", "soil", "mass"])


def test_an_ordinary_table_gets_no_caution():
    assert prepared().cautions == ()


def test_a_mostly_missing_label_or_sample_is_pointed_out():
    frame = orchard().assign(remark=["ok", "recheck", None, None, None] * 24)
    with pytest.raises(InputError, match=r"missing in 70 of the 117 .*“soil”, “fruit”"):
        prepared(frame)
    [caution] = prepared(frame, label="fruit", features=("width", "remark")).cautions
    assert "Only 48 of 120 rows are complete" in caution


def test_odd_classes_are_noted():
    frame = orchard()
    frame.loc[[0, 1, 2], "fruit"] = ["-", "-", "0.49"]
    notes = " ".join(prepared(frame).notes)
    assert "a slip: “0.49”." in notes
    assert "no label: “-”." in notes


def test_a_decimal_mark_from_another_column_is_noted():
    frame = pd.DataFrame({"mass": ["1,924", "309"], "length": ["2,5", "3,1"], "y": ["a", "b"]})
    [note] = as_table(frame).notes
    assert "“mass”, “1,924” is read as 1.924, not 1924" in note
    assert as_table(frame, decimal="comma").notes == ()


def test_an_id_can_be_chosen_with_a_warning():
    assert "Used all the same: “id”" in prepared(features=("id", "width")).notes[0]


def test_only_rows_missing_a_chosen_column_are_dropped():
    assert set(range(120)) - set(prepared().usable) == {3, 5, 17}
    assert set(range(120)) - set(prepared(features=("2", "Soil")).usable) == {5}


def test_one_class_against_the_rest_and_a_threshold():
    frame = orchard().dropna()
    pears = prepared(frame, one_class=" PEAR")
    assert pears.target.classes == ("pear", "not pear")
    assert list(pears.labels) == list(frame.fruit != "pear")
    heavy = prepared(frame, label="mass", threshold=150)
    assert heavy.target.classes == ("below 150", "150 or more")
    assert list(heavy.labels) == list(frame.mass >= 150)


def test_numeric_labels_are_classes_by_value():
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5], "y": ["10", "2.0", "2", "+10"]})
    found = prepared(frame)
    assert (found.target.classes, list(found.labels)) == (("2", "10"), [1, 0, 0, 1])


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"label": "mass"}, "looks like a measurement"),
        ({"label": "id"}, "looks like a measurement"),
        ({"label": "colour"}, "no column “colour”"),
        ({"features": ("fruit",)}, "is the label"),
        ({"features": ()}, "at least one"),
        ({"one_class": "fig"}, "no class “fig”"),
        ({"threshold": 2.0}, "needs numbers"),
        ({"label": "mass", "threshold": 0.0}, "nothing to learn"),
        ({"set_aside": 95}, "per cent"),
        ({"seed": -1}, "seed"),
        ({"d": 0}, "d must be"),
    ],
)
def test_bad_choices_get_a_message(recipe, message):
    with pytest.raises(InputError, match=message):
        prepared(**recipe)


def test_a_doubtful_column_stops_only_a_model_that_uses_it():
    frame = orchard().astype({"mass": object})
    frame.loc[8, "mass"] = "heavy"
    with pytest.raises(InputError, match="line 10 has “heavy”"):
        prepared(frame)
    assert len(prepared(frame, features=("width",)).usable) == 119
