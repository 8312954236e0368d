"""The questions that a doubtful table raises, and the visitor's answers to them."""

from functools import partial

import streamlit as st

from gemviz.tabular.preparing.prepared import Prepared
from gemviz.tabular.preparing.questions import SampleQuestion
from gemviz.tabular.preparing.rows import COPY
from gemviz.ui.elements import plain
from gemviz.ui.your_data.workspace import TableFile


def ask(source: TableFile, question: SampleQuestion) -> None:
    st.warning(f"**Before this table is certified.** {plain(question.question)}")
    with st.container(horizontal=True):
        for answer in question.answers:
            # Keyed by its meaning, so that a second click cannot answer the next question.
            key = f"data-answer-{hash((question.question, answer.title)):x}"
            change = source.correct if answer.rereads else source.choose
            st.button(plain(answer.title), key=key, on_click=partial(change, **answer.changes))


def show_answered(source: TableFile, prepared: Prepared | None) -> None:
    for answer in prepared.answers if prepared else ():
        st.info(plain(answer))
    with st.container(horizontal=True):
        if prepared and COPY in prepared.split.thinned:
            keep = partial(source.choose, keep_copies=True)
            st.button("The repeats are separate observations: keep them", on_click=keep)
        if any(source.answers.values()):
            st.button("Undo answers", icon=":material/undo:", on_click=source.answers.clear)
