from math import comb, exp, log, pi

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import binom, chisquare

from gemviz.bounds import Posterior
from gemviz.errors import InputError

M, DELTA, KAPPA = 60, 0.01, 7.0
SIZES, ERRORS, MESSAGES, Q = [0, 3, 20], [25, 9, 1], [0.5, 0.01, 1e-6], [0.2, 0.5, 0.3]
POSTERIOR = Posterior.of(M, SIZES, ERRORS, np.log(MESSAGES), 40 * np.array(Q))

# The paper's equation 1 and Definition 2, in plain arithmetic.
P = [6 / (pi * (c + 1)) ** 2 / comb(M, c) * m for c, m in zip(SIZES, MESSAGES, strict=True)]
_SCALED = [q / (M - c) for q, c in zip(Q, SIZES, strict=True)]
Q_BAR = [share / sum(_SCALED) for share in _SCALED]


def kl_root(rate, budget):
    def excess(risk):
        return rate * log(rate / risk) + (1 - rate) * log((1 - rate) / (1 - risk)) - budget

    return brentq(excess, rate, 1 - 1e-15)


def tail_root(rest, errors, level):
    return brentq(lambda risk: binom.logcdf(errors, rest, risk) - log(level), 1e-9, 1 - 1e-6)


def test_prior_and_rescaled_posterior():
    assert np.exp(POSTERIOR.log_priors) == pytest.approx(P, rel=1e-10, abs=0)
    assert POSTERIOR.rescaled == pytest.approx(Q_BAR)
    # The identity under Definition 2.
    assert sum(_SCALED) == pytest.approx(1 / (M - POSTERIOR.drawn(0).mean_size))


@pytest.mark.parametrize("chosen", range(3))
def test_bounds_on_one_draw_follow_the_paper(chosen):
    rest, errors = M - SIZES[chosen], ERRORS[chosen]
    cost = log((KAPPA + 1) / DELTA) + (1 + 1 / KAPPA) * max(0, log(Q_BAR[chosen] / P[chosen]))
    bounds = POSTERIOR.drawn(chosen).bounds(KAPPA, DELTA)
    assert bounds.theorem_4 == pytest.approx(kl_root(errors / rest, cost / rest))
    assert bounds.theorem_5 == pytest.approx(tail_root(rest, errors, exp(-cost)))
    explicit = 1 - exp(-(log(comb(rest, errors)) + cost) / (rest - errors))
    assert bounds.corollary_6 == pytest.approx(explicit)
    assert bounds.classical == pytest.approx(tail_root(rest, errors, DELTA * P[chosen]))


def test_bounds_on_the_gibbs_classifier_follow_the_paper():
    rate = sum(q * j / (M - c) for q, j, c in zip(Q, ERRORS, SIZES, strict=True))
    kl = sum(q * log(q / p) for q, p in zip(Q_BAR, P, strict=True))
    rest = M - np.dot(Q_BAR, SIZES)
    theorem_8 = (1 + 1 / (M - 1)) * kl + 1 / (2 * (M - 1)) + log(M / DELTA) + 3.5
    bounds = POSTERIOR.drawn(1).bounds(KAPPA, DELTA)
    assert bounds.theorem_8 == pytest.approx(kl_root(rate, theorem_8 / rest))
    assert bounds.laviolette_marchand == pytest.approx(
        kl_root(rate, (kl + log((M + 1) / DELTA)) / rest)
    )


def test_draws_come_from_the_rescaled_posterior_and_not_from_q():
    rng = np.random.default_rng(0)
    counts = np.bincount([POSTERIOR.choose(rng) for _ in range(3000)])
    assert chisquare(counts, 3000 * np.array(Q_BAR)).pvalue > 0.01
    assert chisquare(counts, 3000 * np.array(Q)).pvalue < 1e-9


def test_a_candidate_without_weight_changes_nothing():
    alone = Posterior.of(M, [3], [9], -2.0, 1.0)
    padded = Posterior.of(M, [3, 5], [9, 0], -2.0, [1e-300, 0])
    assert padded.drawn(0) == alone.drawn(0)
    assert padded.effective_count == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([], [], [], []), "flat list"),
        (([1, 2], [0, 0], 0, [0, 0]), "some weight"),
        (([1, 2], [0, 0, 0], 0, 1), "differ in length"),
        (([M], [0], 0, 1), "leave some example"),
        (([2], [M - 1], 0, 1), "more errors"),
        (([2], [0], 0.5, 1), "log_messages"),
        (([2], [0], 0, -1), "weights"),
    ],
)
def test_bad_candidates_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Posterior.of(M, *arguments)
