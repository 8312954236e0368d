import numpy as np
import pytest

from gemviz.data import load_sample
from gemviz.fields import reader
from gemviz.kernels import RBF, Anisotropic
from gemviz.kernels.catalogue import ANGLE, GAMMA, read_kernel
from gemviz.learners.contract import Training
from gemviz.learners.gem.learner import GEM
from gemviz.learners.pick_to_learn.svm import SVM
from gemviz.settings import why_idle

SAMPLE = load_sample("checkerboard", n=200)
TRAINING = Training(SAMPLE.points, SAMPLE.labels, n_classes=2, n_extra=1)


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("rbf", "", ""),
        ("laplacian", "", ""),
        ("periodic", "", ""),
        ("product", "rbf", "periodic"),
        ("product", "linear", "rbf"),
        ("sum", "rbf", "rbf"),
        ("sum", "rbf", "periodic"),
        ("sum", "cosine", "rbf"),
    ],
)
def test_gamma_is_called_idle_exactly_when_gem_ignores_it(name, first, second):
    learners = [
        GEM(kernel=read_kernel(name, reader({"first": first, "second": second, "gamma": gamma})))
        for gamma in ("0.02", "2")
    ]
    same = np.array_equal(*(learner.fit(TRAINING).compression for learner in learners))
    assert bool(why_idle(learners[0], GAMMA)) == same


def test_the_note_points_to_the_learner_for_which_gamma_matters():
    assert SVM.title in why_idle(GEM(kernel=RBF()), GAMMA)
    assert why_idle(SVM(kernel=RBF()), GAMMA) is None


def test_a_round_ball_has_no_direction():
    assert why_idle(GEM(kernel=Anisotropic(stretch=1)), ANGLE)
    assert why_idle(GEM(kernel=Anisotropic(stretch=2)), ANGLE) is None
