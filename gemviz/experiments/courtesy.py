"""Taking turns. A server's threads share one interpreter, and fighting over it slows them all."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# An answer that takes longer than a turn goes on, but nobody waits for it any more.
_TURN_SECONDS = 0.25
_LONGEST_QUEUE_SECONDS = 2.0
_LONGEST_PAUSE_SECONDS = 0.1

_changed = threading.Condition()
_turn_ends: dict[threading.Thread, float] = {}  # by thread, in order of arrival


def _wait_for(threads: list[threading.Thread], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while True:
        ends = max((_turn_ends.get(thread, 0.0) for thread in threads), default=0.0)
        left = min(ends, deadline) - time.monotonic()
        if left <= 0:
            return
        _changed.wait(left)


@contextmanager
def answering() -> Iterator[None]:
    """A visitor is waiting for this thread. It starts after those that came before it."""
    own = threading.current_thread()
    with _changed:
        earlier = list(_turn_ends)
        _turn_ends[own] = math.inf
        _wait_for(earlier, _LONGEST_QUEUE_SECONDS)
        _turn_ends[own] = time.monotonic() + _TURN_SECONDS
        _changed.notify_all()
    try:
        yield
    finally:
        with _changed:
            del _turn_ends[own]
            _changed.notify_all()


def give_way() -> None:
    """Pause briefly while other threads are answering. Call it between steps of long work."""
    with _changed:
        _wait_for(list(_turn_ends.keys() - {threading.current_thread()}), _LONGEST_PAUSE_SECONDS)
