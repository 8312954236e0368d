"""Contenders ranked on the same samples: who wins how often, and whether a difference is real."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np
from scipy.special import stdtrit

from gemviz.arrays import Flags, Floats, Ints
from gemviz.formatting import counted, percent


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    phrase: str  # as it reads within a sentence
    is_share: bool = True
    needs_truth: bool = False

    def show(self, value: float) -> str:
        return percent(value) if self.is_share else f"{value:,.1f}"

    def show_gap(self, gap: float) -> str:
        """Shares differ by percentage points."""
        size = percent(abs(gap)).removesuffix("%") if self.is_share else f"{abs(gap):,.2f}"
        return "0" if gap == 0 else ("−" if gap < 0 else "+") + size


K = Measure("k", "Compression size k", "compression size k", is_share=False)
BOUND = Measure("upper", "Bound", "bound")
TRUE_RISK = Measure("risk", "True risk", "true risk", needs_truth=True)
BOUND_WITH_ABSTENTIONS = Measure(
    "wrong_or_abstains_upper", "Bound with abstentions", "bound on being wrong or abstaining"
)
TRUTH_WITH_ABSTENTIONS = Measure(
    name="wrong_or_abstains_risk",
    title="True risk with abstentions",
    phrase="chance of being wrong or abstaining",
    needs_truth=True,
)
MEASURES = {
    measure.name: measure
    for measure in (K, BOUND, TRUE_RISK, BOUND_WITH_ABSTENTIONS, TRUTH_WITH_ABSTENTIONS)
}


# With fewer, Student's interval leans too hard on differences being normal.
FEWEST_SAMPLES = 10
_MISS_CHANCE = 0.05


@dataclass(frozen=True)
class Difference:
    """The mean of `first` minus `second`, and on how many samples it is lower, equal and higher.

    The intervals of all pairs hold together with confidence 95%. With too few samples they are NaN.
    """

    first: str
    second: str
    mean: float
    low: float
    high: float
    wins: int
    ties: int
    losses: int

    @property
    def real(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.high < 0 or self.low > 0

    @property
    def always_tied(self) -> bool:
        return not (self.wins or self.losses)


@dataclass(frozen=True, eq=False)
class Ranking:
    """`values` has a row for each sample and a column for each name. Lower is better."""

    names: tuple[str, ...]
    measure: Measure
    values: Floats

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.values.mean(axis=0))

    @cached_property
    def order(self) -> list[int]:
        """The contenders' places in `names`, from the lowest mean up."""
        return [int(place) for place in np.argsort(self.means, kind="stable")]

    @cached_property
    def lowest(self) -> Flags:
        return _equal(self.values, self.values.min(axis=1, keepdims=True))

    @property
    def alone(self) -> Flags:
        """For each sample, whether one contender alone is the lowest."""
        return np.asarray(self.lowest.sum(axis=1) == 1)

    @property
    def wins(self) -> Ints:
        """For each contender, the samples on which it alone is the lowest."""
        return np.asarray(self.lowest[self.alone].sum(axis=0))

    @property
    def ties(self) -> Ints:
        """For each contender, the samples on which it shares the lowest value."""
        return np.asarray(self.lowest[~self.alone].sum(axis=0))

    def gaps(self, first: int, second: int) -> Floats:
        one, other = self.values[:, first], self.values[:, second]
        return np.where(_equal(one, other), 0.0, one - other)

    @cached_property
    def differences(self) -> list[Difference]:
        """Every pair, with the lower mean first. The leader's pairs come before the others."""
        return [self._difference(*pair) for pair in combinations(self.order, 2)]

    def _difference(self, first: int, second: int) -> Difference:
        gaps, reach = self.gaps(first, second), np.nan
        if len(self) >= FEWEST_SAMPLES:
            # The leader is picked afterwards, so the chance of a miss is shared among all pairs.
            tail = _MISS_CHANCE / 2 / comb(len(self.names), 2)
            reach = -stdtrit(len(self) - 1, tail) * gaps.std(ddof=1) / np.sqrt(len(self))
        mean = float(gaps.mean())
        return Difference(
            first=self.names[first],
            second=self.names[second],
            mean=mean,
            low=float(mean - reach),
            high=float(mean + reach),
            wins=int((gaps < 0).sum()),
            ties=int((gaps == 0).sum()),
            losses=int((gaps > 0).sum()),
        )

    @property
    def from_leader(self) -> list[Difference]:
        return self.differences[: len(self.names) - 1]

    @property
    def verdict(self) -> str:
        samples, figure = counted(len(self), "sample"), self.measure.phrase
        leader, pairs = self.names[self.order[0]], self.from_leader
        level = [leader, *(pair.second for pair in pairs if pair.always_tied)]
        if len(level) == len(self.names):
            return f"It is a tie: {_listed(level)} have the same {figure} on every sample."
        if len(self) < FEWEST_SAMPLES:
            return (
                f"{samples} cannot tell a real difference from chance. It takes {FEWEST_SAMPLES}."
            )
        lead = f"{_listed([leader])} has the lowest mean {figure} over {samples}."
        if len(level) > 1:
            lead = f"{_listed(level)} tie on all {samples}, with the lowest mean {figure}."
        beaten = [pair.second for pair in pairs if pair.real]
        close = [pair.second for pair in pairs if not (pair.real or pair.always_tied)]
        sentences = [lead]
        if beaten:
            whom = "all the others" if len(beaten) > 1 and not close else _listed(beaten)
            sentences.append(f"The lead over {whom} is more than chance can explain.")
        if close:
            sentences.append(f"The lead over {_listed(close)} may be chance.")
        return " ".join(sentences)


def _equal(one: Floats, other: Floats) -> Flags:
    """Equal but for rounding."""
    return np.isclose(one, other, rtol=1e-9, atol=0)


def _listed(names: list[str]) -> str:
    *others, last = (f"“{name}”" if "," in name else name for name in names)
    return f"{', '.join(others)} and {last}" if others else last
