import pytest

from gemviz.lessons import lessons
from gemviz.ui.navigation import TITLES

PICTURES = (
    """() => [...document.querySelectorAll(".gv-canvas")].map(({dataset}) => dataset.title)"""
)
CHART = """() => document.querySelector(".gv-chart .js-plotly-plot").data.map(({y}) => y)"""


def follow_link(app, name):
    return app.click(f"Open this on {TITLES[lessons()[name].page]}")


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("balls", "try_n=20&try_dataset=xor"),
        ("compression", "try_compressed=1"),
        ("abstaining", "try_d=3"),
        ("noise", "try_flips=0.2"),
    ],
)
def test_the_link_opens_the_same_picture_whatever_was_set_before(visit, name, query):
    app = visit(f"lessons?lesson={name}&{query}&kernel=cosine&n=77&dataset=rings")
    pictures = app.page.evaluate(PICTURES)
    assert pictures
    assert follow_link(app, name).page.evaluate(PICTURES) == pictures


@pytest.mark.parametrize("name", ["confidence", "cheating"])
def test_the_link_opens_the_same_trials(visit, name):
    app = visit(f"lessons?lesson={name}")
    chart = app.page.evaluate(CHART)
    follow_link(app, name).page.get_by_text("in 100").first.wait_for()
    assert app.settle().page.evaluate(CHART) == chart


def test_each_lesson_has_its_own_url_and_leaves_the_other_pages_alone(visit):
    app = visit("?kernel=lifted").click("Lessons").click("Moons")
    assert app.query["try_dataset"] == "moons"
    app.click("Next lesson")
    assert (app.query["lesson"], "try_dataset" in app.query) == ("compression", False)
    assert "0.25% to 6.85%" in app.click("Explore").text


def test_lecture_mode_enlarges_type_and_marks_and_follows_links(visit):
    sizes = """() => [
        parseFloat(getComputedStyle(document.querySelector(".gv-headline")).fontSize),
        document.querySelector(".gv-canvas").canvas.traces[0].marker.size,
    ]"""
    app = visit(size=(1920, 1080))
    usual = app.page.evaluate(sizes)
    app.toggle("Lecture mode").click("Start lecture mode").click("Lessons")
    follow_link(app, "balls").open("?lecture=" + app.query["lecture"])
    assert all(
        large > 1.4 * small for small, large in zip(usual, app.page.evaluate(sizes), strict=True)
    )
    assert app.page.get_by_role("slider", name="Label noise").count() == 0
    assert app.click("Leave lecture mode").page.evaluate(sizes) == usual
