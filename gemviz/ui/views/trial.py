"""One trial's classifier, opened in place so that the study stays as it is."""

from dataclasses import replace
from urllib.parse import urlencode

import streamlit as st

from gemviz.errors import InputError
from gemviz.experiments.coverage import (
    Results,
    Study,
)
from gemviz.experiments.engine import Trial
from gemviz.experiments.outcome import Outcome
from gemviz.fields import TextField
from gemviz.figures.coverage import describe_trial
from gemviz.formatting import counted
from gemviz.learners.contract import Fit
from gemviz.progress import Progress
from gemviz.scene import Exhibit
from gemviz.settings import Settings
from gemviz.ui import jobs, lecture, state
from gemviz.ui.controls import control
from gemviz.ui.elements import plain
from gemviz.ui.pictures import show_pictures

TRIAL = TextField(
    name="trial",
    label="Open a trial",
    help="Type its number and press Enter, or click its mark.",
    default="",
    check=lambda _: None,
)


def _number(text: str, study: Study) -> int | None:
    """The trial that `text` names, counted from 0."""
    if not (digits := text.replace(",", "").strip()):
        return None
    if not (digits.isdecimal() and len(digits) < 10 and 1 <= int(digits) <= study.total):
        total = counted(study.total, "trial")
        raise InputError(f"There is no trial {digits[:20]}: this study has {total}.")
    return int(digits) - 1


def opened(study: Study) -> int | None:
    try:
        return _number(state.read(TRIAL), study)
    except InputError as error:
        state.notify(str(error))
        return None


def open_clicked(number: object) -> None:
    if isinstance(number, int):
        state.write(TRIAL, str(number + 1))


def offer_by_number(study: Study) -> None:
    """The keyboard's way to a trial."""
    if lecture.shown("open", TRIAL.label):
        control(TRIAL, always=True, check=lambda text: _number(text, study))


def show_trial(
    results: Results, number: int, settings: Settings, quantity: str, *, corrected: bool
) -> None:
    """A trial needs no other, so a link can open it before the study has come that far."""
    study = results.study

    def work(progress: Progress) -> tuple[Fit, Trial]:
        fit = study.learn(number, progress)
        return fit, study.trial(number, fit)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back to the trials", on_click=state.forget, args=(TRIAL.name,))
        _offer_explore(study, number, settings)
    job = jobs.run("trial", (replace(study, trials=1), number), work, label="Learning")
    jobs.show(job)
    if job.result is None:
        return
    fit, trial = job.result
    alone = Results(study, (trial,))
    quantity = quantity if quantity in alone.quantities else "risk"
    coverage = alone.judged(settings.beta, quantity, corrected=corrected)
    contender = study.contender_of(number)
    heading, certified, truth = describe_trial(coverage, 0)
    verdict = "The certificate misses." if coverage.missed[0] else "The certificate holds."
    st.markdown(
        f"**{plain(heading)}**, with {plain(contender.name)}. {plain(certified)}.  \n"
        f"{plain(truth)}. {verdict}"
    )
    if number >= len(results.trials):
        st.caption(
            f"The count has reached {len(results.trials):,} of {study.total:,} trials, so it does "
            "not include this one."
        )
    outcome = Outcome.holding(study.sample(trial.seed), contender.learner, fit, coverage.level)
    show_pictures(Exhibit([outcome], card="none"), "trial", "max(16rem, 100vh - 17rem)")


def _offer_explore(study: Study, number: int, settings: Settings) -> None:
    """In another tab, since the pages of one visit share their seed."""
    if study.flaw is None:
        data = replace(settings.data, seed=study.seed_of(number))
        texts = Settings(data, study.contender_of(number).learner, settings.beta).texts()
        st.link_button(
            "Explore it in a new tab",
            f"./?{urlencode(texts)}",
            type="tertiary",
            icon=":material/open_in_new:",
        )
