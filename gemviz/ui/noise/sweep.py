"""The view of both bounds against the level of noise."""

from collections.abc import Callable

import streamlit as st

from gemviz.experiments.noise.comparison import Comparison, is_slow
from gemviz.experiments.noise.flips import NoisySamples
from gemviz.experiments.noise.sweep import LEVELS, NoiseSweep
from gemviz.fields import NumberField
from gemviz.figures.noise.sweep import sweep_figure
from gemviz.kernels import Kernel
from gemviz.ui import lecture, state
from gemviz.ui.charts import download_table, show_chart

# Up to these sizes the sweep starts unasked. A link cannot start a longer one.
_QUICK_ROWS, _QUICK_SLOW_ROWS = 1000, 200


def _may_start(samples: NoisySamples, kernel: Kernel) -> bool:
    sample = samples.at(0)
    n = len(sample.y)
    quick = n <= (_QUICK_SLOW_ROWS if is_slow(kernel, sample) else _QUICK_ROWS)
    if quick or st.session_state.get("noise-sweep-asked") == (samples, kernel):
        return True
    st.info(
        f"This chart fits both learners at {len(LEVELS)} levels of noise, which for {n:,} examples "
        "and this kernel takes from a few seconds to a minute."
    )

    def ask() -> None:
        state.touch()
        st.session_state["noise-sweep-asked"] = (samples, kernel)

    if lecture.shown("sweep", "Work out the chart"):
        st.button("Work out the chart", type="primary", on_click=ask)
    return False


def _columns(sweep: NoiseSweep) -> dict[str, list[float]]:
    columns = {"noise": sweep.noises.tolist()}
    kinds = {
        "bound": sweep.bounds,
        "true risk": sweep.risks,
        "standard error": sweep.standard_errors,
    }
    for kind, rows in kinds.items():
        if rows is not None:
            columns |= {f"{name} {kind}": rows[i].tolist() for i, name in enumerate(sweep.names)}
    return columns


def show_sweep(
    samples: NoisySamples,
    compare: Callable[[float], Comparison],
    slider: NumberField[float],
) -> None:
    """`compare` gives the comparison at a level of noise; a click on the chart moves `slider`."""
    current = state.read(slider)
    # What cannot be fitted even once is refused before the button is offered.
    if not _may_start(samples, compare(current).run.candidates.kernel):
        return
    levels, comparisons, bar = sorted({*LEVELS, current}), {}, st.empty()
    for done, level in enumerate(levels):
        # Drawing the bar is also where Streamlit stops a run that the visitor has left.
        bar.progress(done / len(levels), "Fitting both learners at each level of noise")
        comparisons[level] = compare(level)
    sweep = NoiseSweep.of(comparisons)
    bar.empty()

    def move_slider(level: object) -> None:
        if level in levels:
            state.write(slider, level)

    description = "The bounds of GEM and the ball list against the share of labels flipped"
    show_chart(
        sweep_figure(sweep, current), "noise-sweep", description, height=25, on_click=move_slider
    )
    st.caption(
        "One sample, with more and more of its labels flipped. Click a mark to take its noise. "
        "The data's shape matters too: a disc is one ball, but a checkerboard needs many."
    )
    download_table("Chart as CSV", _columns(sweep), "noise-sweep")
