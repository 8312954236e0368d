import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score, confusion_matrix
from sklearn.metrics.pairwise import polynomial_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from gemviz import GEMClassifier
from gemviz.data import load_sample
from gemviz.errors import InputError
from gemviz.kernels import RBF, Lifted, Polynomial

SAMPLE = load_sample("disc", seed=1226)
X, y = SAMPLE.X, SAMPLE.y
FRAME = pd.DataFrame(X, columns=["across", "up"], index=np.arange(500)[::-1])
NAMES = np.array(["outside", "inside"])[y]
FAR_AWAY = [[1e6, 1e6]]
NO_CLASS = -999_999_999


@parametrize_with_checks([GEMClassifier(), GEMClassifier(Lifted() + RBF())])
def test_passes_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("kernel", "k"), [("linear", 35), ("rbf", 35), ("lifted", 11)])
def test_a_given_initial_centre_leaves_all_rows_in_n(kernel, k):
    gem = GEMClassifier(kernel, d=50).fit(X, y, initial=SAMPLE.initial)
    assert (gem.certificate().k, gem.certificate().n, gem.initial_row_) == (k, 500, None)


def test_otherwise_a_seeded_row_is_set_aside():
    fits = [GEMClassifier(random_state=seed).fit(X, y) for seed in range(5)]
    assert len({gem.initial_row_ for gem in fits}) == 5
    for gem in fits:
        row = gem.initial_row_
        others = np.delete(np.arange(500), row)
        given = GEMClassifier().fit(X[others], y[others], initial=(X[row], y[row]))
        assert gem.compression_.tolist() == others[given.compression_].tolist()
        assert gem.certificate() == given.certificate()
        assert gem.certificate().n == 499


def test_a_function_gives_the_classifier_of_its_kernel():
    kernels = (Polynomial(2), lambda A, B: polynomial_kernel(A, B, degree=2, gamma=1))
    first, second = (GEMClassifier(kernel).fit(X, y) for kernel in kernels)
    assert first.compression_.tolist() == second.compression_.tolist()
    assert first.predict(1.1 * X).tolist() == second.predict(1.1 * X).tolist()


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_data_frames_and_text_labels(dtype):
    labels = pd.Series(NAMES, index=FRAME.index, dtype=dtype)
    gem = GEMClassifier().fit(FRAME, labels)
    assert gem.compression_.tolist() == GEMClassifier().fit(X, y).compression_.tolist()
    assert gem.predict(FRAME).tolist() == NAMES.tolist()
    assert gem.score(FRAME, labels) == 1
    assert list(gem.certificate().per_class) == ["inside", "outside"]
    with pytest.raises(ValueError, match="feature names"):
        gem.predict(FRAME[["up", "across"]])


def test_an_initial_row_from_a_data_frame_is_read_by_column_name():
    (across, up), label = SAMPLE.initial
    start = pd.Series({"up": up, "across": across})
    assert GEMClassifier().fit(FRAME, y, initial=(start, label)).certificate().k == 35


def test_an_initial_centre_may_bring_a_class_of_its_own():
    gem = GEMClassifier().fit(X, NAMES, initial=([9.0, 9.0], "somewhere else"))
    assert gem.predict([[9.0, 9.0]]).tolist() == ["somewhere else"]
    assert gem.certificate().per_class["somewhere else"].n == 0


def test_cloning_pickling_and_cross_validation():
    gem = GEMClassifier(Lifted() + RBF(), d=40, abstain_label="?", random_state=3).fit(X, NAMES)
    assert clone(gem).fit(X, NAMES).certificate() == gem.certificate()
    assert pickle.loads(pickle.dumps(gem)).predict(2 * X).tolist() == gem.predict(2 * X).tolist()
    assert cross_val_score(gem, FRAME, NAMES, error_score="raise").min() > 0.9


@pytest.mark.parametrize(
    ("classes", "chosen", "abstention"),
    [
        ([0, 1], None, NO_CLASS),
        ([-1, 1], None, 0),
        ([-1, 0], None, NO_CLASS),
        ([1.0, 2.0], None, NO_CLASS),
        ([False, True], None, NO_CLASS),
        (np.array([0, 255], dtype=np.uint8), None, NO_CLASS),
        (np.array([2**63 + 1, 2**63 + 2], dtype=np.uint64), None, NO_CLASS),
        ([-1e17, 0.0], None, -(10**17) - 1),
        (["a", "b"], None, "abstain"),
        (["abstain", "vote"], None, "(abstain)"),
        (["a", "ab"], "abc", "abc"),
        (["a", "b"], 0, 0),
        ([0, 1], "unsure", "unsure"),
        ([2**60, 2**60 + 1], 0.5, 0.5),
    ],
)
def test_an_abstention_is_never_mistaken_for_a_class(classes, chosen, abstention):
    labels = np.asarray(classes)[y]
    gem = GEMClassifier(d=10, abstain_label=chosen).fit(X, labels)
    assert gem.predict(FAR_AWAY).tolist() == [abstention] == [gem.abstain_label_]
    answers = list(zip(gem.predict(X).tolist(), labels.tolist(), strict=True))
    assert {given for given, _ in answers} == {*labels.tolist(), abstention}
    assert all(given in (label, abstention) for given, label in answers)
    assert gem.score(X, labels) == np.mean([given == label for given, label in answers])


@pytest.mark.parametrize("dtype", [int, np.uint8, bool, np.float32, str])
def test_an_abstention_is_no_index_but_metrics_and_searches_take_it(dtype):
    labels = y.astype(dtype)
    gem = GEMClassifier(d=10).fit(X, labels)
    said = gem.predict(X)
    with pytest.raises(IndexError):
        np.array(["outside", "inside"])[said]
    assert accuracy_score(labels, said) == gem.score(X, labels)
    assert confusion_matrix(labels, said, labels=gem.classes_).sum() == np.sum(~gem.abstains(X))
    search = GridSearchCV(gem, {"d": [2, 50]}, scoring="accuracy", cv=2, error_score="raise")
    assert search.fit(X, labels).best_params_ == {"d": 50}


def test_an_abstention_scores_nothing_even_against_a_class_that_training_did_not_see():
    gem = GEMClassifier(d=3).fit(X, 2 * y - 1)
    assert gem.score(FAR_AWAY, [gem.abstain_label_]) == 0


@pytest.mark.parametrize("label", [1, 1.0, True, "1"])
def test_a_class_cannot_be_the_abstain_label(label):
    with pytest.raises(InputError, match="is also a class"):
        GEMClassifier(abstain_label=label).fit(X, y)


def test_one_class_is_learnt_with_no_blockers():
    gem = GEMClassifier().fit(X, ["only"] * 500)
    assert (gem.predict(FAR_AWAY).tolist(), gem.certificate().k) == (["only"], 0)


def test_one_row_certifies_nothing():
    certificate = GEMClassifier().fit(X[:1], y[:1]).certificate()
    assert (certificate.n, certificate.upper) == (0, 1)


@pytest.mark.parametrize(
    ("inputs", "labels", "message"),
    [
        ([[0.0], [np.nan]], [0, 1], "NaN"),
        ([[0.0], [np.inf]], [0, 1], "infinity"),
        ([[0.0], [1e200]], [0, 1], "Scale the features down"),
        (np.empty((0, 2)), [], "0 sample"),
        ([[0.0], [1.0]], [0], "inconsistent numbers of samples"),
        ([[0.0], [1.0]], [0.5, 1.5], "continuous"),
        ([[0.0], [1.0]], [0, np.nan], "NaN|missing labels"),
        ([[0.0], [1.0]], ["a", None], "missing labels"),
        ([[0.0], [1.0]], ["a", np.nan], "missing labels"),
        ([[0.0], [1.0]], pd.Series(["a", None]), "NaN|missing labels"),
        ([[0.0], [1.0]], pd.Series(["a", None], dtype="string"), "missing labels"),
        ([[0.0], [1.0]], pd.Series(["a", 1]), "mixes text and numbers"),
    ],
)
def test_bad_data_are_refused(inputs, labels, message):
    with pytest.raises(ValueError, match=message):
        GEMClassifier().fit(inputs, labels)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"d": 0}, "d must be"),
        ({"d": 2.5}, "d must be"),
        ({"kernel": "gauss"}, "kernel must be"),
        ({"abstain_label": [0]}, "one number or text"),
        ({"random_state": "x"}, "cannot be used to seed"),
    ],
)
def test_bad_parameters_are_refused(parameters, message):
    with pytest.raises(ValueError, match=message):
        GEMClassifier(**parameters).fit(X, y)


@pytest.mark.parametrize(
    ("initial", "message"),
    [
        (3, "must be a pair"),
        (([0.0], 1), "2 finite numbers"),
        (([0.0, np.nan], 1), "2 finite numbers"),
        (([0.0, 0.0], "1"), "not like the labels"),
        (([0.0, 0.0], None), "not like the labels"),
        (([0.0, 0.0], np.nan), "not like the labels"),
        (([0.0, 0.0], 0.5), "not like the labels"),
    ],
)
def test_a_bad_initial_centre_is_refused(initial, message):
    with pytest.raises(InputError, match=message):
        GEMClassifier().fit(X, y, initial=initial)


def test_there_is_no_certificate_before_a_fit_or_after_a_failed_one():
    gem = GEMClassifier()
    with pytest.raises(NotFittedError):
        gem.certificate()
    gem.fit(X, y)
    with pytest.raises(InputError):
        gem.fit([[0.0], [1e200]], [0, 1])
    with pytest.raises(NotFittedError):
        gem.certificate()
