"""One look for every figure: a colour-blind-safe palette that suits light and dark pages."""

import html
from typing import Any

import plotly.graph_objects as go

from gemviz.figures.palette import GRID, INK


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
