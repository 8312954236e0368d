"""Timing library code."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")


@dataclass(frozen=True)
class Timed(Generic[T]):
    seconds: float
    result: T


def timed(job: Callable[[], T], repeats: int = 3) -> Timed[T]:
    """The least processor time of `repeats` runs on one thread."""
    seconds = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            result = job()
            seconds.append(time.process_time() - start)
    return Timed(min(seconds), result)


def require_same(what: str, agree: bool) -> None:
    """A ratio means nothing unless both sides did the same job."""
    if not agree:
        raise AssertionError(f"gemviz and the baseline disagree on {what}.")
