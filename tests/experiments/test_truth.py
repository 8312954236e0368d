import numpy as np
import pytest

from gemviz.balls.classifier import ABSTAIN, Balls
from gemviz.data import load_sample
from gemviz.data.catalogue import as_population
from gemviz.data.planar import PLANAR
from gemviz.experiments.truth import Truth
from gemviz.kernels import FeatureMap, Linear
from gemviz.learners.gem.construction import grow_balls
from tests.learners.gem.samples import KERNELS

DISC = as_population("disc")
DISC_SHARE = 9 * np.pi / 100


def estimates(truth):
    return truth.risk, truth.abstention, truth.wrong_or_abstains, *truth.per_class


def circle(centre, radius, labels):
    """A ball of the first label; a second label covers the rest of the plane."""
    centres = np.array([centre] * len(labels))
    return Balls(Linear(), centres, centres[:1] + np.array([radius, 0]), np.array(labels))


def share_of_overlap(gap, r, s=3.0):
    """The lens in which two circles meet, as a share of the square."""
    halves = ((a, np.arccos((gap**2 + a**2 - b**2) / (2 * gap * a))) for a, b in ((r, s), (s, r)))
    return sum(a**2 * (angle - np.sin(2 * angle) / 2) for a, angle in halves) / 100


@pytest.mark.slow
def test_standard_errors_are_honest_where_geometry_gives_the_truth():
    rng, scores = np.random.default_rng(0), []
    for _ in range(250):
        radius, gap, angle = rng.uniform(1, 1.9), rng.uniform(2.2, 3), rng.uniform(0, 2 * np.pi)
        balls = circle(gap * np.array([np.cos(angle), np.sin(angle)]), radius, [0])
        area, lens = np.pi * radius**2 / 100, share_of_overlap(gap, radius)
        truth = Truth.of(balls, DISC)
        found = truth.risk, truth.abstention, truth.wrong_or_abstains, truth.risk_given(1)
        exact = lens, 1 - area, 1 - area + lens, lens / DISC_SHARE
        scores.append([(e.value - x) / e.standard_error for e, x in zip(found, exact, strict=True)])
    # One set of test inputs serves every classifier, so the scores are not quite independent.
    assert np.sqrt(np.mean(np.square(scores), axis=0)) == pytest.approx([1] * 4, abs=0.25)
    assert np.abs(scores).max() < 4.5


def test_the_best_classifier_errs_by_the_noise_alone():
    truth = Truth.of(circle([0.0, 0.0], 3.0, [1, 0]), as_population("disc", 0.1))
    assert (truth.risk.value, truth.risk.standard_error) == pytest.approx((0.1, 0))


@pytest.mark.parametrize(
    ("dataset", "kernel"),
    [*((each.name, "linear") for each in PLANAR), ("moons", "product"), ("disc", "function")],
)
def test_agrees_with_counting_errors_on_a_fresh_sample(dataset, kernel):
    sample, fresh = (
        load_sample(dataset, n=n, noise=0.05, seed=seed) for seed, n in enumerate((150, 60_000))
    )
    balls = grow_balls(sample.X, sample.y, sample.initial, KERNELS[kernel], 15).balls
    predicted = balls.predict(fresh.X)
    abstains = predicted == ABSTAIN
    wrong = (predicted != fresh.y) & ~abstains
    by_class = (wrong[fresh.y == label] for label in range(len(fresh.classes)))
    counted = wrong, abstains, wrong | abstains, *by_class
    for found, events in zip(estimates(Truth.of(balls, sample.population)), counted, strict=True):
        spread = np.hypot(found.standard_error, events.std() / np.sqrt(len(events)))
        assert abs(found.value - events.mean()) <= 4 * spread


def test_where_the_kernel_is_undefined_the_classifier_abstains():
    balls = Balls(FeatureMap("log(x1)"), np.ones((1, 2)), np.empty((0, 2)), np.array([0]))
    assert Truth.of(balls, DISC).abstention.value == pytest.approx(0.5)
