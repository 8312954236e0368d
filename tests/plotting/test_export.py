"""`gemviz export` and `gemviz course`. tests/browser/test_offline.py opens the web pages."""

import io
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from PIL import Image

from gemviz.bounds import risk_interval
from gemviz.cli import main
from gemviz.fields import reader
from gemviz.formatting import interval
from gemviz.links import parse_link
from gemviz.plotting.exhibit import explore_exhibit
from gemviz.plotting.export import exhibit_file, linked_exhibit
from gemviz.plotting.figure import Plate, draw
from gemviz.plotting.scene import Look
from gemviz.plotting.viewer import PRIVATE
from gemviz.settings import Settings
from tests.ui.test_random_walk import TABLES

pytestmark = pytest.mark.slow


@pytest.fixture
def export(tmp_path):
    def run(link, name, *options):
        assert main(["export", link, "-o", str(tmp_path / name), *options]) == 0
        return (tmp_path / name).read_bytes()

    return run


def words(svg):
    return " ".join(" ".join(ElementTree.fromstring(svg).itertext()).split())


def test_an_svg_has_vector_regions_and_names_its_data_kernel_and_learner(export):
    svg = export("http://localhost:8501/?dataset=moons&kernel=lifted&weight=2", "a.svg")
    assert "Moons · Lifted kernel, weight = 2 · GEM" in words(svg)
    assert b"<image" not in svg
    assert svg.count(b'id="region-') == int(re.search(r"k = (\d+)", words(svg))[1]) + 1


def test_a_figure_in_mid_replay_describes_that_step(export):
    said = words(export("/?replay=7", "a.svg"))
    assert "k = 7 (stopped at d = 7)" in said
    assert interval(*risk_interval(7, 500, 1e-4)) in said


def test_compare_is_one_figure_and_a_title_stays_text(export):
    link = "compare?kernels=linear,rbf&algorithm.2=svm&name.2=<i>$x$"
    said = words(export(link, "a.svg", "--title", "$a_1$ <b>", "--grey"))
    assert all(text in said for text in ("<i>$x$", "$a_1$ <b>", "k = 35", "Pick-to-Learn", "β/2"))


def test_pdf_and_png_have_the_size_that_is_asked_for(export):
    pdf = export("/", "a.pdf", "--width", "12.7", "--height", "10.16")
    assert re.search(rb"/MediaBox \[ 0 0 360 288 \]", pdf)
    assert b"/Subtype /Image" not in pdf
    assert Image.open(io.BytesIO(export("/", "a.png", "--width", "12.7"))).width == 1500


def test_a_gif_has_a_frame_for_each_step(export):
    assert Image.open(io.BytesIO(export("/?n=60&d=4", "a.gif"))).n_frames == 4


@pytest.mark.parametrize("link", ["/", "/?n=20000&noise=0.1&d=2000", "/?algorithm=svm&kernel=rbf"])
def test_explores_page_stays_under_6_mb(export, link):
    assert len(export(link, "a.html")) < 6e6


def test_hand_placed_points_are_never_called_certified(export):
    said = words(export("/?edits=501_0.1_0.2_0", "a.svg"))
    assert "N = 501" in said
    assert "illustrative" in said
    assert "certified" not in said.lower()


def test_a_page_says_that_it_holds_rows_of_the_users_table():
    settings = Settings.read(reader({"dataset": "table"}), TABLES["a constant feature"])
    exhibit = explore_exhibit(settings, Look(), 0)
    page = exhibit_file(exhibit, "html", reader({"title": "</title><script>"})).decode()
    assert PRIVATE in page
    assert ("<b>a</b>" in page, page.count("<script>")) == (False, 1)


@pytest.mark.parametrize(
    ("link", "name", "cause"),
    [
        ("/", "a.jpg", "must end in .html"),
        ("/coverage", "a.svg", "Only links to Explore"),
        ("nonsense", "a.svg", "not a link into the app"),
        ("/?d=0", "a.svg", "d must be"),
        ("/?dataset=table", "a.svg", "cannot carry a table"),
        ("/?dataset=blank", "a.svg", "canvas is empty"),
        ("/?edits=unlinked", "a.svg", "more than 250 edited points"),
        ("/?view=space", "a.svg", "“Feature space” can be saved only on the page"),
        ("/compare?show=covering", "a.html", "take show=covering out"),
        (
            "/compare?kernels=linear,lifted,rbf,cosine,linear,rbf&width=6&height=6",
            "a.svg",
            "no room",
        ),
        ("/lessons?lesson=confidence", "a.svg", "Save it as .html"),
        ("/compare?kernels=linear,custom&formula=log(x1)", "a.svg", "fails on these data"),
        ("/", "missing/a.svg", "no such folder"),
    ],
)
def test_what_cannot_be_exported_is_explained(link, name, cause, tmp_path, capsys):
    assert main(["export", link, "-o", str(tmp_path / name)]) == 1
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def figure_of(link, **size):
    route, texts = parse_link(link)
    exhibit = linked_exhibit(route, reader(texts))
    return draw(Plate(exhibit.scenes(), exhibit.headings, note=exhibit.note, **size))


@pytest.mark.parametrize("route", ["", "compare"])
def test_a_links_zoom_is_saved(route):
    for ax in figure_of(f"/{route}?zoom=-3,-1,0,2").axes:
        assert (*ax.get_xlim(), *ax.get_ylim()) == (-3, -1, 0, 2)
    assert figure_of(f"/{route}?zoom=0,1e300,0,1").axes[0].get_xlim() == (-5.2, 5.2)


@pytest.mark.parametrize("size", [(16, 9), (9, 16), (8.5, None), (25, 6), (30, 20)])
@pytest.mark.parametrize("count", [1, 2, 4, 6])
def test_no_words_overlap_or_leave_the_figure(count, size):
    kernels = ",".join(["linear", "lifted", "polynomial", "laplacian", "cosine", "rbf"][:count])
    link = f"/compare?kernels={kernels}&n=200&d=20" if count > 1 else "/"
    figure = figure_of(link, width=size[0], height=size[1])
    figure.draw_without_rendering()
    parts = [*figure.texts, *figure.legends, *(ax.title for ax in figure.axes)]
    boxes = [part.get_window_extent() for part in parts] + [ax.bbox for ax in figure.axes]
    assert not [pair for pair in combinations(boxes, 2) if pair[0].overlaps(pair[1])]
    assert all(figure.bbox.padded(1).contains(*corner) for box in boxes for corner in box.corners())
    assert min(ax.bbox.height for ax in figure.axes) > 0.4 * figure.dpi
