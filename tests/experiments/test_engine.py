"""The engine on a researcher's own learner, estimator and distribution, on any workers."""

import subprocess
import sys
from dataclasses import dataclass, replace

import numpy as np
import pytest
from distributed import Client, LocalCluster
from joblib import parallel_config
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from gemviz import GEMClassifier, PickToLearnClassifier
from gemviz.cli import main
from gemviz.data import Distribution, Rule
from gemviz.errors import InputError
from gemviz.experiments.bounds import SplitSweep
from gemviz.experiments.coverage import BallList, BestOf, Grouped, Shifted, Study, run_study
from gemviz.experiments.paired import PairedStudy, run_paired
from gemviz.kernels import FeatureMap, Lifted
from gemviz.learners import GEM, CompressionFit, Learner
from gemviz.settings import DataSettings


def own_study(**settings):
    """Made of local classes and lambdas, as in a notebook, which a worker cannot import."""

    @dataclass
    class Cut:
        at: float

        def predict(self, X):
            return (X[:, 0] > self.at).astype(int)

    class Threshold(Learner):
        def fit(self, training, progress=None):
            low = np.flatnonzero(training.y == 0)
            edge = low[training.X[low, 0].argmax()]
            return CompressionFit(training, Cut(training.X[edge, 0]), [edge])

    line = Distribution(lambda n, rng: rng.random((n, 3)), lambda X: X[:, 0] > 0.5, name="line")
    return Study(line, n=50, learner=Threshold(), **settings)


def test_an_own_learner_has_the_risk_that_theory_gives_it():
    results = run_study(own_study(trials=60))
    coverage, study = results.judged(0.2), results.study
    edges = [study.learn(number).classifier.at for number in range(60)]
    np.testing.assert_allclose(coverage.truth, 0.5 - np.array(edges), atol=0.004)
    assert (coverage.k == 1).all()
    assert not coverage.two_sided.any()
    assert not coverage.tally().broken
    assert results.table(0.2).loc[0, ["kernel", "dataset"]].tolist() == ["Threshold", "line"]


@pytest.mark.parametrize("flaw", [Shifted(0.3), Grouped(25)])
def test_a_flaw_breaks_an_own_learner_on_an_own_distribution(flaw):
    study = own_study(trials=12, flaw=flaw)
    if isinstance(flaw, Grouped):
        study = replace(study, n=500, flaw=Grouped(50))
    assert run_study(study).judged(0.01).tally().broken


def test_a_classifier_that_gives_names_is_refused():
    class Naming(Learner):
        def predict(self, X):
            return np.full(len(X), "A")

        def fit(self, training, progress=None):
            return CompressionFit(training, self, [])

    with pytest.raises(InputError, match=r"Trial 1 failed \(Naming\).*class number"):
        run_study(Study(n=5, trials=1, learner=Naming()))


def test_an_estimator_keeps_its_own_kernel_and_d_unless_they_are_given():
    own = Study(n=40, trials=2, learner=GEMClassifier(kernel=Lifted(0.5), d=4))
    assert run_study(own).trials == run_study(Study("disc", 40, 0, [Lifted(0.5)], 4, 2)).trials
    assert Study(learner=GEMClassifier(d=4), kernels=["linear", "lifted"], d=50).lineup == (
        Study().lineup
    )


def test_given_names_are_kept_and_follow_a_change_of_d():
    kernels = {"cross": FeatureMap("x1, x2, x1*x2"), "flat": FeatureMap("x1, x2")}
    study = replace(Study(n=20, kernels=kernels, trials=1), d=3)
    table = run_study(study).table(0.1)
    assert table["kernel"].tolist() == ["cross", "flat"]
    assert table["learner_settings"].tolist() == ["d=3", "d=3"]


def test_every_class_is_certified_and_measured():
    results = run_study(Study("pinwheel", n=150, noise=0.05, kernels=["linear"], trials=4))
    judged = [results.judged(0.1, f"class_{letter}") for letter in "abc"]
    whole = results.judged(0.1)
    np.testing.assert_array_equal(sum(each.k for each in judged), whole.k)
    assert (sum(each.n for each in judged) == 150).all()
    # The three blades are nearly equal in area.
    np.testing.assert_allclose(sum(each.truth for each in judged) / 3, whole.truth, atol=0.01)


@pytest.mark.slow
def test_other_processes_give_the_same_trials():
    tree = PickToLearnClassifier(DecisionTreeClassifier())
    for study in (
        own_study(trials=6),
        Study(n=40, noise=0.1, trials=2, learner=BallList(2.0, 5.0)),
        Study(Rule("x1^2 - x2 > 1"), n=60, trials=2, learner=tree, flaw=BestOf(2)),
    ):
        assert run_study(study, n_jobs=2).trials == run_study(study).trials
    paired = PairedStudy("iris", ["linear", KNeighborsClassifier(1)], samples=2)
    assert run_paired(paired, n_jobs=2).trials == run_paired(paired).trials
    assert paired.lineup[1].name == "KNeighborsClassifier(n_neighbors=1)"


@pytest.mark.slow
def test_a_dask_cluster_runs_both_kinds_of_study_unchanged(capsys):
    study, paired = own_study(trials=40, flaw=Shifted(0.1)), PairedStudy(n=60, samples=10)
    command = ["compare", "-n", "60", "--samples", "10"]
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:

        def executed():
            return client.run(lambda dask_worker: dask_worker.state.executed_count).values()

        with parallel_config(backend="dask"):
            remote = run_study(study), run_paired(paired)
        before = executed()
        assert main([*command, "--dask", cluster.scheduler_address]) == 0
        assert sum(executed()) > sum(before)
    assert all(before)
    assert remote[0].trials == run_study(study).trials
    assert remote[1].trials == run_paired(paired).trials
    assert str(remote[1].judged()) in capsys.readouterr().err


def test_each_kind_of_series_keeps_its_seed_rule():
    spawned = [int(child.generate_state(1)[0]) for child in np.random.SeedSequence(3).spawn(4)]
    last = DataSettings(n=20, seed=2**32 - 1)
    for series, seeds in [
        (Study(seed=3), spawned),
        (PairedStudy(seed=3), [spawned[0]] * 2 + [spawned[1]] * 2),
        (SplitSweep(last, GEM(), 2, (0.5,)), [last.seed] * 2 + [0] * 2),
    ]:
        assert [series.training(number).seed for number in range(4)] == seeds


def test_trials_need_neither_pandas_nor_joblib_nor_scikit_learn():
    program = """
import sys
from gemviz.experiments.coverage import Results, Study
from gemviz.experiments.paired import PairedResults, PairedStudy
for kind, study in (Results, Study(n=20)), (PairedResults, PairedStudy(n=20)):
    assert len(kind(study, tuple(study.run_round(0))).columns(0.1)["k"]) == 2
assert not {"pandas", "joblib", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
