"""A count of misses, and what it says about the guarantee."""

from dataclasses import dataclass

from scipy.special import betainccinv, betaincinv

from gemviz.formatting import counted, interval, percent, scientific

# Each tail of the 95% interval for the miss rate.
_TAIL = 0.025


@dataclass(frozen=True)
class Tally:
    """Of `trials`, how many had a true value `above` or `below` an interval allowed `beta`."""

    trials: int
    above: int
    below: int
    beta: float

    @property
    def misses(self) -> int:
        return self.above + self.below

    @property
    def rate(self) -> float:
        return self.misses / self.trials

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's 95% interval for the chance of a miss."""
        misses, hits = self.misses, self.trials - self.misses
        return (
            float(betaincinv(misses, hits + 1, _TAIL)) if misses else 0.0,
            float(betainccinv(misses + 1, hits, _TAIL)) if hits else 1.0,
        )

    @property
    def broken(self) -> bool:
        """Whether there are too many misses to put down to chance."""
        return self.interval[0] > self.beta

    @property
    def verdict(self) -> str:
        if self.broken:
            return "That is more than chance can explain: the guarantee does not hold here."
        if self.interval[1] <= self.beta:
            return "That is within the allowance."
        if self.rate > self.beta:
            return "That is over the allowance, but by no more than chance can explain."
        return "That agrees with the guarantee, but these trials are too few to confirm this β."

    def __str__(self) -> str:
        return (
            f"{counted(self.misses, 'miss', 'misses')} in {counted(self.trials, 'trial')} "
            f"({self.above:,} above the interval, {self.below:,} below): "
            f"{percent(self.rate)}, with 95% interval {interval(*self.interval)}, "
            f"where β = {scientific(self.beta)} is allowed. {self.verdict}"
        )
