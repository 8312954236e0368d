"""A certificate needs the classifier to depend on the N rows only through its compression set."""

import numpy as np
import pandas as pd
import pytest

from gemviz import BallListClassifier, GEMClassifier
from gemviz.errors import InputError
from gemviz.kernels.catalogue import as_kernel
from gemviz.learners.gem.construction import grow_balls
from gemviz.tabular import Recipe, certify_table
from gemviz.tabular.describing.methods import account_listing
from gemviz.tabular.describing.wording import cautions, examples_listing
from gemviz.tabular.fitting import fit_prepared, try_kernels
from gemviz.tabular.preparing.prepared import prepare
from gemviz.tabular.preparing.rows import split_rows
from tests.tabular.orchard import as_table, orchard

SYMMETRIC = ["linear", "lifted", "polynomial", "rbf", "laplacian", "cosine", "periodic", "product"]


def test_the_numbers_are_those_of_the_estimator_on_pandas_dummies():
    frame = orchard().dropna()
    X = pd.get_dummies(frame[["width", "soil", "mass"]]).astype(float)
    gem = GEMClassifier("lifted", d=12, random_state=4).fit(X, frame.fruit)
    model = certify_table(as_table(orchard()), Recipe(kernel="lifted", d=12, seed=4))
    assert model.certificate == gem.certificate()
    assert list(model.examples.lines[1:]) == list(frame.index[gem.compression_] + 2)
    assert [label or "abstain" for label in model.predict(as_table(frame)).labels] == list(
        gem.predict(X)
    )


def test_the_ball_list_is_that_of_the_estimator():
    frame = orchard(400).dropna()
    X = frame[["width", "mass"]].assign(mass=frame.mass / 30)
    expected = BallListClassifier(temperature=2.0, kappa=10.0, random_state=4).fit(X, frame.fruit)
    table = as_table(X.assign(fruit=frame.fruit))
    model = certify_table(table, Recipe(learner="ball-list", temperature=2.0, kappa=10.0, seed=4))
    assert model.certificate == expected.certificate()
    assert model.predict(table).labels == list(expected.predict(X))
    assert list(model.examples.lines) == list(expected.compression_ + 2)
    roles = ", ".join(row[0] for row in examples_listing(model).rows)
    assert roles.count("centre of") == roles.count("edge of") == expected.n_balls_ > 0
    assert [part for part, _ in account_listing(model).rows if "centre" in part] == []


@pytest.mark.parametrize("learner", ["gem", "ball-list"])
def test_progress_is_a_share_and_can_stop_the_fit(learner):
    recipe, shares = Recipe(learner=learner), []
    prepared = prepare(as_table(orchard()), recipe)
    fit_prepared(prepared, recipe, shares.append)
    assert 0 <= min(shares) < 0.5 < shares[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        fit_prepared(prepared, recipe, lambda share: 1 / 0)


def test_a_bound_no_better_than_the_commonest_class_says_so():
    shuffled = orchard().assign(fruit=orchard(seed=1).fruit)
    assert "does not beat always answering" in cautions(certify_table(as_table(shuffled)))[0]
    assert cautions(certify_table(as_table(orchard(600)), Recipe(standardise=True))) == []


def test_every_row_is_accounted_for():
    model = certify_table(as_table(orchard()), Recipe(set_aside=25))
    dropped, aside, initial, n, total = (int(count) for _, count in account_listing(model).rows)
    assert (dropped, initial, total, dropped + aside + initial + n) == (3, 1, 120, 120)
    assert 27 <= aside <= 30


def test_scaling_and_trials_read_set_aside_rows_only():
    recipe, kernels = Recipe(standardise=True, set_aside=30), [as_kernel(k) for k in SYMMETRIC[:3]]
    frame = orchard()
    before = prepare(as_table(frame), recipe)
    aside = frame.iloc[before.split.aside]
    mass = before.encoding.features[2]
    assert (mass.centre, mass.scale) == pytest.approx((aside.mass.mean(), aside.mass.std(ddof=0)))
    frame.loc[before.split.certified, ["mass", "fruit"]] = [9000.0, "pear"]
    after = prepare(as_table(frame), recipe)
    assert after.encoding == before.encoding
    assert try_kernels(after, recipe, kernels) == try_kernels(before, recipe, kernels)


def test_a_row_once_set_aside_stays_so_with_other_columns_or_a_larger_share():
    everything, some = np.ones(200, dtype=bool), np.arange(200) % 3 > 0
    aside = split_rows(everything, 20, False, seed=1).aside
    assert len(aside) == 40
    assert aside.max() > 150
    assert not set(aside) & set(split_rows(some, 20, False, seed=1).certified)
    assert not set(aside) & set(split_rows(everything, 50, True, seed=1).certified)


@pytest.mark.parametrize("kernel", SYMMETRIC)
def test_an_unseen_category_is_as_far_as_any_other(kernel):
    encoding = prepare(as_table(orchard()), Recipe()).encoding
    points = encoding.points(np.array([[1.0, soil, 2.0] for soil in range(4)]))
    gram = as_kernel(kernel)(points, points)
    distances = gram.diagonal()[:, None] + gram.diagonal() - 2 * gram
    np.testing.assert_allclose(distances[~np.eye(4, dtype=bool)], distances[0, 1])
    assert distances[0, 1] > 0


@pytest.mark.parametrize("kernel", ["linear", "lifted", "polynomial", "laplacian"])
@pytest.mark.parametrize("seed", range(8))
def test_the_compression_set_alone_rebuilds_the_model_though_it_lacks_categories(kernel, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({
        "a": rng.choice(list("qwertyuiopas"), 40), "x": rng.integers(0, 3, 40),
        "b": rng.choice(list("zxcv"), 40), "y": rng.choice(["no", "yes"], 40),
    })  # fmt: skip
    recipe = Recipe(kernel=kernel, d=6, seed=seed, features=("a", "x", "b"))
    model = certify_table(as_table(frame, header=True), recipe)
    # Coded afresh from the initial example and the picks, in another order.
    kept = model.examples.lines - 2
    few = prepare(as_table(frame.iloc[[kept[0], *kept[:0:-1]]], header=True), recipe)
    X, y = few.points(few.usable), few.labels
    balls = grow_balls(X[1:], y[1:], (X[0], y[0]), as_kernel(kernel), 6).balls
    assert few.encoding.width < model.encoding.width
    table = as_table(frame, header=True)
    points = few.encoding.points(few.encoding.values(table.columns[:3]))
    assert list(balls.predict(points)) == list(model.predict(table).codes)


@pytest.mark.parametrize(
    "kernel", ["custom", "anisotropic", as_kernel("custom") + as_kernel("rbf")]
)
def test_kernels_that_single_out_coordinates_are_refused_with_text(kernel):
    with pytest.raises(InputError, match="voids the certificate"):
        certify_table(as_table(orchard()), Recipe(kernel=kernel, features=("width", "soil")))


def test_the_bound_covers_the_risk_on_fresh_rows():
    test = as_table(orchard(4000, seed=99))
    for seed in range(10):
        model = certify_table(as_table(orchard(300, seed)), Recipe(standardise=True, seed=seed))
        assert model.certificate.holds_for(model.score(model.predict(test)).overall.error_rate)
        assert model.certificate.upper < 0.5


def test_a_setting_that_is_given_twice_must_agree():
    assert Recipe(d=5, settings={"d": 5}).chosen_learner().d == 5
    with pytest.raises(InputError, match="d is given twice, as 5 and as 9"):
        Recipe(d=5, settings={"d": 9})
