"""Judging finished trials at a chosen β."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import betainccinv, betaincinv

from gemviz.arrays import Flags, Floats, Ints
from gemviz.bounds.arguments import probabilities
from gemviz.certificate import Evidence, bounds_for
from gemviz.errors import InputError
from gemviz.experiments.coverage.study import Study
from gemviz.experiments.coverage.trial import QUANTITY, Trial
from gemviz.formatting import counted, interval, percent, scientific

if TYPE_CHECKING:
    import pandas as pd

# Each tail of the 95% interval for the miss rate.
_TAIL = 0.025
_MOST_CURVE_POINTS = 200


@dataclass(frozen=True, eq=False)
class Curves:
    """The interval at each `k`, for `n` examples."""

    n: int
    k: Ints
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class Coverage:
    """One certificate, judged in every trial. Each array has an entry a trial.

    `level` is the β at which the bounds were worked out: `beta`, or β/M after the correction.
    Where a trial's lower bound is withheld, `two_sided` is false and `lower` is 0.
    """

    study: Study
    quantity: str
    beta: float
    level: float
    k: Ints
    n: Ints
    two_sided: Flags
    lower: Floats
    upper: Floats
    truth: Floats
    standard_error: Floats

    def __len__(self) -> int:
        return len(self.k)

    @property
    def above(self) -> Flags:
        return self.truth > self.upper

    @property
    def below(self) -> Flags:
        return self.truth < self.lower

    @property
    def missed(self) -> Flags:
        return self.above | self.below

    @property
    def misses(self) -> int:
        return int(self.missed.sum())

    @property
    def miss_rate(self) -> float:
        return self.misses / len(self)

    @property
    def miss_interval(self) -> tuple[float, float]:
        """Clopper and Pearson's 95% interval for the chance of a miss."""
        misses, hits = self.misses, len(self) - self.misses
        return (
            float(betaincinv(misses, hits + 1, _TAIL)) if misses else 0.0,
            float(betainccinv(misses + 1, hits, _TAIL)) if hits else 1.0,
        )

    @property
    def broken(self) -> bool:
        """Whether there are too many misses to put down to chance."""
        return self.miss_interval[0] > self.beta

    @property
    def close_calls(self) -> int:
        """Trials whose true value, itself an estimate, is within two standard errors of a bound."""
        gap = np.minimum(
            np.where(self.upper < 1, np.abs(self.truth - self.upper), np.inf),
            np.where(self.lower > 0, np.abs(self.truth - self.lower), np.inf),
        )
        return int((gap < 2 * self.standard_error).sum())

    @cached_property
    def curves(self) -> tuple[Curves, ...]:
        """The bounds against k: for N or, as a class's size varies, its smallest and largest."""
        last = max(int(1.1 * self.k.max()) + 2, 10)
        two_sided = bool(self.two_sided.any())
        curves = []
        for n in sorted({int(self.n.min()), int(self.n.max())}):
            k = np.unique(np.linspace(0, min(last, n), _MOST_CURVE_POINTS).round().astype(np.intp))
            sides = bounds_for(k, np.full_like(k, n), self.level, two_sided=two_sided)
            curves.append(Curves(n, k, *sides))
        return tuple(curves)

    @property
    def verdict(self) -> str:
        if self.broken:
            return "That is more than chance can explain: the guarantee does not hold here."
        if self.miss_interval[1] <= self.beta:
            return "That is within the allowance."
        if self.miss_rate > self.beta:
            return "That is over the allowance, but by no more than chance can explain."
        return "That agrees with the guarantee, but these trials are too few to confirm this β."

    def __str__(self) -> str:
        return (
            f"{counted(self.misses, 'miss', 'misses')} in {counted(len(self), 'trial')} "
            f"({self.above.sum():,} above the interval, {self.below.sum():,} below): "
            f"{percent(self.miss_rate)}, with 95% interval {interval(*self.miss_interval)}, "
            f"where β = {scientific(self.beta)} is allowed. {self.verdict}"
        )


@dataclass(frozen=True, eq=False)
class Results:
    """A study and its first trials, in order: all of them, unless it was stopped."""

    study: Study
    trials: tuple[Trial, ...]

    @property
    def quantities(self) -> list[str]:
        """Those that the learner certifies."""
        return list(QUANTITY.options)

    def judged(self, beta: float, quantity: str = "risk", *, corrected: bool = False) -> Coverage:
        """Compare each trial's certificate at `beta` with the truth. Nothing is run again.

        `quantity` is "risk", "wrong_or_abstains", "class_a" or "class_b". With `corrected`, the
        best of M tries is certified at β/M.
        """
        if not self.trials:
            raise InputError("No trial has finished yet.")
        which = list(QUANTITY.options).index(QUANTITY.parse(quantity))
        level = float(probabilities("beta", beta)) / (self.study.tries if corrected else 1)
        evidence = [trial.evidence for trial in self.trials]
        k, n = np.array([_counts(each)[which] for each in evidence]).T
        two_sided = np.array([each.withheld is None for each in evidence])
        lower, upper = _scenario_bounds(k, n, two_sided, level)
        truths = [trial.truths[which] for trial in self.trials]
        return Coverage(
            self.study, quantity, beta, level, k, n, two_sided, lower, upper,
            np.array([truth.value for truth in truths]),
            np.array([truth.standard_error for truth in truths]),
        )  # fmt: skip

    def table(self, beta: float, *, corrected: bool = False) -> "pd.DataFrame":
        """A row for each trial, with every certificate beside the truth. `lower` may be NaN."""
        import pandas as pd

        names = self.study.kernel_names
        columns: dict[str, object] = {
            "trial": [trial.number + 1 for trial in self.trials],
            "seed": [trial.seed for trial in self.trials],
            "kernel": [names[trial.number % len(names)] for trial in self.trials],
        }
        for quantity in self.quantities:
            judged = self.judged(beta, quantity, corrected=corrected)
            columns["beta"] = judged.level
            prefix = "" if quantity == "risk" else f"{quantity}_"
            columns |= {
                f"{prefix}k": judged.k,
                f"{prefix}n": judged.n,
                f"{prefix}lower": np.where(judged.two_sided, judged.lower, np.nan),
                f"{prefix}upper": judged.upper,
                f"{prefix}risk": judged.truth,
                f"{prefix}standard_error": judged.standard_error,
                f"{prefix}miss": judged.missed.astype(int),
            }
        return pd.DataFrame(columns)


def _counts(evidence: Evidence) -> list[tuple[int, int]]:
    """(k, n) for each of QUANTITY's options."""
    n = sum(evidence.class_sizes)
    per_class = zip(evidence.class_blockers, evidence.class_sizes, strict=True)
    return [(sum(evidence.class_blockers), n), (evidence.blockers_or_uncovered, n), *per_class]


def _scenario_bounds(k: Ints, n: Ints, two_sided: Flags, level: float) -> Floats:
    """Shape (2, trials). Trials share few different (k, n), and each is solved once."""
    bounds = np.empty((2, len(k)))
    for kind in np.unique(two_sided):
        rows = two_sided == kind
        pairs, places = np.unique(np.stack([k[rows], n[rows]]), axis=1, return_inverse=True)
        solved = np.array(bounds_for(pairs[0], pairs[1], level, two_sided=kind))
        bounds[:, rows] = solved[:, places.ravel()]
    return bounds
