"""Explore: what GEM does with this data, kernel, d and β, and what is guaranteed."""

import streamlit as st

from gemviz.experiments.outcome import Outcome
from gemviz.ui import editing, explore
from gemviz.ui.canvas import Scene, show_regions
from gemviz.ui.certificate import show_card
from gemviz.ui.controls import control
from gemviz.ui.edit_tools import HINTS, choose_tool, show_edit_report
from gemviz.ui.page import page

LEAD = (
    "GEM covers the plane with balls, each stopped by one ringed example. "
    "The fewer of those it needs, the lower the risk it can certify."
)

with page("explore") as settings:
    history = editing.history(settings.data)
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        flat = control(explore.VIEW, buttons=True, labelled=False) == "regions"
        tool = choose_tool(history) if flat else None
    st.markdown(HINTS[tool.action] if tool else LEAD)
    picture, panel = st.columns([1.8, 1])

    if not len(history.sample.labels):
        with picture:
            empty = Scene.without_classifier(history.sample)
            show_regions(empty, "regions", height=explore.PICTURE_HEIGHT, tool=tool)
        panel.info("The canvas is empty. Your first point will be the initial centre.")
    else:
        outcome = Outcome.of(history.sample, settings.kernel, settings.d, settings.beta)
        with panel:
            show_card(
                outcome.certificate,
                outcome.abstention,
                outcome.truth,
                illustrative=outcome.sample.edited,
            )
            remarks = st.container(key="remarks")
            explore.show_details(settings, outcome)
            look = explore.look_controls(outcome.truth is not None) if flat else None
            explore.show_notes(settings, outcome)
        with picture:
            if look:
                explore.show_picture(outcome, look, tool)
            else:
                explore.show_feature_space(outcome)
        with remarks:
            show_edit_report(history, outcome)
            if look and look.only_compression:
                explore.show_refit(outcome)
