"""Shah's bounds for one classifier drawn from a rescaled posterior Q̄.

All three take the same arguments, which broadcast:

    n_rest     r, the number of examples outside the compression set
    n_errors   j, the errors among those r
    log_ratio  ln(Q̄/P) of the classifier that was drawn
    kappa      κ > 0, the paper's k, fixed before seeing the data
    delta      the chance, over the sample and the draw together, that the bound fails
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats
from gemviz.bounds.arguments import error_counts, float_or_array, numbers_between
from gemviz.bounds.binomial import log_choose
from gemviz.bounds.inversion import (
    binomial_tail_inverse,
    kl_inverse,
)

_SMALLEST, _LARGEST = np.finfo(float).smallest_subnormal, np.finfo(float).max


def log_delta(delta: ArrayLike) -> Floats:
    return np.log(numbers_between("delta", delta, _SMALLEST, 1, "above 0 and at most 1"))


def checked_kappa(kappa: ArrayLike) -> Floats:
    return numbers_between("kappa", kappa, _SMALLEST, _LARGEST, "a finite number above 0")


def hammer_cost(log_ratio: ArrayLike, kappa: ArrayLike, delta: ArrayLike) -> Floats:
    """A = ln((κ + 1)/δ) + (1 + 1/κ)·max(0, ln(Q̄/P)).

    The paper prints Theorem 5 and Corollary 6 without the maximum, but Occam's Hammer needs it.
    """
    ratio = np.maximum(numbers_between("log_ratio", log_ratio, -np.inf, np.inf, "a number"), 0)
    kappas = checked_kappa(kappa)
    return np.asarray(np.log1p(kappas) - log_delta(delta) + ratio + ratio / kappas)


def hammer_kl_bound(
    n_rest: ArrayLike, n_errors: ArrayLike, log_ratio: ArrayLike, kappa: ArrayLike, delta: ArrayLike
) -> Any:
    """Theorem 4: the largest risk R with kl(j/r ‖ R) ≤ A/r.

    >>> round(hammer_kl_bound(498, 63, 15.0, 499, 1e-4), 4)
    0.2704
    """
    rest, errors = error_counts(n_rest, n_errors)
    seen = np.maximum(rest, 1)
    rate = np.where(rest > 0, errors / seen, 1.0)
    return kl_inverse(rate, hammer_cost(log_ratio, kappa, delta) / seen)


def hammer_binomial_bound(
    n_rest: ArrayLike, n_errors: ArrayLike, log_ratio: ArrayLike, kappa: ArrayLike, delta: ArrayLike
) -> Any:
    """Theorem 5, the tightest of the three: the largest R with P{Bin(r, R) ≤ j} ≥ exp(−A).

    >>> round(hammer_binomial_bound(498, 63, 15.0, 499, 1e-4), 4)
    0.2637
    """
    return binomial_tail_inverse(n_rest, n_errors, -hammer_cost(log_ratio, kappa, delta))


def hammer_explicit_bound(
    n_rest: ArrayLike, n_errors: ArrayLike, log_ratio: ArrayLike, kappa: ArrayLike, delta: ArrayLike
) -> Any:
    """Corollary 6: 1 − exp(−(ln C(r, j) + A) / (r − j)).

    >>> round(hammer_explicit_bound(498, 63, 15.0, 499, 1e-4), 4)
    0.3922
    """
    rest, errors = error_counts(n_rest, n_errors)
    nats = log_choose(rest, errors) + hammer_cost(log_ratio, kappa, delta)
    return float_or_array(
        np.where(errors < rest, -np.expm1(-nats / np.maximum(rest - errors, 1)), 1.0)
    )
