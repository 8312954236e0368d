"""How far a kernel finds each part of the plane from one centre. Nothing is fitted."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gemviz.arrays import Flags, Floats
from gemviz.balls.space import embed, embed_where_defined
from gemviz.data.sample import Sample, Window
from gemviz.kernels import Kernel

GRID_SIDE = 81


@dataclass(frozen=True, eq=False)
class DistanceMap:
    """Distances from `centre`. Grids have a row for each of `up`, and NaN where K is undefined.

    Attributes
    ----------
    distance : ‖φ(x) − φ(centre)‖.
    nearer : the share of the window that is nearer to the centre. Unlike the distance, it does
        not level off, so its contours can be drawn for any kernel.
    label, held : the class of the nearest example (None without examples), and how many the
        largest ball of that class holds.
    edge : the row of the sample's `points` that stops that ball; None if there is no other class.
    overshoot : negative inside the ball, and 0 on its boundary; None if it has none.
    """

    centre: Floats
    across: Floats
    up: Floats
    distance: Floats
    nearer: Floats
    label: int | None
    held: int
    edge: int | None
    overshoot: Floats | None


@lru_cache(maxsize=16)
def _embedded_grid(window: Window, kernel: Kernel) -> tuple[Floats, Floats, Floats, Flags]:
    across = np.linspace(window.left, window.right, GRID_SIDE)
    up = np.linspace(window.bottom, window.top, GRID_SIDE)
    points, defined = embed_where_defined(kernel, np.reshape(np.meshgrid(across, up), (2, -1)).T)
    return across, up, points[:, defined], defined


def distance_map(sample: Sample, kernel: Kernel, centre: Floats) -> DistanceMap:
    across, up, grid, defined = _embedded_grid(sample.window, kernel)
    metric, origin = kernel.metric(2), embed(kernel, centre[None])

    def on_grid(values: Floats) -> Floats:
        filled = np.full(len(defined), np.nan)
        filled[defined] = values
        return filled.reshape(GRID_SIDE, GRID_SIDE)

    separations = metric.separation(grid, origin)
    label, held, edge, overshoot = None, len(sample.labels), None, None
    if held:
        to_examples = metric.separation(embed(kernel, sample.points), origin)
        label = int(sample.labels[np.argmin(to_examples)])
        if len(others := np.flatnonzero(sample.labels != label)):
            edge = int(others[np.argmin(to_examples[others])])
            held = int(np.sum(to_examples < to_examples[edge]))
            if (reach := np.sqrt(to_examples[edge])) > 0:
                overshoot = on_grid(np.sqrt(separations) / reach - 1)
    distance = on_grid(np.sqrt(metric.distance(grid, origin)))
    nearer = on_grid(np.sort(separations).searchsorted(separations) / max(len(separations), 1))
    return DistanceMap(centre, across, up, distance, nearer, label, held, edge, overshoot)
