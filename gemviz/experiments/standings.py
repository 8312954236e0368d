"""Contenders ranked on the same samples: who wins how often, and whether a difference is real."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from gemviz.arrays import Flags, Floats
from gemviz.errors import InputError
from gemviz.formatting import counted, percent

# With fewer, Student's interval leans too hard on differences being normal.
FEWEST_SAMPLES = 10
_MISS_CHANCE = 0.05
_AT_LIMIT = "†"


@dataclass(frozen=True)
class Measure:
    """A figure by which contenders can be compared. Links and files use its `name`."""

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


_WITH_ABSTENTIONS = (BOUND_WITH_ABSTENTIONS, TRUTH_WITH_ABSTENTIONS)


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
class Standings:
    """Each array has a row for each sample and a column for each of `names`. Lower is better.

    Attributes
    ----------
    values : by the name of each measure that is known.
    at_limit : whether d stopped the learner.
    asked : the measure by which to rank, or None for the usual one.
    made_one_sided : some had no lower bound, so all were given an upper bound alone.
    resampling : what changes from one sample to the next, in words.
    full_names : the names with their settings, by which a winner is named.
    """

    names: tuple[str, ...]
    values: Mapping[str, Floats]
    at_limit: Flags
    asked: str | None = None
    made_one_sided: bool = False
    resampling: str = ""
    full_names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.asked is not None and self.asked not in self.values:
            raise InputError(f"measure must be one of {', '.join(self.values)}, not {self.asked}.")

    def __len__(self) -> int:
        return len(self.at_limit)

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

    @property
    def measure(self) -> Measure:
        """The one that ranks the contenders."""
        return MEASURES[self.asked] if self.asked else self.usual_measure

    @property
    def _scores(self) -> Floats:
        return self.values[self.measure.name]

    def means(self, measure: str) -> dict[str, float]:
        return dict(zip(self.names, self.values[measure].mean(axis=0).tolist(), strict=True))

    @cached_property
    def order(self) -> list[int]:
        """The contenders' places in `names`, from the lowest mean up."""
        return [int(place) for place in np.argsort(self._scores.mean(axis=0), kind="stable")]

    @cached_property
    def outcomes(self) -> NDArray[np.str_]:
        """A "win" for the only lowest value of a sample, a "tie" for a shared one, or a "loss"."""
        lowest = _equal(self._scores, self._scores.min(axis=1, keepdims=True))
        alone = lowest.sum(axis=1, keepdims=True) == 1
        return np.where(lowest, np.where(alone, "win", "tie"), "loss")

    def _count(self, outcome: str) -> dict[str, int]:
        return dict(zip(self.names, (self.outcomes == outcome).sum(axis=0).tolist(), strict=True))

    @property
    def wins(self) -> dict[str, int]:
        return self._count("win")

    @property
    def ties(self) -> dict[str, int]:
        return self._count("tie")

    def gaps(self, first: int, second: int) -> Floats:
        """One contender's value minus another's, on each sample."""
        one, other = self._scores[:, first], self._scores[:, second]
        return np.where(_equal(one, other), 0.0, one - other)

    @cached_property
    def differences(self) -> list[Difference]:
        """Every pair, with the lower mean first. The leader's pairs come before the others."""
        return [self._difference(*pair) for pair in combinations(self.order, 2)]

    def _difference(self, first: int, second: int) -> Difference:
        gaps, margin = self.gaps(first, second), np.nan
        if len(self) >= FEWEST_SAMPLES:
            # The leader is picked afterwards, so the chance of a miss is shared among all pairs.
            tail = _MISS_CHANCE / 2 / comb(len(self.names), 2)
            margin = -stdtrit(len(self) - 1, tail) * gaps.std(ddof=1) / np.sqrt(len(self))
        mean = float(gaps.mean())
        return Difference(
            first=self.names[first],
            second=self.names[second],
            mean=mean,
            low=float(mean - margin),
            high=float(mean + margin),
            wins=int((gaps < 0).sum()),
            ties=int((gaps == 0).sum()),
            losses=int((gaps > 0).sum()),
        )

    @property
    def from_leader(self) -> list[Difference]:
        return self.differences[: len(self.names) - 1]

    @property
    def verdict(self) -> str:
        real_data = TRUE_RISK.name not in self.values
        return self.findings + (" That speaks of this table alone." if real_data else "")

    @property
    def findings(self) -> str:
        samples, figure = counted(len(self), "sample"), self.measure.phrase
        leader, pairs = self.names[self.order[0]], self.from_leader
        level = [leader, *(pair.second for pair in pairs if pair.always_tied)]
        full = dict(zip(self.names, self.full_names or self.names, strict=True))
        level = [full[name] for name in level]
        if len(level) == len(self.names):
            return f"It is a tie: {_listed(level)} have the same {figure} on every sample."
        if len(self) < FEWEST_SAMPLES:
            return (
                f"{samples} cannot tell a real difference from chance. It takes {FEWEST_SAMPLES}."
            )
        lead = f"{_listed(level)} has the lowest mean {figure} over {samples}."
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
        if self.abstains and self.measure not in _WITH_ABSTENTIONS:
            caveats.append("This ranking favours contenders that abstain, which is never wrong.")
        if self.made_one_sided:
            caveats.append("Some have no lower bound, so all get the one-sided bound.")
        return caveats

    def contender_table(self) -> dict[str, list[str]]:
        """For people: the means, wins and ties, from the best contender down."""
        table = {"Contender": list(self.names)}
        for measure in self.measures:
            table[measure.title] = [*map(measure.show, self.means(measure.name).values())]
        for place in np.flatnonzero(self.at_limit.any(axis=0)):
            table[K.title][place] += f" {_AT_LIMIT}"
        table["Wins"] = [f"{count:,}" for count in self.wins.values()]
        table["Ties"] = [f"{count:,}" for count in self.ties.values()]
        return {title: [cells[place] for place in self.order] for title, cells in table.items()}

    def pair_table(self) -> dict[str, list[str]]:
        """For people: every paired difference."""
        pairs, measure = self.differences, self.measure
        unit = ", in points" if measure.is_share else ""
        return {
            "Pair": [f"{pair.first} − {pair.second}" for pair in pairs],
            f"Mean difference{unit}": [measure.show_gap(pair.mean) for pair in pairs],
            "95% interval": [_interval_text(pair, measure) for pair in pairs],
            "Lower, tied, higher": [f"{p.wins:,}, {p.ties:,}, {p.losses:,}" for p in pairs],
        }

    def __str__(self) -> str:
        ranked_by = self.measure.phrase
        heading = f"Means over {counted(len(self), 'sample')}; wins go by the {ranked_by}."
        notes = "\n".join([self.verdict, *self.caveats, self.resampling])
        tables = map(_as_text, (self.contender_table(), self.pair_table()))
        return "\n\n".join([heading, *tables, notes])


def _equal(one: Floats, other: Floats) -> Flags:
    """Equal but for rounding."""
    return np.isclose(one, other, rtol=1e-9, atol=0)


def _listed(names: list[str]) -> str:
    *others, last = (f"“{name}”" if "," in name else name for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def _interval_text(pair: Difference, measure: Measure) -> str:
    if pair.always_tied:
        return "always tied"
    if np.isnan(pair.low):
        return "too few samples"
    return f"{measure.show_gap(pair.low)} to {measure.show_gap(pair.high)}"


def _as_text(table: Mapping[str, Sequence[str]]) -> str:
    columns = [[title, *cells] for title, cells in table.items()]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))
