"""Binomial probabilities in logs, accurate for huge n and far below the smallest float.

A success probability p is passed as its log-odds, which resolves p near 0 and near 1 alike.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincc, expit, gammaln, log_expit

from gemviz.arrays import Floats

# Below this the incomplete beta function loses digits to underflow.
_SMALLEST_TAIL = 1e-250
_TERMS_PER_ROUND = 64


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
