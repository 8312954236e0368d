import re

import pytest

from gemviz.experiments.coverage import BestOf, Shifted, Study, run_study
from gemviz.formatting import interval
from tests.pages import go, page_text, parts, press, run_page, scenes

pytestmark = pytest.mark.slow


def run_to_end(**query):
    app = run_page("coverage", **query)
    return press(app, "Run") if "press Run" in page_text(app) else app


def marks(app):
    (chart,) = parts(app, "chart")
    return sum(
        len(t.get("customdata", ())) for t in chart["figure"]["data"] if t.get("name") != "Miss"
    )


def test_the_page_opens_on_figure_4():
    app = run_to_end()
    assert "0 misses in 400" in page_text(app)
    assert "0% to 1.83%" in page_text(app)  # 1 − 0.025^(1/200), for each kernel
    assert "This is Figure 4" in page_text(app)
    assert marks(app) == 400


@pytest.mark.parametrize("quantity", ["risk", "wrong_or_abstains", "class_a", "class_b"])
def test_another_beta_recounts_without_running_a_trial(quantity, monkeypatch):
    app = run_to_end(n=80, d=10, trials=50)
    tally = run_study(Study(n=80, d=10, trials=50)).judged(0.9, quantity).tally()
    monkeypatch.setattr(Study, "learn", None)
    go(app, "coverage", n=80, d=10, trials=50, beta=0.9, quantity=quantity)
    assert tally.misses > 1
    assert f"{tally.misses} misses in 100" in page_text(app.run())


@pytest.mark.parametrize("query", [{"n": 20_000}, {"flaw": "best"}, {"method": "ball-list"}])
def test_a_link_alone_does_not_start_a_heavy_study(query):
    app = run_page("coverage", **query)
    assert "press Run" in page_text(app)
    assert parts(app, "chart") == []


def test_best_of_says_why_it_is_void_and_can_be_corrected():
    app = run_to_end(n=40, tested="linear", trials=60, beta=0.9, flaw="best", best_of=10)
    picked = run_study(Study(n=40, kernels=["linear"], trials=60, flaw=BestOf(10)))
    flawed, corrected = (picked.judged(beta).missed.sum() for beta in (0.9, 0.09))
    assert f"{flawed} misses in 60" in page_text(app)
    assert "void" in page_text(app)
    assert "agrees" not in page_text(app)
    app.toggle(key="field-corrected").set_value(True).run()
    assert re.search(rf">{corrected} miss(es)? in 60", page_text(app))


def test_each_kernel_is_judged_alone():
    text = page_text(run_to_end(flaw="shift", shift=0.4, beta=0.5, trials=40))
    lifted = run_study(Study(trials=40, flaw=Shifted(0.4))).judged(0.5).missed[1::2].sum()
    assert lifted > 30
    assert f"<b>Lifted:</b> {lifted} misses in 40" in text
    assert "agrees" not in text


def test_an_opened_trial_shows_its_marks_numbers():
    query = {"n": 60, "trials": 2, "flaw": "best", "best_of": 5, "quantity": "class_b"}
    app = run_to_end(**query, corrected=1, beta=0.2, trial=3)
    marks = run_study(Study(n=60, trials=2, flaw=BestOf(5))).judged(0.2 / 5, "class_b")
    assert interval(marks.lower[2], marks.upper[2]) in page_text(app)
    assert len(scenes(app)) == 1
    app = run_to_end(**query, trial=999)
    assert "There is no trial 999" in page_text(app)
    assert scenes(app) == []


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
        {"algorithm": "svm", "dataset": "pinwheel", "quantity": "class_c"},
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
        ({"dataset": "iris"}, "has no known true risk"),
        ({"dataset": "blank"}, "has no known true risk"),
        ({"dataset": "table"}, "has no known true risk"),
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
