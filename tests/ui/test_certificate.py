"""The card and the table of bounds, wherever a classifier abstains."""

import re

import pytest

from gemviz.data import load_sample
from gemviz.experiments.outcome import Outcome
from gemviz.experiments.truth import fresh_inputs
from gemviz.learners import GEM
from tests.pages import go, page_text, run_page, scenes
from tests.tabular.orchard import orchard
from tests.ui.your_data.test_page import Visitor, csv


@pytest.mark.parametrize("dataset", ["disc", "wine"])
def test_every_view_of_explore_gives_one_abstention_rate(dataset):
    app = run_page(dataset=dataset, d=4)
    step = scenes(app)[0]["steps"][-1]
    text = page_text(go(app, "explore", dataset=dataset, d=4, view="distances"))
    assert f"abstains on {step['abstention']['text']} of" in text
    assert step["statements"][0][4] in text


def test_the_true_rate_by_class_counts_abstentions():
    outcome = Outcome.of(load_sample("disc"), GEM(d=20), 0.01)
    inputs = fresh_inputs(outcome.sample.population)
    inside = outcome.sample.population.margin(*inputs.T) > 0
    missed = outcome.fit.classifier.predict(inputs[inside]) != 1
    found = outcome.truth.risk_given(1, with_abstentions=True).value
    assert found == pytest.approx(missed.mean())
    assert found > outcome.truth.risk_given(1).value


@pytest.mark.slow
def test_an_upload_has_one_rate_and_explore_names_its_rows():
    visitor = Visitor(csv(orchard(200))).set("Standardise", True)
    aside = len(visitor.offered.y)
    text = page_text(go(visitor.app, "explore", dataset="table"))
    assert f"Only the {aside} set-aside rows of your table's 200" in text
    text = Visitor(centres=5).text
    (on_card,) = re.findall(r"abstains on ([\d.]+%) of the N", text)
    assert f"certified rows ({on_card})" in text
