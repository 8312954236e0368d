import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from gemviz import BallListClassifier
from gemviz.data import load_sample
from gemviz.errors import InputError
from gemviz.kernels import Lifted
from tests.learners.ball_list.fitting import fit_ball_list

SAMPLE = load_sample("disc", n=300, noise=0.1, seed=3)


@pytest.mark.slow
@parametrize_with_checks([BallListClassifier()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_it_draws_the_list_that_the_app_draws():
    names = np.array(["out", "in"])
    table = pd.DataFrame(SAMPLE.X, columns=["a", "b"])
    model = BallListClassifier("lifted", 2.0, 5.0, random_state=7).fit(table, SAMPLE.y)
    run = fit_ball_list(SAMPLE.X, SAMPLE.y, Lifted(), temperature=2.0, kappa=5.0, seed=7)
    assert model.compression_.tolist() == run.compression.tolist()
    assert model.certificate(0.01) == run.evidence.certificate(0.01)
    named = BallListClassifier().fit(SAMPLE.X, names[SAMPLE.y])
    assert named.predict([[0, 0], [4.5, 4.5]]).tolist() == ["in", "out"]


def test_the_certificate_counts_the_errors_that_predict_makes():
    model = pickle.loads(pickle.dumps(BallListClassifier().fit(SAMPLE.X, SAMPLE.y)))
    certificate = model.certificate()
    wrong = np.delete(model.predict(SAMPLE.X) != SAMPLE.y, model.compression_)
    assert (certificate.n - certificate.k, certificate.errors) == (len(wrong), wrong.sum())
    assert (certificate.lower, certificate.upper) == (None, certificate.bounds.theorem_5)
    assert "over the sample and the draw" in str(certificate)


@pytest.mark.parametrize(
    "setting", [{"temperature": 0}, {"temperature": "hot"}, {"kappa": -1}, {"kernel": "round"}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        BallListClassifier(**setting).fit(SAMPLE.X, SAMPLE.y)
