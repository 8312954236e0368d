"""Long work, with progress, time left, partial results and Stop.

The work runs in the background, so it survives other controls and changes of page. It must not
call Streamlit. A visitor has one job of each name, which a new key replaces.
"""

import threading
import time
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, Generic

import streamlit as st

from gemviz import limits
from gemviz.errors import InputError
from gemviz.experiments.engine import Series
from gemviz.formatting import duration
from gemviz.progress import Progress
from gemviz.ui import state
from gemviz.ui.elements import plain
from gemviz.ui.worker import (
    LONG_STEPS,
    PAGE_RUNS,
    SHORT_STEPS,
    Request,
    Step,
    T,
    Worker,
    watched_requests,
)

# Work that ends this soon is shown finished, with no progress bar.
QUICK_SECONDS = 0.4

_REFRESH_SECONDS, _SLOWEST_REFRESH_SECONDS = 0.4, 3.0
_SECONDS_BEFORE_ESTIMATE = 1.5
_SECONDS_LEFT_FOR_HINT = 20

_sharing = threading.Lock()


class Job(Generic[T]):
    """One visitor's view of a `Worker`, which stands still for the length of a run of the page.

    It is `running`, `done`, `stopped`, failed with an `error`, or else waiting for its Run button.
    """

    def __init__(self, name: str, key: object, worker: Worker[T], count: int, label: str) -> None:
        self.name, self.key, self.count, self.label = name, key, count, label
        self.results: list[T] = []
        self.running = False
        self.stopped = False
        self.error: InputError | None = None
        self._worker = worker
        self._request: Request | None = None
        self._started_at = self._share_at_start = 0.0

    @property
    def done(self) -> bool:
        return len(self.results) == self.count

    @property
    def result(self) -> T | None:
        """The last result, once all are there."""
        return self.results[-1] if self.done else None

    @property
    def share(self) -> float:
        if not self.running:
            return len(self.results) / self.count
        return min((len(self._worker.results) + self._worker.share_of_step) / self.count, 1.0)

    @property
    def seconds_left(self) -> float | None:
        elapsed, share = time.monotonic() - self._started_at, self.share
        if not self.running or elapsed < _SECONDS_BEFORE_ESTIMATE or share <= self._share_at_start:
            return None
        return elapsed * (1 - share) / (share - self._share_at_start)

    def start(self) -> None:
        """Begin, or go on from the results so far."""
        self.stopped, self.error = False, None
        self._request = self._worker.request(self.count)
        self._started_at = time.monotonic()
        self._share_at_start = len(self._worker.results) / self.count
        if len(self._worker.results) < self.count:
            PAGE_RUNS.release()
            self._worker.idle.wait(QUICK_SECONDS)
        self._update()

    def stop(self) -> None:
        """Keep the results so far. Other visitors may go on with shared work."""
        if self._request:
            self.results = self._worker.results[: self.count]
            self._release()
            self.stopped = not self.done

    def _release(self) -> None:
        if self._request:
            self._worker.withdraw(self._request)
        self._request, self.running = None, False

    def _update(self) -> None:
        """Take over the worker's results, and its end if it has come to one."""
        if self._request is None:
            return
        self._request.watched_at = time.monotonic()
        idle, failure = self._worker.idle.is_set(), self._worker.failure
        self.results, self.running = self._worker.results[: self.count], True
        if self.done:
            self._release()
        elif idle:
            self._release()
            self.stopped = failure is None
            if isinstance(failure, InputError):
                self.error = failure
            elif failure:
                raise failure

    def _has_news(self) -> bool:
        if self._request:
            self._request.watched_at = time.monotonic()
        return self._worker.idle.is_set() or len(self._worker.results) > len(self.results)


def _jobs() -> dict[str, Job[Any]]:
    jobs: dict[str, Job[Any]] = st.session_state.setdefault("jobs", {})
    return jobs


@lru_cache(maxsize=32)
def _shared_slot(_name: str, _key: Hashable) -> list[Worker[Any]]:
    return []


def _shared_worker(name: str, key: object, new: Worker[T]) -> Worker[T]:
    with _sharing:
        slot = _shared_slot(name, key)
        if not slot:
            slot.append(new)
        return slot[0]


def series(
    name: str,
    key: object,
    step: Step[T],
    count: int,
    *,
    label: str,
    start: bool = True,
    shared: bool = False,
) -> Job[T]:
    """The job of working out a short `step(number, progress)` for each number below `count`.

    Call it on every run of the page. `key` stands for all that a step depends on; a change of
    `count` alone keeps the results. Without `start`, a new job waits for its Run button.
    Visitors with equal keys do `shared` work once: use it only for data that a link can name.
    """
    return _job(name, key, Worker(step, SHORT_STEPS), count, label, start=start, shared=shared)


def _job(
    name: str, key: object, worker: Worker[T], count: int, label: str, *, start: bool, shared: bool
) -> Job[T]:
    job = find(name)
    if job and job.key == key and job.count == count:
        return job
    if job and job.key == key:
        worker, start = job._worker, start or job.running
    elif shared:
        worker = _shared_worker(name, key, worker)
    forget(name)
    job = _jobs()[name] = Job(name, key, worker, count, label)
    job.results = worker.results[:count]
    if start and not job.done:
        job.start()
    return job


def run(
    name: str,
    key: object,
    work: Callable[[Progress], T],
    *,
    label: str,
    start: bool = True,
    shared: bool = False,
) -> Job[T]:
    """A job of one step, `work(progress)`. It can be stopped wherever it reports progress."""
    worker = Worker(lambda _, progress: work(progress), LONG_STEPS)
    return _job(name, key, worker, 1, label, start=start, shared=shared)


def trials(
    name: str, work: Series, key: Hashable, step: Step[T], count: int, *, label: str, shared: bool
) -> Job[T]:
    """A `series` of trials. It starts by itself only if it is light, or replaces one that ran."""
    learners = [contender.learner for contender in work.lineup]
    limits.check_trials(learners, work.n, work.tries)
    light = limits.is_light(learners, work.n, work.tries, work.total)
    return series(name, key, step, count, label=label, start=light or has_run(name), shared=shared)


def has_run(name: str) -> bool:
    """Whether the visitor's job of this name is running or done."""
    return bool((job := find(name)) and (job.running or job.done))


def find(name: str) -> Job[Any] | None:
    """The visitor's job of this name, whatever its key."""
    if job := _jobs().get(name):
        job._update()
    return job


def forget(name: str) -> None:
    """Stop the job, and drop its results."""
    if job := _jobs().pop(name, None):
        job.stop()


def show(job: Job[Any], *, hint: str = "") -> None:
    """The job's progress and buttons, or its error; nothing once it is done.

    The page runs again by itself as results arrive. `hint` is shown when the wait will be long.
    Lecture mode cannot hide these buttons, or large work could never start.
    """
    if job.running:
        _show_progress(job, hint)
    elif not job.done:
        if job.error:
            st.error(plain(job.error))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(job.share, _status(job))
            again = "Continue" if job.results else "Run again" if job.stopped else "Run"
            label = "Try again" if job.error else again
            st.button(label, key=f"start-{job.name}", on_click=job.start, type="primary")


def explain_wait(job: Job[Any]) -> None:
    """Say why a chart has nothing to show yet."""
    if job.running:
        st.info("The first results are on their way.")
    elif not job.error:
        st.info("This study is large, so it waits for you to press Run.")


def _show_progress(job: Job[Any], hint: str) -> None:
    # Redrawing takes time from the work, so a full classroom redraws less often.
    seconds = min(_REFRESH_SECONDS * max(watched_requests(), 1), _SLOWEST_REFRESH_SECONDS)
    in_fragment = False

    @st.fragment(run_every=seconds)
    def progress_bar() -> None:
        if in_fragment and job._has_news():
            state.rerun_keeping_notices()
        st.progress(job.share, _status(job))
        if hint and (job.seconds_left or 0) > _SECONDS_LEFT_FOR_HINT:
            st.caption(hint)

    with st.container(horizontal=True, vertical_alignment="bottom", key=f"running-{job.name}"):
        with st.container():
            progress_bar()
        st.button("Stop", key=f"stop-{job.name}", on_click=job.stop, help="Keeps what is done.")
    in_fragment = True


def _status(job: Job[Any]) -> str:
    if job.count > 1:
        amount = f"{len(job.results):,} of {job.count:,}"
    else:
        amount = f"{job.share:.0%}" if job.running else "stopped" if job.stopped else "not started"
    left = job.seconds_left
    return plain(f"{job.label}: {amount}" + (f", about {duration(left)} left" if left else ""))
