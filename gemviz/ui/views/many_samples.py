"""Is the difference real? The part of Compare that sets the contenders on many samples."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from gemviz.experiments.contenders import Contender
from gemviz.experiments.engine import run_trial
from gemviz.experiments.paired import PairedResults, PairedStudy
from gemviz.experiments.standings import MEASURES, Standings
from gemviz.fields import ChoiceField, NumberField
from gemviz.figures.comparison import differences_figure
from gemviz.settings import Settings
from gemviz.ui import jobs, lecture, state
from gemviz.ui.controls import control
from gemviz.ui.elements import download_table, plain, show_chart, show_table
from gemviz.ui.page import current_sample

SAMPLES = NumberField(
    name="samples",
    label="Samples",
    help="Four times as many halve the intervals. Fix the number first: stopping when the verdict "
    "pleases you makes chance look real.",
    default=PairedStudy.samples,
    low=1,
    high=1000,
    stops=(10, 20, 40, 100, 200, 400, 1000),
)
_USUAL = "bound"
MEASURE = ChoiceField(
    name="measure",
    label="Judge by",
    help="The figure that picks the winner of each sample. The lowest wins, and equal ones tie.",
    default=_USUAL,
    options={_USUAL: "Bound"} | {name: measure.title for name, measure in MEASURES.items()},
)


def show_paired(settings: Settings, contenders: Sequence[Contender]) -> None:
    """All of the view, for the data and β of `settings`."""
    study = PairedStudy.on(settings.data, contenders, state.read(SAMPLES))
    job = jobs.trials(
        "paired",
        study,
        replace(study, samples=1),
        partial(run_trial, study),
        study.total,
        label="Fits",
        shared=not settings.data.dataset.private,
    )
    results = PairedResults(study, tuple(job.results))
    standings = _standings(results, settings.beta) if results.samples else None
    picture, panel = st.columns([2, 1], gap="medium")
    with picture:
        if standings:
            _show_standings(standings, finished=job.done)
        else:
            jobs.explain_wait(job)
    with panel:
        control(SAMPLES)
        with st.container():
            if standings:
                _choose_measure(standings)
        with st.container():
            jobs.show(job, hint="The command “gemviz compare” can use every core.")
        edits = " Hand edits are left out." if current_sample(settings).edited else ""
        st.markdown(plain(study.resampling + edits))
        for caveat in standings.caveats if standings else ():
            st.caption(plain(caveat))
        if standings and lecture.shown("download", "Samples as CSV"):
            columns = partial(results.columns, settings.beta, standings.asked)
            download_table("Samples as CSV", columns, "samples")


def _standings(results: PairedResults, beta: float) -> Standings:
    usual, asked = results.judged(beta), state.read(MEASURE)
    if asked not in (_USUAL, *usual.values):
        state.stand_in(MEASURE, _USUAL, "Real data have no known true risk. Judging by the bound.")
        return usual
    return usual if asked == _USUAL else replace(usual, asked=asked)


def _choose_measure(standings: Standings) -> None:
    options = {_USUAL: standings.usual_measure.title}
    for measure in standings.measures:
        if measure != standings.usual_measure or measure.name == standings.asked:
            options[measure.name] = measure.title
    control(replace(MEASURE, options=options))


def _show_standings(standings: Standings, *, finished: bool) -> None:
    st.markdown(("" if finished else "So far: ") + f"**{plain(standings.verdict)}**")
    show_table(standings.contender_table(), "standings")
    phrase = standings.measure.phrase
    description = f"Each contender's {phrase} minus the leader's. {standings.findings}"
    height = 6 + 4 * len(standings.from_leader)
    show_chart(differences_figure(standings), "differences", description, height=height)
    with st.expander("Every pair"):
        show_table(standings.pair_table(), "pairs")
        st.caption("The intervals hold all together, so any pair may be picked afterwards.")
