"""What stands in for gemviz/special.py in the browser, where there is no SciPy.

`gammaln`, `betainc` and `betaincc` take only whole numbers, as the bounds give them.
"""

import math
from functools import cache

import numpy as np

from gemviz.arrays import Floats, Ints

_TERMS_PER_ROUND = 32
_EPSILON = float(np.finfo(float).eps)


def log_expit(x: Floats) -> Floats:
    return np.asarray(-np.logaddexp(0, -x))


def expit(x: Floats) -> Floats:
    small = np.exp(-np.abs(x))
    return np.asarray(np.where(x < 0, small, 1) / (1 + small))


def logit(p: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(p) - np.log1p(-p))


def log_softmax(x: Floats, axis: int | None = None) -> Floats:
    shifted = x - np.max(x, axis, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis, keepdims=True)))


def softmax(x: Floats, axis: int | None = None) -> Floats:
    weights = np.exp(x - np.max(x, axis, keepdims=True))
    return np.asarray(weights / weights.sum(axis, keepdims=True))


def xlogy(x: Floats, y: Floats) -> Floats:
    return np.asarray(x * np.log(np.where(x == 0, 1, y)))


def xlog1py(x: Floats, y: Floats) -> Floats:
    return np.asarray(x * np.log1p(np.where(x == 0, 0, y)))


def rel_entr(x: Floats, y: Floats) -> Floats:
    return xlogy(x, x) - xlogy(x, y)


def ndtri(p: Floats) -> Floats:
    from statistics import NormalDist  # slow to import, and the first picture does not need it

    return np.reshape([*map(NormalDist().inv_cdf, p.ravel().tolist())], p.shape)


@cache
def _log_factorials(bits: int) -> Floats:
    return np.array([*map(math.lgamma, range(1, 2**bits + 1))])


def gammaln(n: Floats | Ints) -> Floats:
    places = np.asarray(n, dtype=np.intp) - 1
    return _log_factorials(int(places.max(initial=1)).bit_length())[places]


def betainc(a: Floats, b: Floats, x: Floats) -> Floats:
    return _at_least(a, a + b - 1, x, 1 - x)


def betaincc(a: Floats, b: Floats, x: Floats) -> Floats:
    return _at_least(b, a + b - 1, 1 - x, x)


def _at_least(j: Floats, n: Floats, p: Floats, q: Floats) -> Floats:
    """P{Bin(n, p) ≥ j}, rounded down, which moves each of the scenario bounds outwards."""
    # Terms fall away from the mean, so below it the other tail is the one to add up.
    below = j < (n + 1) * p
    j, p, q = np.where(below, n - j + 1, j), np.where(below, q, p), np.where(below, p, q)
    with np.errstate(divide="ignore"):
        logs = np.array(
            [gammaln(n + 1), -gammaln(j + 1), -gammaln(n - j + 1), xlogy(j, p), xlogy(n - j, q)]
        )
    total, term, going = np.ones_like(p), np.ones_like(p), np.arange(len(p))
    steps = np.arange(_TERMS_PER_ROUND)
    while len(going):
        counts = j[going, None] + steps
        ratios = (n[going, None] - counts) / (counts + 1) * (p[going] / q[going])[:, None]
        terms = term[going, None] * np.cumprod(ratios, axis=1)
        total[going] += terms.sum(axis=1)
        term[going], steps = terms[:, -1], steps + _TERMS_PER_ROUND
        going = going[term[going] > _EPSILON * total[going] / 100]
    tail = np.exp(logs.sum(axis=0)) * total
    # The logarithms cancel by about this much, here and on the other side of a bound's equation.
    error = 8 * _EPSILON * (np.abs(logs).sum(axis=0, where=np.isfinite(logs)) + n + 10)
    return np.asarray(np.where(below, 1 - tail * (1 + error), tail) * (1 - error))
