"""Monte Carlo trials against their certificates. A mark's `customdata` is its trial's number."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gemviz.arrays import Flags, Floats, Ints
from gemviz.experiments.misses import Coverage, MissCount
from gemviz.figures import palette
from gemviz.figures.style import axis, literal, new_figure
from gemviz.formatting import estimate, interval, percent, scientific

# More intervals side by side would merge into a block.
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


def _band(x: list[float], lower: list[float], upper: list[float], name: str) -> dict[str, Any]:
    return {
        "type": "scatter",
        "x": x + x[::-1],
        "y": upper + lower[::-1],
        "name": name,
        "mode": "none",
        "fill": "toself",
        "fillcolor": palette.BOUND_FILL,
        "hoverinfo": "skip",
    }


def _edge(
    x: Sequence[float | None], y: Sequence[float | None], dash: str = "solid"
) -> dict[str, Any]:
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "mode": "lines",
        "showlegend": False,
        "hoverinfo": "skip",
        "line": {"color": palette.BOUND, "width": 2, "dash": dash},
    }


def _true_axis(coverage: Coverage, *tops: float) -> dict[str, Any]:
    top = max(coverage.truth.max(), coverage.upper.max(), *tops)
    return axis(literal(coverage.subject.true_title), share=True, range=[0, min(1.08 * top, 1.02)])


def risk_figure(coverage: Coverage) -> go.Figure:
    """Figure 4 of Garatti and Campi: the true value against k, between the two bounds."""
    name = f"Certified at β = {scientific(coverage.level)}"
    if not coverage.curves:
        figure, x = _against_bound(coverage, name), coverage.upper
    elif len(coverage.curves) == 1:
        figure, x = _against_k(coverage, name), coverage.k.astype(float)
    else:
        figure, x = _against_share(coverage), coverage.k / np.maximum(coverage.n, 1)
    return figure.add_traces(_marks(coverage, x, np.full(len(coverage), True)))


def _size_title(coverage: Coverage, ending: str) -> str:
    return literal(coverage.subject.size_title + ending)


def _against_k(coverage: Coverage, name: str) -> go.Figure:
    (curves,) = coverage.curves
    k, lower, upper = curves.k.tolist(), curves.lower.tolist(), curves.upper.tolist()
    figure = new_figure(
        axis(_size_title(coverage, " k"), range=[0, max(k[-1], 1)], **_whole_ticks(k[-1])),
        _true_axis(coverage, upper[-1]),
    )
    return figure.add_traces([_band(k, lower, upper, name), _edge(k, lower), _edge(k, upper)])


def _against_share(coverage: Coverage) -> go.Figure:
    """A class's size varies between trials. Against k/N its bands differ only in width."""
    widest, narrowest = coverage.curves
    x, inner = (widest.k / widest.n).tolist(), (narrowest.k / narrowest.n).tolist()
    lower, upper = widest.lower.tolist(), widest.upper.tolist()
    figure = new_figure(
        axis(_size_title(coverage, ", as a share k/N"), share=True, range=[0, x[-1]]),
        _true_axis(coverage, upper[-1]),
    )
    band = _band(x, lower, upper, f"Certified if N = {widest.n:,}")
    dotted = _edge(
        [*inner, None, *inner], [*narrowest.lower.tolist(), None, *narrowest.upper.tolist()], "dot"
    )
    dotted |= {"name": f"If N = {narrowest.n:,}", "showlegend": True}
    return figure.add_traces([band, _edge(x, lower), _edge(x, upper), dotted])


def _against_bound(coverage: Coverage, name: str) -> go.Figure:
    """For a bound that is no function of k, such as the ball list's."""
    y = _true_axis(coverage)
    ends = y["range"]
    figure = new_figure(axis("Certified upper bound", share=True, range=ends), y)
    return figure.add_traces([_band(ends, [0, 0], ends, name), _edge(ends, ends)])


def _whole_ticks(last: int) -> dict[str, Any]:
    return {"dtick": 1} if last < 8 else {}


def stacked_figure(coverage: Coverage, first: int = 1) -> go.Figure:
    """Each training set's own interval and true value, for STACKED trials from number `first`."""
    numbers = np.arange(len(coverage)) + 1
    last = min(coverage.study.total, first + STACKED - 1)
    shown = (numbers >= first) & (numbers <= last)
    title = "Trial: a new training set each"
    if coverage.study.total > STACKED:
        title = f"Trials {first:,} to {last:,} of {coverage.study.total:,}; the count covers all"
    figure = new_figure(
        axis(title, range=[first - 1, last + 1], showgrid=False) | _whole_ticks(last - first),
        _true_axis(coverage),
    )
    for rows, name, colour in (
        (~coverage.missed, "Interval that holds", palette.translucent(palette.BOUND, 0.45)),
        (coverage.missed, "Interval that misses", palette.MISS),
    ):
        bars = np.flatnonzero(rows & shown).tolist()
        lower, upper = coverage.lower.tolist(), coverage.upper.tolist()
        figure.add_scatter(
            x=[end for row in bars for end in (row + 1, row + 1, None)],
            y=[end for row in bars for end in (lower[row], upper[row], None)],
            mode="lines",
            name=name,
            line={"color": colour, "width": 3},
            hoverinfo="skip",
        )
    *marks, rings = _marks(coverage, numbers, shown)
    if len(marks) == 1:
        marks[0].update(name=literal(coverage.subject.true_title))
    return figure.add_traces([*marks, rings.update(showlegend=False)])


def misses_figure(counts: Mapping[str, Sequence[Sequence[MissCount]]]) -> go.Figure:
    """The share of trials that miss against the β allowed, for each case and each kernel."""
    lines = [line for kernels in counts.values() for line in kernels]
    highest = max(count.interval[1] for line in lines for count in line)
    figure = new_figure(
        axis("Allowed chance of failure β", range=[0, 1]),
        axis("Trials that miss", share=True, range=[0, min(max(1.5 * highest, 0.2), 1.02)]),
    )
    figure.add_traces([_band([0, 1], [0, 0], [0, 1], "Allowed"), _edge([0, 1], [0, 1])])
    several_kernels = len(lines) > len(counts)
    for number, (case, kernels) in enumerate(counts.items()):
        for place, line in enumerate(kernels):
            name = case
            if several_kernels:
                name = line[0].name if len(counts) == 1 else f"{line[0].name} · {case}"
            marker = palette.series(place if several_kernels else number)
            dash = _DASHES[number] if len(counts) > 1 else "solid"
            figure.add_traces(_misses_line(line, literal(name), marker, dash))
    return figure


def _misses_line(
    line: Sequence[MissCount], name: str, marker: dict[str, str], dash: str
) -> go.Scatter:
    return go.Scatter(
        x=[count.beta for count in line],
        y=[count.rate for count in line],
        error_y={
            "array": [count.interval[1] - count.rate for count in line],
            "arrayminus": [count.rate - count.interval[0] for count in line],
            "thickness": 1.2,
        },
        text=[
            f"{name}, β = {scientific(count.beta)}<br>{count.misses:,} of {count.trials:,} "
            f"miss: {percent(count.rate)}<br>95% interval: {interval(*count.interval)}"
            for count in line
        ],
        hoverinfo="text",
        mode="lines+markers",
        name=name,
        cliponaxis=False,
        line={"dash": dash},
        marker={**marker, "size": 8},
    )
