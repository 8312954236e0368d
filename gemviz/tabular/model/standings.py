"""The record of a race: who ran, with what share of β, and what each could prove."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gemviz.learners.certificate import Certificate
from gemviz.learners.contract import Evidence


@dataclass(frozen=True)
class Finalist:
    """`share` of β was fixed from the `set_aside` rows alone. `evidence` is from all the others."""

    title: str
    learner: str
    share: float
    set_aside: int
    evidence: Evidence

    @property
    def portion(self) -> str:
        """The share in full: rounded percentages could add up to more than β."""
        return f"{100 * self.share:g}%"

    def certificate(self, beta: float, classes: Sequence[str]) -> Certificate:
        """All the finalists' bounds hold together with 1 − β, so any one of them does."""
        return replace(self.evidence.certificate(beta * self.share, classes), beta=float(beta))

    def bound(self, beta: float, classes: Sequence[str]) -> float:
        """What the race is judged on."""
        return self.certificate(beta, classes).wrong_or_abstains.upper


@dataclass(frozen=True)
class Race:
    """`chosen` is the place of the finalist that the model is."""

    finalists: tuple[Finalist, ...]
    chosen: int

    def __post_init__(self) -> None:
        shares = [finalist.share for finalist in self.finalists]
        if not 0 <= self.chosen < len(shares):
            raise ValueError("the winner is not a finalist")
        if min(shares) <= 0 or math.fsum(shares) > 1:
            raise ValueError("the finalists' shares of β must be positive, and at most 1 in all")

    @property
    def winner(self) -> Finalist:
        return self.finalists[self.chosen]

    def bounds(self, beta: float, classes: Sequence[str]) -> list[float]:
        return [finalist.bound(beta, classes) for finalist in self.finalists]
