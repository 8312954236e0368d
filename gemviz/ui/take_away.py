"""“Get the code”."""

import streamlit as st

from gemviz.data.sample import Sample
from gemviz.experiments.script import POINTS_FILE, needs_points_file, points_table, script_for
from gemviz.kernels import Kernel
from gemviz.settings import Settings
from gemviz.ui.charts import download_table


def show_code(settings: Settings, sample: Sample, kernels: list[Kernel] | None = None) -> None:
    script = script_for(settings, sample, kernels)
    beside = f" Save {POINTS_FILE}.csv beside it." * needs_points_file(settings, sample)
    st.markdown(f"This script gives the numbers on this page.{beside}")
    st.code(script, wrap_lines=True)
    with st.container(horizontal=True):
        st.download_button(
            "Script", script, "experiment.py", "text/x-python",
            on_click="ignore", type="tertiary", icon=":material/download:",
        )  # fmt: skip
        download_table("Points as CSV", points_table(sample), POINTS_FILE)
