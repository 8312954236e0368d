"""From a count of errors to a bound on the risk.

Levels are passed as logs: for a real compression set they lie far below the smallest float.
Arrays broadcast, and every answer is rounded towards the larger risk.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats, Ints
from gemviz.bounds.arguments import (
    error_counts,
    float_or_array,
    numbers_between,
    probabilities,
    whole_numbers,
)
from gemviz.bounds.numerics import Excess, log_choose, log_tail_above, outer_root
from gemviz.errors import InputError
from gemviz.special import expit, log_expit, logit, xlog1py, xlogy

# Past these log-odds a risk rounds to 1, or is too small to tell from 0.
_HIGHEST, _LOWEST = 40.0, -100.0


def _risk_above(excess: Excess, inside: Floats, step: Floats) -> Floats:
    root = outer_root(excess, inside, step, np.full_like(inside, _HIGHEST))
    return np.asarray(np.nextafter(expit(root), 1))


def binomial_tail_inverse(n: ArrayLike, errors: ArrayLike, log_level: ArrayLike) -> Any:
    """The largest risk ρ with ln P{Bin(n, ρ) ≤ errors} ≥ `log_level`.

    >>> round(binomial_tail_inverse(100_000, 10_000, -5000.0), 4)
    0.22
    """
    counts, wrong, levels = np.broadcast_arrays(
        *error_counts(n, errors), numbers_between("log_level", log_level, -np.inf, 0)
    )
    bounds = np.where((levels == 0) & (wrong < counts), 0.0, 1.0)
    wanted = (wrong < counts) & (levels < 0) & np.isfinite(levels)
    r, j, level = counts[wanted], wrong[wanted], levels[wanted]
    target = np.log(-np.expm1(level)) - level

    def excess(z: Floats, i: Ints) -> Floats:
        # Either tail alone is flat on one side, which stalls the solver. Their ratio never is.
        at_most = log_tail_above(r[i] - j[i] - 1, r[i], -z)
        return np.asarray(log_tail_above(j[i], r[i], z) - at_most - target[i])

    # The mean is a median, so at ρ = j/r the tail holds at least a half; likewise just above 0.
    inside = np.where(level < -np.log(2), logit(np.maximum(j, 0.25) / r), _LOWEST)
    step = np.minimum(np.sqrt(2 * (1 - level) * (1 / (j + 1) + 1 / (r - j))), 2)
    bounds[wanted] = _risk_above(excess, inside, step)
    return float_or_array(bounds)


def kl_inverse(rate: ArrayLike, budget: ArrayLike) -> Any:
    """The largest risk ρ with kl(`rate` ‖ ρ) ≤ `budget`; for n examples, that is −ln(level)/n.

    >>> round(kl_inverse(0.1, 0.05), 4)
    0.2201
    """
    rates, budgets = np.broadcast_arrays(
        numbers_between("rate", rate, 0, 1), numbers_between("budget", budget, 0, np.inf)
    )
    bounds = np.where(budgets == 0, rates, 1.0)
    wanted = (rates < 1) & (budgets > 0) & np.isfinite(budgets)
    q = rates[wanted]
    allowed = budgets[wanted] - xlogy(q, q) - xlog1py(1 - q, -q)

    def excess(z: Floats, i: Ints) -> Floats:
        return np.asarray(-q[i] * log_expit(z) - (1 - q[i]) * log_expit(-z) - allowed[i])

    # Above q, kl(q ‖ ρ) ≤ −ln(1 − ρ), which gives a start that is not far below the root.
    inside = logit(np.maximum(q, -np.expm1(-budgets[wanted]) / 2))
    bounds[wanted] = _risk_above(excess, inside, np.full_like(q, 0.5))
    return float_or_array(bounds)


def holdout_bound(n_test: ArrayLike, n_errors: ArrayLike, delta: ArrayLike) -> Any:
    """The test-set bound (Shah, equation 4), for a classifier that never saw these examples.

    >>> round(holdout_bound(1000, 100, 0.05), 4)
    0.117
    """
    return binomial_tail_inverse(n_test, n_errors, np.log(probabilities("delta", delta)))


def clopper_pearson(n: int, count: int) -> tuple[float, float]:
    """The exact 95% interval for the chance of something that happened `count` times in `n`.

    >>> [round(end, 4) for end in clopper_pearson(100, 10)]
    [0.049, 0.1762]
    """
    of_others, of_count = holdout_bound(n, [n - count, count], 0.025)
    return 1 - float(of_others), float(of_count)


def log_prior(n: ArrayLike, size: ArrayLike, log_message: ArrayLike = 0.0) -> Any:
    """ln P(i, σ) = ln[p(c) / C(n, c) · P(σ | i)] for a compression set of `size` c (equation 1)."""
    counts, sizes = whole_numbers("n", n), whole_numbers("size", size)
    if (sizes > counts).any():
        raise InputError("size cannot exceed n: the compression set is part of the sample.")
    message = numbers_between("log_message", log_message, -np.inf, 0)
    return float_or_array(np.asarray(log_size_prior(sizes) - log_choose(counts, sizes) + message))


def log_size_prior(size: ArrayLike) -> Floats:
    """ln p(c), with p(c) = 6 / (π²(c + 1)²), which adds up to 1 over c = 0, 1, 2, …"""
    return np.asarray(np.log(6 / np.pi**2) - 2 * np.log1p(size))


def compression_bound(
    n: ArrayLike, size: ArrayLike, n_errors: ArrayLike, delta: ArrayLike, log_message: ArrayLike = 0
) -> Any:
    """The classical bound: the tail inversion at level δ·P(i, σ), for all (i, σ) at once.

    Of `n` examples, `size` form the compression set, and `n_errors` of the others are labelled
    wrongly. `log_message` is ln P(σ | i), or 0 if the set alone gives the classifier.

    >>> round(compression_bound(500, 35, 0, 1e-4), 4)
    0.2616
    """
    level = np.log(probabilities("delta", delta)) + log_prior(n, size, log_message)
    return binomial_tail_inverse(np.subtract(n, size), n_errors, level)
