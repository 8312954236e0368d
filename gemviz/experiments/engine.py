"""The one engine of many fits on many samples, and the frame of its trials."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from gemviz.arrays import Flags, Floats, Ints
from gemviz.data.sample import Population
from gemviz.errors import InputError
from gemviz.experiments.contenders import Contender
from gemviz.experiments.outcome import was_stopped
from gemviz.experiments.truth import Estimate, Truth
from gemviz.learners.catalogue import LEARNERS
from gemviz.learners.contract import Evidence, Fit, Learner, Training
from gemviz.progress import Progress, quietly


class Series(ABC):
    """The contenders take turns, one trial each."""

    n: int
    seed: int

    @property
    @abstractmethod
    def lineup(self) -> Sequence[Contender]: ...

    @property
    @abstractmethod
    def total(self) -> int:
        """How many trials there are."""

    @property
    @abstractmethod
    def population(self) -> Population | None:
        """The distribution on which the classifiers are used, if it is known."""

    @abstractmethod
    def training(self, seed: int) -> Training: ...

    @property
    def tries(self) -> int:
        """The fits in one trial."""
        return 1

    def contender_of(self, number: int) -> Contender:
        return self.lineup[number % len(self.lineup)]

    def title_of(self, number: int) -> str:
        return f"Trial {number + 1:,}"

    def seed_of(self, number: int) -> int:
        """From child `number` of the series' SeedSequence, whichever worker asks and when."""
        return int(np.random.SeedSequence(self.seed, spawn_key=(number,)).generate_state(1)[0])

    def learn(self, number: int, progress: Progress = quietly) -> Fit:
        """The trial's fit. Trials do not keep it, since it is quick to make again."""
        return self.contender_of(number).learner.fit(self.training(self.seed_of(number)), progress)

    def measure(self, truth: Truth) -> tuple[Estimate, ...]:
        """The true values that a trial keeps, in the order of a certificate's statements."""
        return truth.risk, truth.wrong_or_abstains

    def _require_whole(self, **least: int) -> None:
        for name, low in least.items():
            value = getattr(self, name)
            if not isinstance(value, Integral) or int(value) < low:
                raise InputError(f"{name} must be a whole number from {low} up, not {value!r}.")


@dataclass(frozen=True)
class Trial:
    """Plain numbers, from which a certificate follows at any β.

    Attributes
    ----------
    truths : as `Series.measure` gives them; none for real data.
    at_limit : d stopped the learner before it had dealt with every example.
    """

    number: int
    seed: int
    evidence: Evidence
    truths: tuple[Estimate, ...]
    at_limit: bool


def run_trial(series: Series, number: int, progress: Progress = quietly) -> Trial:
    try:
        return trial_of(series, number, series.learn(number, progress))
    except InputError as error:
        name = series.contender_of(number).name
        raise InputError(f"{series.title_of(number)} failed ({name}). {error}") from error


def trial_of(series: Series, number: int, fit: Fit) -> Trial:
    population = series.population
    truths = series.measure(Truth.of(fit.classifier, population)) if population else ()
    return Trial(number, series.seed_of(number), fit.evidence, truths, was_stopped(fit))


def run_trials(study: Series, n_jobs: int | None = None) -> Iterator[Trial]:
    """The trials in order, as they finish. Stop early and those so far are still a study.

    They are the same for any number of workers, anywhere. `n_jobs` is joblib's: −1 uses every
    core, and None follows `joblib.parallel_config`, which can name a Dask cluster.
    """
    from joblib import Parallel, delayed  # the app runs its trials itself, and starts faster

    jobs = (delayed(run_trial)(study, number) for number in range(study.total))
    yield from Parallel(n_jobs=n_jobs, return_as="generator")(jobs)


# Places among a certificate's statements, and among a trial's truths.
RISK, WRONG_OR_ABSTAINS, FIRST_CLASS = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Statements:
    """An entry a trial. Where the lower bound is withheld, `two_sided` is false and `lower` 0."""

    k: Ints
    n: Ints
    two_sided: Flags
    lower: Floats
    upper: Floats


def statements_of(
    evidence: Sequence[Evidence], n_classes: int, beta: float, statement: int
) -> Statements:
    table = np.empty((4, len(evidence)))
    for kind in set(map(type, evidence)):
        rows = [row for row, each in enumerate(evidence) if type(each) is kind]
        table[:, rows] = _bounds([evidence[row] for row in rows], n_classes, beta, statement)
    k, n, lower, upper = table
    return Statements(
        k.astype(np.intp), n.astype(np.intp), ~np.isnan(lower), np.nan_to_num(lower), upper
    )


def _bounds(alike: Sequence[Evidence], n_classes: int, beta: float, statement: int) -> Floats:
    kind: Any = type(alike[0])
    # Not an inherited shortcut, since a subclass may certify something else.
    if "bounds_of_each" in vars(kind):
        return np.asarray(kind.bounds_of_each(alike, beta, statement))
    rows = []
    for each in alike:
        whole = each.certificate(beta, range(n_classes))
        bound = [whole, whole.wrong_or_abstains, *whole.per_class.values()][statement]
        rows.append((bound.k, bound.n, bound.lower, bound.upper))
    return np.array(rows, dtype=float).T


Columns = dict[str, list[object]]


def setting_columns(series: Series, trials: Sequence[Trial], **shared: object) -> Columns:
    """Each trial's learner, and then the `shared` settings of them all."""
    records = [
        _learner_record(contender.learner) | shared | {"study_seed": series.seed}
        for contender in series.lineup
    ]
    rows = [records[trial.number % len(records)] for trial in trials]
    columns: Columns = {"reached_d": [int(trial.at_limit) for trial in trials]}
    return columns | {name: [row[name] for row in rows] for name in records[0]}


def _learner_record(learner: Learner) -> dict[str, object]:
    settings = " ".join(f"{each.name}={getattr(learner, each.name)}" for each in learner.settings)
    if type(learner) not in LEARNERS.values():
        settings = " ".join(repr(learner).split())
    return {
        "learner": learner.name,
        "learner_settings": settings,
        "kernel_settings": repr(learner.kernel),
    }
