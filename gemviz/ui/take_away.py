"""“Get the code”."""

import streamlit as st

from gemviz.data.sample import Sample
from gemviz.experiments.comparison import Comparison
from gemviz.experiments.script import POINTS_FILE, needs_points_file, points_table, script_for
from gemviz.settings import Settings
from gemviz.ui import lecture, state
from gemviz.ui.charts import download_table


def offer_code(settings: Settings, sample: Sample, comparison: Comparison | None = None) -> None:
    if not lecture.shown("code", "Get the code"):
        return
    panel = st.popover("Get the code", key="code-panel", on_change=state.touch)
    if not panel.open:
        return
    script = script_for(settings, sample, comparison)
    beside = f" Save {POINTS_FILE}.csv beside it." * needs_points_file(settings, sample)
    panel.markdown(f"This script gives the numbers on this page.{beside}")
    panel.code(script, wrap_lines=True)
    with panel.container(horizontal=True):
        st.download_button(
            "Script", script, "experiment.py", "text/x-python",
            on_click="ignore", type="tertiary", icon=":material/download:",
        )  # fmt: skip
        download_table("Points as CSV", points_table(sample), POINTS_FILE)
