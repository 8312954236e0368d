"""Is the difference real? Several learners or kernels on the same many samples."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from types import EllipsisType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Flags, Floats
from gemviz.bounds.arguments import probabilities
from gemviz.data.catalogue import DatasetLike, as_dataset
from gemviz.data.sample import TEST_POINTS, Dataset, Population
from gemviz.data.tables import Table, table_from_arrays
from gemviz.errors import InputError
from gemviz.experiments.contenders import COMPARED, Contender, Entries, checked_entries, line_up
from gemviz.experiments.engine import (
    RISK,
    WRONG_OR_ABSTAINS,
    Columns,
    Series,
    Trial,
    run_trials,
    setting_columns,
    statements_of,
)
from gemviz.experiments.standings import (
    BOUND,
    BOUND_WITH_ABSTENTIONS,
    MEASURES,
    TRUE_RISK,
    TRUTH_WITH_ABSTENTIONS,
    Difference,
    K,
    Measure,
    Ranking,
)
from gemviz.formatting import counted
from gemviz.learners.catalogue import as_learner
from gemviz.learners.certificate import CompressionEvidence
from gemviz.learners.contract import D, Learner, Training, check_d
from gemviz.learners.gem.learner import GEM
from gemviz.settings import BETA, DATASET, NOISE, SEED, DataSettings, N

# Samples differ by far more than the error of a true risk, so a quarter of the inputs will do.
_TEST_POINTS = TEST_POINTS // 4


@dataclass(frozen=True)
class PairedStudy(Series):
    """Every contender learns from the same samples, so their differences can be paired.

    Attributes
    ----------
    dataset : a dataset's name, a Rule, a Distribution, or real data as a pair (X, y).
    contenders : a list of kernels, learners and estimators, or a dict of them by name.
    samples : how many samples there are.
    n, noise : the size of a generated sample, and its label noise. Real data keep their own.
    learner, d : what takes the bare kernels: GEM with d = 50, or `learner` with its own d.
    seed : the root from which each sample's seed is spawned.
    features, standardise : for real data, column numbers from 0, and whether to scale them by
        rows that are then left out. By default, all of X, or a named set's two usual features.
    """

    dataset: DatasetLike | tuple[ArrayLike, ArrayLike] = DATASET.default
    contenders: Entries = COMPARED.default
    _: KW_ONLY
    samples: int = 100
    n: int = N.default
    noise: float = NOISE.default
    learner: Any = None
    d: int | EllipsisType | None = ...
    seed: int = SEED.default
    features: tuple[int, ...] | None = None
    standardise: bool = False

    def __post_init__(self) -> None:
        self._require_whole(samples=1, n=1, seed=0)
        learner = GEM(d=D.default) if self.learner is None else as_learner(self.learner)
        d = learner.d if self.d is ... else self.d
        check_d(d)
        entries = checked_entries(self.contenders, "contenders")
        vars(self).update(learner=learner, d=d, contenders=entries)
        if len(self.lineup) < 2:
            raise InputError("A comparison needs at least two contenders.")
        if isinstance(self.dataset, tuple):
            vars(self)["dataset"] = table_from_arrays(*self.dataset)
        if self.table:
            if self.noise:
                raise InputError("noise applies only to a generated dataset.")
            vars(self).update(features=self.table.columns, n=len(self.training(self.seed).y))
        elif self.features or self.standardise:
            raise InputError("features and standardise apply only to real data.")

    @classmethod
    def on(cls, data: DataSettings, contenders: Entries, samples: int) -> "PairedStudy":
        """A study of the data that a link or a page describes."""
        if data.dataset.by_hand:
            raise InputError("Points placed by hand cannot be drawn again. Choose another dataset.")
        options = data.dataset.options | {"n": data.n, "noise": data.noise, "seed": data.seed}
        return cls(data.dataset.source, contenders, samples=samples, **options)

    @cached_property
    def lineup(self) -> tuple[Contender, ...]:
        learner: Learner = self.learner
        if learner.d != self.d:
            learner = replace(learner, d=vars(self)["d"])
        return line_up(vars(self)["contenders"], learner)

    @property
    def total(self) -> int:
        return self.samples * len(self.lineup)

    @property
    def data(self) -> Dataset:
        """The dataset, with the study's noise or its choice of features."""
        dataset = as_dataset(vars(self)["dataset"]).with_noise(self.noise)
        return dataset.with_options(features=self.features, standardise=self.standardise)

    @property
    def table(self) -> Table | None:
        return self.data if isinstance(self.data, Table) else None

    @property
    def population(self) -> Population | None:
        data = self.data
        return data.with_test_points(_TEST_POINTS) if isinstance(data, Population) else None

    @property
    def classes(self) -> tuple[str, ...]:
        return self.data.sample(1, self.seed).classes

    def title_of(self, number: int) -> str:
        return f"Sample {number // len(self.lineup) + 1:,}"

    def seed_of(self, number: int) -> int:
        return super().seed_of(number // len(self.lineup))

    def training(self, seed: int) -> Training:
        return self.data.sample(self.n, seed).training(seed)

    @property
    def resampling(self) -> str:
        """What changes from one sample to the next, and so what the intervals speak of."""
        if self.table is None:
            return f"Each sample is {self.n:,} new examples, the same for every contender."
        changes = "the initial example"
        if self.standardise:
            changes += ", the rows left out to set the scale"
        rows = len(self.table.y)
        if self.n + 1 < rows and not self.standardise:
            changes += f", which {self.n:,} rows are used"
        return (
            f"Real data cannot be drawn again, so every sample comes from the same {rows:,} rows. "
            f"Only {changes} and a learner's own random draw change. The intervals say which "
            "contender does better on this table, not on a new one, and the true risk is unknown."
        )


_AT_LIMIT = "†"
_WITH_ABSTENTIONS = (BOUND_WITH_ABSTENTIONS, TRUTH_WITH_ABSTENTIONS)


@dataclass(frozen=True, eq=False)
class Standings:
    """Each array has a row for each sample and a column for each contender.

    Attributes
    ----------
    values : by the name of each measure that is known.
    at_limit : whether d stopped the learner.
    made_one_sided : some had no lower bound, so all were given an upper bound alone.
    asked : the measure by which to rank, or None for the usual one.
    """

    study: PairedStudy
    values: Mapping[str, Floats]
    at_limit: Flags
    made_one_sided: bool
    asked: str | None

    def __post_init__(self) -> None:
        if self.asked is not None and self.asked not in self.values:
            raise InputError(f"measure must be one of {', '.join(self.values)}, not {self.asked}.")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(contender.name for contender in self.study.lineup)

    @cached_property
    def abstains(self) -> bool:
        """Whether any contender left training examples without a label."""
        both = self.values[BOUND_WITH_ABSTENTIONS.name]
        return bool((both != self.values[BOUND.name]).any())

    @property
    def measures(self) -> list[Measure]:
        """Those worth showing."""
        return [
            measure
            for name, measure in MEASURES.items()
            if name in self.values
            and (self.abstains or measure not in _WITH_ABSTENTIONS or name == self.asked)
        ]

    @property
    def usual_measure(self) -> Measure:
        """Abstentions count as errors, or the contender that answers least would win."""
        return BOUND_WITH_ABSTENTIONS if self.abstains else BOUND

    @cached_property
    def ranking(self) -> Ranking:
        measure = MEASURES[self.asked] if self.asked else self.usual_measure
        return Ranking(self.names, measure, self.values[measure.name])

    def means(self, measure: str) -> dict[str, float]:
        return dict(zip(self.names, self.values[measure].mean(axis=0).tolist(), strict=True))

    @property
    def wins(self) -> dict[str, int]:
        return dict(zip(self.names, self.ranking.wins.tolist(), strict=True))

    @property
    def ties(self) -> dict[str, int]:
        return dict(zip(self.names, self.ranking.ties.tolist(), strict=True))

    @property
    def differences(self) -> list[Difference]:
        return self.ranking.differences

    @property
    def verdict(self) -> str:
        scope = " That speaks of this table alone." if self.study.table else ""
        return self.ranking.verdict + scope

    @property
    def caveats(self) -> list[str]:
        """What could mislead a reader of the verdict and of `contender_table`."""
        caveats = []
        if self.at_limit.any():
            counts = zip(self.names, self.at_limit.sum(axis=0).tolist(), strict=True)
            stopped = "; ".join(f"{name} on {counted(n, 'sample')}" for name, n in counts if n)
            caveats.append(
                f"{_AT_LIMIT} Stopped at the step limit d: {stopped}. There k is not what the "
                "kernel needs, so raise d to see that."
            )
        if self.abstains and self.ranking.measure not in _WITH_ABSTENTIONS:
            caveats.append("This ranking favours contenders that abstain, which is never wrong.")
        if self.made_one_sided:
            caveats.append("Some have no lower bound, so all get the one-sided bound.")
        return caveats

    def contender_table(self) -> dict[str, list[str]]:
        """For people: the means, wins and ties, from the best contender down."""
        ranking = self.ranking
        table = {"Contender": list(self.names)}
        for measure in self.measures:
            table[measure.title] = [*map(measure.show, self.means(measure.name).values())]
        for place in np.flatnonzero(self.at_limit.any(axis=0)):
            table[K.title][place] += f" {_AT_LIMIT}"
        table["Wins"] = [f"{count:,}" for count in ranking.wins]
        table["Ties"] = [f"{count:,}" for count in ranking.ties]
        return {title: [cells[place] for place in ranking.order] for title, cells in table.items()}

    def pair_table(self) -> dict[str, list[str]]:
        """For people: every paired difference."""
        pairs, measure = self.differences, self.ranking.measure
        unit = ", in points" if measure.is_share else ""
        return {
            "Pair": [f"{pair.first} − {pair.second}" for pair in pairs],
            f"Mean difference{unit}": [measure.show_gap(pair.mean) for pair in pairs],
            "95% interval": [interval_of(pair, measure) for pair in pairs],
            "Lower, tied, higher": [f"{p.wins:,}, {p.ties:,}, {p.losses:,}" for p in pairs],
        }

    def __str__(self) -> str:
        ranked_by = self.ranking.measure.phrase
        heading = f"Means over {counted(len(self.ranking), 'sample')}; wins go by the {ranked_by}."
        notes = "\n".join([self.verdict, *self.caveats, self.study.resampling])
        tables = map(_as_text, (self.contender_table(), self.pair_table()))
        return "\n\n".join([heading, *tables, notes])


def interval_of(pair: Difference, measure: Measure) -> str:
    if pair.always_tied:
        return "always tied"
    if np.isnan(pair.low):
        return "too few samples"
    return f"{measure.show_gap(pair.low)} to {measure.show_gap(pair.high)}"


def _as_text(table: Mapping[str, Sequence[str]]) -> str:
    columns = [[title, *cells] for title, cells in table.items()]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


if TYPE_CHECKING:
    import pandas as pd

_LIKE_WITH_LIKE = "Another contender has no lower bound."


@dataclass(frozen=True, eq=False)
class PairedResults:
    """A study and its first trials, in order. A sample counts once every contender has had it."""

    study: PairedStudy
    trials: tuple[Trial, ...]

    @property
    def samples(self) -> int:
        return len(self.trials) // len(self.study.lineup)

    @cached_property
    def _paired(self) -> tuple[Trial, ...]:
        if not self.samples:
            raise InputError("No sample has finished yet.")
        return self.trials[: self.samples * len(self.study.lineup)]

    def judged(self, beta: float = BETA.default, measure: str | None = None) -> Standings:
        """The means at `beta`, with wins and differences by `measure`. Nothing is run again.

        `measure` is "k", "upper", "risk", "wrong_or_abstains_upper" or "wrong_or_abstains_risk".
        By default it is the bound, with abstentions counted as errors.
        """
        level, n_classes = float(probabilities("beta", beta)), len(self.study.classes)
        evidence = [trial.evidence for trial in self._paired]
        risk = statements_of(evidence, n_classes, level, RISK)
        # An interval spends some of β on its lower end, which would count against its owner.
        if mixed := bool(risk.two_sided.any() and not risk.two_sided.all()):
            evidence = [
                replace(each, withheld=_LIKE_WITH_LIKE)
                if isinstance(each, CompressionEvidence)
                else each
                for each in evidence
            ]
            risk = statements_of(evidence, n_classes, level, RISK)
        both = statements_of(evidence, n_classes, level, WRONG_OR_ABSTAINS)
        values = {
            K: risk.k.astype(float),
            BOUND: risk.upper,
            BOUND_WITH_ABSTENTIONS: both.upper,
        }
        if self.study.population:
            truths = np.array([[each.value for each in trial.truths] for trial in self._paired])
            values[TRUE_RISK] = truths[:, RISK]
            values[TRUTH_WITH_ABSTENTIONS] = truths[:, WRONG_OR_ABSTAINS]
        shape = self.samples, -1
        return Standings(
            study=self.study,
            values={key.name: column.reshape(shape) for key, column in values.items()},
            at_limit=np.reshape([trial.at_limit for trial in self._paired], shape),
            made_one_sided=mixed,
            asked=measure,
        )

    def columns(self, beta: float = BETA.default, measure: str | None = None) -> Columns:
        """An entry for each sample and contender, and then the settings."""
        study, trials, standings = self.study, self._paired, self.judged(beta, measure)
        ranking = standings.ranking
        outcomes = np.where(ranking.lowest, np.where(ranking.alone, "win", "tie")[:, None], "loss")
        columns: Columns = {
            "sample": [trial.number // len(study.lineup) + 1 for trial in trials],
            "seed": [trial.seed for trial in trials],
            "contender": [study.contender_of(trial.number).name for trial in trials],
            "beta": [beta] * len(trials),
            "n": [study.n] * len(trials),
        }
        for name in filter(standings.values.__contains__, MEASURES):
            numbers = standings.values[name].ravel()
            columns[name] = [*map(int if name == K.name else float, numbers)]
        if study.population:
            columns["standard_error"] = [trial.truths[RISK].standard_error for trial in trials]
        columns["outcome"] = outcomes.ravel().tolist()
        data: dict[str, object] = {"noise": float(study.noise), "resampled": "examples"}
        if study.table:
            names = "; ".join(study.table.features[column] for column in study.features or ())
            data = {"features": names, "standardise": int(study.standardise), "resampled": "order"}
        return columns | setting_columns(
            study, trials, measure=ranking.measure.name, dataset=str(study.data), **data
        )

    def table(self, beta: float = BETA.default, measure: str | None = None) -> "pd.DataFrame":
        """`columns` as a data frame."""
        import pandas as pd

        return pd.DataFrame(self.columns(beta, measure))


def run_paired(study: PairedStudy, n_jobs: int | None = None) -> PairedResults:
    """Run every contender on every sample, with `n_jobs` as for `run_trials`.

    >>> results = run_paired(PairedStudy("disc", ["linear", "rbf"], n=50, samples=3))
    >>> results.judged().verdict
    'It is a tie: Linear and RBF (Gaussian) have the same bound on every sample.'
    """
    return PairedResults(study, tuple(run_trials(study, n_jobs)))
