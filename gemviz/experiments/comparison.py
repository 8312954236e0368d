"""Several contenders on one sample: a certificate for the best, and how their balls cover it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.balls.classifier import Balls
from gemviz.balls.owners import NO_BALL
from gemviz.data.sample import Sample
from gemviz.errors import InputError
from gemviz.experiments.contenders import Contender
from gemviz.experiments.outcome import Outcome
from gemviz.learners.certificate import Certificate


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each contender's outcome on one sample, or the cause of its failure, by name."""

    outcomes: dict[str, Outcome]
    failures: dict[str, str]

    @classmethod
    def of(
        cls, sample: Sample, contenders: Sequence[Contender], beta: float, seed: int = 0
    ) -> "Comparison":
        if not len(sample.labels):
            raise InputError("The canvas is empty. Add points on the Explore page first.")
        outcomes, failures = {}, {}
        for contender in contenders:
            try:
                outcomes[contender.name] = Outcome.of(sample, contender.learner, beta, seed)
            except InputError as error:
                failures[contender.name] = str(error)
        if not outcomes:
            raise InputError(next(iter(failures.values())))
        return cls(outcomes, failures)

    @property
    def tries(self) -> int:
        """M. A contender that failed counts too, since on another sample it might have won."""
        return len(self.outcomes) + len(self.failures)

    @cached_property
    def adjusted(self) -> dict[str, Certificate]:
        """Certificates at β/M. They hold all together, so any one may be picked afterwards."""
        return {
            name: replace(outcome, beta=outcome.beta / self.tries).certificate
            for name, outcome in self.outcomes.items()
        }

    @property
    def scores(self) -> dict[str, float]:
        """What picks the winner. Abstentions count, or the one that answers least would win."""
        return {name: each.wrong_or_abstains.upper for name, each in self.adjusted.items()}

    @property
    def winners(self) -> list[str]:
        """The names with the lowest score. More than one is a tie."""
        return [name for name, score in self.scores.items() if score == min(self.scores.values())]


def examples_per_ball(balls: Balls, X: Floats) -> Ints:
    """For each ball, how many examples it is the first to contain."""
    owners = balls.owners(X)
    return np.bincount(owners[owners != NO_BALL], minlength=len(balls))
