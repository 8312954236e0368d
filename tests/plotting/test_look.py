"""The classes' colours and markers can be told apart, by anyone, on either background."""

from itertools import combinations

import numpy as np
import plotly.graph_objects as go
import pytest
from matplotlib.colors import to_rgb

from gemviz.plotting import VIEWER_FOLDER
from gemviz.plotting.painter import DARK_PAPER, LIGHT_PAPER
from gemviz.plotting.palette import colour, marker

LABELS = range(-1, 10)
# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
SIGHTS = {
    "normal": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(name):
    rgb = np.array(to_rgb(name))
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def cielab(rgb):
    x, y, z = np.cbrt(TO_XYZ @ np.clip(rgb, 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("sight", SIGHTS)
def test_ten_colours_and_the_grey_differ_for_every_sight(sight):
    seen = [cielab(SIGHTS[sight] @ linear(colour(label))) for label in LABELS]
    assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 14


@pytest.mark.parametrize(("paper", "least"), [(LIGHT_PAPER, 2.5), (DARK_PAPER, 3)])
def test_every_colour_stands_out_from_the_paper(paper, least):
    for label in LABELS:
        dim, bright = sorted(TO_XYZ[1] @ linear(each) + 0.05 for each in (paper, colour(label)))
        assert bright / dim > least


def test_markers_differ_and_every_painter_has_them():
    shapes = [marker(label) for label in LABELS]
    assert len(set(shapes)) == len(shapes)
    assert len({(colour(label), marker(label)) for label in range(100)}) == 100
    go.Scatter(marker={"symbol": shapes})  # It refuses a name that it does not know.
    viewer = (VIEWER_FOLDER / "shapes.js").read_text("utf-8").replace('"', "")
    assert [shape for shape in shapes if f"  {shape}: " not in viewer] == ["circle"]
