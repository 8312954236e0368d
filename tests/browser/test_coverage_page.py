import io
import re

import pandas as pd
import pytest

from gemviz.experiments.coverage import BallList, Shifted, Study, run_study
from gemviz.formatting import estimate, interval, percent
from gemviz.kernels import Lifted

PLOT = ".gv-chart .js-plotly-plot"
MARKS = """(plot) => plot.data.filter((trace) => trace.customdata && trace.name !== "Miss")
    .flatMap((trace) => trace.customdata).length"""


def marks(app):
    return app.page.locator(PLOT).evaluate(MARKS)


def finish(app, total):
    app.page.get_by_text(re.compile(rf"miss(es)? in {total:,}$")).first.wait_for()
    return app.settle()


def click_mark(app, x, y):
    pixel = app.page.locator(PLOT).evaluate(
        """(plot, [x, y]) => {
            const { xaxis: h, yaxis: v } = plot._fullLayout, box = plot.getBoundingClientRect();
            return [box.left + h._offset + h.d2p(x), box.top + v._offset + v.d2p(y)];
        }""",
        [float(x), float(y)],
    )
    app.page.mouse.move(*pixel)
    app.page.locator(".hovertext").wait_for()
    app.page.mouse.click(*pixel)


def test_figure_4_runs_live_and_beta_recounts_it(visit):
    app = finish(visit("coverage?seed=41"), 400)
    assert "0 misses in 400" in app.text
    assert marks(app) == 400
    results = run_study(Study(seed=41))
    app.type("Exact value of Chance of failure β", 0.5)
    missed = results.judged(0.5).missed.nonzero()[0].tolist()
    assert f"{len(missed)} misses in 400" in app.text
    assert app.page.locator(PLOT).evaluate("(plot) => plot.data.at(-1).customdata") == missed
    saved = pd.read_csv(io.BytesIO(app.download("Trials as CSV")))
    pd.testing.assert_frame_equal(saved, results.table(0.5))


def test_marks_arrive_gradually_and_stop_keeps_them(visit):
    app = visit("coverage?seed=42&trials=1000&flaw=best&best_of=50", jobs=False)
    assert "press Run" in app.text
    app.page.get_by_role("button", name="Run").locator("visible=true").click()
    app.page.locator(PLOT).wait_for()
    first = marks(app)
    app.page.wait_for_function(f"({MARKS})(document.querySelector('{PLOT}')) > {first}")

    box = app.page.get_by_role("textbox", name="Exact value of Chance of failure β")
    box.click()
    box.fill("0.25")
    box.press("Enter")
    app.page.get_by_text("β = 0.25 allows").wait_for()

    app.click("Stop")
    kept = marks(app)
    assert first < kept < 2000
    assert f"Trials: {kept:,} of 2,000" in app.text
    app.click("Trial by trial").click("Risk and bounds")
    assert marks(app) == kept
    app.page.get_by_role("button", name="Continue").locator("visible=true").click()
    app.page.wait_for_function(f"({MARKS})(document.querySelector('{PLOT}')) > {kept}")


@pytest.mark.parametrize("plot", ["risk", "stacked"])
def test_a_click_opens_exactly_that_classifier_and_the_way_back_finds_the_study(visit, plot):
    link = f"coverage?dataset=moons&n=150&noise=0.02&d=30&beta=0.01&weight=0.1&trials=3&plot={plot}"
    app = finish(visit(link), 6)
    results = run_study(Study("moons", 150, 0.02, ["linear", Lifted(0.1)], 30, trials=3))
    coverage, row = results.judged(0.01), 3
    click_mark(app, coverage.k[row] if plot == "risk" else row + 1, coverage.truth[row])
    app.page.locator(".gv-canvas").wait_for()
    app.settle()
    assert (app.query["seed"], app.query["trial"]) == ("1226", "4")
    assert interval(coverage.lower[row], coverage.upper[row]) in app.text
    assert estimate(coverage.truth[row], coverage.standard_error[row]) in app.text

    app.page.reload()
    assert interval(coverage.lower[row], coverage.upper[row]) in app.settle().text
    app.click("Back to the trials")
    assert (app.query["seed"], app.query["plot"], marks(app)) == ("1226", plot, 6)


def test_the_browsers_back_button_returns_to_the_study(visit):
    app = finish(visit("coverage?n=100&trials=2&flaw=shift"), 4)
    app.type("Open a trial", 3)
    risk = run_study(Study(n=100, trials=2, flaw=Shifted())).judged(0.1).truth[2]
    assert percent(risk) in app.text
    app.page.go_back()
    assert (app.settle().query["seed"], marks(app)) == ("1226", 4)


def test_a_ball_list_opens_with_the_same_draw(visit):
    app = finish(visit("coverage?method=ball-list&n=120&trials=2&temperature=5&kappa=10"), 4)
    study = Study(n=120, trials=2, learner=BallList(5.0, 10.0), kernels=["linear", "lifted"])
    coverage = run_study(study).judged(1e-4)
    click_mark(app, coverage.upper[1], coverage.truth[1])
    app.page.locator(".gv-canvas").first.wait_for()
    assert percent(coverage.upper[1]) in app.settle().text
    assert estimate(coverage.truth[1], coverage.standard_error[1]) in app.text
