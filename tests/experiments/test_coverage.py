from dataclasses import replace

import numpy as np
import pytest

from gemviz import BallListClassifier
from gemviz.data.catalogue import DATASETS, as_population
from gemviz.errors import InputError
from gemviz.experiments.coverage import (
    BallList,
    BestOf,
    Grouped,
    Results,
    Study,
    run_study,
    run_trials,
)
from gemviz.experiments.outcome import Outcome
from gemviz.learners.pick_to_learn.svm import SVM
from gemviz.settings import DataSettings

SMALL = Study(n=80, trials=6, seed=3)


@pytest.mark.slow
def test_the_default_study_is_figure_4():
    """Over 1,000 samples k averages 38.5 (sd 4.9) and 12.6 (sd 4.4); the risk 7.6% and 2.4%."""
    coverage = run_study(Study()).judged(1e-4)
    assert (len(coverage), coverage.tally().misses) == (400, 0)
    assert coverage.k.reshape(-1, 2).mean(axis=0) == pytest.approx([38.5, 12.6], abs=1.2)
    assert coverage.truth.reshape(-1, 2).mean(axis=0) == pytest.approx([0.076, 0.024], abs=0.004)
    # For each kernel, the true risk is known better than from 100,000 independent test points.
    variances = np.array([coverage.standard_error**2, coverage.truth * (1 - coverage.truth) / 1e5])
    ours, plain = variances.reshape(2, -1, 2).mean(axis=1)
    assert (ours < plain).all()


@pytest.mark.parametrize("learner", [None, SVM(cost=10.0)])
def test_a_trial_is_what_explore_shows_for_its_seed(learner):
    study = Study("moons", n=120, noise=0.05, d=12, trials=2, seed=9, learner=learner)
    results = run_study(study)
    for trial in results.trials:
        sample = DataSettings(DATASETS["moons"], 120, 0.05, trial.seed).sample()
        outcome = Outcome.of(sample, study.contender_of(trial.number).learner, 0.01)
        certificate, truth = outcome.certificate, outcome.truth
        for quantity, bound, value in [
            ("risk", certificate, truth.risk),
            ("wrong_or_abstains", certificate.wrong_or_abstains, truth.wrong_or_abstains),
            ("class_a", certificate.per_class["A"], truth.risk_given(0)),
            ("class_b", certificate.per_class["B"], truth.risk_given(1)),
        ]:
            if learner and quantity == "wrong_or_abstains":
                continue
            judged, row = results.judged(0.01, quantity), trial.number
            assert (judged.k[row], judged.n[row]) == (bound.k, bound.n)
            assert (judged.lower_of(row), judged.upper[row]) == (bound.lower, bound.upper)
            assert judged.truth[row] == pytest.approx(value.value, abs=1e-12)
            assert judged.standard_error[row] == pytest.approx(value.standard_error, abs=1e-9)


def test_seeds_are_spawned_from_the_study_seed():
    children = np.random.SeedSequence(3).spawn(SMALL.total)
    seeds = [trial.seed for trial in run_trials(SMALL)]
    assert seeds == [child.generate_state(1)[0] for child in children]
    assert len(set(seeds)) == 12


def test_more_trials_add_to_the_earlier_ones():
    assert run_study(Study(n=80, trials=9, seed=3)).trials[:12] == run_study(SMALL).trials


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"dataset": "iris"}, "true risk is known"),
        ({"n": 0}, "n must be"),
        ({"trials": 2.5}, "trials must be"),
        ({"seed": -1}, "seed must be"),
        ({"noise": 0.7}, "noise must be"),
        ({"d": 0}, "d must be"),
        ({"kernels": "linear"}, "must be a list"),
        ({"kernels": []}, "at least one kernel"),
        ({"kernels": ["round"]}, "kernel must be"),
        ({"learner": "best"}, "Expected a"),
        ({"flaw": "shift"}, "flaw must be"),
    ],
)
def test_a_bad_study_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Study(**arguments)


def test_no_trials_cannot_be_judged():
    with pytest.raises(InputError, match="No trial"):
        Results(SMALL, ()).judged(0.1)


NOISY = Study(n=80, noise=0.1, kernels=["linear"], trials=4, learner=BallList(2.0, 5.0))


def test_a_trial_is_the_estimator_seeded_with_the_trials_seed():
    results = run_study(NOISY)
    judged = results.judged(0.05)
    X, y = as_population("disc", 0.1).draw(200_000, np.random.default_rng(0))
    for row, trial in enumerate(results.trials):
        sample = NOISY.sample(trial.seed)
        model = BallListClassifier(temperature=2.0, kappa=5.0, random_state=trial.seed)
        certificate = model.fit(sample.X, sample.y).certificate(0.05)
        assert (judged.k[row], judged.lower_of(row)) == (certificate.k, None)
        assert judged.upper[row] == pytest.approx(certificate.upper, rel=1e-9)
        assert judged.truth[row] == pytest.approx(1 - model.score(X, y), abs=0.005)


@pytest.mark.slow
def test_theorem_5_covers_over_sample_and_draw_where_the_training_error_would_not():
    results = run_study(replace(NOISY, noise=0.2, trials=60))
    judged = results.judged(0.3)
    assert judged.tally().interval[1] < 0.3
    seen = np.array([trial.evidence.errors / trial.evidence.n_rest for trial in results.trials])
    assert replace(judged, upper=seen).tally().broken


@pytest.mark.slow
def test_dependent_examples_break_theorem_5_too():
    study = replace(NOISY, n=400, noise=0.2, trials=12, flaw=Grouped(40))
    assert run_study(study).judged(0.05).tally().broken


def test_drawing_again_keeps_the_lowest_bound():
    once, picked = run_study(NOISY), run_study(replace(NOISY, flaw=BestOf(30)))
    gain = once.judged(0.05).upper - picked.judged(0.05).upper
    assert (gain >= 0).all()
    assert gain.any()


def test_only_the_risk_is_certified():
    results = run_study(replace(NOISY, trials=1))
    assert [name for name in results.table(0.1) if name.endswith("miss")] == ["miss"]
    with pytest.raises(InputError, match="only its risk"):
        results.judged(0.1, "class_a")
