"""Test the guarantee: does the interval really hold, and is it tight? (Figure 4)"""

from functools import partial

import streamlit as st

from gemviz.experiments.coverage import read_study
from gemviz.ui import jobs, lecture, state
from gemviz.ui.controls import control
from gemviz.ui.elements import download_table, plain
from gemviz.ui.page import page
from gemviz.ui.views import coverage as views

with page(
    "coverage",
    ("data", "d", "beta"),
    own=views.choose_in_sidebar,
    generated_only=True,
    steps=(views.TRIAL.name,),
) as settings:
    picture, panel = st.columns([2, 1], gap="medium")
    with panel:
        corrected = views.choose_flaw()
    study = read_study(state.read)
    job, studies = views.run(study)
    results, beta, quantity = studies[0], settings.beta, views.read_quantity(studies[0])
    judged = [each.judged(beta, quantity, corrected=corrected) for each in studies if each.trials]
    plot, opened = state.read(views.PLOT), views.opened_trial(study)

    with picture:
        if opened is not None:
            views.show_trial(results, opened, settings, quantity, corrected=corrected)
        else:
            with st.container(horizontal=True, vertical_alignment="center"):
                control(views.PLOT, buttons=True, labelled=False)
                views.choose_quantity(results)
            st.markdown(views.lead(plot, study, beta, quantity))
            if judged:
                views.show_view(plot, studies, judged[0])
            else:
                jobs.explain_wait(job)

    with panel:
        if study.flaw:
            st.markdown(plain(study.explain_flaw(corrected=corrected)))
        with st.container():
            jobs.show(job, hint="The command “gemviz coverage” can use every core.")
        with st.container():
            if judged:
                views.show_verdict(*judged)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            views.offer_trial_by_number(study)
            if judged and lecture.shown("download", "Trials as CSV"):
                columns = partial(results.columns, beta, corrected=corrected)
                download_table("Trials as CSV", columns, "trials")
