import numpy as np
import pytest
from scipy.stats import beta
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from gemviz import GEMClassifier
from gemviz.bounds import risk_upper_bound
from gemviz.data.catalogue import DATASETS
from gemviz.errors import InputError
from gemviz.experiments.bounds import SplitSweep
from gemviz.learners.catalogue import LEARNERS
from gemviz.learners.gem.learner import GEM
from gemviz.settings import DataSettings


def judged(data, learner, shares, beta=0.5):
    sweep = SplitSweep(data, learner, 1, shares)
    return sweep.judged([sweep.run_round(0)], beta)


def test_every_bound_counts_wrong_labels_and_abstentions():
    data = DataSettings(DATASETS["moons"], 200, 0.1, 0)
    sample = data.sample()
    X, y = sample.X, sample.y
    bounds = judged(data, GEM(d=12), (0.25,), 0.01)

    said = (
        GEMClassifier(d=12, abstain_label=-1)
        .fit(X[:150], y[:150], initial=sample.initial)
        .predict(X[150:])
    )
    errors, abstentions = np.sum(said == 1 - y[150:]), np.sum(said == -1)
    assert min(errors, abstentions) > 0
    failures = errors + abstentions
    assert bounds.same_learner == pytest.approx([beta.isf(0.01, failures + 1, 50 - failures)])

    svm = make_pipeline(StandardScaler(), SVC(C=100)).fit(sample.points[:151], sample.labels[:151])
    failures = np.sum(svm.predict(X[150:]) != y[150:])
    assert bounds.rival == pytest.approx([beta.isf(0.01, failures + 1, 50 - failures)])

    whole = GEMClassifier(d=12, abstain_label=-1).fit(X, y, initial=sample.initial)
    counted = {*whole.compression_, *np.flatnonzero(whole.predict(X) == -1)}
    assert bounds.certificate == risk_upper_bound(len(counted), 200, 0.01)
    assert bounds.abstention == whole.abstains(X).mean()


@pytest.mark.parametrize("kind", LEARNERS.values())
def test_every_learner_can_be_split(kind):
    assert judged(DataSettings(n=10, seed=0), kind(), (0.01, 0.1, 0.5)).n_test.tolist() == [1, 5]


def test_one_example_is_refused():
    with pytest.raises(InputError, match="at least 2"):
        judged(DataSettings(n=1), GEM(), (0.5,))
