"""Charts of the bounds against d, a setting, or the level of noise."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gemviz.arrays import Floats
from gemviz.experiments.noise import NoiseSweep
from gemviz.experiments.sweeps import SweepOverD, SweptBounds
from gemviz.figures import palette
from gemviz.figures.style import axis, new_figure
from gemviz.learners.contract import D


def _two_panels(x: dict[str, Any], top: dict[str, Any], bottom: dict[str, Any]) -> go.Figure:
    shared = {"rangemode": "tozero"}
    return new_figure(
        x | {"anchor": "y2"},
        shared | top | {"domain": [0.46, 1]},
        yaxis2=shared | bottom | {"domain": [0, 0.39]},
    )


def d_sweep_figure(sweep: SweepOverD, chosen: int) -> go.Figure:
    """`chosen` is the d to mark."""
    figure = _two_panels(axis(D.label), axis("Risk", share=True), axis("Abstains", share=True))
    mode = "lines+markers" if len(sweep.d) < 15 else "lines"
    d = sweep.d.tolist()

    def curve(values: Floats, name: str, colour: str, **more: Any) -> None:
        line = {"color": colour, "width": 2}
        figure.add_scatter(x=d, y=values.tolist(), name=name, mode=mode, line=line, **more)

    curve(np.nan_to_num(sweep.lower), "Lower bound", palette.BOUND, showlegend=False)
    curve(sweep.upper, "Certified", palette.BOUND, fill="tonexty", fillcolor=palette.BOUND_FILL)
    name = "Abstains (training)"
    if sweep.true_risk is not None:
        curve(sweep.true_risk, "True risk", palette.TRUE_RISK)
        name = "Abstains"
    hatched = {"shape": "/", "fgcolor": palette.ABSTENTION, "solidity": 0.15}
    curve(
        sweep.abstention,
        name,
        palette.ABSTENTION,
        yaxis="y2",
        fill="tozeroy",
        fillpattern=hatched,
        fillcolor="rgba(0,0,0,0)",
    )
    at = min(chosen, d[-1])
    name = f"d = {chosen:,}" if at == chosen else f"d = {chosen:,} (the same as {at:,})"
    line = {"color": palette.INK, "dash": "dot", "width": 1.5}
    figure.add_vline(at, line=line, name=name, showlegend=True)
    return figure.update_layout(
        hovermode="x unified", hoversubplots="axis", legend_traceorder="normal"
    )


def setting_sweep_figure(
    sweep: SweptBounds, label: str, values: Sequence[str], unit: str
) -> go.Figure:
    """`values` name the sweep's columns, and `unit` its rows: "sample" or "initial example"."""
    figure = _two_panels(
        axis(label, type="category"), axis("Compression size k"), axis("Upper bound", share=True)
    )
    symbols = np.where(sweep.stopped, "triangle-up-open", "circle").tolist()
    sizes = np.where(sweep.stopped, 13, 6).tolist()
    for panel, grid in (("y", sweep.k), ("y2", sweep.upper)):
        shared = {"x": values, "yaxis": panel, "hoverinfo": "x+y+text"}
        for row, seed in reversed(list(enumerate(sweep.seeds))):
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
                marker={
                    "symbol": symbols[row],
                    "size": sizes[row],
                },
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


# Not the colours of the first two classes, which the pictures beside it use.
_COLOURS = (palette.colour(2), palette.BOUND)


def sweep_figure(sweep: NoiseSweep, current: float | None = None) -> go.Figure:
    """Each mark's `customdata` is its noise. `current` gets an upright line."""
    figure = new_figure(
        axis("Labels flipped", share=True, showgrid=False),
        axis("Risk", share=True, rangemode="tozero"),
        hovermode="x unified",
    )
    noises = sweep.noises.tolist()
    for place, (name, colour) in enumerate(zip(sweep.names, _COLOURS, strict=True)):
        figure.add_scatter(
            x=noises,
            y=sweep.bounds[place].tolist(),
            customdata=noises,
            name=f"{name}: bound",
            mode="lines+markers",
            line={"color": colour, "width": 2.5},
            marker={"symbol": palette.marker(2 * place), "size": 8},
        )
        if sweep.risks is not None:
            figure.add_scatter(
                x=noises,
                y=sweep.risks[place].tolist(),
                customdata=noises,
                mode="lines+markers",
                name=f"{name}: true risk",
                line={"color": colour, "width": 1.5, "dash": "dot"},
                marker={"symbol": f"{palette.marker(2 * place)}-open", "size": 6},
            )
    for place, (name, colour) in enumerate(zip(sweep.names, _COLOURS, strict=True)):
        won = [stretch for stretch in sweep.stretches if stretch.winner == place]
        for stretch in won:
            figure.add_shape(
                type="rect",
                x0=stretch.start,
                x1=stretch.end,
                y0=0,
                y1=1,
                yref="paper",
                fillcolor=palette.translucent(colour, 0.18),
                line_width=0,
                layer="below",
                name=f"{name} certifies less risk",
                showlegend=stretch is won[0],
            )
    if current is not None:
        figure.add_shape(
            type="line",
            x0=current,
            x1=current,
            y0=0,
            y1=1,
            yref="paper",
            line={"color": palette.INK, "width": 1, "dash": "dash"},
        )
    return figure
