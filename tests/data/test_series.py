"""Each posterior is held to plain draws from its class's own source."""

import numpy as np
import pytest

from gemviz.data import Digits, load_sample
from gemviz.data.catalogue import DATASETS
from gemviz.errors import InputError
from gemviz.kernels.inputs import as_column


def sequence(rng, label):
    letters = [rng.integers(4)]
    for _ in range(59):
        letters.append(
            (letters[-1] + (1, -1)[label]) % 4 if rng.random() < 0.3 else rng.integers(4)
        )
    return "".join("ACGT"[letter] for letter in letters)


def pulse(rng, label):
    time = np.arange(-32, 32) / 2.5
    shape = np.exp(-(time**2) / 2) * (-np.sqrt(2) * time if label else 1)
    return np.roll(shape, rng.integers(64)) + rng.normal(0, 0.18, 64)


@pytest.mark.parametrize(
    ("name", "source", "stack"), [("sequences", sequence, as_column), ("pulses", pulse, np.array)]
)
def test_the_chances_are_calibrated_and_the_inputs_come_from_the_sources(name, source, stack):
    rng, dataset = np.random.default_rng(0), DATASETS[name]
    labels = rng.integers(2, size=3000)
    plain = dataset.clean_chances(stack([source(rng, label) for label in labels]))
    wrong, expected = np.sum(plain.argmax(axis=1) != labels), plain.min(axis=1).sum()
    assert abs(wrong - expected) <= 4 * np.sqrt(expected) + 1
    own = dataset.clean_chances(dataset.draw(3000, rng)[0])
    doubts = [np.log(chances.min(axis=1) + 1e-300) for chances in (plain, own)]
    assert abs(doubts[0].mean() - doubts[1].mean()) < 4 * doubts[0].std() * np.sqrt(2 / 3000)


@pytest.mark.parametrize("name", ["pulses", "sequences"])
def test_a_larger_n_adds_to_the_sample(name):
    assert np.array_equal(load_sample(name, n=20).points, load_sample(name, n=50).points[:21])


def test_a_choice_of_digits():
    assert load_sample("digits").X.shape == (1796, 64)
    sample = load_sample(Digits([8, 3]))
    assert (sample.classes, np.bincount(sample.labels).tolist()) == (("3", "8"), [183, 174])
    with pytest.raises(InputError, match="2 to 10"):
        Digits([3])
    with pytest.raises(InputError, match="used whole"):
        load_sample("digits", standardise=True)
    with pytest.raises(InputError, match="points of the plane"):
        load_sample("digits", edits="s3")
