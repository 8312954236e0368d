"""How the certificate moves with d, and with one setting of a kernel or a learner."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from gemviz import limits
from gemviz.arrays import Floats
from gemviz.data.sample import Sample
from gemviz.errors import InputError
from gemviz.experiments.contenders import Contender, with_value
from gemviz.experiments.engine import Frame, Series, Trial
from gemviz.experiments.outcome import Outcome, Run, abstention_rate
from gemviz.experiments.truth import Truth
from gemviz.fields import NumberField
from gemviz.learners.contract import D, Learner
from gemviz.settings import SEED, DataSettings

SWEEP_SAMPLES = 8
MOST_VALUES = 14
_MOST_SINGLE_STEPS = 256


def steps_of(run: Run, furthest: int) -> list[int]:
    """Each of a run's first steps, and then only the stops of d's slider."""
    singly = range(1, min(limits.steps_ahead(run.learner), _MOST_SINGLE_STEPS) + 1)
    return sorted({min(number, furthest, run.fit.n_steps) for number in (*singly, *D.stops)})


@dataclass(frozen=True, eq=False)
class SweepOverD(Frame):
    """A frame whose `numbers` are values of d. With `finished`, no larger d changes anything."""

    abstention: Floats  # true where that is known, and otherwise on the training set
    finished: bool


def sweep_d(outcome: Outcome) -> SweepOverD:
    run = outcome.run
    if not run.fit.stepwise:
        raise InputError(f"{outcome.learner.title} has no step limit d to sweep.")
    trials, abstentions = _every_step(run)
    frame = Frame.of(trials, len(run.sample.classes), outcome.beta)
    return SweepOverD(**vars(frame), abstention=abstentions, finished=not run.fit.at_limit)


@lru_cache(maxsize=16)
def _every_step(run: Run) -> tuple[list[Trial], Floats]:
    """A trial and a rate of abstention for each step, all sliced from the one fit."""
    steps, population = steps_of(run, run.fit.n_steps), run.sample.population
    trials, abstentions = [], []
    for step, predictions in zip(steps, run.predictions(steps), strict=True):
        fit, truths = run.at(step), (Truth(population, predictions).risk,) if population else ()
        trials.append(Trial(step, fit.training.seed, fit.evidence, truths, fit.at_limit))
        abstentions.append(abstention_rate(predictions))
    return trials, np.array(abstentions)


@dataclass(frozen=True)
class Sweep(Series):
    """Variants of one learner, on the sample of `data` and then on those of the next seeds."""

    data: DataSettings
    learner: Learner
    samples: int

    def __post_init__(self) -> None:
        vars(self).update(n=len(self.data.sample().y), seed=self.data.seed)

    @property
    def rounds(self) -> int:
        return self.samples

    def seed_of(self, number: int) -> int:
        return (self.seed + self.round_of(number)) % (SEED.high + 1)

    def sample(self, seed: int) -> Sample:
        return replace(self.data, seed=seed).sample()


@dataclass(frozen=True)
class SettingSweep(Sweep):
    """The learner at each stop of `field`."""

    field: NumberField[Any]

    def __post_init__(self) -> None:
        super().__post_init__()
        n = self.n
        if not n:
            raise InputError("This sweep draws several samples, so it needs a dataset.")
        limits.check_sweep(self.learner, n)

    @property
    def values(self) -> tuple[Any, ...]:
        return self.field.stops[:: -(-len(self.field.stops) // MOST_VALUES)]

    @cached_property
    def lineup(self) -> list[Contender]:
        return [
            Contender(self.field.show(value), with_value(self.learner, self.field, value))
            for value in self.values
        ]
