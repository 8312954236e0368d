"""How the certificate moves with d, and with one setting of a kernel or a learner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gemviz.arrays import Flags, Floats, Ints
from gemviz.errors import InputError
from gemviz.experiments.contenders import with_value
from gemviz.experiments.engine import RISK, statements_of
from gemviz.experiments.outcome import Outcome, Run, abstention_rate, was_stopped
from gemviz.experiments.truth import Truth
from gemviz.fields import NumberField
from gemviz.learners.contract import D, Evidence, Learner, StepwiseFit
from gemviz.progress import Progress, part, quietly
from gemviz.settings import SEED, DataSettings

SAMPLES = 8
MOST_VALUES = 14
# A sweep of a setting is up to SAMPLES × MOST_VALUES fits.
MOST_ROWS, MOST_STEPS = 3000, 200
_MOST_SINGLE_STEPS = 256


def steps_of(run: Run, furthest: int) -> list[int]:
    """Each of a run's first steps, and then only the stops of d's slider."""
    singly = range(1, min(run.learner.steps_ahead, _MOST_SINGLE_STEPS) + 1)
    return sorted({min(number, furthest, run.n_steps) for number in (*singly, *D.stops)})


@dataclass(frozen=True, eq=False)
class SweepOverD:
    """`lower` is NaN where it is withheld. With `finished`, no larger d changes anything."""

    d: Ints
    k: Ints
    lower: Floats
    upper: Floats
    true_risk: Floats | None
    abstention: Floats  # true where that is known, and otherwise on the training set
    finished: bool


def sweep_d(outcome: Outcome) -> SweepOverD:
    run = outcome.run
    if not isinstance(run.fit, StepwiseFit):
        raise InputError(f"{outcome.learner.title} has no step limit d to sweep.")
    steps, evidence, risks, abstentions = _every_step(run)
    bounds = statements_of(evidence, len(run.sample.classes), outcome.beta, RISK)
    lower = np.where(bounds.two_sided, bounds.lower, np.nan)
    finished = not was_stopped(run.fit)
    return SweepOverD(steps, bounds.k, lower, bounds.upper, risks, abstentions, finished)


@lru_cache(maxsize=16)
def _every_step(run: Run) -> tuple[Ints, list[Evidence], Floats | None, Floats]:
    steps, population = steps_of(run, run.n_steps), run.sample.population
    risks, abstentions = [], []
    for predictions in run.predictions(steps):
        abstentions.append(abstention_rate(predictions))
        if population:
            risks.append(Truth(population, predictions).risk.value)
    evidence = [run.at(step).evidence for step in steps]
    return np.array(steps), evidence, np.array(risks) if risks else None, np.array(abstentions)


class SweptFit(NamedTuple):
    evidence: Evidence
    stopped: bool  # by d


@dataclass(frozen=True)
class SettingSweep:
    """One learner at each stop of `field`, on the sample of `data` and those of the next seeds."""

    data: DataSettings
    learner: Learner
    field: NumberField[Any]

    def __post_init__(self) -> None:
        n = len(self.data.sample().y)
        if not n:
            raise InputError("This sweep draws several samples, so it needs a dataset.")
        if n > MOST_ROWS or (D in self.learner.settings and (self.learner.d or n) > MOST_STEPS):
            raise InputError(
                f"This sweep makes about a hundred fits, so it is limited to N = {MOST_ROWS:,} "
                f"and d = {MOST_STEPS}. Lower them, or use the library."
            )
        self.learner.check_workload(n)

    @property
    def values(self) -> tuple[Any, ...]:
        return self.field.stops[:: -(-len(self.field.stops) // MOST_VALUES)]

    def seed_of(self, number: int) -> int:
        return (self.data.seed + number) % (SEED.high + 1)

    def fit_sample(self, number: int, progress: Progress = quietly) -> list[SweptFit]:
        seed = self.seed_of(number)
        training, fits = replace(self.data, seed=seed).sample().training(seed), []
        for place, value in enumerate(self.values):
            learner = with_value(self.learner, self.field, value)
            fit = learner.fit(training, part(progress, place, len(self.values)))
            fits.append(SweptFit(fit.evidence, was_stopped(fit)))
        return fits

    def judged(self, samples: Sequence[Sequence[SweptFit]], beta: float) -> "SweptBounds":
        fits, shape = [fit for sample in samples for fit in sample], (len(samples), -1)
        n_classes = len(self.data.sample().classes)
        bounds = statements_of([fit.evidence for fit in fits], n_classes, beta, RISK)
        return SweptBounds(
            seeds=tuple(map(self.seed_of, range(len(samples)))),
            k=bounds.k.reshape(shape),
            upper=bounds.upper.reshape(shape),
            stopped=np.reshape([fit.stopped for fit in fits], shape),
        )


@dataclass(frozen=True, eq=False)
class SweptBounds:
    """Arrays have a row for each sample and a column for each value."""

    seeds: tuple[int, ...]
    k: Ints
    upper: Floats
    stopped: Flags
