from fractions import Fraction
from math import comb

import pytest

from gemviz.bounds import risk_upper_bound
from gemviz.bounds.scenario import examples_needed, largest_d
from gemviz.errors import InputError


def certifies(risk, k, n, beta):
    """The sign of the paper's polynomial (1), exactly: it is negative for risks past the root."""
    t = 1 - Fraction(str(risk))
    total = sum(comb(i, k) * t ** (i - k) for i in range(k, n))
    return comb(n, k) * t ** (n - k) <= Fraction(str(beta)) / n * total


@pytest.mark.parametrize(("risk", "d", "beta"), [(0.1, 5, 1e-4), (0.3, 50, 0.01), (0.9, 1, 0.5)])
def test_examples_needed_is_the_fewest_that_suffice(risk, d, beta):
    n = examples_needed(risk, d, beta)
    assert certifies(risk, d, n, beta)
    assert not certifies(risk, d, n - 1, beta)


@pytest.mark.parametrize(
    ("risk", "n", "beta"), [(0.05, 500, 1e-4), (0.5, 40, 0.1), (0.999, 9, 0.5)]
)
def test_largest_d_is_the_most_that_is_allowed(risk, n, beta):
    d = largest_d(risk, n, beta)
    assert certifies(risk, d, n, beta)
    assert not certifies(risk, d + 1, n, beta)


def test_the_two_plans_agree_at_a_large_size():
    n = examples_needed(1e-6, 2000, 1e-12)
    assert risk_upper_bound(2000, n, 1e-12) <= 1e-6 < risk_upper_bound(2000, n - 1, 1e-12)
    assert largest_d(1e-6, n, 1e-12) == 2000


def test_an_impossible_target_is_explained_with_a_remedy():
    with pytest.raises(InputError, match="even d = 1 promises only") as refusal:
        largest_d(0.01, 100, 1e-4)
    assert f"at least {examples_needed(0.01, 1, 1e-4):,} examples" in str(refusal.value)


@pytest.mark.parametrize(
    ("plan", "arguments", "message"),
    [
        (examples_needed, (0, 5, 0.1), "risk of 0"),
        (largest_d, (0.0, 5, 0.1), "risk of 0"),
        (examples_needed, (1e-13, 5, 0.1), "more than 1e"),
        (largest_d, (1e-13, 5, 0.1), "Accept a higher risk"),
        (examples_needed, (5, 5, 0.1), "risk must lie"),
        (examples_needed, (0.1, 0, 0.1), "d must be"),
        (largest_d, (0.1, 0, 0.1), "n must be"),
        (largest_d, (0.1, 100, 1), "beta must lie"),
    ],
)
def test_bad_targets_are_refused(plan, arguments, message):
    with pytest.raises(InputError, match=message):
        plan(*arguments)
