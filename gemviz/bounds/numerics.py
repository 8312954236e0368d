"""Binomial tails in logs, and many roots at once, each from the side on which a bound is safe.

The tails are accurate for huge n and far below the smallest float. A probability p is passed as
its log-odds, which resolves p near 0 and near 1 alike. SciPy's vectorised solver would find the
roots, but importing it delays the app's first picture.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats, Ints
from gemviz.special import betainc, betaincc, expit, gammaln, log_expit

# Below this the incomplete beta function loses digits to underflow.
_SMALLEST_TAIL = 1e-250
_TERMS_PER_ROUND = 64
# Values at the points x, for the problems numbered `which`.
Excess = Callable[[Floats, Ints], Floats]

_TOLERANCE = 1e-11
_MOST_STEPS = 200


def _stirling_error(n: Floats) -> Floats:
    """log n! minus Stirling's approximation, for n ≥ 1."""
    direct = gammaln(n + 1) - (n * np.log(n) - n + 0.5 * np.log(2 * np.pi * n))
    x = 1 / (n * n)
    series = (1 / 12 - x * (1 / 360 - x * (1 / 1260 - x / 1680))) / n
    return np.where(n < 30, direct, series)


def log_choose(n: ArrayLike, k: ArrayLike) -> Floats:
    """log C(n, k) for 0 ≤ k ≤ n. Three log-gammas would cancel to 1e-8 at n = 1e7."""
    total, taken = np.asarray(n, dtype=float), np.asarray(k, dtype=float)
    fewer = np.minimum(taken, total - taken)
    trivial = fewer == 0
    fewer, total = np.where(trivial, 1.0, fewer), np.where(trivial, 2.0, total)
    more = total - fewer
    entropy = fewer * np.log(total / fewer) - more * np.log1p(-fewer / total)
    errors = _stirling_error(total) - _stirling_error(fewer) - _stirling_error(more)
    return np.where(
        trivial, 0.0, entropy + 0.5 * np.log(total / (2 * np.pi * fewer * more)) + errors
    )


def log_likelihood(k: Floats, n: Floats, log_odds: Floats) -> Floats:
    """log pᵏ(1 − p)ⁿ⁻ᵏ."""
    return np.asarray(k * log_expit(log_odds) + (n - k) * log_expit(-log_odds))


def _log_far_tail(k: Floats, n: Floats, log_odds: Floats) -> Floats:
    """log P{Bin(n, p) > k} by adding its terms, which fall geometrically when k ≫ np."""
    total, term = np.ones_like(k), np.ones_like(k)
    successes = k[:, None] + 1 + np.arange(_TERMS_PER_ROUND)
    while (term > 1e-17 * total).any():
        ratios = np.maximum(n[:, None] - successes, 0) / (successes + 1) * np.exp(log_odds)[:, None]
        terms = term[:, None] * np.cumprod(ratios, axis=1)
        total, term, successes = (
            total + terms.sum(axis=1),
            terms[:, -1],
            successes + _TERMS_PER_ROUND,
        )
    return log_choose(n, k + 1) + log_likelihood(k + 1, n, log_odds) + np.log(total)


def log_tail_above(k: Floats, n: Floats, log_odds: Floats) -> Floats:
    """log P{Bin(n, p) > k}, for one-dimensional arrays of one length.

    The lower tail P{Bin(n, p) ≤ j} is `log_tail_above(n − j − 1, n, −log_odds)`.
    """
    possible = k < n
    a, b = k + 1, np.where(possible, n - k, 1.0)
    tail = betainc(a, b, expit(log_odds))
    # Near 1, p itself has lost the digits that matter, but 1 − p has them.
    if (high := log_odds > 7).any():
        tail[high] = betaincc(b[high], a[high], expit(-log_odds[high]))
    result = np.log(np.maximum(tail, _SMALLEST_TAIL))
    if (far := possible & (tail < _SMALLEST_TAIL)).any():
        result[far] = _log_far_tail(k[far], n[far], log_odds[far])
    return np.where(possible, result, -np.inf)


def outer_root(excess: Excess, inside: Floats, step: Floats, limit: Floats) -> Floats:
    """Where `excess` turns positive, going from `inside` in the direction of `step`.

    `excess` is negative at `inside` and changes sign at most once before `limit`. The answer is
    the end of the final bracket at which it is positive, or `limit` if it never is.
    """
    everything = np.arange(len(inside))
    near, near_value = inside.copy(), excess(inside, everything)
    far, far_value = near.copy(), near_value.copy()
    step, floor, ceiling = step.copy(), np.minimum(inside, limit), np.maximum(inside, limit)
    while len(which := np.flatnonzero((far_value <= 0) & (far != limit))):
        near[which], near_value[which] = far[which], far_value[which]
        far[which] = np.clip(far[which] + step[which], floor[which], ceiling[which])
        far_value[which] = excess(far[which], which)
        step *= 2
    which = np.flatnonzero((far_value > 0) & (near_value <= 0))
    far[which] = _narrow(
        excess, which, near[which], near_value[which], far[which], far_value[which]
    )
    return far


def _narrow(excess: Excess, which: Ints, a: Floats, fa: Floats, b: Floats, fb: Floats) -> Floats:
    """False position with the Anderson–Björck correction. `b` is always the newest point."""
    outer = b.copy()
    places = np.arange(len(which))
    for _ in range(_MOST_STEPS):
        wide = np.abs(b - a) > 4 * _TOLERANCE
        places, a, fa, b, fb = places[wide], a[wide], fa[wide], b[wide], fb[wide]
        if not len(places):
            break
        least = _TOLERANCE / np.abs(b - a)
        with np.errstate(all="ignore"):
            share = np.where(np.isfinite(fa + fb), fb / (fb - fa), 0.5)
            x = b + (a - b) * np.clip(share, least, 1 - least)
            fx = excess(x, which[places])
            damping = 1 - fx / fb
        crossed = (fx > 0) != (fb > 0)
        a, fa = (
            np.where(crossed, b, a),
            np.where(crossed, fb, fa * np.where(damping > 0, damping, 0.5)),
        )
        b, fb = x, fx
        outer[places] = np.where(fx > 0, x, outer[places])
    return outer
