import io

import numpy as np
import pandas as pd
import pytest

from gemviz.tabular import Recipe
from gemviz.tabular.preparing.ledger import Ledger
from gemviz.tabular.preparing.prepared import prepare
from gemviz.tabular.reading import parse_table
from tests.tabular.orchard import as_table, orchard


def prepared(frame, **recipe):
    return prepare(as_table(frame) if isinstance(frame, pd.DataFrame) else frame, Recipe(**recipe))


def as_workbook(frame):
    frame.to_excel(file := io.BytesIO(), index=False)
    return parse_table(file.getvalue(), "orchard.xlsx")


def having_certified(frame):
    ledger = Ledger()
    ledger.note_certificate(prepared(frame), "linear")
    return ledger


def test_trials_leave_the_other_rows_fresh_in_any_copy_of_the_table():
    ledger, tried = Ledger(), prepared(orchard(), set_aside=30)
    ledger.note_trial(tried, tried.split.aside)
    assert not ledger.seen_before(tried, "linear")
    assert not ledger.seen_before(prepared(as_workbook(orchard()), set_aside=40), "linear")
    assert ledger.seen_before(prepared(orchard(), set_aside=20), "linear")
    assert ledger.seen_before(prepared(orchard()[::-1], set_aside=30), "linear")


def test_a_repeat_is_harmless_until_something_else_has_been_certified():
    ledger, again = having_certified(orchard()), prepared(as_workbook(orchard()))
    assert not ledger.seen_before(again, "linear")
    assert ledger.seen_before(again, "lifted")
    ledger.note_certificate(again, "lifted")
    assert ledger.seen_before(prepared(orchard()), "linear")


@pytest.mark.parametrize(
    "changed",
    [
        lambda frame: frame.replace({frame.width[8]: 7.5}),
        lambda frame: frame.sort_values("width"),
        lambda frame: frame[:30],
        lambda frame: pd.concat([orchard(seed=1), frame]).assign(id=range(240)),
        lambda frame: frame.drop(columns="soil"),
        lambda frame: frame.rename(columns={"width": "breadth"}),
        lambda frame: frame[["mass", "width", "soil", "fruit"]],
        lambda frame: parse_table(frame.to_csv(sep=";", decimal=",").encode(), "other.csv"),
        lambda frame: parse_table(frame.to_csv(float_format="%.6f").encode(), "padded.csv"),
        lambda frame: parse_table(frame.to_parquet(), "orchard.parquet"),
        as_workbook,
    ],
)
def test_rows_are_known_again_in_another_file(changed):
    assert having_certified(orchard()).seen_before(prepared(changed(orchard())), "lifted")


def coarse(seed):
    answers = np.random.default_rng(seed).choice(["yes", "no"], (200, 5))
    return pd.DataFrame(answers, columns=list("abcde"))


def test_new_rows_are_fresh_even_if_coarse_ones_coincide():
    assert not having_certified(orchard()).seen_before(prepared(orchard(seed=1)), "lifted")
    ledger, corrected = having_certified(coarse(0)), coarse(0)
    assert not ledger.seen_before(prepared(coarse(1)), "lifted")
    corrected.loc[3, "a"] = "maybe"
    assert ledger.seen_before(prepared(corrected), "linear")
