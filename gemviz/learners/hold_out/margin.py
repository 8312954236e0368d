"""Kernel ridge regression on only the rows inside the margin: an SVM with a squared hinge.

Plain ridge regression also pulls back the rows that it gets right by far, which bends a crisp
boundary.
"""

import numpy as np

from gemviz.arrays import Flags, Floats
from gemviz.learners.hold_out.blend import Ridge, Shape, similarities
from gemviz.learners.hold_out.projection import Projection
from gemviz.learners.hold_out.ridge import RidgeProblem, Tuned

# In the kernel's spread. A constant added to the kernel stands for the intercept.
_PENALTIES, _CONSTANT = np.logspace(1, -5, 7), 10.0
_LEAST_SPREAD = 1e-3
_MOST_STEPS = 8
_PILOT_ROWS = 150
# The work grows with the classes, and with the cube of the rows that are hard to label.
_MOST_CLASSES, _MOST_ERROR = 5, 0.12
# So that one wild row does not choose the penalty.
_WORST_FAULT = 1.5


def with_margin(problem: RidgeProblem, plain: Tuned) -> Tuned:
    """A margin fit on the centres, if its loss is below that of `plain`; or else `plain`."""
    error = problem.errors(plain) / len(problem.labels)
    if len(problem.classes) > _MOST_CLASSES or error > _MOST_ERROR:
        return plain
    view, centres, targets = plain.ridge.projection, problem.centres, problem.targets
    pilot = centres[:_PILOT_ROWS]
    tried = (
        fit_margin(pilot, targets[: len(pilot)], view, *kernel)
        for kernel in problem.first(_PILOT_ROWS).kernels(view)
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
    for penalty in _PENALTIES * spread:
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
