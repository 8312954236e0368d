import numpy as np
import pytest

from gemviz.data import load_sample
from gemviz.data.edits import CANVAS
from gemviz.experiments.contenders import examples_per_ball
from gemviz.experiments.feature_space import distance_map
from gemviz.kernels import RBF, FeatureMap, Lifted, Linear
from gemviz.learners.gem.learner import GEM

SAMPLE = load_sample("disc", n=200)
CENTRE = np.array([1.0, -2.0])


def test_distances_are_the_kernels_and_contours_survive_its_levelling_off():
    linear, sharp = (distance_map(SAMPLE, kernel, CENTRE) for kernel in (Linear(), RBF(50)))
    plain = np.hypot(linear.across - 1, linear.up[:, None] + 2)
    np.testing.assert_allclose(linear.distance, plain)
    np.testing.assert_allclose(sharp.distance, np.sqrt(2 - 2 * np.exp(-50 * plain**2)))
    assert np.array_equal(sharp.nearer, linear.nearer)


def test_from_the_initial_centre_the_ball_is_gems_first():
    fit = GEM(kernel=Lifted()).fit(SAMPLE.training(0))
    found = distance_map(SAMPLE, Lifted(), SAMPLE.points[0])
    assert found.edge == fit.picks[0] + 1
    assert found.held == np.sum(fit.classifier.owners(SAMPLE.points) == 0)
    grid = np.reshape(np.meshgrid(found.across, found.up), (2, -1)).T
    assert np.array_equal(found.overshoot.ravel() < 0, fit.classifier.owners(grid) == 0)


def test_it_needs_no_examples_and_leaves_out_what_has_no_value():
    found = distance_map(CANVAS.sample(0, 0), FeatureMap("log(x1), x2"), CENTRE)
    assert found.label is None
    assert np.array_equal(np.isnan(found.distance[0]), found.across <= 0)


@pytest.mark.parametrize("d", [1, 4, 9])
def test_the_covering_curve_is_what_gem_answers_when_stopped_at_each_ball(d):
    taken = examples_per_ball(GEM(d=12).fit(SAMPLE.training(0)).classifier, SAMPLE.X)
    answered = np.mean(GEM(d=d).fit(SAMPLE.training(0)).classifier.predict(SAMPLE.X) >= 0)
    assert taken[:d].sum() / 200 == pytest.approx(answered)
    assert (len(taken), taken.sum() < 200) == (12, True)
