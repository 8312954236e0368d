import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler, scale
from sklearn.random_projection import GaussianRandomProjection

from gemviz import BallListClassifier, GEMClassifier, LearnerClassifier
from gemviz.errors import InputError
from gemviz.experiments.coverage import Study
from gemviz.learners import SVM

RNG = np.random.default_rng(0)
X = RNG.normal(size=(100, 3)) * [1, 100, 10]
y = (X[:, 0] > 0).astype(int)


@pytest.mark.parametrize(
    "estimator", [GEMClassifier(), BallListClassifier(), LearnerClassifier(SVM(d=5))]
)
def test_noise_is_not_certified_as_signal(estimator):
    noise, labels = RNG.normal(size=(150, 120)), RNG.integers(2, size=150)
    model = clone(estimator).set_params(transformer=LDA()).fit(noise, labels)
    certificate = model.certificate(0.05)
    assert (certificate.n, len(model.set_aside_rows_)) == (120, 30)
    assert certificate.upper > 0.5


def test_it_is_gem_on_the_other_rows_after_a_transformer_fitted_by_hand():
    model = GEMClassifier(transformer=StandardScaler(), set_aside=0.3).fit(X, y)
    aside, first = model.set_aside_rows_, model.initial_row_
    rest = np.delete(np.arange(100), aside)
    scaled = StandardScaler().fit(X[aside]).transform
    plain = GEMClassifier().fit(scaled(X[rest]), y[rest], (scaled(X[[first]])[0], y[first]))
    assert model.compression_.tolist() == rest[plain.compression_].tolist()
    assert model.certificate() == plain.certificate()
    restored = pickle.loads(pickle.dumps(model))
    assert restored.predict(2 * X).tolist() == plain.predict(scaled(2 * X)).tolist()
    assert not hasattr(model.transformer, "mean_")
    # Stratified rows would depend on the labels of the certified ones.
    assert clone(model).fit(X, np.sort(y)).set_aside_rows_.tolist() == aside.tolist()


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_row_gets_the_same_label_alone_as_in_a_batch(dtype):
    wide = RNG.normal(size=(100, 60)).astype(dtype)
    model = GEMClassifier(transformer=PCA(5)).fit(wide, y)
    rows = model.compression_
    assert [model.predict(wide[[row]])[0] for row in rows] == y[rows].tolist()


def test_it_takes_text_and_frames_and_is_tuned_and_seeded():
    words = np.array([["up", "high", "top"], ["down", "low", "base"]])
    documents = [" ".join(RNG.choice(words[label], 4)) for label in y]
    model = GEMClassifier(transformer=TfidfVectorizer()).fit(documents, y, ("top top", 0))
    assert model.predict(documents[:30]).tolist() == y[:30].tolist()
    assert (model.certificate().n, model.initial_row_) == (80, None)

    frame = pd.DataFrame({"word": words[y, 0], "x": X[:, 1]})
    columns = make_column_transformer((OneHotEncoder(), ["word"]))
    assert GEMClassifier(transformer=columns).fit(frame, y).certificate().k == 1

    gem = GEMClassifier(transformer=GaussianRandomProjection(1))
    assert np.array_equal(gem.fit(X, y).centres_, clone(gem).fit(X, y).centres_)
    gem = GEMClassifier(transformer=StandardScaler())
    search = GridSearchCV(gem, {"transformer__with_std": [False, True]}, cv=2).fit(X, y)
    assert search.best_params_ == {"transformer__with_std": True}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"transformer": StandardScaler}, "must have fit and transform"),
        ({"transformer": np.log}, "must have fit and transform"),
        ({"transformer": FunctionTransformer(scale)}, "each row on its own"),
        ({"transformer": PCA(3), "set_aside": 0.02}, "raise set_aside"),
        ({"transformer": OneHotEncoder()}, "handle_unknown"),
        ({"transformer": PCA(), "set_aside": 1}, "set_aside must be"),
    ],
)
def test_a_bad_transformer_is_explained(settings, message):
    with pytest.raises(ValueError, match=message):
        GEMClassifier(**settings).fit(X, y)


def test_a_study_does_not_drop_the_transformer_in_silence():
    with pytest.raises(InputError, match="no transformer"):
        Study(learner=GEMClassifier(transformer=PCA()))
