"""Charts of the bounds against d, a setting, or the level of noise."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gemviz.arrays import Floats
from gemviz.experiments.engine import Frame
from gemviz.experiments.noise import winning_ranges
from gemviz.experiments.sweeps import SweepOverD
from gemviz.figures import palette
from gemviz.figures.style import axis, line, new_figure
from gemviz.learners.contract import D

# Not the colours of the first two classes, which the pictures beside it use.
_COLOURS = (palette.colour(2), palette.BOUND)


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


def noise_sweep_figure(
    frame: Frame, names: Sequence[str], noises: list[float], current: float
) -> go.Figure:
    """The frame has a round for each of `noises`, which are the marks' `customdata`."""
    figure = new_figure(
        axis("Labels flipped", share=True, showgrid=False),
        axis("Risk", share=True, rangemode="tozero"),
        hovermode="x unified",
    )
    bounds, risks = frame.upper.reshape(-1, 2).T, frame.truth.reshape(-1, 2).T
    ranges = winning_ranges(np.array(noises), bounds)
    marks: dict[str, Any] = {"customdata": noises, "mode": "lines+markers"}
    upright = {"y0": 0, "y1": 1, "yref": "paper"}
    for place, (name, colour) in enumerate(zip(names, _COLOURS, strict=True)):
        symbol = palette.marker(2 * place)
        bound = line(noises, bounds[place], f"{name}: bound", colour, width=2.5, **marks)
        figure.add_trace(bound.update(marker={"symbol": symbol, "size": 8}))
        if frame.has_truth:
            risk = line(noises, risks[place], f"{name}: true risk", colour, width=1.5, **marks)
            hollow = {"symbol": f"{symbol}-open", "size": 6}
            figure.add_trace(risk.update(line_dash="dot", marker=hollow))
        won = [(start, end) for start, end, winner in ranges if winner == place]
        for number, (start, end) in enumerate(won):
            figure.add_shape(
                type="rect",
                x0=start,
                x1=end,
                fillcolor=palette.translucent(colour, 0.18),
                line_width=0,
                layer="below",
                name=f"{name} certifies less risk",
                showlegend=number == 0,
                **upright,
            )
    stroke = {"color": palette.INK, "width": 1, "dash": "dash"}
    return figure.add_shape(type="line", x0=current, x1=current, line=stroke, **upright)
