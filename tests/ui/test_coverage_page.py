import pytest

from gemviz.experiments.coverage import BestOf, Shifted, Study, bench, run_study
from gemviz.formatting import percent
from gemviz.ui.coverage import running
from tests.pages import page_text, parts, run_page


def run_to_end(**query):
    """AppTest has no browser to ask for each slice, so the test does."""
    app = run_page("coverage", **query)
    if "coverage-run" in app.session_state:
        app.session_state["coverage-run"].work(seconds=100)
        assert not app.run().exception
    return app


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def marks(app):
    (chart,) = parts(app, "chart")
    return sum(
        len(t.get("customdata", ())) for t in chart["figure"]["data"] if t.get("name") != "Miss"
    )


def asks_for_more(app):
    return parts(app, "tick")[0]["count"] is not None


@pytest.fixture(autouse=True)
def empty_bench():
    bench._shelf.cache_clear()


def test_the_page_opens_on_figure_4():
    app = run_to_end()
    assert "0 misses in 400" in page_text(app)
    assert "0% to 0.92%" in page_text(app)  # 1 − 0.025^(1/400)
    assert marks(app) == 400
    assert not asks_for_more(app)


@pytest.mark.parametrize("quantity", ["risk", "wrong_or_abstains", "class_a", "class_b"])
def test_another_beta_recounts_without_running_a_trial(quantity, monkeypatch):
    app = run_to_end(n=80, d=10, trials=50)
    monkeypatch.setattr(bench, "run_trial", None)
    app.query_params.update(beta="0.9", quantity=quantity)
    tally = run_study(Study(n=80, d=10, trials=50)).judged(0.9, quantity).tally()
    assert tally.misses > 1
    assert f"{tally.misses} misses in 100" in page_text(app.run())


def test_stop_keeps_the_trials_even_if_another_visitor_goes_on(monkeypatch):
    monkeypatch.setattr(running, "_FIRST_SLICE_SECONDS", 0)
    app = run_page("coverage", n=50, trials=10)
    assert (marks(app), asks_for_more(app)) == (1, True)
    press(app, "Stop")
    run_to_end(n=50, trials=10)
    assert (marks(app.run()), asks_for_more(app)) == (1, False)
    press(app, "Continue")
    assert marks(app) == 20


@pytest.mark.parametrize("query", [{"n": 20_000}, {"flaw": "best"}, {"method": "ball-list"}])
def test_a_link_alone_does_not_start_a_heavy_study(query):
    app = run_page("coverage", **query)
    assert "press Run" in page_text(app)
    assert len(app.session_state["coverage-run"].jobs[0]) == 0
    assert not asks_for_more(app)
    press(app, "Run")
    assert len(app.session_state["coverage-run"].jobs[0]) > 0


def test_best_of_is_reported_with_and_without_the_correction():
    app = run_to_end(n=40, tested="linear", trials=60, beta=0.9, flaw="best", best_of=10)
    plain = run_study(Study(n=40, kernels=["linear"], trials=60))
    picked = run_study(Study(n=40, kernels=["linear"], trials=60, flaw=BestOf(10)))
    rates = [
        percent(c.missed.mean()) for c in (plain.judged(0.9), *map(picked.judged, (0.9, 0.09)))
    ]
    table = dict(parts(app, "table")[0]["columns"])
    assert table["Case"] == ["Assumptions hold", "Best of 10", "Best of 10, at β/10"]
    assert table["Misses"] == rates
    assert f"<b>{rates[1]}</b> of trials" in page_text(app)
    app.toggle(key="field-corrected").set_value(True).run()
    assert f"<b>{rates[2]}</b> of trials" in page_text(app)


def test_a_shift_breaks_the_guarantee():
    text = page_text(run_to_end(trials=10, flaw="shift", shift=1.5))
    misses = run_study(Study(trials=10, flaw=Shifted(1.5))).judged(1e-4).missed.sum()
    assert f"{misses} misses in 20" in text
    assert "does not hold here" in text


@pytest.mark.parametrize("plot", ["risk", "stacked", "misses"])
@pytest.mark.parametrize(
    "query",
    [
        {"n": 1, "beta": 0.99},
        {"n": 1, "dataset": "rare", "quantity": "class_b"},
        {"d": 1, "beta": 1e-30, "quantity": "wrong_or_abstains"},
        {"n": 5, "noise": 0.5, "flaw": "groups", "group": 100},
        {"n": 5, "flaw": "best", "best_of": 200, "corrected": 1, "beta": 1e-30},
        {"flaw": "shift", "shift": 10, "tested": "cosine,periodic,sum,product"},
        {"n": 2, "method": "ball-list", "quantity": "class_a", "flaw": "best", "best_of": 2},
        {"tested": "custom", "formula": "0*x1", "from_trial": 3000},
    ],
)
def test_extremes_give_a_chart(query, plot):
    app = run_to_end(**{"n": 40, "trials": 2, "plot": plot} | query)
    assert len(parts(app, "chart")) == 1
    assert not app.error


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"dataset": "iris"}, "needs a generated dataset"),
        ({"dataset": "blank"}, "needs a generated dataset"),
        ({"dataset": "table"}, "needs a generated dataset"),
        ({"n": 1, "method": "ball-list"}, "at least 2 examples"),
        ({"tested": "linear,custom", "formula": "log(x1)"}, "Trial 2 failed"),
        ({"tested": "product", "n": 20_000}, "limits it to"),
        ({"n": 2000, "d": 2000, "flaw": "best", "best_of": 200}, "too long"),
        ({"trials": 10**9}, "from 1 to 1,000"),
    ],
)
def test_what_cannot_be_studied_is_explained(query, message):
    app = run_page("coverage", **{"trials": 1} | query)
    assert message in page_text(app)
