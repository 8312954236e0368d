"""Tuning a kernel ridge classifier by its leave-one-out scores, which have a closed form."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import solve_triangular

from gemviz.arrays import Flags, Floats, Ints
from gemviz.learners.hold_out.blend import Ridge, Shape, gaps, similarities
from gemviz.learners.hold_out.projection import Projection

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
        root = np.linalg.cholesky(table[:n_centres] + _JITTER * np.eye(n_centres))
        middle, shares = table.mean(axis=0), self.targets.mean(axis=0)
        features = solve_triangular(root, (table - middle).T, lower=True, check_finite=False).T
        spreads, axes = np.linalg.eigh(features.T @ features)
        spreads, features = np.maximum(spreads, 0), features @ axes
        # One column for each penalty.
        gains = 1 / (spreads[:, None] + _PENALTIES * max(spreads.sum() / n, _JITTER))
        leverages = np.square(features) @ gains + 1 / n
        pulls = features.T @ (self.targets - shares)
        misses = self.targets - shares - features @ (gains.T[:, :, None] * pulls)
        left_out = self.targets - misses / np.maximum(1 - leverages.T, 1e-12)[:, :, None]
        # A score that overshoots on the right side is no fault.
        faults = np.maximum(np.where(self.targets, 1 - left_out, left_out), 0)
        losses = np.square(faults).sum(axis=(1, 2)) / n
        best = int(losses.argmin())
        weights = solve_triangular(root.T, axes @ (gains[:, best, None] * pulls))
        ridge = Ridge(
            projection,
            shape,
            gamma,
            weights=tuple(map(tuple, weights.T.tolist())),
            intercepts=tuple((shares - middle @ weights).tolist()),
        )
        return Tuned(ridge, left_out[best], float(losses[best]))
