"""Which ball is the first to contain each point.

Boxes around blocks of points, or a matrix product, spare most distance computations. They only
rule points in or out with a margin. Every close decision is made by the metric on the point itself,
so the results are exactly those of a plain scan.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gemviz.arrays import Flags, Floats, Ints
from gemviz.kernels.metrics import Metric

BLOCK_SIZE = 256
# Beyond this many coordinates a ball touches nearly every box.
_MOST_COORDINATES = 20
# Exceeds the tie tolerance, and any rounding by which exp and log fall short of monotone.
_BOX_MARGIN = 1e-9
_FAN_OUT = 4
# Relative to the squared norms. Exceeds the tie tolerance and the rounding of 1e5 terms.
_SCREEN_MARGIN = 1e-10
# Squares below this have lost digits to underflow.
_UNDERFLOW = 1e-290
NO_BALL = -1
# Ordering the points costs about as much as scanning them for this many balls.
_FEWEST_BALLS_FOR_BLOCKS = 24
_FEWEST_POINTS_FOR_BLOCKS = 4096
_FEWEST_BALLS_FOR_SCREEN = 8
_BALLS_PER_BATCH = 64  # so that their numbers fit in a byte
_POINTS_PER_CHUNK = 32_768
_POINTS_PER_PRODUCT, _BALLS_PER_PRODUCT = 2048, 64


def suits_blocks(metric: Metric, points: Floats) -> bool:
    return metric.monotone and len(points) <= _MOST_COORDINATES


def kd_order(points: Floats, rows: Ints, size: int = BLOCK_SIZE) -> Ints:
    """`rows`, reordered so that each run of `size` is compact."""
    n_blocks = -(-len(rows) // size)
    if n_blocks <= 1:
        return rows
    subsample = points[:, rows[:: max(1, len(rows) // 64)]]
    widest = np.argmax(np.ptp(subsample, axis=1))
    ordered = rows[np.argsort(points[widest].take(rows))]
    if n_blocks <= 3:
        return ordered
    step = size * -(-n_blocks // (_FAN_OUT if n_blocks > 8 else 2))
    parts = (ordered[start : start + step] for start in range(0, len(rows), step))
    return np.concatenate([kd_order(points, part, size) for part in parts])


def in_blocks(rows: Ints, size: int = BLOCK_SIZE) -> Ints:
    """Shape (blocks, size). The last row is repeated to fill the last block."""
    return np.pad(rows, (0, -len(rows) % size), mode="edge").reshape(-1, size)


@dataclass(frozen=True)
class Boxes:
    """Corners of shape (coordinates, blocks). A centre broadcasts against them."""

    low: Floats
    high: Floats

    @classmethod
    def around(cls, blocks: Floats) -> "Boxes":
        return cls(blocks.min(axis=2), blocks.max(axis=2))

    def nearest(self, metric: Metric, centre: Floats) -> Floats:
        """For each block, a separation from `centre` that none of its points is below."""
        corner = np.minimum(np.maximum(centre, self.low), self.high)
        return metric.separation(corner, centre) * (1 - _BOX_MARGIN)

    def farthest(self, metric: Metric, centre: Floats) -> Floats:
        """For each block, a separation from `centre` that none of its points is above."""
        corner = np.where(centre - self.low > self.high - centre, self.low, self.high)
        return metric.separation(corner, centre) * (1 + _BOX_MARGIN)


def suits_screen(metric: Metric, points: Floats) -> bool:
    return metric.square_weights(len(points)) is not None


@dataclass(frozen=True, eq=False)
class Screen:
    """`probes(centres).T @ targets(points)` lies below their separations: ‖a‖² + ‖b‖² − 2a·b."""

    origin: Floats  # amid the points, where the norms are small and the bounds tight
    scales: Floats
    underflow: float

    @classmethod
    def around(cls, metric: Metric, points: Floats) -> "Screen":
        weights = metric.square_weights(len(points))
        assert weights is not None
        subsample = points[:, :: max(1, points.shape[1] // 64)]
        origin = np.median(subsample, axis=1, keepdims=True)
        return cls(origin, np.sqrt(weights)[:, None], _UNDERFLOW * weights.max(initial=1.0))

    def targets(self, points: Floats) -> Floats:
        """Shape (coordinates + 2, n). Setting a point's last entry to infinity rules it out."""
        targets = np.ones((len(points) + 2, points.shape[1]))
        moved = np.subtract(points, self.origin, out=targets[:-2])
        moved *= self.scales
        targets[-1] = (1 - _SCREEN_MARGIN) * np.einsum("ij,ij->j", moved, moved) - self.underflow
        return targets

    def probes(self, centres: Floats) -> Floats:
        targets = self.targets(centres)
        return np.vstack([-2 * targets[:-2], targets[-1], targets[-2]])


def scan_owners(metric: Metric, points: Floats, centres: Floats, reaches: Floats) -> Ints:
    """The plain way: try each ball on every point that has none yet."""
    owners = np.full(points.shape[1], NO_BALL)
    for start in range(0, len(owners), _POINTS_PER_CHUNK):
        chunk = points[:, start : start + _POINTS_PER_CHUNK]
        rows = np.arange(start, start + chunk.shape[1])
        for ball, reach in enumerate(reaches):
            inside = metric.scan(chunk, centres[:, ball], reach) < reach
            if inside.any():
                owners[rows[inside]] = ball
                outside = np.flatnonzero(~inside)
                chunk, rows = chunk.take(outside, axis=1), rows[outside]
                if not len(rows):
                    break
    return owners


def screened_owners(metric: Metric, points: Floats, centres: Floats, reaches: Floats) -> Ints:
    """Matrix products find the balls that may hold each point, and only those are measured."""
    screen = Screen.around(metric, centres)
    probes = screen.probes(centres)
    owners = np.full(points.shape[1], NO_BALL)
    for start in range(0, len(owners), _POINTS_PER_PRODUCT):
        chunk = points[:, start : start + _POINTS_PER_PRODUCT]
        targets, found = screen.targets(chunk).T, owners[start : start + _POINTS_PER_PRODUCT]
        rows = np.arange(len(targets))
        for first in range(0, len(reaches), _BALLS_PER_PRODUCT):
            batch = slice(first, first + _BALLS_PER_PRODUCT)
            may_hold = targets @ probes[:, batch] < reaches[batch]
            # On categories, a point often lies just on the boundary of several balls in turn.
            asking = np.flatnonzero(may_hold.any(axis=1))
            while len(asking):
                offsets = may_hold[asking].argmax(axis=1)
                balls, asked = first + offsets, rows[asking]
                away = metric.separation(chunk.take(asked, axis=1), centres.take(balls, axis=1))
                inside = away < reaches[balls]
                found[asked[inside]] = balls[inside]
                may_hold[asking, offsets] = False
                asking = asking[~inside & may_hold[asking].any(axis=1)]
            waiting = found[rows] == NO_BALL
            targets, rows = targets[waiting], rows[waiting]
    return owners


class IndexedPoints:
    """Points that the metric has indexed once. Each is measured against every ball, in batches."""

    def __init__(self, metric: Metric, points: Floats) -> None:
        self._distances, self._count = metric.distances_to(points), points.shape[1]

    def owners(self, metric: Metric, centres: Floats, reaches: Floats) -> Ints:
        owners = np.full(self._count, NO_BALL)
        for first in range(0, len(reaches), _BALLS_PER_PRODUCT):
            batch = slice(first, first + _BALLS_PER_PRODUCT)
            inside = self._distances(centres[:, batch]) < reaches[batch, None]
            claimed = (owners == NO_BALL) & inside.any(axis=0)
            owners[claimed] = first + inside[:, claimed].argmax(axis=0)
        return owners


def blocks_of(points: Floats, size: int = BLOCK_SIZE) -> Ints:
    """The points' numbers in compact blocks, shape (blocks, size)."""
    return in_blocks(kd_order(points, np.arange(points.shape[1]), size), size)


@dataclass(frozen=True, eq=False)
class BlockedPoints:
    """Points arranged once, to be asked about any number of classifiers."""

    places: Ints  # where each point went, counting through the blocks
    coordinates: Floats  # (coordinates, blocks, block size)
    boxes: Boxes

    @classmethod
    def arrange(cls, points: Floats, rows: Ints | None = None) -> "BlockedPoints":
        """Any `rows` from `blocks_of` will do; those of nearby points are the quickest."""
        rows = blocks_of(points) if rows is None else rows
        coordinates = points.take(rows, axis=1)
        places = np.empty(points.shape[1], dtype=np.intp)
        places[rows.ravel()] = np.arange(rows.size)
        return cls(places, coordinates, Boxes.around(coordinates))

    def owners(self, metric: Metric, centres: Floats, reaches: Floats) -> Ints:
        return block_owners(metric, self.coordinates, self.boxes, centres, reaches).take(
            self.places
        )


def block_owners(
    metric: Metric, blocks: Floats, boxes: Boxes, centres: Floats, reaches: Floats
) -> Ints:
    """Owners of shape (blocks, block size). Only blocks on a ball's edge are measured."""
    # Unsigned, NO_BALL comes after every ball, so the first owner is the minimum.
    unowned = np.int32(NO_BALL).view(np.uint32)
    owners = np.full(blocks.shape[1:], unowned)
    first_cover = np.full(len(owners), unowned)
    waiting = np.arange(len(owners))
    for start in range(0, len(reaches), _BALLS_PER_BATCH):
        batch = slice(start, start + _BALLS_PER_BATCH)
        open_boxes = Boxes(boxes.low[:, None, waiting], boxes.high[:, None, waiting])
        touches = open_boxes.nearest(metric, centres[:, batch, None]) < reaches[batch, None]
        balls, places = np.divmod(np.flatnonzero(touches), len(waiting))
        touched = Boxes(boxes.low.take(waiting[places], 1), boxes.high.take(waiting[places], 1))
        farthest = touched.farthest(metric, centres.take(start + balls, 1))
        covers = np.zeros_like(touches)
        covers[balls, places] = farthest < reaches[start + balls]
        covered = np.logical_or.accumulate(covers, axis=0)
        first_cover[waiting[covered[-1]]] = start + covers.argmax(axis=0)[covered[-1]]
        edges, firsts = _first_on_edge(
            metric, blocks, waiting, (touches & ~covered).T, centres[:, batch], reaches[batch]
        )
        numbers = np.append(np.arange(start, start + len(touches), dtype=np.uint32), unowned)
        owners[edges] = np.minimum(owners[edges], numbers.take(firsts))
        waiting = waiting[~covered[-1]]
        if not len(waiting):
            break
    np.minimum(owners, first_cover[:, None], out=owners)
    return owners.view(np.int32).astype(np.intp)


def _first_on_edge(
    metric: Metric, blocks: Floats, among: Ints, crossed: Flags, centres: Floats, reaches: Floats
) -> tuple[Ints, NDArray[np.uint8]]:
    """The blocks that an edge crosses, and each point's first ball, or else the number of balls.

    `crossed` has a row for each block in `among`. One pass tries the first ball of every block,
    the next their second, and so on, which takes far fewer passes than there are balls.
    """
    counts = crossed.sum(axis=1)
    # With the most crossed blocks first, each pass is a slice.
    order = np.argsort(-counts)[: np.count_nonzero(counts)]
    counts, balls = counts[order], crossed[order].nonzero()[1]
    starts, points = counts.cumsum() - counts, blocks.take(among[order], axis=1)
    leads = (len(reaches) - balls).astype(np.uint8)
    best = np.zeros(points.shape[1:], dtype=np.uint8)
    for turn in range(counts.max(initial=0)):
        width = np.count_nonzero(counts > turn)
        places = starts[:width] + turn
        ball = balls[places]
        inside = metric.separation(points[:, :width], centres[:, ball, None]) < reaches[ball, None]
        np.maximum(best[:width], inside.view(np.uint8) * leads[places, None], out=best[:width])
    return among[order], np.uint8(len(reaches)) - best


def find_owners(metric: Metric, points: Floats, centres: Floats, reaches: Floats) -> Ints:
    if not reaches.all():
        # Where examples repeat with both labels, nearly every ball is empty.
        kept = np.flatnonzero(reaches)
        return np.append(kept, NO_BALL)[
            find_owners(metric, points, centres[:, kept], reaches[kept])
        ]
    if metric.indexed:
        return IndexedPoints(metric, points).owners(metric, centres, reaches)
    screens = len(reaches) >= _FEWEST_BALLS_FOR_SCREEN and suits_screen(metric, points)
    # A product's cost hardly grows with the coordinates, whereas that of blocks soars.
    fewest_balls = _FEWEST_BALLS_FOR_BLOCKS * (len(points) ** 3 if screens else 1)
    many = len(reaches) >= fewest_balls and points.shape[1] >= _FEWEST_POINTS_FOR_BLOCKS
    if many and suits_blocks(metric, points):
        return BlockedPoints.arrange(points).owners(metric, centres, reaches)
    return (screened_owners if screens else scan_owners)(metric, points, centres, reaches)
