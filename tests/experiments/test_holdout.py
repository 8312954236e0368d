import numpy as np
import pytest
from scipy.stats import beta

from gemviz import GEMClassifier
from gemviz.data.sample import generate
from gemviz.errors import InputError
from gemviz.experiments.holdout import try_splits


def test_the_certificate_beats_every_split_on_the_disc():
    """k averages 38.5 there, for which Theorem 1 gives 14.4%."""
    samples = (generate("disc", 500, 0.0, seed) for seed in range(30))
    bounds = try_splits(samples, "linear", 50).bounds(1e-4)
    assert bounds.mean_certificate == pytest.approx(0.144, abs=0.006)
    assert bounds.mean_held_out[bounds.best] == bounds.mean_held_out.min() > 0.17


def test_a_split_is_a_fit_on_the_first_rows_and_a_clopper_pearson_bound_on_the_rest():
    sample = generate("moons", 200, 0.1, 0)
    splits = try_splits([sample], d=12, test_shares=[0.25])
    gem = GEMClassifier(d=12, abstain_label=-1)
    said = gem.fit(sample.X[:150], sample.y[:150], initial=sample.initial).predict(sample.X[150:])
    errors, abstentions = np.sum(said == 1 - sample.y[150:]), np.sum(said == -1)
    assert min(errors, abstentions) > 0
    assert (splits.error_rates, splits.abstention_rates) == (errors / 50, abstentions / 50)
    assert splits.bounds(0.01).held_out[0, 0] == pytest.approx(
        beta.isf(0.01, errors + 1, 50 - errors)
    )


def test_two_examples_allow_one_split():
    assert try_splits([generate("disc", 2, 0.0, 0)]).n_test.tolist() == [1]


@pytest.mark.parametrize("sizes", [[], [1], [10, 11]])
def test_unsuitable_samples_are_refused(sizes):
    with pytest.raises(InputError):
        try_splits([generate("disc", n, 0.0, 0) for n in sizes])
