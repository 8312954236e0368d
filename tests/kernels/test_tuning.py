import numpy as np
import pytest
from sklearn.base import BaseEstimator, clone
from sklearn.svm import SVC

from gemviz.errors import InputError
from gemviz.kernels import RBF, FeatureMap, Lifted, Linear
from gemviz.kernels.catalogue import KernelParameters


class Estimator(KernelParameters, BaseEstimator):
    def __init__(self, kernel="lifted", d=None):
        self.kernel, self.d = kernel, d


def test_nested_settings_are_listed_and_set_on_a_copy():
    kernel = (Linear() + RBF()) * FeatureMap("a*x1")
    estimator = Estimator(kernel)
    assert estimator.get_params()["kernel__first__second__gamma"] == 1
    estimator.set_params(kernel__first__second__gamma=3, kernel__second__a=2, d=4)
    assert (estimator.kernel, estimator.d) == ((Linear() + RBF(3)) * FeatureMap("a*x1", a=2), 4)
    assert kernel == (Linear() + RBF()) * FeatureMap("a*x1")


def test_a_named_kernel_and_a_new_part_take_settings():
    assert Estimator().set_params(kernel__weight=2).kernel == Lifted(2)
    changed = Estimator().set_params(kernel="sum", kernel__second=RBF(), kernel__second__gamma=2)
    assert changed.kernel == Linear() + RBF(2)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"kernel__gamma": 1}, "no setting “gamma”. It has: weight"),
        ({"kernel__weight__x": 1}, "no setting"),
        ({"kernel__weight": -1}, "weight must be"),
    ],
)
def test_a_wrong_setting_is_named(params, message):
    with pytest.raises(InputError, match=message):
        Estimator().set_params(**params)


def test_scikit_learns_own_svm_takes_and_tunes_a_kernel():
    X = np.random.default_rng(0).normal(size=(40, 2))
    y = X[:, 0] * X[:, 1] > 0
    original = SVC(kernel=RBF())
    ours = clone(original).set_params(kernel__gamma=0.3).fit(X, y)
    theirs = SVC(gamma=0.3).fit(X, y)
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-3)
    assert original.kernel == RBF()
