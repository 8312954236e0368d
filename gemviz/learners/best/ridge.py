"""Tuning kernel classifiers by their leave-one-out scores, which have a closed form.

scikit-learn's `RidgeCV` and `SVC` give much the same bounds here, in two to three times the time.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import solve_triangular

from gemviz.arrays import Flags, Floats, Ints
from gemviz.learners.best.blend import Ridge, Shape, gaps, similarities
from gemviz.learners.projection import Projection

# Each γ is in units of one over the mean gap between rows, and each penalty in the kernel's spread.
_GRID: tuple[tuple[Shape, float], ...] = (("rbf", 0.1), ("rbf", 0.6), ("rbf", 3.0))
_LAPLACIAN: tuple[Shape, float] = ("laplacian", 0.5)
_PENALTIES = np.logspace(-5, 1.5, 14)
_SHARPER, _MOST_SHARPENINGS = 3.0, 3
_PILOT_ROWS = 300
_JITTER = 1e-8
# The Laplacian kernel has no matrix product to speed it up.
_MOST_LAPLACIAN_COLUMNS = 200


@dataclass(frozen=True, eq=False)
class Tuned:
    """`left_out` holds each row's scores from a fit on all the other rows."""

    ridge: Ridge
    left_out: Floats
    loss: float


@dataclass(frozen=True, eq=False)
class RidgeProblem:
    """Rows to learn from, in a random order. The first `n_centres` carry the kernel."""

    points: Floats
    labels: Ints
    n_centres: int

    @cached_property
    def classes(self) -> Ints:
        return np.unique(self.labels)

    @cached_property
    def targets(self) -> Flags:
        return np.asarray(self.labels[:, None] == self.classes)

    @property
    def centres(self) -> Floats:
        return self.points[: self.n_centres]

    def first(self, count: int) -> Self:
        return replace(self, points=self.points[:count], labels=self.labels[:count])

    def errors(self, tuned: Tuned) -> int:
        """The rows that it labels wrongly when they are left out."""
        return int(np.sum(self.classes[tuned.left_out.argmax(axis=1)] != self.labels))

    def kernels(self, projection: Projection) -> list[tuple[Shape, float]]:
        """The shapes and values of γ to try."""
        seen = projection(self.points)
        upright = not projection.axes and seen.shape[1] <= _MOST_LAPLACIAN_COLUMNS
        grid = (*_GRID, _LAPLACIAN) if upright else _GRID
        units = {shape: float(gaps(shape, seen, seen).mean()) or 1.0 for shape in dict(grid)}
        return [(shape, gamma / units[shape]) for shape, gamma in grid]

    def tune(self, projection: Projection) -> Tuned:
        """The kernel is chosen on a few rows, and then sharpened while all the rows gain by it."""
        pilot = self.first(_PILOT_ROWS)
        kernels = pilot.kernels(projection)
        tried = (pilot.solve(projection, *kernel) for kernel in kernels)
        best = min(tried, key=lambda tuned: tuned.loss)
        if len(self.labels) > _PILOT_ROWS:
            best = self.solve(projection, best.ridge.shape, best.ridge.gamma)
        elif best.ridge.gamma < max(gamma for shape, gamma in kernels if shape == "rbf"):
            return best
        for _ in range(_MOST_SHARPENINGS):
            sharper = self.solve(projection, best.ridge.shape, best.ridge.gamma * _SHARPER)
            if sharper.loss >= best.loss:
                break
            best = sharper
        return best

    def solve(self, projection: Projection, shape: Shape, gamma: float) -> Tuned:
        """Ridge regression of 0s and 1s on Nyström's features. One decomposition tries every
        penalty. It is exact kernel ridge regression when every row is a centre."""
        points = projection(self.points)
        table = similarities(shape, gamma, points, points[: self.n_centres])
        n, n_centres = table.shape
        cholesky = np.linalg.cholesky(table[:n_centres] + _JITTER * np.eye(n_centres))
        middle, shares = table.mean(axis=0), self.targets.mean(axis=0)
        features = solve_triangular(cholesky, (table - middle).T, lower=True, check_finite=False).T
        eigenvalues, axes = np.linalg.eigh(features.T @ features)
        eigenvalues, features = np.maximum(eigenvalues, 0), features @ axes
        # One column for each penalty.
        shrinkage = 1 / (eigenvalues[:, None] + _PENALTIES * max(eigenvalues.sum() / n, _JITTER))
        leverages = np.square(features) @ shrinkage + 1 / n
        Xty = features.T @ (self.targets - shares)
        residuals = self.targets - shares - features @ (shrinkage.T[:, :, None] * Xty)
        left_out = self.targets - residuals / np.maximum(1 - leverages.T, 1e-12)[:, :, None]
        # A score that overshoots on the right side is no fault.
        hinges = np.maximum(np.where(self.targets, 1 - left_out, left_out), 0)
        losses = np.square(hinges).sum(axis=(1, 2)) / n
        best = int(losses.argmin())
        weights = solve_triangular(cholesky.T, axes @ (shrinkage[:, best, None] * Xty))
        ridge = Ridge(
            projection,
            shape,
            gamma,
            weights=tuple(map(tuple, weights.T.tolist())),
            intercepts=tuple((shares - middle @ weights).tolist()),
        )
        return Tuned(ridge, left_out[best], float(losses[best]))


# In the kernel's spread. A constant added to the kernel stands for the intercept.
_MARGIN_PENALTIES, _CONSTANT = np.logspace(1, -5, 7), 10.0
_LEAST_SPREAD = 1e-3
_MOST_STEPS = 8
_MARGIN_PILOT_ROWS = 150
# The work grows with the classes, and with the cube of the rows that are hard to label.
_MOST_CLASSES, _MOST_ERROR = 5, 0.12
# So that one wild row does not choose the penalty.
_WORST_FAULT = 1.5


def with_margin(problem: RidgeProblem, plain: Tuned) -> Tuned:
    """A margin fit on the centres, if its loss is below that of `plain`; or else `plain`.

    It is an SVM with a squared hinge. Plain ridge regression also pulls back the rows that it
    gets right by far, which bends a crisp boundary.
    """
    error = problem.errors(plain) / len(problem.labels)
    if len(problem.classes) > _MOST_CLASSES or error > _MOST_ERROR:
        return plain
    view, centres, targets = plain.ridge.projection, problem.centres, problem.targets
    pilot = centres[:_MARGIN_PILOT_ROWS]
    tried = (
        fit_margin(pilot, targets[: len(pilot)], view, *kernel)
        for kernel in problem.first(_MARGIN_PILOT_ROWS).kernels(view)
    )
    best = min(tried, key=lambda tuned: tuned.loss)
    if len(centres) > len(pilot):
        kernel = best.ridge.shape, best.ridge.gamma
        best = fit_margin(centres, targets[: len(centres)], view, *kernel)
    return best if best.loss < plain.loss else plain


def fit_margin(rows: Floats, targets: Flags, view: Projection, shape: Shape, gamma: float) -> Tuned:
    """Each class against the rest. The penalty falls for as long as the loss does."""
    points = view(rows)
    table = similarities(shape, gamma, points, points)
    spread = max(1 - table.mean(), _LEAST_SPREAD)
    table += _CONSTANT * spread
    signs = np.where(targets.T, 1.0, -1.0)
    # Of two classes, one's scores mirror the other's.
    two = len(signs) == 2
    insides = np.ones((1 if two else len(signs), len(rows)), dtype=bool)
    path: list[Tuned] = []
    for penalty in _MARGIN_PENALTIES * spread:
        found = [solve(table, *each, penalty) for each in zip(signs, insides, strict=False)]
        weights, left_out = np.array(found).transpose(1, 0, 2)
        insides = weights != 0
        if two:
            weights, left_out = np.vstack([weights, -weights]), np.vstack([left_out, -left_out])
        # Halved, from the scale of −1 and 1 to that of 0 and 1.
        faults = np.clip((1 - signs * left_out) / 2, 0, _WORST_FAULT)
        intercepts = (1 + _CONSTANT * spread * weights.sum(axis=1)) / 2
        halves = tuple(map(tuple, (weights / 2).tolist()))
        ridge = Ridge(view, shape, gamma, halves, tuple(intercepts.tolist()))
        path.append(Tuned(ridge, (1 + left_out.T) / 2, float(np.square(faults).sum() / len(rows))))
        if len(path) > 2 and path[-1].loss > path[-2].loss:
            break
    return min(path, key=lambda tuned: tuned.loss)


def solve(table: Floats, signs: Floats, inside: Flags, penalty: float) -> tuple[Floats, Floats]:
    """Newton's method from a guess of the rows `inside` the margin. It gives each row's weight,
    and its score when it is left out, supposing that no other row then crosses the margin."""
    for _ in range(_MOST_STEPS):
        used, weights = inside, np.zeros(len(signs))
        inverse = np.linalg.inv(table[np.ix_(used, used)] + penalty * np.eye(used.sum()))
        weights[used] = inverse @ signs[used]
        scores = table @ weights
        inside = signs * scores < 1
        if (inside == used).all() or not inside.any():
            break
    scores[used] = signs[used] - weights[used] / inverse.diagonal()
    return weights, scores
