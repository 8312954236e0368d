"""Sweeps and comparisons, against one separate fit for each point."""

import numpy as np
import pytest

from gemviz import GEMClassifier
from gemviz.data import load_sample
from gemviz.errors import InputError
from gemviz.experiments.contenders import Comparison, named
from gemviz.experiments.outcome import Outcome
from gemviz.experiments.sweeps import SettingSweep, sweep_d
from gemviz.kernels import RBF, Cosine, FeatureMap, Lifted, Linear
from gemviz.kernels.catalogue import GAMMA, WEIGHT
from gemviz.learners import SVM
from gemviz.learners.gem.learner import GEM
from gemviz.settings import DataSettings


def fit(sample, kernel, d):
    gem = GEMClassifier(kernel=kernel, d=d, abstain_label=-1)
    return gem.fit(sample.X, sample.y, initial=sample.initial)


@pytest.mark.parametrize("dataset", ["moons", "iris", "cancer"])
def test_the_sweep_over_d_equals_a_fit_for_each_d(dataset):
    sample = load_sample(dataset, seed=2)
    sweep = sweep_d(Outcome.of(sample, GEM(), 0.01))
    fresh = load_sample("moons", n=20_000, seed=99)
    for index in np.unique(np.linspace(0, len(sweep) - 1, 12).astype(int)):
        gem = fit(sample, "linear", int(sweep.numbers[index]))
        certificate = gem.certificate(beta=0.01)
        swept = [sweep.k[index], sweep.lower_of(index), sweep.upper[index]]
        assert swept == pytest.approx([certificate.k, certificate.lower, certificate.upper])
        if dataset == "moons":
            answers = gem.predict(fresh.X)
            wrong = (answers != -1) & (answers != fresh.y)
            assert sweep.truth[index] == pytest.approx(wrong.mean(), abs=0.005)
            assert sweep.abstention[index] == pytest.approx(np.mean(answers == -1), abs=0.015)


def test_the_sweep_of_a_setting_equals_a_fit_for_each_value():
    sweep = SettingSweep(DataSettings(n=150, seed=4), GEM(kernel=Lifted(), d=12), 2, WEIGHT)
    for number, seed in enumerate([4, 5]):
        found = sweep.frame(sweep.run_round(number), 0.05)
        sample = load_sample("disc", n=150, seed=seed)
        certificates = [fit(sample, Lifted(w), 12).certificate(0.05) for w in sweep.values]
        assert found.k.tolist() == [each.k for each in certificates]
        assert found.upper == pytest.approx([each.upper for each in certificates])
    assert 0 < found.at_limit.sum() < len(found)


def test_an_svm_that_overfits_needs_a_larger_k():
    sweep = SettingSweep(DataSettings(n=150), SVM(kernel=RBF(), d=60), 2, GAMMA)
    k = dict(zip(sweep.values, sweep.frame(sweep.run_round(0), 0.05).k, strict=True))
    assert 2 * k[0.1] < k[10.0]


def test_a_heavy_sweep_is_refused():
    with pytest.raises(InputError, match="limited to N = 3,000"):
        SettingSweep(DataSettings(n=20_000), GEM(kernel=Lifted(), d=50), 2, WEIGHT)


def compared(kernels, d=50, beta=1e-4):
    contenders = named([GEM(kernel=kernel, d=d) for kernel in kernels])
    return Comparison.of(load_sample("disc", seed=1226), contenders, beta)


def test_a_kernel_cannot_win_by_abstaining():
    comparison = compared([Cosine(), Linear()], d=30)
    assert [outcome.certificate.k for outcome in comparison.outcomes.values()] == [30, 30]
    assert comparison.winners == ["Linear"]


def test_a_tie_is_a_tie():
    assert compared([RBF(), Linear(), Cosine()]).winners == ["RBF (Gaussian)", "Linear"]


def test_a_kernel_that_fails_still_counts_among_the_tries():
    comparison = compared([Linear(), Lifted(), FeatureMap("log(x1)")], beta=0.03)
    assert "log" in comparison.failures["Your own"]
    expected = fit(load_sample("disc", seed=1226), "lifted", 50).certificate(beta=0.01)
    assert comparison.adjusted[comparison.winners[0]].upper == pytest.approx(expected.upper)
