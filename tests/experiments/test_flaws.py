from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import kstest

from gemviz.bounds import risk_interval
from gemviz.data.catalogue import as_population
from gemviz.errors import InputError
from gemviz.experiments.coverage import BestOf, Grouped, Shifted, Study, run_study
from gemviz.kernels import Linear
from gemviz.learners.gem.construction import grow_balls

HONEST = Study(n=300, kernels=["linear"], trials=20, seed=4)


@pytest.mark.parametrize("flaw", [Shifted(1.5), Grouped(10)])
def test_a_gross_flaw_breaks_the_guarantee(flaw):
    assert run_study(replace(HONEST, flaw=flaw)).judged(0.01).tally().broken


@pytest.mark.parametrize("flaw", [Shifted(0.0), BestOf(1)])
def test_a_flaw_of_no_size_changes_nothing(flaw):
    assert run_study(replace(HONEST, flaw=flaw)).trials == run_study(HONEST).trials


def test_the_shifted_risk_is_that_on_shifted_readings():
    study = replace(HONEST, trials=1, flaw=Shifted(0.8))
    (trial,) = run_study(study).trials
    sample = study.sample(trial.seed)
    balls = grow_balls(sample.X, sample.y, sample.initial, Linear(), 50).balls
    X, y = as_population("disc", 0.0).draw(200_000, np.random.default_rng(0))
    wrong = balls.predict(X + np.array([0.8, 0])) == 1 - y
    assert trial.truths[0].value == pytest.approx(wrong.mean(), abs=0.004)


def test_grouped_examples_keep_their_distribution_but_not_their_independence():
    sample = Study(n=20_000, noise=0.1, flaw=Grouped(4)).sample(seed=0)
    groups = sample.X.reshape(-1, 4, 2)
    assert np.ptp(groups, axis=1).max() < 0.5
    assert np.abs(sample.X).max() <= 5
    assert kstest(groups[:, 3, 0], "uniform", (-5, 10)).pvalue > 0.001
    assert np.mean(sample.y != (np.hypot(*sample.X.T) < 3)) == pytest.approx(0.1, abs=0.015)


@pytest.mark.parametrize(
    ("flaw", "done", "record"),
    [
        (Shifted(0.01), "shifted by 0.01", ["shift", 0.01]),
        (Grouped(2), "groups of 2", ["groups", 2]),
        (BestOf(2), "tried 2 initial examples", ["best", 2]),
    ],
)
def test_a_flaw_voids_the_certificate_however_few_trials_miss(flaw, done, record):
    study = replace(HONEST, trials=3, flaw=flaw)
    results = run_study(study)
    count = results.judged(1e-4).tally()
    assert count.misses == 0
    assert "void" in count.verdict
    assert "agrees" not in str(count)
    assert done in study.explain_flaw()
    assert "void however few" in study.explain_flaw()
    row = results.table(1e-4).iloc[0]
    assert row[["flaw", "flaw_size", "guaranteed"]].tolist() == [*record, 0]
    assert row[["dataset", "learner_settings", "study_seed"]].tolist() == ["disc", "d=50", 4]


def test_only_the_best_of_many_is_repaired_by_the_correction():
    picked = run_study(replace(HONEST, trials=2, flaw=BestOf(4)))
    row = picked.table(0.2, corrected=True).iloc[0]
    assert row[["beta", "study_beta", "guaranteed"]].tolist() == [0.05, 0.2, 1]
    assert "restored" in picked.study.explain_flaw(corrected=True)
    assert replace(HONEST, flaw=Shifted()).is_void(corrected=True)


@pytest.mark.slow
def test_one_kernel_that_fails_is_not_hidden_by_another_that_holds():
    coverage = run_study(Study(trials=60, flaw=Shifted(0.4))).judged(0.5)
    (linear, lifted), both = coverage.tallies, coverage.tally()
    assert both.interval[0] < 0.5
    assert (linear.broken, lifted.broken, both.broken) == (False, True, True)
    assert f"Lifted misses {coverage.missed[1::2].sum()} of 60" in both.verdict


def test_best_of_keeps_the_smallest_k_of_full_runs():
    study = Study(n=60, kernels=["linear"], trials=10, flaw=BestOf(4))
    for trial in run_study(study).trials:
        sample = study.sample(trial.seed)
        rng = np.random.default_rng(np.random.SeedSequence(trial.seed).spawn(1)[0])
        starts = [sample.initial, *zip(*as_population("disc", 0.0).draw(3, rng), strict=True)]
        sizes = [grow_balls(sample.X, sample.y, start, Linear(), 50).k for start in starts]
        assert sum(trial.evidence.class_ks) == min(sizes)
        assert trial.evidence.d == 50


@pytest.mark.slow
def test_picking_the_best_adds_misses_that_the_correction_removes():
    study = Study(n=60, kernels=["linear"], trials=150, seed=5)
    picked = run_study(replace(study, flaw=BestOf(25)))
    honest, naive = run_study(study).judged(0.5), picked.judged(0.5)
    corrected = picked.judged(0.5, corrected=True)
    assert naive.above.sum() > 2 * honest.above.sum()
    assert corrected.tally().misses < naive.tally().misses / 4
    np.testing.assert_array_equal(corrected.upper, risk_interval(corrected.k, 60, 0.02)[1])


@pytest.mark.parametrize(("flaw", "size"), [(Shifted, np.nan), (Grouped, 0), (BestOf, 2.5)])
def test_bad_sizes_are_refused(flaw, size):
    with pytest.raises(InputError):
        flaw(size)
