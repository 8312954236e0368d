import numpy as np
import pytest

from gemviz.errors import InputError
from gemviz.experiments.bounds import AGAINST, bound_curves


@pytest.mark.parametrize(("against", "direction"), [("k", 1), ("n", -1), ("beta", -1)])
def test_curves_pass_through_the_papers_values_in_order(against, direction):
    bounds = bound_curves(against, 35, 500, 1e-4)
    at = bounds.chosen
    assert (bounds.lower[at], bounds.upper[at]) == pytest.approx((0.0287, 0.1377), abs=5e-5)
    assert (direction * np.diff(bounds.upper) >= 0).all()
    ordered = [bounds.lower, bounds.k / bounds.n, bounds.held_out, bounds.one_sided, bounds.upper]
    assert (np.diff(ordered, axis=0) >= 0).all()
    assert bounds.classical[at] > bounds.upper[at]


@pytest.mark.parametrize("against", AGAINST.options)
@pytest.mark.parametrize(("k", "n", "beta"), [(0, 1, 0.99), (1, 1, 1e-30), (10**7, 10**7, 0.5)])
def test_extremes_give_probabilities(against, k, n, beta):
    bounds = bound_curves(against, k, n, beta)
    values = np.array([bounds.lower, bounds.upper, bounds.classical, bounds.held_out])
    assert ((values >= 0) & (values <= 1)).all()


def test_k_above_n_is_refused():
    with pytest.raises(InputError, match="k cannot exceed n"):
        bound_curves("n", 11, 10, 0.1)
