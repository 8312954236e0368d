"""The record of a race: who ran, with what share of β, and what each could prove."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from gemviz.learners.certificate import Certificate, Evidence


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

    @property
    def withheld(self) -> str | None:
        return self.evidence.withheld

    @property
    def may_abstain(self) -> bool:
        return self.evidence.may_abstain

    def certificate(self, beta: float, classes: Sequence[Hashable]) -> Certificate:
        """All the finalists' bounds hold together with 1 − β, so any one of them does."""
        return replace(self.evidence.certificate(beta * self.share, classes), beta=float(beta))

    def bound(self, beta: float, classes: Sequence[Hashable]) -> float:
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

    def bounds(self, beta: float, classes: Sequence[Hashable]) -> list[float]:
        return [finalist.bound(beta, classes) for finalist in self.finalists]

    def at(self, beta: float, classes: Sequence[Hashable]) -> "Race":
        """A copy whose winner has the lowest bound at this β."""
        bounds = self.bounds(beta, classes)
        return replace(self, chosen=bounds.index(min(bounds)))
