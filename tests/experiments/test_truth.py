import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from gemviz import GEMClassifier
from gemviz.data import Distribution, Rule, load_sample
from gemviz.data.catalogue import as_population
from gemviz.data.planar import PLANAR
from gemviz.errors import InputError
from gemviz.experiments.truth import Truth, true_risk
from gemviz.kernels import FeatureMap, Linear
from gemviz.learners.balls import ABSTAIN, Balls
from gemviz.learners.gem.construction import grow_balls
from gemviz.learners.gem.learner import GEM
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


def constant(label, features=2):
    return DummyClassifier().fit(np.zeros((1, features)), [label])


def test_a_constant_errs_on_the_area_of_the_rule():
    risk = true_risk(constant("A"), Rule("abs(x1) + abs(x2) < 4"), noise=0.1)
    assert abs(risk.value - (0.1 + 0.8 * 0.32)) < 4 * risk.standard_error < 0.002
    assert [each.value for each in risk.per_class.values()] == pytest.approx([0, 1])


def test_the_standard_error_on_ones_own_distribution_is_the_binomial_one():
    own = Distribution(lambda n, rng: rng.normal(size=(n, 5)), lambda X: X[:, 4] > 1)
    risk, exact = true_risk(constant(0, features=5), own), norm.sf(1)
    assert risk.standard_error == pytest.approx(np.sqrt(exact * (1 - exact) / 51_200), rel=0.05)
    assert abs(float(risk) - exact) < 4 * risk.standard_error


def test_a_tree_on_three_named_classes_and_a_data_frame_agrees_with_its_score():
    def table(n, seed):
        sample = load_sample("pinwheel", n=n, noise=0.1, seed=seed)
        return pd.DataFrame(sample.X, columns=["u", "v"]), np.array(sample.classes)[sample.y]

    tree = DecisionTreeClassifier(max_depth=4).fit(*table(300, 0))
    counted = 1 - tree.score(*table(40_000, 1))
    assert true_risk(tree, "pinwheel", noise=0.1).value == pytest.approx(counted, abs=0.008)


@pytest.mark.parametrize("wrap", [lambda gem: gem, make_pipeline])
def test_abstentions_are_not_errors(wrap):
    sample = load_sample("disc")
    gem = GEMClassifier(d=10).fit(sample.X, sample.y, initial=sample.initial)
    risk = true_risk(wrap(gem), "disc")
    truth = Truth.of(GEM(d=10).fit(sample.training(0)).classifier, sample.population)
    assert (risk.value, risk.abstention) == (truth.risk.value, truth.abstention)
    assert risk.abstention.value > 0.2


@pytest.mark.parametrize(
    ("model", "dataset", "message"),
    [
        (constant("yes"), "disc", "predicts 'yes', which is no class"),
        (constant(-1), "disc", "predicts -1"),
        (constant(0, features=3), "disc", "fitted on 3 features"),
        (constant(0), "iris", "true risk is known"),
        ("tree", "disc", "fitted classifier"),
    ],
)
def test_what_has_no_true_risk_is_refused(model, dataset, message):
    with pytest.raises(InputError, match=message):
        true_risk(model, dataset)
