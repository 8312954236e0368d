"""Charts of a kernel's geometry: its feature space, and its distances from one centre."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from gemviz.arrays import Floats, Ints
from gemviz.data.sample import Sample
from gemviz.experiments.feature_space import MOST_AXES, DistanceMap, FeatureSpace, PlacedBall
from gemviz.plotting import palette
from gemviz.plotting.charts import axis, line, literal, new_figure, plane_figure
from gemviz.plotting.palette import class_name

# In three dimensions Plotly has few markers, and its crosses are too thin to see. So the next
# five classes have the same five, larger.
_SOLID_MARKERS = ("circle", "square", "diamond", "circle-open", "square-open")
_CIRCLE_STEPS = 65
_GRID_LINE_EVERY = 4
# Far enough that the box's corners and labels stay in view from every side.
_CAMERA = {"eye": {"x": 1.5, "y": -1.5, "z": 0.55}, "center": {"x": 0, "y": 0, "z": -0.12}}
# It is redrawn while the centre is dragged.
_MOST_PROBED = 800
# Fixed, so that the browser can work out where a point of the plane is drawn.
_MARGIN = {"l": 52, "r": 8, "t": 46, "b": 44, "autoexpand": False}


def marks(points: Floats, name: str, **marker: Any) -> go.Scatter | go.Scatter3d:
    """A trace for `points`, which have a row for each of one, two or three axes."""
    shared = {"mode": "markers", "name": name}
    if len(points) == MOST_AXES:
        x, y, z = points
        marker["size"] *= 0.55  # Plotly draws them larger in three dimensions.
        return go.Scatter3d(x=x, y=y, z=z, hoverinfo="x+y+z+name", marker=marker, **shared)
    x, y = _flat(points)
    return go.Scatter(x=x, y=y, hoverinfo="x+y+name", marker=marker, **shared)


def class_marks(points: Floats, sample: Sample) -> list[go.Scatter | go.Scatter3d]:
    """A trace for each class. `points` stand for the first rows of the sample."""
    labels, solid = sample.labels[: points.shape[1]], len(points) == MOST_AXES
    return [
        marks(
            points[:, labels == label],
            literal(class_name(name)),
            color=palette.colour(label),
            symbol=_SOLID_MARKERS[label % len(_SOLID_MARKERS)] if solid else palette.marker(label),
            size=8.5 if solid and label // len(_SOLID_MARKERS) % 2 else 5.5,
        )
        for label, name in enumerate(sample.classes)
    ]


def _flat(points: Floats) -> Floats:
    return points if len(points) > 1 else np.concatenate([points, np.zeros_like(points)])


def _sheet(grid: Floats, name: str, colour: str, opacity: float) -> go.Surface:
    x, y, z = grid
    return go.Surface(
        x=x,
        y=y,
        z=z,
        name=name,
        opacity=opacity,
        colorscale=[colour, colour],
        contours={direction: {"highlight": False} for direction in "xyz"},
        showscale=False,
        showlegend=True,
        hoverinfo="skip",
    )


def _plane(surface: Floats) -> go.Surface | go.Scatter:
    name = "The plane, mapped"
    if len(surface) == MOST_AXES:
        return _sheet(surface, name, palette.ABSTENTION, 0.16)
    grid = _flat(surface)
    lines = np.hstack([each[:, ::_GRID_LINE_EVERY] for each in (grid, grid.transpose(0, 2, 1))])
    x, y = np.pad(lines, ((0, 0), (0, 0), (0, 1)), constant_values=np.nan).reshape(2, -1)
    return line(
        x, y, name, palette.translucent(palette.ABSTENTION, 0.45), width=1, hoverinfo="skip"
    )


def _sphere(centre: Floats, radius: float, colour: str) -> go.Surface | go.Scatter:
    turn = np.linspace(0, 2 * np.pi, _CIRCLE_STEPS)
    if len(centre) == MOST_AXES:
        around, down = np.meshgrid(turn[::2], turn[::2] / 2)
        ring = np.sin(down)
        unit = np.array([np.cos(around) * ring, np.sin(around) * ring, np.cos(down)])
        return _sheet(centre[:, None, None] + radius * unit, "The ball", colour, 0.22)
    x, y = _flat(centre[:, None]) + radius * np.array([np.cos(turn), np.sin(turn)])
    tint = palette.translucent(colour, 0.15)
    return line(x, y, "The ball", colour, fill="toself", fillcolor=tint, hoverinfo="skip")


def _add_ball(figure: go.Figure, space: FeatureSpace, ball: PlacedBall) -> None:
    colour = palette.colour(ball.label)
    if ball.radius is not None:
        figure.add_trace(_sphere(ball.centre, ball.radius, colour))
    elif ball.edge is not None:
        inside = space.points[:, ball.inside]
        figure.add_trace(marks(inside, "In the ball", color=colour, symbol="circle-open", size=13))
    figure.add_trace(marks(ball.centre[:, None], "Centre", color=palette.INK, size=12))
    if ball.edge is not None:
        edge = ball.edge[:, None]
        figure.add_trace(marks(edge, "Stops it", color=palette.INK, symbol="diamond", size=12))


def _empty_figure(space: FeatureSpace, equal_axes: bool) -> go.Figure:
    names = [literal(name) for name in space.names]
    if len(names) < MOST_AXES:
        up = axis(names[1]) if len(names) > 1 else axis(visible=False)
        return new_figure(axis(names[0]), up | ({"scaleanchor": "x"} if equal_axes else {}))
    scene = {
        f"{direction}axis": {"title": {"text": name}, "gridcolor": "#99999f", "zeroline": False}
        for direction, name in zip("xyz", names, strict=True)
    }
    scene |= {"aspectmode": "cube", "camera": _CAMERA}  # type: ignore[dict-item]
    return new_figure({}, {}, scene=scene, margin=dict.fromkeys("lrtb", 0))


def feature_space_figure(
    space: FeatureSpace, sample: Sample, ball: PlacedBall | None, ringed: Ints | None = None
) -> go.Figure:
    """`ringed` are rows of the sample's `points` to mark as the compression set."""
    figure = _empty_figure(space, sample.equal_axes).update_layout(legend_itemsizing="constant")
    figure.add_traces([_plane(space.surface), *class_marks(space.points, sample)])
    if ball:
        _add_ball(figure, space, ball)
    if ringed is not None:
        points = space.place(sample.points[ringed])
        ring = {"color": palette.INK, "symbol": "circle-open", "size": 13}
        figure.add_trace(marks(points, "Compression set", **ring))
    return figure


def distance_figure(found: DistanceMap, sample: Sample, *, legend: bool = True) -> go.Figure:
    """The kernel's distance contours around one centre, under the examples."""
    fixed, margin = (
        {"fixedrange": True, "automargin": False},
        _MARGIN | ({} if legend else {"t": 4}),
    )
    figure = plane_figure(sample, fixed, margin=margin, showlegend=legend, dragmode=False)
    figure.update_layout(legend={"x": 0.5, "xanchor": "center", "y": 1})
    grid = {"x": found.across, "y": found.up, "showscale": False}
    farthest = np.nanmax(found.distance, initial=0) or 1
    figure.add_heatmap(
        z=(found.distance / farthest).astype(np.float32),
        zmin=0,
        zmax=1,
        zsmooth="best",
        colorscale=[[end, palette.translucent(palette.BOUND, 0.5 * (1 - end))] for end in (0, 1)],
        hoverinfo="skip",
        **grid,
    )
    lines = {"hoverinfo": "skip", "showlegend": True, "autocontour": False, **grid}
    figure.add_contour(
        z=found.nearer.astype(np.float32),
        name="Equally far",
        contours={"start": 0.1, "end": 0.91, "size": 0.1, "coloring": "none"},
        line={"color": palette.BOUND, "width": 1},
        **lines,
    )
    figure.add_traces(class_marks(sample.points[:_MOST_PROBED].T, sample))
    if found.edge is not None and found.overshoot is not None:
        figure.add_contour(
            z=np.minimum(found.overshoot, 1e6).astype(np.float32),
            name="Largest ball of one class",
            contours={"start": 0, "end": 0, "size": 1, "coloring": "none"},
            line={"color": palette.INK, "width": 2.5},
            **lines,
        )
        edge = sample.points[[found.edge]].T
        stop = marks(edge, "Stops it", color=palette.INK, symbol="circle-open", size=14)
        figure.add_trace(stop.update(showlegend=False))
    centre = marks(found.centre[:, None], "Centre", color=palette.INK, size=7)
    return figure.add_trace(centre.update(showlegend=False)).update_traces(hoverinfo="skip")
