import pickle

import cloudpickle
import numpy as np
import pytest

from gemviz.data import Distribution, load_sample
from gemviz.errors import InputError


def normal(n, rng):
    return rng.normal(size=(n, 3))


def test_labels_follow_ones_own_probabilities_and_the_noise():
    own = Distribution(normal, lambda X: np.tile([0.7, 0.2, 0.1], (len(X), 1)), classes="xyz")
    sample = load_sample(own, n=50_000, noise=0.2)
    assert (sample.X.shape, sample.classes) == ((50_000, 3), ("x", "y", "z"))
    assert np.bincount(sample.y) / 50_000 == pytest.approx([0.59, 0.24, 0.17], abs=0.008)


def test_the_initial_example_is_random_even_if_the_sampler_sorts():
    own = Distribution(lambda n, rng: np.sort(normal(n, rng), axis=0), lambda X: X[:, 0] > 0)
    assert {load_sample(own, seed=seed).initial[1] for seed in range(20)} == {0, 1}


def test_a_copy_on_a_worker_is_the_same_distribution_and_a_lookalike_is_not():
    first, second = (Distribution(normal, lambda X: X[:, 0] > 0) for _ in range(2))
    assert len({first, pickle.loads(cloudpickle.dumps(first)), second}) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sampler": np.ones((3, 2))}, "two functions"),
        ({"sampler": lambda n, rng: rng.random(n)}, r"shape \(64, features\)"),
        ({"sampler": lambda n, rng: (normal(n, rng), np.ones(n))}, "one array of numbers"),
        ({"sampler": lambda n, rng: normal(n, np.random.default_rng())}, "only from the rng"),
        ({"sampler": lambda n, rng: np.full((n, 2), np.nan)}, "not finite"),
        ({"probabilities": lambda X: X[:, 0]}, "from 0 to 1"),
        ({"probabilities": lambda X: np.full((len(X), 3), 0.5)}, "add up to 1"),
        ({"probabilities": lambda X: 0.5}, "must give the shape"),
        ({"classes": ["a", "a"]}, "2 different names"),
    ],
)
def test_a_faulty_distribution_is_refused_at_once(arguments, message):
    with pytest.raises(InputError, match=message):
        Distribution(**{"sampler": normal, "probabilities": lambda X: X[:, 0] > 0} | arguments)
