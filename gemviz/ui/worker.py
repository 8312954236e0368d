"""The server's threads: runs of pages queue, and the steps of jobs.py make way for them.

Threads that fight over one interpreter all finish late. Nothing here touches Streamlit.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Generic, TypeVar
from weakref import WeakSet

from gemviz.progress import Progress

T = TypeVar("T")
Step = Callable[[int, Progress], T]

# A job's next step joins the back of the queue, so visitors take turns. Long steps have threads of
# their own, or a few large tables would hold up every study.
SHORT_STEPS = ThreadPoolExecutor(2, "gemviz-short")
LONG_STEPS = ThreadPoolExecutor(8, "gemviz-long")
UNWATCHED_SECONDS = 15 * 60

_SECONDS_BETWEEN_PAUSES = 0.01
_LONGEST_PAUSE_SECONDS = 0.1

_lock = threading.Lock()
_requests: WeakSet["Request"] = WeakSet()


class _Queue:
    """A lock that threads get in order of arrival, and go without after `timeout` seconds."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._joining = threading.Lock()
        self._thread = threading.local()
        self._last_released = threading.Event()
        self._last_released.set()

    def __enter__(self) -> None:
        self._thread.released = released = threading.Event()
        with self._joining:
            previous, self._last_released = self._last_released, released
        previous.wait(self._timeout)

    def __exit__(self, *_: object) -> None:
        self.release()

    def release(self) -> None:
        """Let the next thread start, even if this one goes on."""
        if released := getattr(self._thread, "released", None):
            released.set()

    def wait_until_empty(self, seconds: float) -> None:
        self._last_released.wait(seconds)


PAGE_RUNS = _Queue(timeout=0.5)


class _Cancelled(BaseException):
    """Ends a step from within. Not an Exception, which the step might catch as its own failure."""


@dataclass(eq=False)
class Request:
    """One visitor's request for the first `count` results. It lapses when nobody watches it."""

    count: int
    watched_at: float = field(default_factory=time.monotonic)

    @property
    def lapsed(self) -> bool:
        return time.monotonic() - self.watched_at > UNWATCHED_SECONDS


def watched_requests() -> int:
    """How many visitors are watching unfinished work."""
    with _lock:
        return sum(time.monotonic() - request.watched_at < 10 for request in _requests)


def _server_is_closing() -> bool:
    """Whether Python is waiting for running steps, to exit. Executors then refuse new ones."""
    try:
        SHORT_STEPS.submit(int)
    except RuntimeError:
        return True
    return False


class Worker(Generic[T]):
    """Works out step(0), step(1), … for as long as some request wants more."""

    def __init__(self, step: Step[T], executor: Executor) -> None:
        self.results: list[T] = []
        self.share_of_step = 0.0
        self.failure: Exception | None = None
        self.idle = threading.Event()
        self.idle.set()
        self._step, self._executor = step, executor
        # Weak, so that the work of a discarded session ends with it.
        self._requests: WeakSet[Request] = WeakSet()
        self._next_pause = 0.0

    def request(self, count: int) -> Request:
        """Have the first `count` results worked out. Keep the answer, or the work stops."""
        request = Request(count)
        with _lock:
            self._requests.add(request)
            _requests.add(request)
            if self.idle.is_set():
                self.failure = None
                self._schedule_next()
        return request

    def withdraw(self, request: Request) -> None:
        with _lock:
            self._requests.discard(request)
            _requests.discard(request)

    def _wanted(self) -> bool:
        done = len(self.results)
        return any(request.count > done and not request.lapsed for request in self._requests)

    def _schedule_next(self) -> None:
        if self.failure is None and self._wanted():
            self.idle.clear()
            self._executor.submit(self._take_step)
        else:
            self.idle.set()

    def _take_step(self) -> None:
        try:
            self._report(0.0)
            result = self._step(len(self.results), self._report)
        except _Cancelled:
            self.share_of_step = 0.0
        except Exception as failure:  # raised again in the page that shows the job
            self.failure = failure
        else:
            self.share_of_step = 0.0
            self.results.append(result)
        with _lock:
            self._schedule_next()

    def _report(self, share: float) -> None:
        """Record a step's progress. End the step if it is cancelled, and pause it for pages."""
        self.share_of_step = min(max(share, 0.0), 1.0)
        if time.monotonic() < self._next_pause:
            return
        with _lock:
            if not self._wanted() or _server_is_closing():
                raise _Cancelled
        PAGE_RUNS.wait_until_empty(_LONGEST_PAUSE_SECONDS)
        self._next_pause = time.monotonic() + _SECONDS_BETWEEN_PAUSES
