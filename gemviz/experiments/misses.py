"""Certificates beside the truth: which trials miss, and what that says of the guarantee."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from gemviz.arrays import Flags, Floats, Ints
from gemviz.bounds.inversion import clopper_pearson
from gemviz.data.sample import TEST_POINTS
from gemviz.errors import InputError
from gemviz.experiments.engine import Frame, Series
from gemviz.formatting import counted, interval, percent, scientific
from gemviz.learners.certificate import FIRST_CLASS, RISK, WRONG_OR_ABSTAINS, bounds_for

_SHORT = ("within β", "too few to confirm", "over β, maybe by chance", "fails")
_VERDICTS = (
    "That is within the allowance.",
    "That agrees with the guarantee, but these trials are too few to confirm this β.",
    "That is over the allowance, but by no more than chance can explain.",
    "That is more than chance can explain: the guarantee does not hold here.",
)
_MOST_CURVE_POINTS = 200


@dataclass(frozen=True)
class Quantity:
    """A statement of a certificate that a study can test. Links and files use its `name`."""

    name: str
    statement: int
    title: str
    true_title: str
    size_title: str  # what k counts


WHOLE_RISK = Quantity("risk", RISK, "Risk", "True risk", "Compression size")
WITH_ABSTENTIONS = Quantity(
    name="wrong_or_abstains",
    statement=WRONG_OR_ABSTAINS,
    title="Wrong or abstains",
    true_title="True chance of being wrong or abstaining",
    size_title="Compression size with uncovered examples",
)


def class_quantities(classes: Sequence[str]) -> list[Quantity]:
    """Named by place, as class_a, class_b and so on, whatever the classes are called."""
    return [
        Quantity(
            name=f"class_{ascii_lowercase[place] if place < len(ascii_lowercase) else place + 1}",
            statement=FIRST_CLASS + place,
            title=f"Risk on class {name}",
            true_title=f"True risk on class {name}",
            size_title=f"Compression size in class {name}",
        )
        for place, name in enumerate(classes)
    ]


class Finding(IntEnum):
    """From best to worst."""

    CONFIRMED = 0
    UNCONFIRMED = 1
    OVER = 2
    BROKEN = 3


@dataclass(frozen=True)
class MissCount:
    """Of `trials`, how many had a true value `above` or `below` an interval allowed `beta`.

    The guarantee is a promise about each kernel. So a count over several has them as its `parts`,
    and is judged by the worst of them. If `void`, a broken assumption left no promise to confirm.
    """

    trials: int
    above: int
    below: int
    beta: float
    name: str = ""
    void: bool = False
    parts: tuple["MissCount", ...] = ()

    @property
    def misses(self) -> int:
        return self.above + self.below

    @property
    def rate(self) -> float:
        return self.misses / self.trials

    @cached_property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's 95% interval for the chance of a miss."""
        return clopper_pearson(self.trials, self.misses)

    @property
    def finding(self) -> Finding:
        if self.interval[0] > self.beta:
            return Finding.BROKEN
        if self.parts:
            return max(part.finding for part in self.parts)
        if self.interval[1] <= self.beta:
            return Finding.CONFIRMED
        return Finding.OVER if self.rate > self.beta else Finding.UNCONFIRMED

    @property
    def broken(self) -> bool:
        """Whether there are too many misses to put down to chance."""
        return self.finding is Finding.BROKEN

    @property
    def short_verdict(self) -> str:
        return "not guaranteed" if self.void and not self.broken else _SHORT[self.finding]

    @property
    def verdict(self) -> str:
        finding = self.finding
        if self.void and finding < Finding.OVER:
            return "That is no more than β, but nothing guarantees it: the certificate is void."
        worst = [part for part in self.parts if part.finding is finding]
        if finding < Finding.OVER or not worst:
            return _VERDICTS[finding]
        counts = "; ".join(
            f"{part.name} misses {part.misses:,} of {part.trials:,}" for part in worst
        )
        return f"{counts}. {_VERDICTS[finding]}"

    @property
    def headline(self) -> str:
        return f"{counted(self.misses, 'miss', 'misses')} in {self.trials:,}"

    @property
    def brief(self) -> str:
        return f"{self.headline} ({percent(self.rate)}, 95% interval {interval(*self.interval)})"

    def __str__(self) -> str:
        return (
            f"{counted(self.misses, 'miss', 'misses')} in {counted(self.trials, 'trial')} "
            f"({self.above:,} above the interval, {self.below:,} below): "
            f"{percent(self.rate)}, with 95% interval {interval(*self.interval)}, "
            f"where β = {scientific(self.beta)} is allowed. {self.verdict}"
        )


class Curves(NamedTuple):
    """The interval at each `k`, for `n` examples."""

    n: int
    k: Ints
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class Coverage(Frame):
    """A frame that counts its misses against `beta`. Its `level` is that, or β/M if corrected."""

    study: Series
    subject: Quantity
    beta: float
    void: bool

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
    def kernels(self) -> Ints:
        """Each trial's kernel, as a place in the study's list."""
        return self.numbers % len(self.study.lineup)

    @cached_property
    def tallies(self) -> list[MissCount]:
        """The misses of each kernel that has had a trial."""
        own = [self.kernels == place for place in range(len(self.study.lineup))]
        return [
            MissCount(
                trials=int(rows.sum()),
                above=int(self.above[rows].sum()),
                below=int(self.below[rows].sum()),
                beta=self.beta,
                name=contender.name,
                void=self.void,
            )
            for contender, rows in zip(self.study.lineup, own, strict=True)
            if rows.any()
        ]

    def tally(self, kernel: int | None = None) -> MissCount:
        """The misses of the study's kernel number `kernel`, or of all, each judged by itself."""
        if kernel is not None:
            if not 0 <= kernel < len(self.tallies):
                raise InputError(f"kernel must be from 0 to {len(self.tallies) - 1}, not {kernel}.")
            return self.tallies[kernel]
        if len(self.tallies) == 1:
            return self.tallies[0]
        above, below = int(self.above.sum()), int(self.below.sum())
        return MissCount(
            len(self), above, below, self.beta, void=self.void, parts=tuple(self.tallies)
        )

    @property
    def close_calls(self) -> int:
        """Trials whose true value, itself an estimate, is within two standard errors of a bound."""
        gap = np.minimum(
            np.where(self.upper < 1, np.abs(self.truth - self.upper), np.inf),
            np.where(self.lower > 0, np.abs(self.truth - self.lower), np.inf),
        )
        # A sliver that holds no test input shows a standard error of 0, which is not its error.
        return int((gap < 2 * np.maximum(self.standard_error, 1 / TEST_POINTS)).sum())

    @cached_property
    def curves(self) -> tuple[Curves, ...]:
        """The bounds against k: for N or, as a class's size varies, its smallest and largest.

        There are none unless every kernel's bounds follow the same function of k and N.
        """
        two_sided = bool(self.two_sided.any())
        if not self._follows_scenario_bounds(two_sided):
            return ()
        sizes = np.maximum(self.n, 1)  # a class without examples has no k/N to draw
        reach = float((self.k / sizes).max())
        curves = []
        for n in sorted({int(sizes.min()), int(sizes.max())}):
            last = min(max(int(1.1 * reach * n) + 2, 10), n)
            k = np.unique(np.linspace(0, last, _MOST_CURVE_POINTS).round().astype(np.intp))
            sides = bounds_for(k, np.full_like(k, n), self.level, two_sided=two_sided)
            curves.append(Curves(n, k, *sides))
        return tuple(curves)

    def _follows_scenario_bounds(self, two_sided: bool) -> bool:
        alike = self.two_sided == two_sided
        if set(self.kernels[alike]) != set(self.kernels):
            return False
        rows = np.flatnonzero(alike)[np.unique(self.kernels[alike], return_index=True)[1]]
        _, upper = bounds_for(self.k[rows], self.n[rows], self.level, two_sided=two_sided)
        return bool(np.allclose(upper, self.upper[rows], rtol=1e-9, atol=0))
