"""A kernel's geometry: a sample in its feature space, and its distances from one centre.

The feature space gets at most three axes. With more coordinates, these are the principal components
of the examples, from the kernel's distances (classical scaling), so that any kernel has them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gemviz.arrays import Flags, Floats
from gemviz.data.sample import Sample, Window
from gemviz.kernels import Anisotropic, Cosine, FeatureMap, Kernel, Lifted, Linear, Polynomial
from gemviz.kernels.base import embed, embed_where_defined
from gemviz.kernels.metrics import Euclidean
from gemviz.learners.balls import Balls
from gemviz.learners.owners import Screen

MOST_AXES = 3
# A sample is in random order, so its first rows stand for all of it.
MOST_DRAWN = 2000
_MOST_LANDMARKS = 300
_SURFACE_SIDE = 41
# A share of the spread that is rounding, and no direction.
_NEGLIGIBLE = 1e-9

# Rows of inputs to shape (axes, n), with NaN where the kernel is undefined.
Placing = Callable[[Floats], Floats]
GRID_SIDE = 81


def _coordinate_names(kernel: Kernel, sample: Sample, count: int) -> list[str]:
    match kernel:
        case Linear():
            return list(sample.features)
        case Lifted(weight=weight):
            return [*sample.features, "‖x‖²" if weight == 1 else f"{weight:g}·‖x‖²"]
        case FeatureMap():
            return kernel.coordinate_names
        case Polynomial(degree=2, offset=0):
            return ["x₁²", "√2·x₁x₂", "x₂²"]
        case Cosine():
            return ["x₁/‖x‖", "x₂/‖x‖"]
        case Anisotropic():
            return ["Along the long axis, shrunk", "Across it"]
    return [f"Coordinate {number}" for number in range(1, count + 1)]


def _explicit_placing(kernel: Kernel, weights: Floats) -> Placing:
    def place(X: Floats) -> Floats:
        points, defined = embed_where_defined(kernel, X)
        return np.where(defined, points, np.nan) * np.sqrt(weights)[:, None]

    return place


def principal_placing(
    kernel: Kernel, examples: Floats, most_axes: int, most_landmarks: int
) -> tuple[Placing, Floats, float]:
    """The placing, the examples' places, and the share of their squared spread that it loses.

    The axes are the principal components of the first few examples.
    """
    metric, embedded = kernel.metric(examples.shape[1]), embed(kernel, examples)
    landmarks = embedded[:, :most_landmarks]

    def measure(points: Floats) -> Floats:
        if not isinstance(metric, Euclidean):
            return metric.distances_to(points)(landmarks)
        screen = Screen.around(metric, landmarks)  # far quicker, and exact enough for a picture
        return screen.probes(landmarks).T @ screen.targets(points)

    def distances(X: Floats) -> Floats:
        points, defined = embed_where_defined(kernel, X)
        table = np.full((landmarks.shape[1], len(X)), np.nan)
        table[:, defined] = measure(points[:, defined])
        return table

    table = measure(embedded)
    among = table[:, :most_landmarks]
    means = among.mean(axis=1, keepdims=True)
    variances, directions = np.linalg.eigh((means + means.T - among - means.mean()) / 2)
    kept = np.flatnonzero(variances > _NEGLIGIBLE * variances[-1])[::-1][:most_axes]
    if not len(kept):
        return lambda X: np.zeros((1, len(X))), np.zeros((1, len(examples))), 0.0
    axes = directions[:, kept] / np.sqrt(variances[kept])
    # An eigenvector's sign is arbitrary. Fixing it keeps the picture still as a slider moves.
    axes *= np.where(axes[0] < 0, -1, 1)

    def project(table: Floats) -> Floats:
        return np.asarray(axes.T @ (means - table) / 2)

    places, spread = project(table), np.sum(table.mean(axis=0) - means.mean() / 2)
    lost = float(1 - np.square(places).sum() / spread)
    return lambda X: project(distances(X)), places, lost if lost > 10 * _NEGLIGIBLE else 0.0


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """Arrays have a row for each of `names`.

    Attributes
    ----------
    points : the first `MOST_DRAWN` examples.
    surface : the image of a square grid over the plane.
    projected : whether the axes are principal components, and not φ's own coordinates.
    lost : the share of the examples' squared spread that lies along other directions.
    """

    names: list[str]
    points: Floats
    surface: Floats
    projected: bool
    lost: float
    place: Placing


@lru_cache(maxsize=16)
def feature_space(sample: Sample, kernel: Kernel) -> FeatureSpace:
    examples, metric = sample.points[:MOST_DRAWN], kernel.metric(2)
    count = len(embed(kernel, examples))
    if isinstance(metric, Euclidean) and count <= MOST_AXES:
        place = _explicit_placing(kernel, np.array(metric.weights or (1.0,) * count))
        names, projected, lost = _coordinate_names(kernel, sample, count), False, 0.0
        points = place(examples)
    else:
        place, points, lost = principal_placing(kernel, examples, MOST_AXES, _MOST_LANDMARKS)
        names, projected = [f"Component {axis + 1}" for axis in range(len(points))], True
    surface = place(sample.window.grid(_SURFACE_SIDE))
    return FeatureSpace(
        names=names,
        points=points,
        surface=surface.reshape(-1, _SURFACE_SIDE, _SURFACE_SIDE),
        projected=projected,
        lost=lost,
        place=place,
    )


@dataclass(frozen=True, eq=False)
class PlacedBall:
    """One ball on the axes of a feature space.

    Attributes
    ----------
    edge : the example on its boundary; None for an infinite ball.
    radius : None if it is infinite, or if the axes lose so much that a sphere would mislead.
    inside : which of the space's `points` it contains.
    """

    label: int
    centre: Floats
    edge: Floats | None
    radius: float | None
    inside: Flags

    @classmethod
    def of(cls, space: FeatureSpace, sample: Sample, balls: Balls, number: int) -> "PlacedBall":
        centre = space.place(balls.centres[[number]])[:, 0]
        edge = radius = None
        if number < len(balls.edges):
            edge = space.place(balls.edges[[number]])[:, 0]
            radius = None if space.lost else float(np.linalg.norm(edge - centre))
        separations = balls.metric.separation(
            embed(balls.kernel, sample.points[:MOST_DRAWN]), balls.embedded_centres[:, [number]]
        )
        inside = separations < balls.reaches[number]
        return cls(int(balls.labels[number]), centre, edge, radius, inside)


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
    places = window.grid(GRID_SIDE)
    across, up = places[:GRID_SIDE, 0], places[::GRID_SIDE, 1]
    points, defined = embed_where_defined(kernel, places)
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
