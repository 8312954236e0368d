"""Which ball is the first to contain each point."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gemviz.arrays import Flags, Floats, Ints
from gemviz.balls.pruning import (
    BLOCK_SIZE,
    Boxes,
    Screen,
    in_blocks,
    kd_order,
    suits_blocks,
    suits_screen,
)
from gemviz.kernels.metrics import Metric

NO_BALL = -1
# Ordering the points costs about as much as scanning them for this many balls.
_FEWEST_BALLS_FOR_BLOCKS = 24
_FEWEST_POINTS_FOR_BLOCKS = 4096
_FEWEST_BALLS_FOR_SCREEN = 8
_BALLS_PER_BATCH = 64  # so that their numbers fit in a byte
_POINTS_PER_CHUNK = 32_768
_POINTS_PER_PRODUCT, _BALLS_PER_PRODUCT = 2048, 64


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
    screens = len(reaches) >= _FEWEST_BALLS_FOR_SCREEN and suits_screen(metric, points)
    # A product's cost hardly grows with the coordinates, whereas that of blocks soars.
    fewest_balls = _FEWEST_BALLS_FOR_BLOCKS * (len(points) ** 3 if screens else 1)
    many = len(reaches) >= fewest_balls and points.shape[1] >= _FEWEST_POINTS_FOR_BLOCKS
    if many and suits_blocks(metric, points):
        return BlockedPoints.arrange(points).owners(metric, centres, reaches)
    return (screened_owners if screens else scan_owners)(metric, points, centres, reaches)
