import math

import mpmath as mp
import numpy as np
import pytest

from gemviz.bounds.numerics import log_choose, log_tail_above


@pytest.mark.parametrize("n", [1, 2, 29, 30, 31, 61, 500, 10**7, 10**12])
def test_log_choose_matches_whole_number_arithmetic(n):
    for k in {min(k, n) for k in (0, 1, 15, 29, 30, 250)}:
        exact = pytest.approx(math.log(math.comb(n, k)), rel=1e-13, abs=1e-13)
        assert (log_choose(n, k), log_choose(n, n - k)) == (exact, exact)


@pytest.mark.parametrize("log_odds", [-700.0, -30.0, -3.0, -1.0, 0.0, 6.9, 7.1, 40.0])
def test_the_tail_matches_its_terms_added_up(log_odds):
    n, ks = 700, np.array([0.0, 1, 35, 350, 600, 690, 699, 700])
    with mp.workdps(50):
        p, q = 1 / (1 + mp.exp(-log_odds)), 1 / (1 + mp.exp(log_odds))
        terms = [math.comb(n, i) * p**i * q ** (n - i) for i in range(n + 1)]
        exact = [float(mp.log(mp.fsum(terms[int(k) + 1 :]))) for k in ks]
    found = log_tail_above(ks, np.full_like(ks, n), np.full_like(ks, log_odds))
    np.testing.assert_allclose(found, exact, rtol=1e-12, atol=1e-13)
