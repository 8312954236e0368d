"""Opening one trial's classifier: on the page that explores it or, if no link can, right here."""

from functools import lru_cache

import streamlit as st

from gemviz.experiments.coverage import Shifted
from gemviz.experiments.coverage.summary import Coverage
from gemviz.experiments.coverage.trial import Trial, learn
from gemviz.figures.coverage import describe_trial
from gemviz.formatting import percent
from gemviz.kernels.catalogue import kernel_name
from gemviz.settings import KERNEL, NOISE, SEED
from gemviz.ui import lecture, state
from gemviz.ui.canvas import Scene, show_regions
from gemviz.ui.coverage.running import Run
from gemviz.ui.page import go_to

_learned = lru_cache(maxsize=16)(learn)


def request(run: Run, number: object) -> None:
    """Take a trial's number from the browser."""
    if isinstance(number, int) and 0 <= number < len(run.results()[0].trials):
        run.opened = number


def leave_for(run: Run, trial: Trial) -> None:
    """Go to the trial's own page."""
    study, run.opened = run.study, None
    st.session_state["study-seeds"] = (trial.seed, study.seed)
    if isinstance(study.flaw, Shifted):
        state.notify(
            f"This is trial {trial.number + 1:,}, measured without the shift. With the shift its "
            f"true risk was {percent(trial.truths[0].value)}."
        )
    texts = {
        SEED.name: SEED.spell(trial.seed),
        KERNEL.name: kernel_name(study.kernel_of(trial.number)),
    }
    if study.ball_list:
        # That page has a noise slider of its own.
        texts |= {"flips": NOISE.spell(study.noise), "topic": "pair"}
    go_to("randomized" if study.ball_list else "explore", state.texts() | texts)


def come_back(seed: int) -> None:
    """Pages share the seed, so a visitor who returns from a trial would find another study."""
    trial_seed, study_seed = st.session_state.pop("study-seeds", (None, None))
    if seed == trial_seed:
        state.write(SEED, study_seed)
        st.rerun()


def show_here(run: Run, coverage: Coverage, number: int) -> None:
    """For a later try, or examples in groups, which the dataset's own sample cannot give."""
    learned = _learned(run.study, number)
    lines = describe_trial(coverage, number)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Back to the trials", on_click=setattr, args=(run, "opened", None))
        st.markdown(". ".join(lines) + ".")
    scene = Scene(learned.sample, learned.balls, learned.compression, ". ".join(lines))
    show_regions(scene, "trial")


def offer_by_number(run: Run, count: int) -> None:
    """The keyboard's way to a trial."""
    if not lecture.shown("open", "Open a trial") or run.running:
        return
    with st.popover("Open a trial", type="tertiary"):
        st.number_input("Trial number", 1, count, key="trial-number")
        st.button(
            "Show its classifier",
            on_click=lambda: request(run, st.session_state["trial-number"] - 1),
        )
