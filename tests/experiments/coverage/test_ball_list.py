from dataclasses import replace

import numpy as np
import pytest

from gemviz import BallListClassifier
from gemviz.data.catalogue import as_population
from gemviz.errors import InputError
from gemviz.experiments.coverage import BallList, BestOf, Grouped, Study, run_study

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


@pytest.mark.slow
def test_two_processes_make_the_same_draws():
    assert run_study(NOISY, n_jobs=2).trials == run_study(NOISY).trials


def test_only_the_risk_is_certified():
    results = run_study(replace(NOISY, trials=1))
    assert [name for name in results.table(0.1) if name.endswith("miss")] == ["miss"]
    with pytest.raises(InputError, match="only its risk"):
        results.judged(0.1, "class_a")
