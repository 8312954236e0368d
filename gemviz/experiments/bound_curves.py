"""Four bounds on one scale, as k, N or β varies. No dataset is involved."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats
from gemviz.bounds import risk_interval, risk_upper_bound
from gemviz.bounds.arguments import LARGEST_COUNT
from gemviz.bounds.inversion import compression_bound, holdout_bound
from gemviz.fields import ChoiceField

AGAINST = ChoiceField(
    name="against",
    label="Curves against",
    help="The other two numbers stay as they are in the calculator.",
    default="k",
    options={"k": "Compression size k", "n": "Training examples N", "beta": "Chance of failure β"},
)
_POINTS = 120


@dataclass(frozen=True, eq=False)
class BoundCurves:
    """Arrays of one length, along which `against` varies. Entry `chosen` is the one asked for."""

    against: str
    chosen: int
    k: Floats
    n: Floats
    beta: Floats
    lower: Floats
    upper: Floats
    one_sided: Floats
    classical: Floats
    held_out: Floats  # for k errors on N test examples

    @property
    def x(self) -> Floats:
        return {"k": self.k, "n": self.n, "beta": self.beta}[self.against]


def bound_curves(against: str, k: int, n: int, beta: float) -> BoundCurves:
    """Vary one of "k", "n" and "beta" over a range around its value, and keep the other two."""
    risk_upper_bound(k, n, beta)  # refuses bad arguments before they shape the range
    values: dict[str, ArrayLike] = {"k": k, "n": n, "beta": beta}
    if AGAINST.parse(against) == "k":
        spread = np.linspace(0, min(n, max(3 * k, 20)), _POINTS).round()
    elif against == "n":
        spread = np.geomspace(max(k, n / 30, 1), min(30 * n, LARGEST_COUNT), _POINTS).round()
    else:
        spread = np.geomspace(min(beta, 1e-16), max(beta, 0.5), _POINTS)
    x = np.unique(np.append(spread, values[against]))
    chosen = int(np.flatnonzero(x == values[against])[0])
    ks, ns, betas = np.broadcast_arrays(*(values | {against: x}).values())
    theorems = *risk_interval(ks, ns, betas), risk_upper_bound(ks, ns, betas)
    baselines = compression_bound(ns, ks, 0, betas), holdout_bound(ns, ks, betas)
    return BoundCurves(against, chosen, ks, ns, betas, *theorems, *baselines)
