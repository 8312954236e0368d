"""The interval of Theorem 2 for every k."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc, betaln

from benchmarks.rows import Row, speed_up
from benchmarks.timing import require_same, timed
from gemviz.bounds import risk_interval

_N, _BETA = 500, 1e-4


def _plain_interval(k: int, n: int, beta: float) -> tuple[float, float]:
    """Equation (2) in its binomial form, with scalar special functions and no overhead."""
    log_choose = -np.log(n + 1) - betaln(k + 1, n - k + 1)

    def excess(risk: float) -> float:
        at_n = betainc(k + 1, n - k, risk) if k < n else 0.0
        beyond = betainc(k + 1, 4 * n + 1 - k, risk) - betainc(k + 1, n + 1 - k, risk)
        pmf = np.exp(log_choose + k * np.log(risk) + (n - k) * np.log1p(-risk))
        return float(beta / 2 * at_n + beta / 6 * beyond - n * risk * pmf)

    inside = min(max(k, 0.01), n - 0.01) / n
    # Much further down, both sides of the equation underflow.
    low, high = inside * max(1e-6, 1e-100 ** (1 / (k + 1))), 1 - 1e-15
    lower = brentq(excess, low, inside) if excess(low) > 0 else 0.0
    return lower, brentq(excess, inside, high) if k < n else 1.0


def both_curves() -> Iterator[Row]:
    ours = timed(lambda: risk_interval(np.arange(_N + 1), _N, _BETA), repeats=9)
    plain = timed(lambda: [_plain_interval(k, _N, _BETA) for k in range(_N + 1)], repeats=9)
    require_same("the bounds", np.allclose(ours.result, np.transpose(plain.result), rtol=1e-7))
    what = f"Both bound curves for every k, N = {_N}"
    yield speed_up(what, "One `scipy.optimize.brentq` a root", ours.seconds, plain.seconds, 5)
