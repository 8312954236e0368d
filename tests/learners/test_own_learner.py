"""A learner that is added as the manual says, with no blueprint."""

from dataclasses import replace

import pandas as pd
import pytest

from gemviz.cli import main
from gemviz.data import load_sample
from gemviz.errors import InputError
from gemviz.experiments.outcome import same_classifier
from gemviz.learners.catalogue import LEARNERS
from gemviz.report import render_report
from gemviz.tabular import Recipe, certify_table, read_table, save_model
from tests.examples import SmallestBox

SAMPLE = load_sample("disc", n=150)


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setitem(LEARNERS, SmallestBox.name, SmallestBox)
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(SAMPLE.X, columns=["u", "v"]).assign(y=SAMPLE.y).to_csv("disc.csv", index=False)
    return read_table("disc.csv")


def test_it_certifies_a_table_and_only_saving_is_refused(table):
    model = certify_table(table, Recipe(learner=SmallestBox.name))
    assert 4 <= model.certificate.k < 30
    assert model.score(model.predict(table)).overall.wrong < model.certificate.k
    assert "Smallest box" in render_report(model)
    with pytest.raises(InputError, match="cannot be saved"):
        save_model(model, "model.json")


def test_the_shell_refuses_to_save_before_it_fits(table, capsys):
    command = ["certify", "disc.csv", "--learner", SmallestBox.name]
    assert main([*command, "--save", "model.json"]) == 1
    assert "confidence" not in capsys.readouterr().out
    assert main(command) == 0


def test_a_hand_edit_can_be_judged():
    def fit(points):
        return SmallestBox().fit(replace(SAMPLE, points=points).training(0))

    assert same_classifier(fit(SAMPLE.points), fit(SAMPLE.points.copy()))
    assert not same_classifier(fit(SAMPLE.points), fit(SAMPLE.points / 2))
