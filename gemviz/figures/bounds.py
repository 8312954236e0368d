"""The bounds as curves: against k, N or β, against a held-out test set, and for planning."""

import math
from typing import Any

import plotly.graph_objects as go

from gemviz.arrays import Floats
from gemviz.experiments.bound_curves import AGAINST, BoundCurves
from gemviz.experiments.holdout import SplitBounds
from gemviz.figures import palette
from gemviz.figures.style import axis, new_figure
from gemviz.formatting import percent, scientific

INTERVAL, ONE_SIDED = "Theorem 2: interval", "Theorem 1: upper bound"
CLASSICAL, HELD_OUT = "Classical compression bound", "Test-set bound, k errors in N"

_SCALES: dict[str, dict[str, Any]] = {
    "k": {"hoverformat": ",d"},
    "n": {"type": "log", "hoverformat": ",d", "dtick": 1},
    "beta": {"type": "log", "exponentformat": "power", "hoverformat": ".3~g"},
}


def _curve(x: Floats, y: Floats, name: str, colour: str, dash: str = "solid") -> go.Scatter:
    return go.Scatter(
        x=x.tolist(), y=y.tolist(), name=name, mode="lines",
        line={"color": colour, "width": 2, "dash": dash},
        text=[percent(share) for share in y], hovertemplate="%{text}",
    )  # fmt: skip


def _dots(x: float, heights: list[float], colours: list[str]) -> go.Scatter:
    return go.Scatter(
        x=[x] * len(heights), y=heights, mode="markers", marker={"color": colours, "size": 9},
        showlegend=False, hoverinfo="skip", cliponaxis=False,
    )  # fmt: skip


def _x_axis(curves: BoundCurves) -> dict[str, Any]:
    against, x = curves.against, curves.x
    ends = [float(x[0]), float(x[-1])]
    options: dict[str, Any] = dict(
        _SCALES[against], range=ends if against == "k" else [*map(math.log10, ends)]
    )
    if against == "k" and x[-1] < 8:
        options["dtick"] = 1
    return axis(AGAINST.options[against], **options)


def curves_figure(curves: BoundCurves, *, rivals: bool = True) -> go.Figure:
    """Theorem 2's interval and k/N; with `rivals`, the three upper bounds too. Dots: the choice."""
    x, bounds, at = curves.x, curves.bounds, curves.chosen
    figure = new_figure(
        _x_axis(curves), axis("Risk", share=True, rangemode="tozero"), hovermode="x unified"
    )
    lower = _curve(x, bounds.lower, "Theorem 2: lower end", palette.BOUND)
    upper = _curve(x, bounds.upper, INTERVAL, palette.BOUND)
    traces = [
        lower.update(showlegend=False, legendgroup="interval"),
        upper.update(fill="tonexty", fillcolor=palette.BOUND_FILL, legendgroup="interval"),
    ]
    if rivals:
        traces += [
            _curve(x, bounds.one_sided, ONE_SIDED, palette.INK, "dash"),
            _curve(x, bounds.classical, CLASSICAL, palette.colour(6), "dashdot"),
            _curve(x, bounds.held_out, HELD_OUT, palette.colour(2), "longdash"),
        ]
    traces.append(_curve(x, bounds.share, "k/N", palette.ABSTENTION, "dot"))
    heights, colours = [trace.y[at] for trace in traces], [trace.line.color for trace in traces]
    figure.update_layout(legend_traceorder="normal")
    return figure.add_traces([*traces, _dots(float(x[at]), heights, colours)])


def holdout_figure(bounds: SplitBounds) -> go.Figure:
    """The mean upper bound of each split, against that of the certificate on all N examples."""
    splits = bounds.splits
    shares = splits.n_test / splits.n
    figure = new_figure(
        axis("Share of the examples held out for testing", share=True, range=[0, 0.9]),
        axis("Risk", share=True, rangemode="tozero"),
    )
    certificate = percent(bounds.mean_certificate)
    figure.add_scatter(
        x=[0, 1], y=[bounds.mean_certificate] * 2, mode="lines", hoverinfo="skip",
        name=f"Certificate, no test set: {certificate}",
        line={"color": palette.BOUND, "width": 3},
    )  # fmt: skip
    for heights, name, colour, dash, symbol in (
        (bounds.mean_held_out, "Test-set bound", palette.colour(2), "solid", "circle"),
        (splits.error_rates, "Errors on the test set", palette.ABSTENTION, "dot", "x"),
    ):
        figure.add_trace(
            _curve(shares, heights, name, colour, dash).update(
                mode="lines+markers", marker={"size": 8, "symbol": symbol}
            )
        )
    return figure.update_layout(hovermode="x unified")


def plan_figure(curves: BoundCurves, target: float) -> go.Figure:
    """What Theorem 1 promises in advance, against N or d, and where that meets `target`."""
    x, promised, at = curves.x, curves.bounds.one_sided, curves.chosen
    across = _x_axis(curves)
    if curves.against == "k":
        across["title"]["text"] = "Most centres d"
    top = min(max(3 * target, 1.5 * float(promised[at])), 1.02)
    figure = new_figure(across, axis("Promised risk", share=True, range=[0, top]))
    name = f"Promise at β = {scientific(float(curves.bounds.beta[0]))}"
    figure.add_trace(_curve(x, promised, name, palette.BOUND))
    figure.add_scatter(
        x=x[[0, -1]].tolist(), y=[target] * 2, mode="lines", name=f"Target: {percent(target)}",
        line={"color": palette.INK, "width": 1.5, "dash": "dash"}, hoverinfo="skip",
    )  # fmt: skip
    figure.add_trace(_dots(float(x[at]), [float(promised[at])], [palette.BOUND]))
    return figure.update_layout(hovermode="x unified")
