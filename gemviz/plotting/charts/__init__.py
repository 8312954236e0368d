"""Results in, Plotly figures out. Nothing here computes. This module has the parts they share."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from gemviz.data.sample import Sample
from gemviz.plotting.palette import GRID, INK


def literal(text: object) -> str:
    """`text`, escaped so that Plotly reads neither markup nor a template in it."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def axis(title: str | None = None, *, share: bool = False, **options: Any) -> dict[str, Any]:
    """An axis; with `share`, its values from 0 to 1 read as percentages."""
    return {
        "title": {"text": title, "standoff": 8},
        "automargin": True,
        "gridcolor": GRID,
        "linecolor": GRID,
        "zeroline": False,
        "showline": True,
        **({"tickformat": ".3~p", "hoverformat": ".2%"} if share else {}),
        **options,
    }


def new_figure(x: dict[str, Any], y: dict[str, Any], **layout: Any) -> go.Figure:
    """An empty figure with these two axes, and the legend in a row above it."""
    base = {
        "template": {},
        "xaxis": x,
        "yaxis": y,
        "font": {"color": INK},
        "margin": {"l": 10, "r": 15, "t": 10, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
    }
    return go.Figure(layout=base | layout)


def line(
    x: ArrayLike,
    y: ArrayLike,
    name: str | None,
    colour: str,
    *,
    width: float = 2,
    dash: str | None = None,
    **trace: Any,
) -> go.Scatter:
    """A curve. `trace` adds to its properties, or replaces them."""
    style = {"color": colour, "width": width, "dash": dash}
    points = {"x": np.asarray(x).tolist(), "y": np.asarray(y).tolist()}
    return go.Scatter(points | {"name": name, "mode": "lines", "line": style} | trace)


def bars(names: Sequence[str], lengths: ArrayLike, texts: Iterable[str], **trace: Any) -> go.Bar:
    """Horizontal bars, each with its text at its end."""
    labels = {"text": list(texts), "textposition": "outside", "cliponaxis": False}
    x = np.asarray(lengths).tolist()
    return go.Bar({"y": names, "x": x, "orientation": "h", "hoverinfo": "skip"} | labels | trace)


def plane_figure(sample: Sample, options: dict[str, Any], **layout: Any) -> go.Figure:
    """An empty figure of the sample's window. `options` apply to both axes."""
    window, (across, up) = sample.window, map(literal, sample.features)
    shared = {"showgrid": False, "constrain": "domain"} | options
    x = axis(across, range=[window.left, window.right]) | shared
    y = axis(up, range=[window.bottom, window.top], scaleanchor="x" if sample.equal_axes else None)
    return new_figure(x, y | shared, **layout)
