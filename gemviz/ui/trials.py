"""A series of trials as a visitor's job."""

from collections.abc import Hashable

import streamlit as st

from gemviz import limits
from gemviz.experiments.engine import Series
from gemviz.ui import jobs
from gemviz.ui.worker import Step, T


def trials_job(
    name: str, series: Series, key: Hashable, step: Step[T], count: int, *, label: str, shared: bool
) -> jobs.Job[T]:
    """A link alone starts only a light series. One that the visitor has let run follows changes."""
    learners = [contender.learner for contender in series.lineup]
    limits.check_trials(learners, series.n, series.tries)
    light = limits.is_light(learners, series.n, series.tries, series.total)
    last = jobs.find(name)
    start = light or bool(last and (last.running or last.done))
    return jobs.series(name, key, step, count, label=label, start=start, shared=shared)


def explain_wait(job: jobs.Job[T]) -> None:
    """In place of a chart that has nothing to show yet."""
    if job.running:
        st.info("The first results are on their way.")
    elif not job.error:
        st.info("This study is large, so it waits for you to press Run.")
