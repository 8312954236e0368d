from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from gemviz.bounds import risk_interval, risk_upper_bound
from gemviz.errors import InputError
from gemviz.experiments.coverage import Study, run_study
from gemviz.experiments.misses import MissCount
from gemviz.kernels import FeatureMap, Lifted

QUANTITIES = ["risk", "wrong_or_abstains", "class_a", "class_b"]
BETA = 0.3
STUDIES = {
    "covered": Study(n=150, d=None, trials=300, seed=1),
    "abstaining": Study("moons", n=150, noise=0.05, kernels=["linear"], d=15, trials=600, seed=2),
}


@pytest.fixture(scope="module", params=STUDIES)
def results(request):
    return run_study(STUDIES[request.param])


def narrowed(coverage, share):
    centre = coverage.k / coverage.n
    return replace(
        coverage,
        lower=centre + share * (coverage.lower - centre),
        upper=centre + share * (coverage.upper - centre),
    )


@pytest.mark.parametrize("quantity", QUANTITIES)
@pytest.mark.slow
def test_misses_occur_and_stay_within_beta(results, quantity):
    coverage = results.judged(BETA, quantity)
    assert coverage.tally().misses > 0
    assert coverage.tally().interval[1] < BETA


@pytest.mark.parametrize("quantity", QUANTITIES)
@pytest.mark.slow
def test_misses_stay_far_within_beta_unless_an_interval_is_narrowed(results, quantity):
    """The theorems leave slack: about β/10 of the trials miss. That makes a sharper check."""
    coverage = results.judged(BETA, quantity)
    assert coverage.tally().rate < BETA / 6
    assert narrowed(coverage, 0.7).tally().rate > BETA / 6
    assert narrowed(coverage, 0.25).tally().broken


@pytest.mark.slow
def test_counting_only_blockers_would_not_cover_abstentions():
    results = run_study(replace(STUDIES["abstaining"], trials=40))
    truth = results.judged(BETA, "wrong_or_abstains").truth
    assert replace(results.judged(BETA), truth=truth).tally().broken


@pytest.mark.slow
def test_a_larger_beta_narrows_the_curves_and_adds_misses(results):
    strict, loose = results.judged(1e-6), results.judged(0.9)
    assert (loose.curves[0].upper < strict.curves[0].upper).all()
    assert strict.tally().misses == 0
    assert loose.above.any()
    assert loose.below.any()


@pytest.mark.slow
def test_bounds_and_curves_are_theorem_4(results):
    coverage = results.judged(0.05)
    (curves,) = coverage.curves
    assert curves.k[-1] > coverage.k.max()
    for bounds in (coverage, curves):
        np.testing.assert_array_equal(
            [bounds.lower, bounds.upper], risk_interval(bounds.k, 150, 0.05)
        )


@pytest.mark.slow
def test_class_curves_span_the_class_sizes(results):
    coverage = results.judged(0.05, "class_b")
    assert [curves.n for curves in coverage.curves] == [coverage.n.min(), coverage.n.max()]


@pytest.mark.slow
def test_close_calls_lie_within_two_standard_errors_of_a_bound(results):
    coverage = results.judged(1e-4)
    errors = coverage.standard_error
    assert replace(coverage, truth=coverage.upper + 1.9 * errors).close_calls == 600
    assert replace(coverage, truth=coverage.upper + 2.1 * errors).close_calls == 0


def test_ties_leave_theorem_3_alone():
    results = run_study(Study(n=60, kernels=[FeatureMap("abs(x1) - x1"), "linear"], trials=3))
    coverage = results.judged(0.1)
    assert coverage.two_sided.tolist() == [False, True] * 3
    np.testing.assert_array_equal(coverage.upper[::2], risk_upper_bound(coverage.k[::2], 60, 0.1))
    assert results.table(0.1)["lower"].isna().tolist() == [True, False] * 3


def test_a_class_without_examples_is_bounded_by_0_and_1():
    coverage = run_study(Study("rare", n=1, trials=5)).judged(0.1, "class_b")
    empty = coverage.n == 0
    assert empty.any()
    assert (coverage.upper[empty] == 1).all()
    assert (coverage.lower[empty] == 0).all()


def test_kernels_of_one_kind_are_told_apart():
    results = run_study(Study(n=20, kernels=[Lifted(0.5), "linear", Lifted(2.0)], trials=1))
    assert results.table(0.1)["kernel"].tolist() == [
        "Lifted, weight = 0.5",
        "linear",
        "Lifted, weight = 2",
    ]


@pytest.mark.parametrize(("beta", "quantity"), [(0, "risk"), (1.5, "risk"), (0.1, "accuracy")])
@pytest.mark.slow
def test_bad_questions_are_refused(results, beta, quantity):
    with pytest.raises(InputError):
        results.judged(beta, quantity)


@pytest.mark.parametrize(
    ("misses", "verdict"),
    [(0, "within"), (55, "too few"), (65, "no more than chance"), (600, "does not hold")],
)
def test_the_verdict_follows_clopper_and_pearsons_interval(misses, verdict):
    count = MissCount(600, above=misses, below=0, beta=0.1)
    assert count.interval == pytest.approx(tuple(binomtest(misses, 600).proportion_ci()))
    assert verdict in str(count)


def test_kernels_do_not_pool_their_trials_to_confirm_beta():
    each = MissCount(20, 0, 0, beta=0.1)
    assert "within the allowance" in MissCount(40, 0, 0, beta=0.1).verdict
    assert "too few" in MissCount(40, 0, 0, beta=0.1, parts=(each, each)).verdict
