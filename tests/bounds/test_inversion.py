import itertools

import mpmath
import numpy as np
import pytest
from scipy import stats
from scipy.special import rel_entr

from gemviz.bounds.inversion import (
    binomial_tail_inverse,
    compression_bound,
    holdout_bound,
    kl_inverse,
)
from gemviz.errors import InputError


def exact_log_tail(n, errors, risk):
    with mpmath.workdps(50):
        p = mpmath.mpf(risk)
        terms = (mpmath.binomial(n, j) * p**j * (1 - p) ** (n - j) for j in range(errors + 1))
        return mpmath.log(mpmath.fsum(terms))


def test_holdout_bound_is_clopper_pearson():
    grid = itertools.product(
        [1, 2, 10, 500, 10**6], [0, 0.01, 0.3, 0.99], [1e-30, 1e-4, 0.05, 0.5, 0.51, 0.999]
    )
    n, share, delta = np.array(list(grid)).T
    errors = np.floor(n * share)
    expected = stats.beta.isf(delta, errors + 1, n - errors)
    np.testing.assert_allclose(holdout_bound(n, errors, delta), expected, rtol=1e-8)


@pytest.mark.parametrize(
    ("n", "errors", "log_level"),
    [(19_000, 300, -4000.0), (500, 50, -800.0), (10**6, 0, -1e5), (10**7, 900, -750.0)],
)
def test_far_below_the_smallest_float_the_answer_is_just_above_the_root(n, errors, log_level):
    risk = binomial_tail_inverse(n, errors, log_level)
    assert exact_log_tail(n, errors, risk * (1 + 1e-13)) <= log_level
    assert exact_log_tail(n, errors, risk * (1 - 1e-9)) > log_level


def test_kl_inverse_spends_its_budget():
    grid = itertools.product([0, 1e-9, 1e-3, 0.1, 0.5], [1e-9, 1e-3, 0.05, 1, 4])
    rate, budget = np.array(list(grid)).T
    risk = kl_inverse(rate, budget)
    assert (risk > rate).all()
    np.testing.assert_allclose(rel_entr(rate, risk) + rel_entr(1 - rate, 1 - risk), budget, 1e-5)


def test_the_ends():
    assert holdout_bound([0, 5], [0, 5], 0.1).tolist() == [1, 1]
    assert binomial_tail_inverse(10, 3, [0, -1e9, -np.inf]).tolist() == [0, 1, 1]
    assert kl_inverse([1, 0.5, 0.3, 0.3], [1, 0, 1e9, np.inf]).tolist() == [1, 0.5, 1, 1]


def test_compression_bound_without_errors_has_a_closed_form():
    level = 1e-4 * 6 / (np.pi * 36) ** 2 / float(mpmath.binomial(500, 35))
    assert compression_bound(500, 35, 0, 1e-4) == pytest.approx(1 - level ** (1 / 465), rel=1e-9)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: holdout_bound(5, 6, 0.1), "more errors"),
        (lambda: holdout_bound(5, 1, 0), "delta"),
        (lambda: binomial_tail_inverse(5, 1, 0.05), "log_level"),
        (lambda: kl_inverse(np.nan, 1), "rate"),
        (lambda: compression_bound(5, 6, 0, 0.1), "size"),
        (lambda: compression_bound(5, 2, 0, 0.1, 0.5), "log_message"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
