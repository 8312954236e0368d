"""Many fits on many samples: a series of trials, and the frame that judges them at any β.

Coverage, paired comparisons and every sweep are a `Series`, and their results are functions of
its `Frame`. Nothing here looks at an input, so inputs may be of any kind.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from gemviz.arrays import Flags, Floats, Ints
from gemviz.data.sample import Sample
from gemviz.errors import InputError
from gemviz.experiments.contenders import Contender
from gemviz.experiments.truth import Estimate
from gemviz.learners.catalogue import LEARNERS
from gemviz.learners.certificate import RISK, Evidence, bounds_for, bounds_of_each
from gemviz.learners.contract import Fit, Learner, Training
from gemviz.progress import Progress, part, quietly

Columns = dict[str, list[object]]
_UNKNOWN = Estimate(np.nan, np.nan)


@dataclass(frozen=True)
class Trial:
    """One fit as plain numbers, from which a certificate follows at any β.

    Attributes
    ----------
    truths : the risks that `Series.measure` gives; none for real data.
    at_limit : d stopped the learner before it had dealt with every example.
    """

    number: int
    seed: int
    evidence: Evidence
    truths: tuple[Estimate, ...]
    at_limit: bool


class Series(ABC):
    """Numbered trials, any of which can be run alone. A round has one for each of the `lineup`."""

    n: int
    seed: int

    @property
    @abstractmethod
    def lineup(self) -> Sequence[Contender]: ...

    @property
    @abstractmethod
    def rounds(self) -> int: ...

    @abstractmethod
    def sample(self, seed: int) -> Sample: ...

    @property
    def classes(self) -> tuple[str, ...]:
        return self.sample(self.seed).classes

    def training(self, number: int) -> Training:
        seed = self.seed_of(number)
        return self.sample(seed).training(seed)

    def learn(self, number: int, progress: Progress = quietly) -> Fit:
        """The trial's fit. Trials do not keep it, since it is quick to make again."""
        return self.contender_of(number).learner.fit(self.training(number), progress)

    def measure(self, number: int, fit: Fit) -> tuple[Estimate, ...]:
        """The risks of the trial's classifier, in the order of a certificate's statements."""
        return ()

    def seed_of(self, number: int) -> int:
        """From child `number` of the series' SeedSequence, whichever worker asks and when."""
        return int(np.random.SeedSequence(self.seed, spawn_key=(number,)).generate_state(1)[0])

    @property
    def total(self) -> int:
        return self.rounds * len(self.lineup)

    @property
    def tries(self) -> int:
        """The fits in one trial."""
        return 1

    def round_of(self, number: int) -> int:
        return number // len(self.lineup)

    def contender_of(self, number: int) -> Contender:
        return self.lineup[number % len(self.lineup)]

    def title_of(self, number: int) -> str:
        return f"Trial {number + 1:,}"

    def trial(self, number: int, fit: Fit) -> Trial:
        truths = self.measure(number, fit)
        return Trial(number, self.seed_of(number), fit.evidence, truths, fit.at_limit)

    def run_round(self, round_number: int, progress: Progress = quietly) -> list[Trial]:
        size = len(self.lineup)
        return [
            self.trial(number, self.learn(number, part(progress, place, size)))
            for place, number in enumerate(range(round_number * size, (round_number + 1) * size))
        ]

    def frame(self, trials: Iterable[Trial], beta: float, statement: int = RISK) -> "Frame":
        return Frame.of(list(trials), len(self.classes), beta, statement)

    def _require_whole(self, **least: int) -> None:
        for name, low in least.items():
            value = getattr(self, name)
            if not isinstance(value, Integral) or int(value) < low:
                raise InputError(f"{name} must be a whole number from {low} up, not {value!r}.")


def run_trial(series: Series, number: int, progress: Progress = quietly) -> Trial:
    """Run one trial. An error names the trial and its contender."""
    try:
        return series.trial(number, series.learn(number, progress))
    except InputError as error:
        name = series.contender_of(number).name
        raise InputError(f"{series.title_of(number)} failed ({name}). {error}") from error


def run_trials(study: Series, n_jobs: int | None = None) -> Iterator[Trial]:
    """The trials in order, as they finish. Stop early and those so far are still a study.

    They are the same for any number of workers, anywhere. `n_jobs` is joblib's: −1 uses every
    core, and None follows `joblib.parallel_config`, which can name a Dask cluster.
    """
    from joblib import Parallel, delayed  # the app runs its trials itself, and starts faster

    jobs = (delayed(run_trial)(study, number) for number in range(study.total))
    yield from Parallel(n_jobs=n_jobs, return_as="generator")(jobs)


@dataclass(frozen=True, eq=False)
class Frame:
    """One statement of the certificate beside the truth. Each array has an entry a trial.

    Attributes
    ----------
    level : the β at which the bounds were worked out.
    two_sided : false where the lower bound is withheld, and `lower` is then 0.
    truth, standard_error : NaN where the distribution is unknown.
    """

    level: float
    numbers: Ints
    seeds: Ints
    k: Ints
    n: Ints
    two_sided: Flags
    lower: Floats
    upper: Floats
    truth: Floats
    standard_error: Floats
    at_limit: Flags

    @staticmethod
    def of(trials: Sequence[Trial], n_classes: int, beta: float, statement: int = RISK) -> "Frame":
        evidence = [trial.evidence for trial in trials]
        k, n, lower, upper = bounds_of_each(evidence, n_classes, beta, statement)
        truths = [trial.truths[statement] if trial.truths else _UNKNOWN for trial in trials]
        return Frame(
            level=beta,
            numbers=np.array([trial.number for trial in trials]),
            seeds=np.array([trial.seed for trial in trials]),
            k=k.astype(np.intp),
            n=n.astype(np.intp),
            two_sided=~np.isnan(lower),
            lower=np.nan_to_num(lower),
            upper=upper,
            truth=np.array([truth.value for truth in truths]),
            standard_error=np.array([truth.standard_error for truth in truths]),
            at_limit=np.array([trial.at_limit for trial in trials]),
        )

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def has_truth(self) -> bool:
        return not np.isnan(self.truth).any()

    def lower_of(self, row: int) -> float | None:
        return float(self.lower[row]) if self.two_sided[row] else None

    @property
    def one_sided_upper(self) -> Floats:
        """The upper bounds with none of β spent on a lower one, for a fair comparison."""
        upper, rows = self.upper.copy(), self.two_sided
        upper[rows] = bounds_for(self.k[rows], self.n[rows], self.level, two_sided=False)[1]
        return upper


def setting_columns(series: Series, trials: Sequence[Trial], **shared: object) -> Columns:
    """The settings that make a file of trials complete: each trial's learner, then `shared`."""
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
