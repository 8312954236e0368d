"""Many roots at once, each from the side on which a bound is safe.

SciPy's vectorised solver would do, but importing it delays the app's first picture.
"""

from collections.abc import Callable

import numpy as np

from gemviz.arrays import Floats, Ints

# Values at the points x, for the problems numbered `which`.
Excess = Callable[[Floats, Ints], Floats]

_TOLERANCE = 1e-11
_MOST_STEPS = 200


def outer_root(excess: Excess, inside: Floats, step: Floats, limit: Floats) -> Floats:
    """Where `excess` turns positive, going from `inside` in the direction of `step`.

    `excess` is negative at `inside` and changes sign at most once before `limit`. The answer is
    the end of the final bracket at which it is positive, or `limit` if it never is.
    """
    everything = np.arange(len(inside))
    near, near_value = inside.copy(), excess(inside, everything)
    far, far_value = near.copy(), near_value.copy()
    step, floor, ceiling = step.copy(), np.minimum(inside, limit), np.maximum(inside, limit)
    while len(which := np.flatnonzero((far_value <= 0) & (far != limit))):
        near[which], near_value[which] = far[which], far_value[which]
        far[which] = np.clip(far[which] + step[which], floor[which], ceiling[which])
        far_value[which] = excess(far[which], which)
        step *= 2
    which = np.flatnonzero((far_value > 0) & (near_value <= 0))
    far[which] = _narrow(
        excess, which, near[which], near_value[which], far[which], far_value[which]
    )
    return far


def _narrow(excess: Excess, which: Ints, a: Floats, fa: Floats, b: Floats, fb: Floats) -> Floats:
    """False position with the Anderson–Björck correction. `b` is always the newest point."""
    outer = b.copy()
    places = np.arange(len(which))
    for _ in range(_MOST_STEPS):
        wide = np.abs(b - a) > 4 * _TOLERANCE
        places, a, fa, b, fb = places[wide], a[wide], fa[wide], b[wide], fb[wide]
        if not len(places):
            break
        least = _TOLERANCE / np.abs(b - a)
        with np.errstate(all="ignore"):
            share = np.where(np.isfinite(fa + fb), fb / (fb - fa), 0.5)
            x = b + (a - b) * np.clip(share, least, 1 - least)
            fx = excess(x, which[places])
            damping = 1 - fx / fb
        crossed = (fx > 0) != (fb > 0)
        a, fa = (
            np.where(crossed, b, a),
            np.where(crossed, fb, fa * np.where(damping > 0, damping, 0.5)),
        )
        b, fb = x, fx
        outer[places] = np.where(fx > 0, x, outer[places])
    return outer
