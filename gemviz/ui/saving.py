"""The “Save” menu: the pictures as a web page or a figure, and the code that makes them."""

from collections.abc import Sequence
from mimetypes import types_map

import streamlit as st

from gemviz.data.sample import Sample
from gemviz.experiments.contenders import Contender
from gemviz.fields import reader
from gemviz.plotting.exhibit import Exhibit
from gemviz.plotting.export import (
    FORMAT,
    HEIGHT,
    INSTALL,
    POINTS_FILE,
    TITLE,
    WIDTH,
    exhibit_file,
    needs_points_file,
    points_table,
    script_for,
)
from gemviz.plotting.scene import GREY
from gemviz.settings import Settings
from gemviz.ui import lecture, state
from gemviz.ui.controls import control
from gemviz.ui.elements import download, download_table


def offer_files(exhibit: Exhibit, *, with_greys: bool = True) -> None:
    if not lecture.shown("save", "Save"):
        return
    panel = st.popover("Save", key="save-panel", on_change="rerun")
    if not panel.open:
        return
    with panel:
        kind = control(FORMAT, buttons=True, always=True)
        control(TITLE, always=True)
        if kind != "html":
            with st.container(horizontal=True):
                control(WIDTH, always=True)
                control(HEIGHT, always=True)
        if with_greys:
            control(GREY, always=True)
        if exhibit.private:
            st.warning("The file holds two columns and the label of your table's rows.")
        read = reader(state.texts())
        st.download_button(
            "Save as a web page" if kind == "html" else f"Save as {FORMAT.title(kind)}",
            lambda: exhibit_file(exhibit, kind, read),
            file_name=f"gemviz-{state.run().route}.{kind}",
            mime=types_map[f".{kind}"],
            on_click="ignore",
            type="primary",
        )
        if kind == "gif":
            st.caption("It takes a few seconds to draw the frames.")


def offer_code(settings: Settings, sample: Sample, contenders: Sequence[Contender] = ()) -> None:
    if not lecture.shown("code", "Get the code"):
        return
    panel = st.popover("Get the code", key="code-panel", on_change="rerun")
    if not panel.open:
        return
    script = script_for(settings, sample, contenders)
    beside = f" Save {POINTS_FILE}.csv beside it." if needs_points_file(settings, sample) else ""
    panel.markdown(f"This script prints the numbers and draws the picture. {INSTALL}{beside}")
    panel.code(script, wrap_lines=True)
    with panel.container(horizontal=True):
        download("Script", lambda: script, "experiment.py")
        download_table("Points as CSV", points_table(sample), POINTS_FILE)
