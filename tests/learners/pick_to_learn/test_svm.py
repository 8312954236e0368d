from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from gemviz.data import load_sample
from gemviz.errors import InputError
from gemviz.kernels import RBF, Linear, Polynomial
from gemviz.learners import Training
from gemviz.learners.pick_to_learn import svm
from gemviz.learners.pick_to_learn.svm import SVM, iteration_limit
from tests.learners.gem.samples import KERNELS, examples

SAMPLE = load_sample("disc", n=200, seed=4)
TRAINING = SAMPLE.training(seed=0)
PLACES = np.random.default_rng(0).uniform(-2, 2, (200, 2))


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("name", sorted(set(KERNELS) - {"power"}))
def test_the_machine_is_scikit_learns_with_the_kernels_true_values(name, n_classes):
    kernel = KERNELS[name]
    points, labels = examples(np.random.default_rng(1), 40, False, n_classes=n_classes)
    fit = SVM(kernel=kernel, cost=2.0, d=2).fit(Training(points, labels, n_classes, n_extra=25))
    rows = np.append(np.arange(25), fit.picks + 25)
    plain = SVC(kernel=kernel, C=2.0, tol=1e-6, decision_function_shape="ovo")
    borders = plain.fit(points[rows], labels[rows]).decision_function(PLACES)
    first = -borders if n_classes == 2 else borders[:, :2].min(axis=1)
    assert fit.classifier.scores(PLACES)[:, 0] == pytest.approx(first, abs=0.02)
    wrong = np.flatnonzero(fit.classifier.predict(fit.training.X) != fit.training.y)
    assert set(fit.compression) == {*fit.picks, *wrong}


def test_gamma_matters_and_overfitting_raises_k():
    smooth, sharp = (SVM(kernel=RBF(gamma)).fit(TRAINING) for gamma in (0.1, 10))
    assert 2 * len(smooth.compression) < len(sharp.compression)


def test_the_origin_does_not_matter():
    near = replace(TRAINING, points=(TRAINING.points * 1024).round() / 1024, n_extra=10)
    far = replace(near, points=near.points + 2**27)
    assert SVM(d=9).fit(far).blueprint == SVM(d=9).fit(near).blueprint


def test_a_replay_gives_each_steps_own_fit_also_within_a_batch():
    noisy = load_sample("disc", n=300, seed=1, noise=0.2).training(seed=0)
    learner = SVM(kernel=RBF(1.0), cost=10.0, d=75)
    fit = learner.fit(noisy)
    within = max(set(range(75)) - set(fit.run.rounds))
    for d, scores in zip((3, within), fit.scores_at((3, within), PLACES), strict=True):
        direct = replace(learner, d=d).fit(noisy)
        assert scores.tolist() == direct.classifier.scores(PLACES).tolist()
        assert fit.stopped_at(d).compression.tolist() == direct.compression.tolist()
    assert set(fit.stopped_at(0).classifier.predict(PLACES)) == {noisy.labels[0]}


def test_a_solver_that_is_stopped_says_so_and_still_gives_a_compression():
    learner = SVM(kernel=Polynomial(5), cost=1e3, d=25)
    noisy = load_sample("disc", n=100, seed=1, noise=0.3).training(seed=0)
    fit = learner.fit(noisy)
    assert fit.notes == (svm.NOT_CONVERGED,)
    assert learner.fit(noisy.keeping(np.sort(fit.compression))).blueprint == fit.blueprint


def test_too_many_extra_rows_are_thinned(monkeypatch):
    monkeypatch.setattr(svm, "MOST_EXTRA_ROWS", 10)
    fit = SVM(kernel=RBF(0.1)).fit(replace(TRAINING, n_extra=100))
    assert fit.evidence.certificate(0.1, "ab").n == 101
    assert fit.classifier.predict(fit.training.X).tolist() == fit.training.y.tolist()
    assert set(fit.kept[fit.kept < 100] % 10) == {0}


def test_limits_are_stated():
    with pytest.raises(InputError, match="Scale the features down"):
        SVM().fit(replace(TRAINING, points=1e20 * TRAINING.points))


@pytest.mark.parametrize(
    "damage",
    [
        {"classes": (1, 0)},
        {"classes": (0, 2)},
        {"intercepts": ()},
        {"intercepts": (np.nan,)},
        {"weights": ((1.0,),)},
        {"supports": ((0, 9),), "weights": ((1.0, -1.0),)},
    ],
)
def test_a_damaged_blueprint_is_refused(damage):
    plan = SVM(d=1).fit(TRAINING).blueprint
    with pytest.raises(InputError, match="An SVM"):
        replace(plan, **damage).classifier(Linear(), PLACES[:2])


def test_many_classes_share_the_solvers_work():
    two, many = (iteration_limit(np.arange(2000) % count, 1e4) for count in (2, 20))
    assert two == iteration_limit(np.arange(2000) % 3, 1e4) == 10_000
    assert 3 * two * 2000 < many * 190 * 200 <= 4 * two * 2000


def test_a_shared_limit_still_gives_a_compression(monkeypatch):
    monkeypatch.setattr(svm, "_MOST_SOLVER_WORK", 20_000)
    rng = np.random.default_rng(0)
    labels = rng.integers(8, size=120)
    training = Training(
        rng.normal(size=(8, 2))[labels] + rng.normal(0, 0.25, (120, 2)), labels, 8, 1
    )
    fit = SVM(d=30).fit(training)
    assert (fit.notes, len(fit.compression) < 100) == ((svm.NOT_CONVERGED,), True)
    assert SVM(d=30).fit(training.keeping(np.sort(fit.compression))).blueprint == fit.blueprint
