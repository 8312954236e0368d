"""Test the guarantee: does the interval really hold, and is it tight? (Figure 4)"""

from functools import partial

import streamlit as st

from gemviz.experiments.coverage import ALIASES, read_study
from gemviz.ui import jobs, lecture, state
from gemviz.ui.charts import download_table
from gemviz.ui.controls import control
from gemviz.ui.page import page
from gemviz.ui.text import plain
from gemviz.ui.trials import explain_wait
from gemviz.ui.views import coverage as views

with page(
    "coverage",
    ("data", "learner", "d", "beta"),
    own=views.choose_in_sidebar,
    generated_only=True,
    steps=(views.TRIAL.name,),
    aliases=ALIASES,
) as settings:
    picture, panel = st.columns([2, 1], gap="medium")
    with panel:
        views.choose_flaw()
    study = read_study(state.read)
    so_far = views.run(study)
    results, question = so_far.results, views.Judging.read(so_far.results, settings.beta)
    coverage = question.put_to(results) if results.trials else None
    plot, opened = state.read(views.PLOT), views.opened(study)

    with picture:
        if opened is not None:
            views.show_trial(results, opened, question, settings)
        else:
            with st.container(horizontal=True, vertical_alignment="center"):
                control(views.PLOT, buttons=True, labelled=False)
                views.choose_quantity(results)
            st.markdown(views.lead(plot, study, question))
            if coverage:
                views.show_view(plot, so_far, coverage)
            else:
                explain_wait(so_far.job)

    with panel:
        if study.flaw:
            st.markdown(plain(study.explain_flaw(corrected=question.corrected)))
        with st.container():
            jobs.show(so_far.job, hint="The command “gemviz coverage” can use every core.")
        with st.container():
            if coverage:
                views.show_verdict(
                    coverage, question.put_to(so_far.unbroken) if so_far.unbroken else None
                )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            views.offer_by_number(study)
            if coverage and lecture.shown("download", "Trials as CSV"):
                columns = partial(results.columns, question.beta, corrected=question.corrected)
                download_table("Trials as CSV", columns, "trials")
