"""Your data: what can be certified on the visitor's own table."""

import streamlit as st

from gemviz.ui.controls import control
from gemviz.ui.page import page
from gemviz.ui.text import plain
from gemviz.ui.your_data.jobs import notice_stop
from gemviz.ui.your_data.method import choose_method
from gemviz.ui.your_data.plan import Plan, certify_when_asked
from gemviz.ui.your_data.predict_view import show_predict_step
from gemviz.ui.your_data.result_view import show_certificate_step, show_model_step, show_standing
from gemviz.ui.your_data.sharing import note_other_pages, offer_table
from gemviz.ui.your_data.sources import choose_source
from gemviz.ui.your_data.steps import STEP
from gemviz.ui.your_data.style import apply_style
from gemviz.ui.your_data.table_view import show_table_step
from gemviz.ui.your_data.trials import show_trials_step
from gemviz.ui.your_data.workspace import workspace

NOT_YET = (
    "Nothing is certified yet. Check the label and features under Table, and the settings in the "
    "sidebar; then certify once."
)

with page("data", controls=()) as settings:
    apply_style()
    work = workspace()
    note_other_pages(work)
    notice_stop(work)
    with st.sidebar:
        method = choose_method(settings)
    source = choose_source(work)
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        step = control(STEP, buttons=True, labelled=False)
        button = st.empty()
    with st.container(key="data-status"):
        plan = Plan.of(source, method)
        offer_table(work, plan)
        certify_when_asked(work, plan, button)
        result = work.result
        if result and step not in ("table", "trials"):
            show_standing(work, plan, result)

    if step == "table":
        show_table_step(plan)
    elif step == "predict":
        show_predict_step(work, settings.beta)
    elif result and step == "certificate":
        show_certificate_step(work, result, result.at(settings.beta))
    elif result and step == "model":
        show_model_step(work, plan, result, result.at(settings.beta))
    elif plan.prepared is None:
        st.error(f"{plain(plan.problem)} You can change this under Table.")
    elif step == "trials":
        show_trials_step(work, plan, plan.prepared)
    else:
        st.info(NOT_YET)
