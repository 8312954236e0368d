"""Monte Carlo trials against their certificates. A mark's `customdata` is its trial's number."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gemviz.arrays import Flags, Floats, Ints
from gemviz.experiments.coverage.summary import Coverage
from gemviz.experiments.coverage.tally import Tally
from gemviz.figures import palette
from gemviz.figures.style import axis, new_figure
from gemviz.formatting import estimate, interval, percent, scientific
from gemviz.kernels.catalogue import KERNEL_TITLES

# More intervals side by side would merge into a block.
STACKED = 100

_TRUE_VALUES = {
    "risk": "True risk",
    "wrong_or_abstains": "True chance of being wrong or abstaining",
    "class_a": "True risk on class A",
    "class_b": "True risk on class B",
}
_SIZES = {
    "risk": "Examples needed",
    "wrong_or_abstains": "Examples needed or left uncovered",
    "class_a": "Class A examples needed",
    "class_b": "Class B examples needed",
}


def kernel_titles(coverage: Coverage) -> list[str]:
    return [KERNEL_TITLES.get(name, name) for name in coverage.study.kernel_names]


def describe_trial(coverage: Coverage, row: int) -> list[str]:
    """The lines of a mark's tooltip."""
    truth = estimate(coverage.truth[row], coverage.standard_error[row])
    return [
        f"Trial {row + 1:,}: k = {coverage.k[row]:,} of {coverage.n[row]:,}",
        f"Certified: {interval(coverage.lower_of(row), coverage.upper[row])}",
        f"True: {truth}",
    ]


def _marks(coverage: Coverage, x: Floats | Ints, shown: Flags) -> list[go.Scatter]:
    """The true values by kernel, and a ring around each miss."""

    def trace(rows: Flags, name: str, **marker: Any) -> go.Scatter:
        numbers = np.flatnonzero(rows & shown).tolist()
        return go.Scatter(
            x=x[numbers].tolist(), y=coverage.truth[numbers].tolist(), customdata=numbers,
            text=["<br>".join(describe_trial(coverage, row)) for row in numbers],
            hoverinfo="text", mode="markers", name=name, marker=marker, cliponaxis=False,
        )  # fmt: skip

    traces = [
        trace(
            coverage.kernels == place, title, size=7, opacity=0.8, **palette.series(place)
        )
        for place, title in enumerate(kernel_titles(coverage))
    ]  # fmt: skip
    ring = {"color": palette.MISS, "symbol": "circle-open", "line": {"width": 2}}
    return [*traces, trace(coverage.missed, "Miss", size=13, **ring)]


def _band(x: list[float], lower: list[float], upper: list[float], name: str) -> dict[str, Any]:
    return {
        "type": "scatter", "x": x + x[::-1], "y": upper + lower[::-1], "name": name,
        "mode": "none", "fill": "toself", "fillcolor": palette.BOUND_FILL, "hoverinfo": "skip",
    }  # fmt: skip


def _edge(
    x: Sequence[float | None], y: Sequence[float | None], dash: str = "solid"
) -> dict[str, Any]:
    return {
        "type": "scatter", "x": x, "y": y, "mode": "lines", "showlegend": False,
        "hoverinfo": "skip", "line": {"color": palette.BOUND, "width": 2, "dash": dash},
    }  # fmt: skip


def _true_axis(coverage: Coverage, *tops: float) -> dict[str, Any]:
    top = max(coverage.truth.max(), coverage.upper.max(), *tops)
    return axis(_TRUE_VALUES[coverage.quantity], share=True, range=[0, min(1.08 * top, 1.02)])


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


def _against_k(coverage: Coverage, name: str) -> go.Figure:
    (curves,) = coverage.curves
    k, lower, upper = curves.k.tolist(), curves.lower.tolist(), curves.upper.tolist()
    figure = new_figure(
        axis(f"{_SIZES[coverage.quantity]} k", range=[0, max(k[-1], 1)], **_whole_ticks(k[-1])),
        _true_axis(coverage, upper[-1]),
    )
    return figure.add_traces([_band(k, lower, upper, name), _edge(k, lower), _edge(k, upper)])


def _against_share(coverage: Coverage) -> go.Figure:
    """A class's size varies between trials. Against k/N its bands differ only in width."""
    widest, narrowest = coverage.curves
    x, inner = (widest.k / widest.n).tolist(), (narrowest.k / narrowest.n).tolist()
    lower, upper = widest.lower.tolist(), widest.upper.tolist()
    figure = new_figure(
        axis(f"{_SIZES[coverage.quantity]}, as a share k/N", share=True, range=[0, x[-1]]),
        _true_axis(coverage, upper[-1]),
    )
    band = _band(x, lower, upper, f"Certified if N = {widest.n:,}")
    dotted = _edge(
        [*inner, None, *inner], [*narrowest.lower.tolist(), None, *narrowest.upper.tolist()], "dot"
    )
    dotted |= {"name": f"If N = {narrowest.n:,}", "showlegend": True}
    return figure.add_traces([band, _edge(x, lower), _edge(x, upper), dotted])


def _against_bound(coverage: Coverage, name: str) -> go.Figure:
    """A ball list's bound is no function of k, so the bound itself goes across."""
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
            mode="lines", name=name, line={"color": colour, "width": 3}, hoverinfo="skip",
        )  # fmt: skip
    *marks, rings = _marks(coverage, numbers, shown)
    if len(marks) == 1:
        marks[0].update(name=_TRUE_VALUES[coverage.quantity])
    return figure.add_traces([*marks, rings.update(showlegend=False)])


def misses_figure(tallies: Mapping[str, Sequence[Tally]]) -> go.Figure:
    """The share of trials that miss, against the β that is allowed, with 95% intervals."""
    highest = max(tally.interval[1] for counts in tallies.values() for tally in counts)
    figure = new_figure(
        axis("Allowed chance of failure β", range=[0, 1]),
        axis("Trials that miss", share=True, range=[0, min(max(1.5 * highest, 0.2), 1.02)]),
    )
    figure.add_traces([_band([0, 1], [0, 0], [0, 1], "Allowed"), _edge([0, 1], [0, 1])])
    for place, (title, counts) in enumerate(tallies.items()):
        figure.add_scatter(
            x=[tally.beta for tally in counts],
            y=[tally.rate for tally in counts],
            error_y={
                "array": [tally.interval[1] - tally.rate for tally in counts],
                "arrayminus": [tally.rate - tally.interval[0] for tally in counts],
                "thickness": 1.2,
            },
            text=[
                f"{title}, β = {scientific(tally.beta)}<br>{tally.misses:,} of {tally.trials:,} "
                f"miss: {percent(tally.rate)}<br>95% interval: {interval(*tally.interval)}"
                for tally in counts
            ],
            hoverinfo="text", mode="lines+markers", name=title, cliponaxis=False,
            marker={**palette.series(place), "size": 8},
        )  # fmt: skip
    return figure
