"""Charts that set contenders against one another, and sweeps of d or of a setting."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gemviz.arrays import Floats
from gemviz.experiments.contenders import Comparison
from gemviz.experiments.engine import Frame
from gemviz.experiments.standings import Standings
from gemviz.experiments.sweeps import SweepOverD
from gemviz.formatting import interval, percent
from gemviz.learners.certificate import Bound
from gemviz.learners.contract import D
from gemviz.plotting import palette
from gemviz.plotting.charts import axis, bars, line, literal, new_figure

_SPREAD = 0.2  # of a row's height, either way
_GOLDEN = (5**0.5 - 1) / 2
_MOST_LARGE_MARKS = 60


def _ranges(bounds: Mapping[str, Bound], name: str, colour: str) -> go.Bar:
    lowers = [bound.lower or 0.0 for bound in bounds.values()]
    return go.Bar(
        y=[*map(literal, bounds)],
        base=lowers,
        orientation="h",
        xaxis="x2",
        x=[bound.upper - lower for bound, lower in zip(bounds.values(), lowers, strict=True)],
        hovertext=[interval(bound.lower, bound.upper) for bound in bounds.values()],
        hoverinfo="text+name",
        name=name,
        width=0.5,
        marker_color=colour,
    )


def comparison_figure(comparison: Comparison) -> go.Figure:
    """For each contender: k, the interval with the true risk in it, and abstention."""
    outcomes = comparison.outcomes.values()
    titles = [*map(literal, comparison.outcomes)]
    ks = [outcome.certificate.k for outcome in outcomes]
    abstentions = [outcome.abstention for outcome in outcomes]
    figure = new_figure(
        axis("Compression size k", domain=[0, 0.2], range=[0, 1.5 * max(*ks, 3)]),
        axis(autorange="reversed", showgrid=False, type="category"),
        xaxis2=axis("Risk", share=True, domain=[0.25, 0.75], rangemode="tozero", anchor="y"),
        xaxis3=axis("Abstains", share=True, domain=[0.8, 1], range=[0, 1], anchor="y"),
        barmode="overlay",
    )
    grey = {
        "width": 0.5,
        "showlegend": False,
        "marker_color": palette.ABSTENTION,
        "cliponaxis": None,
    }
    texts = [f"{each.certificate.k:,}{' †' if each.fit.at_limit else ''}" for each in outcomes]
    figure.add_trace(bars(titles, ks, texts, **grey))
    shares = bars(titles, abstentions, map(percent, abstentions), xaxis="x3", **grey)
    figure.add_trace(shares.update(textposition=None))
    name, faint = f"Interval at β/{comparison.tries}", palette.translucent(palette.BOUND, 0.4)
    figure.add_trace(_ranges(comparison.adjusted, name, faint))
    plain = {name: outcome.certificate for name, outcome in comparison.outcomes.items()}
    figure.add_trace(_ranges(plain, "Interval at β", palette.BOUND))
    if risks := [outcome.risk.value for outcome in outcomes if outcome.risk]:
        mark = {"symbol": "line-ns", "size": 18, "line": {"width": 3, "color": palette.TRUE_RISK}}
        figure.add_scatter(
            x=risks,
            y=titles,
            xaxis="x2",
            mode="markers",
            name="True risk",
            marker=mark,
            hoverinfo="x+name",
        )
    return figure


def differences_figure(standings: Standings) -> go.Figure:
    """A row for each other contender: its value minus the leader's, on the same samples."""
    (leader, *others), measure = standings.order, standings.measure
    scale, unit = (100, ", in percentage points") if measure.is_share else (1, "")
    figure = new_figure(
        axis(f"Difference{unit}", rangemode="tozero"),
        axis(visible=False, range=[len(others) - 0.6, -0.65], fixedrange=True),
    )
    figure.add_vline(0, line={"color": palette.ABSTENTION, "width": 1.5})
    # Evenly scattered, and unchanged as samples are added.
    heights = _SPREAD * (2 * (np.arange(len(standings)) * _GOLDEN % 1) - 1)
    for row, (place, pair) in enumerate(zip(others, standings.from_leader, strict=True)):
        gaps, first = standings.gaps(place, leader), row == 0
        figure.add_scatter(
            x=(scale * gaps).tolist(),
            y=(row + heights).tolist(),
            text=[f"Sample {n:,}: {measure.show_gap(gap)}" for n, gap in enumerate(gaps, 1)],
            hoverinfo="text",
            mode="markers",
            marker={"color": palette.BOUND, "size": 6, "opacity": 0.45},
            name="One sample",
            legendgroup="samples",
            showlegend=first,
        )
        reach = scale * float(np.nan_to_num(pair.high - pair.mean))
        figure.add_scatter(
            x=[-scale * pair.mean],
            y=[row],
            error_x={"array": [reach], "visible": reach > 0, "thickness": 2.5, "width": 7},
            text=[f"Mean: {measure.show_gap(-pair.mean)}"],
            hoverinfo="text",
            mode="markers",
            marker={"color": palette.INK, "size": 9, "symbol": "diamond"},
            name="Mean, with 95% interval",
            legendgroup="means",
            showlegend=first,
        )
        figure.add_annotation(
            text=literal(f"{pair.second} − {pair.first}"),
            x=0,
            xref="paper",
            xanchor="left",
            y=row - _SPREAD,
            yanchor="bottom",
            yshift=3,
            showarrow=False,
            bgcolor=palette.PAPER,
        )
    return figure


def covering_figure(coverings: Mapping[str, Floats]) -> go.Figure:
    """For each name, the share of the examples that its first 1, 2, … balls cover."""
    most = max(map(len, coverings.values()))
    figure = new_figure(
        axis("Balls so far", range=[0, 1.03 * most + 0.5], dtick=1 if most < 8 else None),
        axis("Examples covered", share=True, range=[-0.03, 1.03]),
        showlegend=len(coverings) > 1,
        hovermode="closest",
    )
    size = 8 if most <= _MOST_LARGE_MARKS else 4
    trace: dict[str, Any] = {"mode": "lines+markers", "hovertemplate": "Ball %{x}<extra></extra>"}
    for number, (name, shares) in enumerate(coverings.items()):
        mark, x = palette.series(number), np.arange(len(shares)) + 1
        curve = line(x, shares, literal(name), mark["color"], width=1.5, **trace)
        figure.add_trace(curve.update(marker=mark | {"size": size}))
    return figure


def race_figure(bounds: dict[str, float], winner: int) -> go.Figure:
    """Every finalist's bound, with the winner marked."""
    figure = new_figure(
        axis("Wrong or abstains, at most", share=True, range=[0, 1.3 * max(bounds.values())]),
        axis(autorange="reversed", showgrid=False, type="category", ticklabelstandoff=6),
        showlegend=False,
    )
    texts = [percent(bound) for bound in bounds.values()]
    colours = [palette.ABSTENTION] * len(bounds)
    texts[winner], colours[winner] = f"{texts[winner]}, won", palette.BOUND
    names = [*map(literal, bounds)]
    return figure.add_trace(bars(names, [*bounds.values()], texts, marker_color=colours))


def _two_panels(x: dict[str, Any], top: dict[str, Any], bottom: dict[str, Any]) -> go.Figure:
    shared = {"rangemode": "tozero"}
    return new_figure(
        x | {"anchor": "y2"},
        shared | top | {"domain": [0.46, 1]},
        yaxis2=shared | bottom | {"domain": [0, 0.39]},
    )


def d_sweep_figure(sweep: SweepOverD, chosen: int) -> go.Figure:
    """The bounds, the true risk and abstention against d, with a line at `chosen`."""
    figure = _two_panels(axis(D.label), axis("Risk", share=True), axis("Abstains", share=True))
    mode = "lines+markers" if len(sweep) < 15 else "lines"
    d = sweep.numbers.tolist()

    def curve(values: Floats, name: str, colour: str, **more: Any) -> None:
        figure.add_trace(line(d, values, name, colour, mode=mode, **more))

    curve(sweep.lower, "Lower bound", palette.BOUND, showlegend=False)
    curve(sweep.upper, "Certified", palette.BOUND, fill="tonexty", fillcolor=palette.BOUND_FILL)
    name = "Abstains (training)"
    if sweep.has_truth:
        curve(sweep.truth, "True risk", palette.TRUE_RISK)
        name = "Abstains"
    hatched = {"shape": "/", "fgcolor": palette.ABSTENTION, "solidity": 0.15}
    fill = {"fill": "tozeroy", "fillpattern": hatched, "fillcolor": "rgba(0,0,0,0)"}
    curve(sweep.abstention, name, palette.ABSTENTION, yaxis="y2", **fill)
    at = min(chosen, d[-1])
    name = f"d = {chosen:,}" if at == chosen else f"d = {chosen:,} (the same as {at:,})"
    stroke = {"color": palette.INK, "dash": "dot", "width": 1.5}
    figure.add_vline(at, line=stroke, name=name, showlegend=True)
    return figure.update_layout(
        hovermode="x unified", hoversubplots="axis", legend_traceorder="normal"
    )


def setting_sweep_figure(frame: Frame, label: str, values: Sequence[str], unit: str) -> go.Figure:
    """`values` name the trials of a round, and `unit` a round: "sample" or "initial example"."""
    figure = _two_panels(
        axis(label, type="category"), axis("Compression size k"), axis("Upper bound", share=True)
    )
    k, upper, stopped = (x.reshape(-1, len(values)) for x in (frame.k, frame.upper, frame.at_limit))
    symbols = np.where(stopped, "triangle-up-open", "circle").tolist()
    sizes = np.where(stopped, 13, 6).tolist()
    for panel, grid in (("y", k), ("y2", upper)):
        shared = {"x": values, "yaxis": panel, "hoverinfo": "x+y+text"}
        for row, seed in reversed(list(enumerate(frame.seeds[:: len(values)]))):
            colour = (
                palette.translucent(palette.ABSTENTION, 0.6) if row else palette.series(0)["color"]
            )
            figure.add_scatter(
                y=grid[row].tolist(),
                mode="lines+markers",
                hovertext=f"seed {seed}",
                name=f"Other {unit}s" if row else f"This {unit}",
                showlegend=panel == "y" and row < 2,
                line={"color": colour, "width": 1 if row else 2},
                marker={"symbol": symbols[row], "size": sizes[row]},
                **shared,
            )
        figure.add_scatter(
            y=np.median(grid, axis=0).tolist(),
            mode="lines",
            name="Median",
            hovertext="median",
            showlegend=panel == "y",
            line={"color": palette.BOUND, "width": 4},
            **shared,
        )
    return figure
