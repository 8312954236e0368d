"""Monte Carlo trials against their certificates. A mark's `customdata` is its trial's number."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from gemviz.arrays import Flags, Floats, Ints
from gemviz.experiments.misses import Coverage, MissCount
from gemviz.formatting import estimate, interval, percent, scientific
from gemviz.plotting import palette
from gemviz.plotting.charts import axis, line, literal, new_figure

# More intervals side by side are drawn thinner, so that the misses stand out.
STACKED = 100

_DASHES = ("dot", "solid", "dash")


def describe_trial(coverage: Coverage, row: int) -> list[str]:
    """The lines of a mark's tooltip."""
    truth = estimate(coverage.truth[row], coverage.standard_error[row])
    certified = interval(coverage.lower_of(row), coverage.upper[row])
    return [
        f"Trial {coverage.numbers[row] + 1:,}: k = {coverage.k[row]:,} of {coverage.n[row]:,}",
        f"Certified at β = {scientific(coverage.level)}: {certified}",
        f"{coverage.subject.true_title}: {truth}",
    ]


def _marks(coverage: Coverage, x: Floats | Ints, shown: Flags) -> list[go.Scatter]:
    """The true values by kernel, and a ring around each miss."""

    def trace(rows: Flags, name: str, **marker: Any) -> go.Scatter:
        numbers = np.flatnonzero(rows & shown).tolist()
        return go.Scatter(
            x=x[numbers].tolist(),
            y=coverage.truth[numbers].tolist(),
            customdata=numbers,
            text=["<br>".join(map(literal, describe_trial(coverage, row))) for row in numbers],
            hoverinfo="text",
            mode="markers",
            name=name,
            marker=marker,
            cliponaxis=False,
        )

    traces = [
        trace(coverage.kernels == at, literal(each.name), size=7, opacity=0.8, **palette.series(at))
        for at, each in enumerate(coverage.study.lineup)
    ]
    ring = {"color": palette.MISS, "symbol": "circle-open", "line": {"width": 2}}
    return [*traces, trace(coverage.missed, "Miss", size=13, **ring)]


def _band(x: ArrayLike, lower: ArrayLike, upper: ArrayLike, name: str) -> go.Scatter:
    around = {
        "x": np.append(x, np.flip(x)).tolist(),
        "y": np.append(upper, np.flip(lower)).tolist(),
    }
    fill = {"fill": "toself", "fillcolor": palette.BOUND_FILL}
    return go.Scatter(around | fill, name=name, mode="none", hoverinfo="skip")


def _edge(x: ArrayLike, y: ArrayLike, dash: str = "solid") -> go.Scatter:
    return line(x, y, None, palette.BOUND, dash=dash, showlegend=False, hoverinfo="skip")


def _true_axis(coverage: Coverage, *tops: float) -> dict[str, Any]:
    top = max(coverage.truth.max(), coverage.upper.max(), *tops)
    return axis(literal(coverage.subject.true_title), share=True, range=[0, min(1.08 * top, 1.02)])


def risk_figure(coverage: Coverage) -> go.Figure:
    """Figure 4 of Garatti and Campi: the true value against k, between the two bounds."""
    name = f"Certified at β = {scientific(coverage.level)}"
    if not coverage.curves:
        figure, x = _against_bound(coverage, name), coverage.upper
    else:
        sizes = np.maximum(coverage.n, 1) if len(coverage.curves) > 1 else 1
        figure, x = _against_k(coverage, name), coverage.k / sizes
    return figure.add_traces(_marks(coverage, x, np.full(len(coverage), True)))


def _against_k(coverage: Coverage, name: str) -> go.Figure:
    """If a class's size varies, the axis is k/N, along which its bands differ only in width."""
    (n, k, lower, upper), *narrower = coverage.curves
    title, x = literal(coverage.subject.size_title), k / n if narrower else k
    across = axis(f"{title} k", range=[0, max(int(k[-1]), 1)], **_whole_ticks(k[-1]))
    if narrower:
        across = axis(f"{title}, as a share k/N", share=True, range=[0, x[-1]])
        name = f"Certified if N = {n:,}"
    figure = new_figure(across, _true_axis(coverage, upper[-1]))
    figure.add_traces([_band(x, lower, upper, name), _edge(x, lower), _edge(x, upper)])
    for n, k, lower, upper in narrower:
        dotted = _edge(np.r_[k / n, np.nan, k / n], np.r_[lower, np.nan, upper], "dot")
        figure.add_trace(dotted.update(name=f"If N = {n:,}", showlegend=True))
    return figure


def _against_bound(coverage: Coverage, name: str) -> go.Figure:
    """For a bound that is no function of k, such as the ball list's."""
    y = _true_axis(coverage)
    ends = y["range"]
    figure = new_figure(axis("Certified upper bound", share=True, range=ends), y)
    return figure.add_traces([_band(ends, [0, 0], ends, name), _edge(ends, ends)])


def _whole_ticks(last: int) -> dict[str, Any]:
    return {"dtick": 1} if last < 8 else {}


def stacked_figure(coverage: Coverage, first: int = 0) -> go.Figure:
    """Each training set's own interval and true value: all, or STACKED from number `first`."""
    numbers, total = np.arange(len(coverage)) + 1, coverage.study.total
    first, last = (first, min(total, first + STACKED - 1)) if first else (1, total)
    thinning = min(STACKED / (last - first + 1), 1)
    shown = (numbers >= first) & (numbers <= last)
    title = "Trial: a new training set each"
    if last - first + 1 < total:
        title = f"Trials {first:,} to {last:,} of {coverage.study.total:,}; the count covers all"
    figure = new_figure(
        axis(title, range=[first - 1, last + 1], showgrid=False) | _whole_ticks(last - first),
        _true_axis(coverage),
    )
    faint = palette.translucent(palette.BOUND, 0.45)
    for rows, name, colour, width in (
        (~coverage.missed, "Interval that holds", faint, max(3 * thinning, 0.5)),
        (coverage.missed, "Interval that misses", palette.MISS, 3),
    ):
        gaps = np.full(len(coverage), np.nan)
        x = np.column_stack([numbers, numbers, gaps])[rows & shown].ravel()
        y = np.column_stack([coverage.lower, coverage.upper, gaps])[rows & shown].ravel()
        figure.add_trace(line(x, y, name, colour, width=width, hoverinfo="skip"))
    *marks, rings = _marks(coverage, numbers, shown)
    for each in marks:
        each.update(marker_size=max(7 * thinning**0.5, 3))
    if len(marks) == 1:
        marks[0].update(name=literal(coverage.subject.true_title))
    return figure.add_traces([*marks, rings.update(showlegend=False)])


def misses_figure(counts: Mapping[str, Sequence[Sequence[MissCount]]]) -> go.Figure:
    """The share of trials that miss against the β allowed, for each case and each kernel."""
    lines = [curve for kernels in counts.values() for curve in kernels]
    highest = max(count.interval[1] for curve in lines for count in curve)
    figure = new_figure(
        axis("Allowed chance of failure β", range=[0, 1]),
        axis("Trials that miss", share=True, range=[0, min(max(1.5 * highest, 0.2), 1.02)]),
    )
    figure.add_traces([_band([0, 1], [0, 0], [0, 1], "Allowed"), _edge([0, 1], [0, 1])])
    several_kernels = len(lines) > len(counts)
    for number, (case, kernels) in enumerate(counts.items()):
        for place, curve in enumerate(kernels):
            name = case
            if several_kernels:
                name = curve[0].name if len(counts) == 1 else f"{curve[0].name} · {case}"
            marker = palette.series(place if several_kernels else number)
            dash = _DASHES[number] if len(counts) > 1 else "solid"
            figure.add_traces(_misses_line(curve, literal(name), marker, dash))
    return figure


def _misses_line(
    curve: Sequence[MissCount], name: str, marker: dict[str, str], dash: str
) -> go.Scatter:
    return go.Scatter(
        x=[count.beta for count in curve],
        y=[count.rate for count in curve],
        error_y={
            "array": [count.interval[1] - count.rate for count in curve],
            "arrayminus": [count.rate - count.interval[0] for count in curve],
            "thickness": 1.2,
        },
        text=[
            f"{name}, β = {scientific(count.beta)}<br>{count.misses:,} of {count.trials:,} "
            f"miss: {percent(count.rate)}<br>95% interval: {interval(*count.interval)}"
            for count in curve
        ],
        hoverinfo="text",
        mode="lines+markers",
        name=name,
        cliponaxis=False,
        line={"dash": dash},
        marker={**marker, "size": 8},
    )
