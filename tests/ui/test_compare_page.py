import re

import pytest

from gemviz.experiments.paired import PairedStudy, run_paired
from tests.pages import address, go, page_text, parts, press, run_page, scenes, shown

pytestmark = pytest.mark.slow


def table(app):
    return dict(parts(app, "table")[0]["columns"])


def test_one_formula_at_two_settings_each_with_a_name():
    own = {"formula": "x1, x2, a*x1*x2", "a.2": 10, "name.2": "<b>Mine</b>"}
    app = run_page("compare", dataset="xor", kernels="custom,custom", **own)
    assert table(app)["Contender"] == ["Your own, a = 1", "<b>Mine</b>"]
    assert table(app)["k"] == ["28", "5"]
    assert address(app)["a.2"] == "10"


def test_learners_stand_side_by_side():
    app = run_page("compare", kernels="rbf,rbf", gamma=0.1, **{"algorithm.2": "svm"})
    assert [scene["balls"] for scene in scenes(app)] == [True, False]
    assert "Best of 2 on this sample: SVM" in page_text(app)


def test_a_tie_is_called_a_tie_and_the_table_shows_what_picks_the_winner():
    app = run_page("compare", kernels="rbf,linear,cosine")
    assert "A tie on this sample: RBF (Gaussian) with γ = 1 and Linear." in page_text(app)
    assert ["best" in cell for cell in table(app)["Wrong or abstains, at most"]] == [1, 1, 0]
    assert table(app)["k"][2] == "50 †"
    assert "γ changes nothing here" in page_text(app)


def test_adding_and_removing_keeps_each_contenders_settings():
    app = press(run_page("compare", **{"weight.2": 5, "name.2": "Heavy"}), "Add a kernel")
    assert table(app)["Contender"] == ["Linear", "Heavy", "Lifted"]
    assert address(app)["weight.3"] == "5"
    app.session_state["more-1"] = True
    app.run().session_state["more-1"] = True
    press(app, "Remove")
    assert table(app)["Contender"] == ["Heavy", "Lifted"]
    assert [address(app).get(f"weight.{place}") for place in (1, 2, 3)] == ["5", "5", None]


def test_a_confirmation_cannot_be_drawn_again_by_nudging_d():
    app = press(run_page("compare"), "Confirm on a fresh sample")
    seed = re.search(r"\(seed (\d+)\)", page_text(app))[1]
    go(app, "compare", d=49, kernels="linear,polynomial")
    assert f"d = 50, on a fresh sample (seed {seed})" in page_text(app)
    assert "Confirm on a fresh sample" not in [button.label for button in app.button]
    press(press(app, "New sample"), "Confirm on a fresh sample")
    assert "If you keep the best, use β/2" in page_text(app)


def test_many_samples_give_the_librarys_verdict():
    app = run_page("compare", show="samples", dataset="moons", n=80, samples=12)
    study = PairedStudy("moons", ["linear", "lifted"], n=80, samples=12)
    assert run_paired(study).judged().verdict in page_text(app)


def test_each_ball_has_a_mark_on_its_covering_curve():
    app = run_page("compare", show="covering")
    curves = parts(app, "cover")[0]["details"]["curves"]
    assert [len(curve["taken"]) for curve in curves] == [shown(app, i).k + 1 for i in (0, 1)]
    assert [sum(curve["taken"]) for curve in curves] == [500, 500]


@pytest.mark.parametrize("setting", ["rbf.gamma", "rbf.cost", "custom.a"])
def test_settings_of_kernels_formulas_and_learners_can_be_swept(setting):
    query = {"algorithm": "svm", "kernels": "rbf,custom", "formula": "x1, a*x2^2", "n": 20}
    app = run_page("compare", show="setting", setting=setting, d=5, **query)
    title = parts(app, "chart")[0]["figure"]["layout"]["xaxis"]["title"]["text"]
    assert (
        title
        == {"gamma": "Decay rate γ", "cost": "Cost C", "a": "Parameter a"}[
            setting.partition(".")[2]
        ]
    )
