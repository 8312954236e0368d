import pytest
from scipy.stats import binomtest

from gemviz.experiments.misses import MissCount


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
