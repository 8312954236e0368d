"""The bounds of Garatti and Campi, Theorems 1 to 4.

With ε = 1 − t, pmf = P{Bin(N, ε) = k} and S(n) = P{Bin(n, ε) > k}, their polynomials are

    (1)  N·ε·pmf = β·S(N)
    (2)  N·ε·pmf = (β/2)·S(N) + (β/6)·(S(4N + 1) − S(N + 1))

and their equation (3) is (2) at k = N. All are solved in logs, for the log-odds of ε.
"""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats, Ints
from gemviz.bounds.arguments import LARGEST_COUNT, float_or_array, probabilities, whole_numbers
from gemviz.bounds.numerics import Excess, log_choose, log_likelihood, log_tail_above, outer_root
from gemviz.errors import InputError
from gemviz.formatting import confidence, counted, percent
from gemviz.special import expit, log_expit, logit

# Past these log-odds ε rounds to 1, or is too small to tell from 0.
_HIGHEST, _LOWEST = 40.0, -60.0


@dataclass(frozen=True)
class _Problems:
    """Flat arrays, with one entry for each bound wanted."""

    k: Floats
    n: Floats
    log_beta: Floats
    log_factor: Floats  # log N·C(N, k)
    shape: tuple[int, ...]

    @classmethod
    def of(cls, k: ArrayLike, n: ArrayLike, beta: ArrayLike) -> "_Problems":
        sizes, counts, betas = np.broadcast_arrays(
            whole_numbers("k", k), whole_numbers("n", n, least=1), probabilities("beta", beta)
        )
        if (sizes > counts).any():
            raise InputError("k cannot exceed n: the compression set is part of the sample.")
        log_factor = np.log(counts) + log_choose(counts, sizes)
        return cls(
            sizes.ravel(), counts.ravel(), np.log(betas).ravel(), log_factor.ravel(), sizes.shape
        )

    def _log_left(self, z: Floats, i: Ints) -> Floats:
        return np.asarray(
            self.log_factor[i] + log_expit(z) + log_likelihood(self.k[i], self.n[i], z)
        )

    def one_sided(self, z: Floats, i: Ints) -> Floats:
        return self.log_beta[i] + log_tail_above(self.k[i], self.n[i], z) - self._log_left(z, i)

    def two_sided(self, z: Floats, i: Ints) -> Floats:
        n = self.n[i]
        sizes = np.concatenate([n, n + 1, 4 * n + 1])
        at_n, past_n, at_4n = log_tail_above(np.tile(self.k[i], 3), sizes, np.tile(z, 3)).reshape(
            3, -1
        )
        share = np.exp(at_n - at_4n) / 2 - np.expm1(past_n - at_4n) / 6
        with np.errstate(divide="ignore"):
            return np.asarray(self.log_beta[i] + at_4n + np.log(share) - self._log_left(z, i))

    def solve(self, excess: Excess, side: int) -> Floats:
        """The root above (side 1) or below (side −1) k/N, rounded away from it."""
        # k/N lies between the roots. At k = 0 and k = N, so does a point just off it.
        nudge = -np.expm1(self.log_beta) / 100
        inside = logit(np.clip(self.k, nudge, self.n - 0.01) / self.n)
        fewer = np.minimum(self.k, self.n - self.k)
        spread = np.sqrt(2 * (2 - self.log_beta) * (1 / (self.k + 1) + 1 / (self.n - self.k + 1)))
        step = side * np.where(fewer == 0, 4 + np.log1p(-self.log_beta), np.minimum(spread, 2))
        limit = np.full_like(inside, _HIGHEST if side > 0 else _LOWEST)
        # Where the bound is known to be 0 or 1 there is nothing to look for.
        known = self.k == self.n if side > 0 else self.k == 0
        root = outer_root(excess, inside, step, np.where(known, inside, limit))
        risk = np.nextafter(expit(root), max(side, 0))
        return np.where(known | (root == limit), float(side > 0), risk).reshape(self.shape)


@overload
def risk_upper_bound(k: int, n: int, beta: float) -> float: ...
@overload
def risk_upper_bound(k: ArrayLike, n: ArrayLike, beta: ArrayLike) -> Floats: ...
def risk_upper_bound(k: ArrayLike, n: ArrayLike, beta: ArrayLike) -> Any:
    """Theorems 1 and 3: with confidence 1 − `beta`, the risk is at most this.

    `k` is the size of the compression set and `n` that of the sample. Arrays broadcast.

    >>> round(risk_upper_bound(35, 500, 1e-4), 4)
    0.1352
    """
    problems = _Problems.of(k, n, beta)
    return float_or_array(problems.solve(problems.one_sided, 1))


@overload
def risk_interval(k: int, n: int, beta: float) -> tuple[float, float]: ...
@overload
def risk_interval(k: ArrayLike, n: ArrayLike, beta: ArrayLike) -> tuple[Floats, Floats]: ...
def risk_interval(k: ArrayLike, n: ArrayLike, beta: ArrayLike) -> tuple[Any, Any]:
    """Theorems 2 and 4: with confidence 1 − `beta`, the risk lies in (lower, upper).

    >>> [round(bound, 4) for bound in risk_interval(35, 500, 1e-4)]
    [0.0287, 0.1377]
    """
    problems = _Problems.of(k, n, beta)
    lower, upper = (problems.solve(problems.two_sided, side) for side in (-1, 1))
    return float_or_array(lower), float_or_array(upper)


def _check_target(risk: float) -> None:
    if risk == 0:
        raise InputError(
            "No sample can certify a risk of 0: a rare kind of example may always have been missed."
        )
    probabilities("risk", risk)


def _fewest_examples(risk: float, d: int, beta: float) -> int | None:
    def enough(n: int) -> bool:
        return risk_upper_bound(d, n, beta) <= risk

    # The bound exceeds d/N, and falls as N grows.
    low = high = int(min(max(d / risk, d), LARGEST_COUNT))
    while not enough(high):
        if high == LARGEST_COUNT:
            return None
        low, high = high, min(2 * high, LARGEST_COUNT)
    return bisect_left(range(high), True, lo=low, key=enough)


def examples_needed(risk: float, d: int, beta: float) -> int:
    """The smallest N for which GEM with at most `d` centres is sure to certify `risk` or less.

    Its k is at most d, so Theorem 1 at k = d holds before any data.

    >>> examples_needed(0.05, d=50, beta=1e-4)
    1790
    """
    _check_target(risk)
    whole_numbers("d", d, least=1)
    needed = _fewest_examples(risk, d, beta)
    if needed is None:
        raise InputError(
            f"A risk of {risk:g} with d = {d:,} takes more than {LARGEST_COUNT:.0e} examples. "
            "Accept a higher risk, or lower d."
        )
    return needed


def largest_d(risk: float, n: int, beta: float) -> int:
    """The largest d for which GEM on `n` examples is sure to certify `risk` or less.

    >>> largest_d(0.05, n=500, beta=1e-4)
    6
    """
    _check_target(risk)
    best = risk_upper_bound(1, n, beta)
    if best > risk:
        needed = _fewest_examples(risk, 1, beta)
        remedy = f"Collect at least {counted(needed, 'example')}, or accept" if needed else "Accept"
        raise InputError(
            f"With {counted(n, 'example')} and confidence {confidence(beta)}, no d can promise a "
            f"risk of {percent(risk)}: even d = 1 promises only {percent(best)}. "
            f"{remedy} a higher risk or a lower confidence."
        )
    return bisect_left(range(int(n)), True, key=lambda d: risk_upper_bound(d, n, beta) > risk) - 1
