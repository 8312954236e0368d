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
    """Both mappings go by the contenders' names."""

    outcomes: dict[str, Outcome]
    failures: dict[str, str]  # why a contender cannot learn from this sample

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
        """More than one is a tie."""
        return [name for name, score in self.scores.items() if score == min(self.scores.values())]


@dataclass(frozen=True, eq=False)
class Covering:
    """`taken` counts, for each ball, the examples that it is the first to contain."""

    taken: Ints
    n: int

    @classmethod
    def of(cls, balls: Balls, X: Floats) -> "Covering":
        owners = balls.owners(X)
        return cls(np.bincount(owners[owners != NO_BALL], minlength=len(balls)), len(X))

    @property
    def shares(self) -> Floats:
        """The share of the examples that the first 1, 2, … balls cover."""
        return np.asarray(self.taken.cumsum() / max(self.n, 1))

    def balls_for(self, share: float) -> int | None:
        """How many balls cover `share` of the examples; None if all of them do not."""
        enough = np.flatnonzero(self.shares >= share)
        return int(enough[0]) + 1 if len(enough) else None
