"""Each kernel against its textbook K(x, y), worked out to 150 digits."""

from itertools import product

import mpmath as mp
import numpy as np
import pytest

from gemviz.kernels import (
    RBF,
    Anisotropic,
    Cosine,
    FeatureMap,
    FromFunction,
    Laplacian,
    Lifted,
    Linear,
    Periodic,
    Polynomial,
)
from gemviz.kernels.base import embed
from gemviz.learners.gem.construction import grow_balls
from tests.learners.gem.samples import KERNELS, examples


def gaps(x, y):
    return [a - b for a, b in zip(x, y, strict=True)]


def lifted(x, y):
    return mp.fdot(x, y) + mp.fdot(x, x) * mp.fdot(y, y) / 4


def rbf(x, y):
    return mp.exp(-mp.fdot(gaps(x, y), gaps(x, y)) / 4)


def laplacian(x, y):
    return mp.exp(-mp.fsum(gaps(x, y), absolute=True) / 2)


def periodic(x, y):
    return mp.exp(-2 * mp.fsum(mp.sin(mp.pi * gap / 3) ** 2 for gap in gaps(x, y)))


def anisotropic(x, y):
    """The plain product, with the part along the long axis shrunk by stretch²."""
    axis = [mp.cos(mp.radians(40)), mp.sin(mp.radians(40))] + [0] * (len(x) - 2)
    return mp.fdot(x, y) - (1 - mp.mpf(1) / 9) * mp.fdot(x, axis) * mp.fdot(y, axis)


def polynomial(degree, offset):
    return Polynomial(degree, offset), lambda x, y: (mp.fdot(x, y) + offset) ** degree


SIMPLE = {
    "linear": (Linear(), mp.fdot),
    "lifted": (Lifted(0.5), lifted),
    "rbf": (RBF(0.25), rbf),
    "laplacian": (Laplacian(0.5), laplacian),
    "periodic": (Periodic(3.0, 2.0), periodic),
    "anisotropic": (Anisotropic(3.0, 40.0), anisotropic),
    "cosine": (Cosine(), lambda x, y: mp.fdot(x, y) / mp.norm(x) / mp.norm(y)),
    "formula": (
        FeatureMap("x1*x2, sin(x2)"),
        lambda x, y: x[0] * x[1] * y[0] * y[1] + mp.sin(x[1]) * mp.sin(y[1]),
    ),
    **{f"polynomial {p}, {c}": polynomial(p, c) for p, c in product((1, 2, 3, 6), (0.0, 2.5))},
}
FUNCTION = {"function": (FromFunction(lambda X, Y: X @ Y.T), mp.fdot)}


def added(first, second):
    return first[0] + second[0], lambda x, y: first[1](x, y) + second[1](x, y)


def multiplied(first, second):
    return first[0] * second[0], lambda x, y: first[1](x, y) * second[1](x, y)


PARTS = SIMPLE | FUNCTION
PAIRS = [
    ("linear", "lifted"),
    ("lifted", "rbf"),
    ("periodic", "linear"),
    ("rbf", "laplacian"),
    ("polynomial 6, 2.5", "cosine"),
    ("function", "rbf"),
]
DECAYING_SUM = added(SIMPLE["rbf"], SIMPLE["laplacian"])
TEXTBOOK = {
    **PARTS,
    **{f"{a} + {b}": added(PARTS[a], PARTS[b]) for a, b in PAIRS},
    **{f"{a} × {b}": multiplied(PARTS[a], PARTS[b]) for a, b in PAIRS},
    "three decays added": added(SIMPLE["periodic"], DECAYING_SUM),
    "two sums multiplied": multiplied(DECAYING_SUM, DECAYING_SUM),
    "linear × a sum": multiplied(SIMPLE["linear"], DECAYING_SUM),
}


def textbook(K, X):
    """The matrices of K and of the squared distances in feature space."""
    with mp.workdps(150):
        rows = [[mp.mpf(value) for value in row] for row in X.tolist()]
        gram = np.array([[K(x, y) for y in rows] for x in rows])
        distances = gram.diagonal()[:, None] + gram.diagonal() - 2 * gram
        return gram.astype(float), distances.astype(float)


def distances_between(kernel, X):
    points = embed(kernel, X)
    return kernel.metric(X.shape[1]).distance(points[:, :, None], points[:, None, :])


@pytest.mark.parametrize("n_features", [2, 5])
@pytest.mark.parametrize("name", TEXTBOOK)
def test_values_and_distances_match_the_textbook(name, n_features):
    kernel, K = TEXTBOOK[name]
    X = np.random.default_rng(0).uniform(-2, 2, (6, n_features))
    gram, distances = textbook(K, X)
    np.testing.assert_allclose(distances_between(kernel, X), distances, rtol=1e-11)
    np.testing.assert_allclose(kernel(X, X[:4]), gram[:, :4], rtol=1e-8)


@pytest.mark.parametrize("name", [name for name in TEXTBOOK if "function" not in name])
def test_distances_do_not_cancel_near_1e8(name):
    """The inputs themselves resolve 1e-8 there. The kernel trick would keep no digit."""
    kernel, K = TEXTBOOK[name]
    X = 1e8 + np.random.default_rng(0).uniform(-5, 5, (6, 2))
    np.testing.assert_allclose(distances_between(kernel, X), textbook(K, X)[1], rtol=1e-5)


@pytest.mark.parametrize("name", [name for name in TEXTBOOK if "function" not in name])
def test_separations_rank_points_as_exact_distances_do_even_where_floats_saturate(name):
    kernel, K = TEXTBOOK[name]
    X = np.random.default_rng(1).uniform(-40, 40, (25, 2))
    points = embed(kernel, X)
    separations = kernel.metric(2).separation(points, points[:, :1])
    with mp.workdps(150):
        centre, *_ = rows = [[mp.mpf(value) for value in row] for row in X.tolist()]
        # The constant K(c, c) is left out, and with it any K(x, x) that equals it.
        exact = [(K(x, x) - K(centre, centre)) - 2 * K(x, centre) for x in rows]
    assert np.argsort(separations).tolist() == np.argsort(exact).tolist()


@pytest.mark.parametrize("n_features", [2, 30])
@pytest.mark.parametrize("name", KERNELS)
def test_a_distance_depends_on_its_two_points_alone(name, n_features):
    kernel = KERNELS[name]
    X = np.random.default_rng(2).uniform(-3, 3, (67, n_features))
    X[:4, 0] = 2.0, 0.5, -1.0, 1.0  # exponents for which NumPy has short cuts
    metric, points = kernel.metric(n_features), embed(kernel, X)
    together = metric.separation(points, points[:, -1:])
    centre = embed(kernel, X[-1:])
    alone = [metric.separation(embed(kernel, x[None]), centre)[0] for x in X]
    assert together.tolist() == alone
    in_blocks = metric.separation(points[:, :64].reshape(len(points), 4, 16), centre[:, :, None])
    assert in_blocks.ravel().tolist() == alone[:64]
    other_layout = embed(kernel, np.asfortranarray(X)[::-1])
    assert metric.separation(other_layout, centre)[::-1].tolist() == alone
    assert alone[-1] == 0


@pytest.mark.parametrize("name", [name for name in KERNELS if name != "function"])
def test_a_value_depends_on_its_two_points_alone(name):
    kernel, X = KERNELS[name], np.random.default_rng(2).uniform(-3, 3, (19, 6))
    assert kernel(X, X[:3])[:, 1].tolist() == [kernel([x], X[1:2]).item() for x in X]


def test_tiny_values_keep_their_digits():
    assert RBF(2.0)([[0.0]], [[10.0]]).item() == pytest.approx(np.exp(-200), rel=1e-12, abs=0)
    assert Linear()([[1e9]], [[1e-9]]).item() == pytest.approx(1, rel=1e-12)


def test_a_function_that_rounds_by_batch_still_keeps_blockers_out_of_their_balls():
    kernel = FromFunction(lambda X, Y: X @ Y.T * (1 + 1e-7 * np.sin(len(X))))
    X, y = examples(np.random.default_rng(3), 200, tied=False)
    run = grow_balls(X[1:], y[1:], (X[0], int(y[0])), kernel)
    assert run.balls.owners(X[1:]).tolist() == run.removed_by.tolist()


@pytest.mark.parametrize("gamma", [1e-300, 1e-6, 1.0, 1e6, 1e300])
def test_rbf_gives_the_linear_classifier_whatever_gamma(gamma):
    X, y = examples(np.random.default_rng(4), 200, tied=False)
    runs = [grow_balls(X[1:], y[1:], (X[0], int(y[0])), k) for k in (Linear(), RBF(gamma))]
    assert runs[0].blockers.tolist() == runs[1].blockers.tolist()


def test_cosine_sends_the_origin_to_the_origin_and_survives_extreme_lengths():
    X = np.array([[0.0, 0.0], [3e200, 4e200], [3e-200, 4e-200]])
    np.testing.assert_allclose(embed(Cosine(), X).T, [[0, 0], [0.6, 0.8], [0.6, 0.8]])


def test_inputs_whole_periods_apart_coincide():
    assert not distances_between(Periodic(2.5), np.array([[0.5], [-2.0], [1e8 + 0.5]])).any()
