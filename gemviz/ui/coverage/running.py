"""Running a visitor's study a slice at a time, with progress and a stop."""

from dataclasses import dataclass, replace

import streamlit as st

from gemviz.errors import InputError
from gemviz.experiments.coverage import Results, Study
from gemviz.experiments.coverage.bench import Job, advance, check_trial_size, is_light
from gemviz.ui.components import mount
from gemviz.ui.text import plain

_FIRST_SLICE_SECONDS, _SLICE_SECONDS = 0.06, 0.3


@dataclass
class Run:
    """`jobs` are the study and, if it breaks an assumption, the same study unbroken."""

    jobs: list[Job]
    wanted: bool
    stopped_at: int | None = None  # other visitors may go on with the same study
    failure: str | None = None
    opened: int | None = None  # the trial whose classifier is on show
    plot: str = ""  # the view that it was opened from

    @property
    def study(self) -> Study:
        return self.jobs[0].study

    @property
    def done(self) -> bool:
        return self.stopped_at is None and all(job.done for job in self.jobs)

    @property
    def running(self) -> bool:
        return self.wanted and not self.done

    def results(self) -> list[Results]:
        """The same number of trials from each job."""
        count = min(map(len, self.jobs)) if self.stopped_at is None else self.stopped_at
        return [job.results(count) for job in self.jobs]

    def work(self, seconds: float = _SLICE_SECONDS) -> None:
        if not self.running:
            return
        try:
            advance(self.jobs, seconds)
        except InputError as error:
            self.wanted, self.failure = False, str(error)

    def start(self) -> None:
        self.wanted, self.stopped_at, self.failure = True, None, None
        self.work(_FIRST_SLICE_SECONDS)

    def stop(self) -> None:
        self.wanted = False
        if not self.done:
            self.stopped_at = min(map(len, self.jobs))


def current_run(study: Study) -> Run:
    """This visitor's run of `study`. A link alone starts only a light one."""
    last: Run | None = st.session_state.get("coverage-run")
    if last and last.study == study:
        return last
    check_trial_size(study)
    unbroken = [replace(study, flaw=None)] if study.flaw else []
    run = Run([*map(Job, [study, *unbroken])], wanted=bool(last and last.wanted))
    st.session_state["coverage-run"] = run
    if is_light(study):
        run.start()
    return run


def show_progress(run: Run, count: int) -> None:
    """Lecture mode cannot hide these buttons, or a large study could never start."""
    total = run.study.total
    if run.failure:
        st.error(plain(f"Trial {len(run.jobs[0]) + 1:,} failed. {run.failure}"))
    elif count < total:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(count / total, f"{count:,} of {total:,} trials")
            if run.wanted:
                st.button("Stop", on_click=run.stop, help="Keeps the trials that are done.")
            else:
                st.button("Continue" if count else "Run", on_click=run.start, type="primary")


def ask_for_more(run: Run, count: int) -> None:
    """Have the browser ask for the next slice. The part stays when idle, to take a late request."""
    ticks = st.session_state["ticks"] = st.session_state.get("ticks", 0) + 1
    wanted = run.wanted and count < run.study.total
    mount("tick", "coverage-tick", {"count": ticks if wanted else None}, lambda _: run.work())
