"""Charts that set contenders against one another."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gemviz.experiments.comparison import Comparison, Covering
from gemviz.experiments.standings import Standings
from gemviz.figures import palette
from gemviz.figures.style import axis, literal, new_figure
from gemviz.formatting import interval, percent
from gemviz.learners.certificate import Bound


def _ranges(bounds: Mapping[str, Bound], name: str, **style: Any) -> go.Bar:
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
        **style,
    )


def comparison_figure(comparison: Comparison) -> go.Figure:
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
    counts = {
        "y": titles,
        "orientation": "h",
        "width": 0.5,
        "showlegend": False,
        "hoverinfo": "skip",
    }
    texts = [f"{each.certificate.k:,}{' †' if each.limited else ''}" for each in outcomes]
    figure.add_bar(
        x=ks, text=texts, marker_color=palette.ABSTENTION, textposition="outside", **counts
    )
    figure.add_bar(
        x=abstentions,
        text=list(map(percent, abstentions)),
        xaxis="x3",
        marker_color=palette.ABSTENTION,
        **counts,
    )
    figure.add_trace(
        _ranges(
            comparison.adjusted,
            f"Interval at β/{comparison.tries}",
            width=0.5,
            marker_color=palette.translucent(palette.BOUND, 0.4),
        )
    )
    plain = {name: outcome.certificate for name, outcome in comparison.outcomes.items()}
    figure.add_trace(_ranges(plain, "Interval at β", width=0.5, marker_color=palette.BOUND))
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


_SPREAD = 0.2  # of a row's height, either way
_GOLDEN = (5**0.5 - 1) / 2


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


_MOST_LARGE_MARKS = 60


def covering_figure(coverings: Mapping[str, Covering]) -> go.Figure:
    """A curve for each name, in order."""
    most = max(len(covering.taken) for covering in coverings.values())
    figure = new_figure(
        axis("Balls so far", range=[0, 1.03 * most + 0.5], dtick=1 if most < 8 else None),
        axis("Examples covered", share=True, range=[-0.03, 1.03]),
        showlegend=len(coverings) > 1,
        hovermode="closest",
    )
    for number, (name, covering) in enumerate(coverings.items()):
        mark = palette.series(number)
        figure.add_scatter(
            x=list(range(1, len(covering.taken) + 1)),
            y=covering.shares.tolist(),
            name=literal(name),
            mode="lines+markers",
            marker=mark | {"size": 8 if most <= _MOST_LARGE_MARKS else 4},
            line={"color": mark["color"], "width": 1.5},
            hovertemplate="Ball %{x}<extra></extra>",
        )
    return figure


def race_figure(bounds: dict[str, float], winner: int) -> go.Figure:
    figure = new_figure(
        axis("Wrong or abstains, at most", share=True, range=[0, 1.3 * max(bounds.values())]),
        axis(autorange="reversed", showgrid=False, type="category", ticklabelstandoff=6),
        showlegend=False,
    )
    won = [place == winner for place in range(len(bounds))]
    return figure.add_bar(
        y=[*map(literal, bounds)],
        x=list(bounds.values()),
        text=[
            f"{percent(bound)}, won" if best else percent(bound)
            for bound, best in zip(bounds.values(), won, strict=True)
        ],
        marker_color=[palette.BOUND if best else palette.ABSTENTION for best in won],
        orientation="h",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
