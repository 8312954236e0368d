"""How long work reports on itself."""

from collections.abc import Callable, Sequence

# Told the share of the work that is done, from 0 to 1. It may raise to stop the work.
Progress = Callable[[float], None]


def quietly(_share: float) -> None:
    """Progress that nobody watches."""


def part(progress: Progress, number: int, count: int) -> Progress:
    """Progress within part `number` of `count` equal parts."""
    return lambda share: progress((number + share) / count)


def weighted_part(progress: Progress, number: int, weights: Sequence[float]) -> Progress:
    """Progress within part `number`, where each part takes time in proportion to its weight."""
    before, total = sum(weights[:number]), sum(weights)
    return lambda share: progress((before + share * weights[number]) / total)
