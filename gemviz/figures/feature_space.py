"""The three-dimensional view of feature space."""

import numpy as np
import plotly.graph_objects as go

from gemviz.arrays import Floats
from gemviz.data.sample import Sample
from gemviz.experiments.feature_space import FeatureSpace
from gemviz.figures import palette
from gemviz.figures.regions import MOST_POINTS, class_name
from gemviz.figures.style import literal, new_figure

# Plotly has fewer markers in three dimensions, and draws its cross twice as large as the rest.
_MARKERS = (("circle", 3), ("x", 1.6), ("square", 3), ("diamond", 3), ("cross", 5))


def _sheet(grid: Floats, colour: str, opacity: float, name: str) -> go.Surface:
    x, y, z = grid
    quiet = {axis: {"highlight": False} for axis in "xyz"}
    return go.Surface(
        x=x, y=y, z=z, name=name, opacity=opacity, colorscale=[colour, colour], contours=quiet,
        showscale=False, showlegend=True, hoverinfo="skip",
    )  # fmt: skip


def feature_space_figure(space: FeatureSpace, sample: Sample, ball_label: int) -> go.Figure:
    figure = new_figure({}, {}, uirevision=str(space.names), margin=dict.fromkeys("lrtb", 0))
    figure.add_trace(_sheet(space.surface, palette.ABSTENTION, 0.16, "The plane, lifted"))
    shown = slice(MOST_POINTS + 1)
    for label, name in enumerate(sample.classes):
        x, y, z = space.points[:, shown][:, sample.labels[shown] == label]
        symbol, size = _MARKERS[label % len(_MARKERS)]
        figure.add_scatter3d(
            x=x, y=y, z=z, mode="markers", name=literal(class_name(name)), hoverinfo="x+y+z",
            marker={"color": palette.colour(label), "symbol": symbol, "size": size},
        )  # fmt: skip
    ends = [space.centre] if space.blocker is None else [space.centre, space.blocker]
    x, y, z = np.transpose(ends)
    figure.add_scatter3d(
        x=x, y=y, z=z, mode="lines+markers+text", text=["centre", "blocker"][: len(ends)],
        marker={"color": palette.INK, "size": 5}, line={"color": palette.INK, "width": 4},
        showlegend=False, hoverinfo="skip",
    )  # fmt: skip
    if space.sphere is not None:
        figure.add_trace(_sheet(space.sphere, palette.colour(ball_label), 0.4, "The ball"))
    axes = {
        f"{axis}axis": {"title": {"text": literal(name)}, "gridcolor": "#99999f", "zeroline": False}
        for axis, name in zip("xyz", space.names, strict=True)
    }
    camera = {"eye": {"x": 1.45, "y": -1.45, "z": 0.35}, "center": {"z": -0.12}}
    return figure.update_layout(scene=axes | {"aspectmode": "cube", "camera": camera})
