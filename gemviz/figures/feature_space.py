"""The three-dimensional view of feature space."""

import plotly.graph_objects as go

from gemviz.arrays import Floats
from gemviz.data.sample import Sample
from gemviz.experiments.feature_space import FeatureSpace
from gemviz.figures import palette
from gemviz.figures.regions import MOST_POINTS, class_name
from gemviz.figures.style import literal, new_figure

# In three dimensions Plotly has few markers, and its crosses are too thin to see.
_MARKERS = ("circle", "square", "circle-open", "square-open", "diamond-open")


def _sheet(grid: Floats, colour: str, opacity: float, name: str) -> go.Surface:
    x, y, z = grid
    quiet = {axis: {"highlight": False} for axis in "xyz"}
    return go.Surface(
        x=x, y=y, z=z, name=name, opacity=opacity, colorscale=[colour, colour], contours=quiet,
        showscale=False, showlegend=True, hoverinfo="skip",
    )  # fmt: skip


def feature_space_figure(space: FeatureSpace, sample: Sample, ball_label: int) -> go.Figure:
    figure = new_figure({}, {}, uirevision=str(space.names), margin=dict.fromkeys("lrtb", 0))
    figure.update_layout(legend_itemsizing="constant")
    figure.add_trace(_sheet(space.surface, palette.ABSTENTION, 0.16, "The plane, lifted"))
    shown = slice(MOST_POINTS + 1)
    for label, name in enumerate(sample.classes):
        x, y, z = space.points[:, shown][:, sample.labels[shown] == label]
        symbol = _MARKERS[label % len(_MARKERS)]
        figure.add_scatter3d(
            x=x, y=y, z=z, mode="markers", name=literal(class_name(name)), hoverinfo="x+y+z",
            marker={"color": palette.colour(label), "symbol": symbol, "size": 3},
        )  # fmt: skip
    for name, end, symbol in (
        ("Centre", space.centre, "circle"),
        ("Blocker", space.blocker, "diamond"),
    ):
        if end is not None:
            x, y, z = end[:, None]
            marker = {"color": palette.INK, "symbol": symbol, "size": 7}
            figure.add_scatter3d(x=x, y=y, z=z, mode="markers", name=name, marker=marker)
    if space.sphere is not None:
        figure.add_trace(_sheet(space.sphere, palette.colour(ball_label), 0.22, "The ball"))
    axes = {
        f"{axis}axis": {"title": {"text": literal(name)}, "gridcolor": "#99999f", "zeroline": False}
        for axis, name in zip("xyz", space.names, strict=True)
    }
    camera = {"eye": {"x": 1.25, "y": -1.25, "z": 0.3}, "center": {"z": -0.15}}
    return figure.update_layout(scene=axes | {"aspectmode": "cube", "camera": camera})
