import io
import re

import pandas as pd
import pytest

from gemviz.bounds import risk_interval
from gemviz.data import load_sample
from gemviz.formatting import interval
from tests.browser.driver import Server
from tests.browser.expected import counts, fitted, paper_sample, view

SAMPLE = paper_sample()


def saved_table(app, button):
    return pd.read_csv(io.BytesIO(app.download(button)))


def test_opens_as_figures_2_and_3_and_pays_for_the_choice(visit):
    app = visit("compare")
    assert "Linear\n\nk = 35 · risk 2.87% to 13.77%" in app.text
    assert "Lifted\n\nk = 11 · risk 0.25% to 6.85%" in app.text
    adjusted = interval(*risk_interval(11, 500, 1e-4 / 2))
    verdict = f"Best of 2 on this sample: Lifted with weight = 1. Its risk is {adjusted}."
    assert app.text.index(verdict) < app.text.index("k = 11")
    app.click("Add a kernel").choose("Kernel 3", "Polynomial")
    table = saved_table(app.settle(), "Table as CSV")
    ks = [
        len(fitted(SAMPLE.points, SAMPLE.labels, name).compression_)
        for name in ("linear", "lifted", "polynomial")
    ]
    assert table["k"].tolist() == ks
    assert table["upper at β/3"].tolist() == pytest.approx(risk_interval(ks, 500, 1e-4 / 3)[1])


def test_zoom_is_linked(visit):
    app = visit("compare?kernels=linear,lifted,cosine").click("Zoom in")
    assert [view(app, index) for index in range(3)] == [pytest.approx([-2.6, 2.6] * 2)] * 3


def test_the_papers_greys(visit):
    app = visit("compare")
    coloured = """(canvas) => {
        const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.some((red, at) =>
            at % 4 == 0 && data[at + 3] == 255 && Math.abs(red - data[at + 2]) > 30);
    }"""
    picture = app.page.locator(".gv-regions").first
    assert picture.evaluate(coloured)
    app.click("Save").toggle("The paper's greys")
    assert not picture.evaluate(coloured)


def test_confirming_fits_the_best_on_a_fresh_sample(visit):
    app = visit("compare?kernels=lifted,linear").click("Confirm on a fresh sample")
    seed = int(re.search(r"fresh sample \(seed (\d+)\)", app.text)[1])
    fresh = load_sample("disc", n=500, seed=seed)
    certificate = fitted(fresh.points, fresh.labels, "lifted").certificate(beta=1e-4)
    ends = interval(certificate.lower, certificate.upper)
    assert f"k = {certificate.k}, and the risk is {ends}" in app.text
    app.page.reload()
    assert f"Lifted with weight = 1, d = 50, on a fresh sample (seed {seed})" in app.settle().text
    assert "Confirm on a fresh sample" not in app.text
    assert counts(app.click("Open that classifier on Explore")) == (certificate.k, 500)
    assert app.query["seed"] == str(seed)
    assert app.click("Compare kernels").query["kernels"] == "lifted,linear"


def test_sweeps(visit):
    app = visit("compare").click("Sweep d").click("Lifted")
    table = saved_table(app, "Numbers as CSV")
    assert table["k"].tolist() == [*range(1, 12), 11]
    assert table["abstains"].is_monotonic_decreasing
    assert app.download("Save the figure as SVG").startswith(b"<svg")
    table = saved_table(app.click("Sweep a setting"), "Numbers as CSV")
    k = table.set_index(["seed", "weight"])["k"]
    assert (k[1226, 0], k[1226, 1], table["seed"].nunique()) == (35, 11, 8)


def test_a_mark_on_the_covering_curve_lights_its_ball(visit):
    app = visit("compare?show=covering")
    for key in ("ArrowRight", "ArrowDown", "ArrowRight", "ArrowRight"):
        app.page.locator(".gv-chart [role=application]").press(key)
    lit = app.page.locator(".gv-canvas").evaluate_all(
        "(all) => all.map(({picture}) => picture.lit)"
    )
    assert lit == [None, 2]


def test_a_long_name_keeps_the_pictures_in_line(visit):
    name = "A very long name that has to wrap a lot"
    app = visit(f"compare?kernels=linear,lifted,cosine&name.2={name}", size=(1280, 720))
    stages = app.page.locator(".gv-stage").all()
    assert len({round(stage.bounding_box()["y"]) for stage in stages}) == 1


def test_numbers_for_an_older_d_cannot_be_read_while_the_pictures_are_ahead(visit):
    with Server() as doomed:
        app = visit("compare", at=doomed).with_every_step()
    numbers, blur = app.page.locator(".st-key-lagging-numbers"), "(e) => getComputedStyle(e).filter"
    assert numbers.evaluate(blur) == "none"
    app.page.locator('[data-setting="d"] [type=range]').evaluate(
        "(slider) => Object.assign(slider, {value: 4}).dispatchEvent(new Event('input'))"
    )
    assert app.text.count("k = 5 (stopped by d)") == 2
    assert "blur" in numbers.evaluate(blur)
