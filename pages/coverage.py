"""Test the guarantee: does the interval really hold, and is it tight? (Figure 4)"""

import streamlit as st

from gemviz.ui import state
from gemviz.ui.coverage import choices, opening, report
from gemviz.ui.coverage.running import current_run
from gemviz.ui.page import page

with page(
    "coverage", ("data", "beta"), own=choices.choose_in_sidebar, generated_only=True
) as settings:
    opening.come_back(settings.data.seed)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        flaw = choices.choose_in_toolbar()
    study = choices.read_study(settings, flaw, state.read)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        question = choices.choose_question(study, settings.beta)
    st.markdown(report.LEADS[question.plot])
    report.show_study(current_run(study), question)
