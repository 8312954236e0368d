"""Small seeded problems, with and without ties."""

from dataclasses import dataclass

import numpy as np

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
from gemviz.learners.gem.construction import grow_balls

# One kernel for each way in which a distance is worked out.
KERNELS = {
    "linear": Linear(),
    "lifted": Lifted(0.3),
    "monomials": Polynomial(2, 0.5),
    "power": Polynomial(7, 2.0),
    "rbf": RBF(0.7),
    "laplacian": Laplacian(0.7),
    "anisotropic": Anisotropic(3.0, 40.0),
    "cosine": Cosine(),
    "periodic": Periodic(3.0, 0.8),
    "formula": FeatureMap("sin(x1), exp(x1/3), tanh(x1)**3, (abs(x1) + 0.3)**x1"),
    "sum": Linear() + Periodic(3.0),
    "product": Lifted(0.1) * RBF(0.2),
    "decaying sum": RBF(0.3) + Laplacian(2.0),
    "decaying product": RBF(0.3) * Periodic(3.0),
    "function": FromFunction(lambda X, Y: (0.3 * X @ Y.T + 1) ** 2),
}


def examples(rng, n, tied, n_features=2, n_classes=2):
    """Tied inputs lie on a small grid, so that many repeat and many are equally far apart."""
    shape = (n, n_features)
    X = rng.integers(-2, 3, shape).astype(float) if tied else rng.uniform(-2, 2, shape)
    noisy = rng.random(n) < 0.3
    return X, np.where(noisy, rng.integers(n_classes, size=n), X[:, 0] > 0)


@dataclass
class Problem:
    """`X` and `y` hold n training rows and then some spare ones from the same distribution."""

    X: np.ndarray
    y: np.ndarray
    n: int
    initial: tuple
    d: int | None
    rng: np.random.Generator

    @property
    def training(self):
        return list(range(self.n))

    @property
    def spare(self):
        return list(range(self.n, len(self.y)))

    def run(self, rows, kernel):
        return grow_balls(self.X[rows], self.y[rows], self.initial, kernel, self.d)


def problems(count, tied, most_rows=14):
    for seed in range(count):
        rng = np.random.default_rng(seed)
        n = int(rng.integers(most_rows + 1))
        X, y = examples(rng, n + 7, tied, rng.integers(1, 4), rng.integers(2, 4))
        d = None if rng.random() < 0.5 else int(rng.integers(1, 7))
        yield Problem(X[1:], y[1:], n, (X[0], int(y[0])), d, rng)


def same_balls(first, second):
    names = ("centres", "edges", "labels")
    return all(np.array_equal(getattr(first, name), getattr(second, name)) for name in names)
