"""The browser's stand-ins for SciPy, under the unchanged bounds."""

import mpmath as mp
import numpy as np
import pytest
from scipy import special as scipys

import gemviz.special
from gemviz.bounds import numerics, risk_interval, risk_upper_bound, scenario
from gemviz.live import special
from gemviz.settings import BETA, N
from tests.bounds.test_scenario import REFERENCE, polynomial, summed_as_a_tail


def without_scipy(k, n, beta):
    with pytest.MonkeyPatch.context() as patch:
        for module in (numerics, scenario):
            for name in vars(module).keys() & set(gemviz.special.__all__):
                patch.setattr(module, name, getattr(special, name))
        return np.array([risk_upper_bound(k, n, beta), *risk_interval(k, n, beta)])


@pytest.mark.parametrize("row", [row for row in REFERENCE if row[1] <= 5 * N.high])
def test_the_reference_table_lies_just_inside(row):
    found, expected = without_scipy(*row[:3]), np.array(row[3:])
    assert found == pytest.approx(expected, rel=1e-8, abs=0)
    # The table has 13 digits.
    assert ((found - expected) * [1, -1, 1] >= -1e-12 * expected).all()


@pytest.mark.slow
@pytest.mark.parametrize("n", [1, 2, 7, 50, 500, 3000, N.high, 2 * N.high])
@pytest.mark.parametrize("beta", [BETA.low, 1e-4, 0.3, BETA.high])
def test_every_bound_is_outside_the_120_digit_root(n, beta):
    with mp.workdps(120):
        for k in {0, 1, min(n, 35), n // 10, n // 2, n - 1, n}:
            for bound, two_sided in zip(
                without_scipy(k, n, beta), (False, True, True), strict=True
            ):
                if 0 < bound < 1:
                    assert polynomial(k, n, beta, bound, two_sided, summed_as_a_tail) <= 0


def test_over_the_pages_whole_range_they_are_scipys_bounds_or_a_little_wider():
    rng = np.random.default_rng(0)
    n = np.exp(rng.uniform(0, np.log(2 * N.high), 3000)).astype(int)
    k = np.round(n * rng.random(len(n)) ** rng.choice([0.05, 1, 8], len(n)))
    beta = rng.choice([*BETA.stops, BETA.high], len(n))
    found = without_scipy(k, n, beta)
    expected = np.array([risk_upper_bound(k, n, beta), *risk_interval(k, n, beta)])
    np.testing.assert_allclose(found, expected, rtol=1e-6)
    assert ((found - expected) * [[1], [-1], [1]] >= -1e-10 * expected).all()


def test_the_other_functions_are_scipys():
    x, p = (
        np.array([[-800, -30, -1e-9], [0, 2, 800.0]]),
        np.array([1e-17, 1e-5, 0.3, 0.9, 1 - 1e-16]),
    )
    cases = {
        **dict.fromkeys(["expit", "log_expit"], (x,)),
        **dict.fromkeys(["softmax", "log_softmax"], (x, 1)),
        **dict.fromkeys(["logit", "ndtri"], (p,)),
        **dict.fromkeys(["xlogy", "xlog1py", "rel_entr"], (np.arange(5.0), p)),
        "gammaln": (np.array([1.0, 2, 3, 64, 65, 80_002]),),
        **dict.fromkeys(["betainc", "betaincc"], (np.arange(1.0, 6), np.arange(9.0, 4, -1), p)),
    }
    assert sorted(cases) == sorted(gemviz.special.__all__)
    for name, arguments in cases.items():
        found, expected = (getattr(module, name)(*arguments) for module in (special, scipys))
        np.testing.assert_allclose(found, expected, rtol=1e-10, atol=1e-15, err_msg=name)
