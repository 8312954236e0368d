"""Whatever a scene says at a d and a β, a fresh fit at that d says at that β."""

from dataclasses import replace

import numpy as np
import pytest

from gemviz.data import load_sample
from gemviz.experiments.outcome import Outcome
from gemviz.experiments.truth import Truth
from gemviz.formatting import interval
from gemviz.kernels import RBF
from gemviz.learners.catalogue import GEM, SVM, BallList
from gemviz.plotting.building import scene_of
from gemviz.settings import BETA
from tests.editing import edited

PAPER = load_sample("disc", seed=1226)


@pytest.mark.slow
@pytest.mark.parametrize("dataset", ["moons", "iris"])
@pytest.mark.parametrize("learner", [GEM(d=50), SVM(kernel=RBF(0.3), d=50), BallList()], ids=repr)
def test_each_step_and_beta_has_the_certificate_of_a_fresh_fit(dataset, learner):
    sample = load_sample(dataset, n=150, seed=3)
    scene = scene_of(Outcome.of(sample, learner, 0.037), every_step=True)
    for step in scene.steps:
        assert set(step.statements) == {0.037, *BETA.stops}
        fit = replace(learner, d=step.number).fit(sample.training(0))
        for beta in (1e-30, 0.037, 0.9):
            expected, said = fit.evidence.certificate(beta, sample.classes), step.statements[beta]
            both = expected.wrong_or_abstains
            assert (said.lower, said.upper) == pytest.approx((expected.lower, expected.upper))
            assert (step.k, said.claim) == (expected.k, expected.claim)
            stated = interval(both.lower, both.upper) if expected.may_abstain else ""
            assert said.with_abstentions == stated
        assert step.withheld == expected.withheld
        assert step.risk == (sample.population and Truth.of(fit.classifier, sample.population).risk)


def test_a_caption_describes_its_own_step():
    scene = scene_of(Outcome.of(PAPER, GEM(d=50), 1e-4), "Disc", step=11)
    assert scene.title == "Disc · Linear kernel · GEM"
    finished, earlier = (scene.caption(scene.step(number)) for number in (None, 11))
    assert finished == "k = 35, N = 500 · certified risk 2.87% to 13.77% at β = 10⁻⁴"
    assert earlier.startswith("k = 11 (stopped at d = 11), N = 500 · certified risk 0.25% to 6.85%")
    assert "abstains on" in earlier
    both = Outcome.of(PAPER, GEM(d=11), 1e-4).certificate.wrong_or_abstains
    assert earlier.endswith(f"wrong or abstains {interval(both.lower, both.upper)}")


def test_a_k_that_only_reached_d_is_marked():
    assert [Outcome.of(PAPER, GEM(d=d), 0.1).fit.at_limit for d in (35, 36)] == [True, False]


def test_points_placed_by_hand_are_never_certified():
    scene = scene_of(Outcome.of(edited(PAPER, f"7_{1 - PAPER.labels[7]}"), GEM(d=50), 0.1))
    words = scene.caption(scene.step()) + scene.step().statements[0.1].claim
    assert "illustrative" in words
    assert "certified" not in words.lower()
    assert "confidence" not in words


def test_the_window_holds_every_point():
    far = edited(PAPER, "501_40_-9_0")
    window = scene_of(Outcome.of(far, GEM(d=2), 0.1)).window
    assert (window.left, window.top) == (-5.2, 5.2)
    assert window.right > 40
    assert window.bottom < -9


def test_an_edit_changes_neither_the_names_nor_the_choice_of_the_drawn_points():
    sample = load_sample("disc", n=6000)
    before, after = (
        scene_of(Outcome.of(each, GEM(d=2), 0.1)).points for each in (sample, edited(sample, "4"))
    )
    assert set(before.ids) - set(after.ids) == {4}
    assert len(after.ids) < 2000
    assert np.array_equal(after.places, sample.points[after.ids])
