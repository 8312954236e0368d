"""One bench for a whole server: however many visitors run studies, one trial runs at a time.

Studies are of generated data, so their trials are shared, and a class computes Figure 4 once.
"""

import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from gemviz.errors import InputError
from gemviz.experiments.courtesy import give_way
from gemviz.experiments.coverage.results import Results
from gemviz.experiments.coverage.study import Study
from gemviz.experiments.coverage.trial import Trial, run_trial
from gemviz.kernels.catalogue import as_kernel
from gemviz.settings import check_workload

# Work is counted in balls. Figure 4 may take 400 × 50 of them.
MOST_UNASKED_BALLS = 50_000
MOST_BALLS_A_TRIAL = 25_000
_BALLS_FOR_A_LIST = 1000
_PATIENCE_SECONDS = 3.0

_turn = threading.Lock()
_finding = threading.Lock()


def balls_a_trial(study: Study) -> int:
    """The most that a trial can take. Many examples, or a slow kernel, make a ball count more."""
    balls = _BALLS_FOR_A_LIST if study.ball_list else study.tries * min(study.d or study.n, study.n)
    scanned = any(not as_kernel(kernel).metric(2).monotone for kernel in study.kernels)
    return balls * (1 + study.n // 5000) * (4 if scanned else 1)


def is_light(study: Study) -> bool:
    """Whether the study is quick enough to start from a link, without being asked to."""
    return study.total * max(balls_a_trial(study), 25) <= MOST_UNASKED_BALLS


def check_trial_size(study: Study) -> None:
    """Refuse trials that would each hold the bench for long."""
    for kernel in study.kernels:
        check_workload(as_kernel(kernel), study.n)
    if balls_a_trial(study) > MOST_BALLS_A_TRIAL:
        raise InputError(
            f"{study.tries:,} tries with d = {study.d:,} and N = {study.n:,} make one trial too "
            "long for the app. Lower one of the three, or use the command “gemviz coverage”."
        )


@lru_cache(maxsize=32)
def _shelf(study: Study) -> list[Trial]:
    return []


class Job:
    """A study in progress. It keeps its trials even after the server's cache has dropped them."""

    def __init__(self, study: Study) -> None:
        self.study = study
        with _finding:
            # More trials only add to the earlier ones.
            self._trials = _shelf(replace(study, trials=1))

    def __len__(self) -> int:
        return min(len(self._trials), self.study.total)

    @property
    def done(self) -> bool:
        return len(self) == self.study.total

    def results(self, count: int | None = None) -> Results:
        return Results(self.study, tuple(self._trials[: len(self)][:count]))

    def _step(self) -> None:
        self._trials.append(run_trial(self.study, len(self._trials)))


def advance(jobs: Sequence[Job], seconds: float) -> None:
    """Work on the jobs, keeping them level, for about `seconds` once the bench is free.

    If it stays busy for long, nothing is done, so that the caller can answer its visitor.
    """
    if all(job.done for job in jobs) or not _turn.acquire(timeout=_PATIENCE_SECONDS):
        return
    try:
        deadline = time.monotonic() + seconds
        while waiting := [job for job in jobs if not job.done]:
            give_way()
            min(waiting, key=len)._step()
            if time.monotonic() >= deadline:
                break
    finally:
        _turn.release()


def finished(study: Study) -> Results:
    """Every trial of a small study, taking turns with other visitors' studies."""
    job = Job(study)
    while not job.done:
        advance([job], 0.25)
    return job.results()
