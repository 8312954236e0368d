"""“Get the code”: each script is taken from the page, run, and compared with the page."""

import re
import runpy
from dataclasses import replace

import pytest
from matplotlib import pyplot

from gemviz.data.edits import Edit
from gemviz.experiments.outcome import Outcome
from gemviz.files import to_csv
from gemviz.learners.gem.learner import GEM
from gemviz.plotting.export import points_table, script_for
from gemviz.plotting.scene import EDITED
from gemviz.settings import Settings
from tests.pages import parts, run_page, scenes, shown

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*non-interactive")]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run_script(script):
        (tmp_path / "experiment.py").write_text(script, encoding="utf-8")
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            runpy.run_path("experiment.py")
        assert all(ax.patches for ax in pyplot.gcf().axes)
        pyplot.close("all")
        return capsys.readouterr().out

    return run_script


def script_of(app):
    app.session_state["code-panel"] = True
    return app.run().code[0].value


@pytest.mark.parametrize(
    "query",
    [
        {},
        {"dataset": "spirals", "noise": 0.05, "n": 300, "kernel": "polynomial", "d": 20},
        {"dataset": "wine", "x1": 2, "x2": 13, "standardise": 1, "beta": 0.05, "seed": 7},
        {"dataset": "iris", "kernel": "anisotropic", "angle": 100, "stretch": 3},
        {"dataset": "xor", "kernel": "custom", "formula": "x1*x2, sin(x1)", "beta": 1e-30},
        {"kernel": "product", "first": "rbf", "second": "lifted", "gamma": 0.03, "weight": 2},
        {"algorithm": "svm", "kernel": "rbf", "gamma": 0.1, "cost": 30, "dataset": "pinwheel"},
        {"algorithm": "ball-list", "noise": 0.1, "n": 100, "temperature": 2},
        {"dataset": "rule", "rule": "x1 > x2^2", "kernel": "custom", "formula": "x1, a*x2", "a": 3},
    ],
)
def test_explore(run, query):
    app = run_page(**query)
    counts, sentence, *abstention = run(script_of(app)).splitlines()
    assert bool(abstention) == bool(scenes(app)[0]["steps"][-1]["statements"][0][4])
    assert (counts, sentence) == (f"k = {shown(app).k} N = {shown(app).n}", shown(app).claim)


def test_compare(run):
    app = run_page("compare", kernels="linear,lifted,cosine", dataset="rings", d=200)
    printed = run(script_of(app))
    table = dict(parts(app, "table")[0]["columns"])
    ranges = [
        " to ".join(ends) for ends in re.findall(r"label to between (\S+) and (\S+)", printed)
    ]
    assert re.findall(r"k = (\d+)", printed) == [k.removesuffix(" †") for k in table["k"]]
    assert (ranges[::2], ranges[1::2]) == (table["Risk at β"], table["Risk at β/3"])


def test_edited_points_with_awkward_class_names(run, tmp_path):
    settings = Settings()
    sample = Edit("add", 9999, place=(0.1, 0.2)).applied_to(settings.data.sample())
    sample = replace(sample, classes=('=1+1, "a"', "#b\nimport os"))
    (tmp_path / "points.csv").write_text(to_csv(points_table(sample)), encoding="utf-8")
    outcome = Outcome.of(sample, GEM(kernel=settings.kernel, d=settings.d), settings.beta)
    found, printed = outcome.certificate, run(script_for(settings, sample))
    assert printed == (
        f"k = {found.k} N = 501\nIllustrative interval: {found.lower} {found.upper}\n{EDITED}\n"
    )
