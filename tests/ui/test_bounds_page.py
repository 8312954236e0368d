import numpy as np
import pytest
from scipy.stats import beta

from gemviz.data.tables import own_table
from gemviz.experiments.bounds import SplitSweep
from gemviz.formatting import percent
from gemviz.learners.gem.learner import GEM
from gemviz.settings import DataSettings
from tests.pages import page_text, parts, run_page


def table(app):
    return dict(parts(app, "table")[0]["columns"])


@pytest.mark.parametrize("against", ["k", "n", "beta"])
@pytest.mark.parametrize(("k", "lower", "upper"), [(35, 0.0287, 0.1377), (11, 0.0025, 0.0685)])
def test_the_calculator_gives_the_papers_intervals(k, lower, upper, against):
    app = run_page("bounds", k=k, against=against)
    assert f"{lower:.2%} to {upper:.2%}" in page_text(app)
    assert table(app)["Risk at most"][0] == percent(beta.isf(1e-4, k + 1, 500 - k))
    *curves, dots = parts(app, "chart")[0]["figure"]["data"]
    assert len(curves) == 6
    assert dots["x"][0] == {"k": k, "n": 500, "beta": 1e-4}[against]
    assert dots["y"][:2] == pytest.approx([lower, upper], abs=5e-5)
    assert sorted(map(percent, dots["y"][1:5])) == sorted(table(app)["Risk at most"])


@pytest.mark.slow
@pytest.mark.parametrize("against", ["k", "n", "beta"])
@pytest.mark.parametrize(
    ("query", "text"),
    [
        ({"k": 0, "examples": 1, "beta": 0.99}, "0% to "),
        ({"k": 500, "beta": 1e-30}, "to 100%"),
        ({"examples": 1}, "k cannot exceed N"),
        ({"k": 10**8, "examples": 10**9}, "10.0"),
        ({"examples": 10**10}, "from 1 to 1,000,000,000"),
    ],
)
def test_the_calculator_takes_extremes(query, text, against):
    app = run_page("bounds", against=against, **query)
    assert text in page_text(app)
    assert len(parts(app, "chart")) == 1


@pytest.mark.slow
def test_the_verdict_takes_the_better_of_both_held_out_models():
    app = run_page("bounds", section="holdout", seed=7, n=200)
    sweep = SplitSweep(DataSettings(n=200, seed=7), GEM(d=50), samples=30)
    expected, shown = sweep.judged([*map(sweep.run_round, range(30))], 1e-4), table(app)
    assert shown["Test"] == [str(count) for count in range(20, 161, 20)]
    assert shown["GEM"] == list(map(percent, expected.same_learner))
    assert expected.rival.min() < expected.certificate < expected.same_learner.min()
    assert f"{percent(expected.certificate)} against {percent(expected.rival.min())}" in page_text(
        app
    )
    assert "A test set is tighter" in page_text(app)


@pytest.mark.slow
def test_abstaining_does_not_buy_the_verdict():
    text = page_text(run_page("bounds", section="holdout", dataset="cancer"))
    assert "A test set is tighter" in text
    assert "the certified classifier abstains on" in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "text"),
    [
        ({"n": 1}, "at least 2 examples"),
        ({"n": 2, "beta": 1e-30}, "The two are level"),
        ({"dataset": "blank"}, "not a random sample"),
        ({"dataset": "wine", "standardise": 1}, "The same 160 examples"),
        ({"dataset": "table"}, "cannot carry a table"),
        ({"kernel": "product", "n": 20_000}, "limits it to"),
        ({"kernel": "custom", "formula": "log(x1)"}, "log"),
    ],
)
def test_holding_out_takes_extremes(query, text):
    assert text in page_text(run_page("bounds", section="holdout", **query))


@pytest.mark.slow
def test_holding_out_uses_an_uploaded_table():
    app = run_page("bounds", section="holdout")
    X = np.random.default_rng(0).normal(size=(61, 2))
    app.session_state["visit"].upload = own_table(X, (X[:, 0] > 0) * 1, ("u", "v"), ("p", "q"))
    app.query_params["dataset"] = "table"
    text = page_text(app.run())
    assert "The same 60 examples" in text
    assert "30 shuffles" in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "texts"),
    [
        ({}, ["N = 1,790", "d = 6<"]),
        ({"examples": 1790}, ["d = 50<"]),
        ({"examples": 1789}, ["d = 49<"]),
        ({"examples": 1}, ["N = 1,790", "even d = 1 promises only 100%", "Collect at least"]),
        ({"target": 1e-6, "d": 2000, "beta": 1e-30}, ["N = 2,", "no d can promise"]),
        ({"target": 0.99, "d": 1, "beta": 0.99, "examples": 10**9}, ["N = 2<", "d = 98"]),
        ({"target": 0}, ["target must be"]),
    ],
)
def test_the_planner(query, texts):
    app = run_page("bounds", section="planner", **query)
    assert [text for text in texts if text not in page_text(app)] == []
    assert len(parts(app, "chart")) == 2


def test_the_calculator_leads_with_the_bound_that_the_planner_promises():
    planned = page_text(run_page("bounds", section="planner"))
    calculated = page_text(run_page("bounds", k=50, examples=1790))
    assert "upper bound alone (Theorem 1)" in planned
    assert 'gv-headline">at most 5.00%' in calculated
    assert "5.08%" in planned
    assert "5.08%" in calculated
