"""Which ball is the first to contain each point."""

from dataclasses import dataclass

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.gem.blocks import Boxes, in_blocks, kd_order, suits_blocks
from gemviz.kernels.metrics import Metric

NO_BALL = -1
# Ordering the points costs about as much as scanning them for this many balls.
_FEWEST_BALLS_FOR_BLOCKS = 24
_FEWEST_POINTS_FOR_BLOCKS = 4096
_BALLS_PER_BATCH = 32
_POINTS_PER_CHUNK = 32_768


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


@dataclass(frozen=True, eq=False)
class BlockedPoints:
    """Points arranged once, to be asked about any number of classifiers."""

    rows: Ints  # (blocks, block size)
    coordinates: Floats  # (coordinates, blocks, block size)
    boxes: Boxes
    count: int

    @classmethod
    def arrange(cls, points: Floats) -> "BlockedPoints":
        rows = in_blocks(kd_order(points, np.arange(points.shape[1])))
        coordinates = points.take(rows, axis=1)
        return cls(rows, coordinates, Boxes.around(coordinates), points.shape[1])

    def owners(self, metric: Metric, centres: Floats, reaches: Floats) -> Ints:
        owners = np.empty(self.count, dtype=np.intp)
        owners[self.rows] = block_owners(metric, self.coordinates, self.boxes, centres, reaches)
        return owners


def block_owners(
    metric: Metric, blocks: Floats, boxes: Boxes, centres: Floats, reaches: Floats
) -> Ints:
    """Owners of shape (blocks, block size). Only blocks on a ball's edge are measured."""
    unowned = len(reaches)
    owners = np.full(blocks.shape[1:], unowned, dtype=np.int32)
    first_cover = np.full(len(owners), unowned, dtype=np.int32)
    waiting = np.arange(len(owners))
    for start in range(0, len(reaches), _BALLS_PER_BATCH):
        batch = slice(start, start + _BALLS_PER_BATCH)
        open_boxes = Boxes(boxes.low[:, None, waiting], boxes.high[:, None, waiting])
        touches = open_boxes.nearest(metric, centres[:, batch, None]) < reaches[batch, None]
        covers = open_boxes.farthest(metric, centres[:, batch, None]) < reaches[batch, None]
        covered = np.logical_or.accumulate(covers, axis=0)
        first_cover[waiting[covered[-1]]] = start + covers.argmax(axis=0)[covered[-1]]
        on_edge = touches & ~covered
        for offset in np.flatnonzero(on_edge.any(axis=1)):
            ball, edge = start + offset, waiting[on_edge[offset]]
            centre = centres[:, ball, None, None]
            inside = metric.separation(blocks.take(edge, axis=1), centre) < reaches[ball]
            earlier = owners[edge]
            inside &= earlier == unowned
            earlier[inside] = ball
            owners[edge] = earlier
        waiting = waiting[~covered[-1]]
    np.minimum(owners, first_cover[:, None], out=owners)
    owners[owners == unowned] = NO_BALL
    return owners.astype(np.intp)


def find_owners(metric: Metric, points: Floats, centres: Floats, reaches: Floats) -> Ints:
    many = len(reaches) >= _FEWEST_BALLS_FOR_BLOCKS and points.shape[1] >= _FEWEST_POINTS_FOR_BLOCKS
    if many and suits_blocks(metric, points):
        return BlockedPoints.arrange(points).owners(metric, centres, reaches)
    return scan_owners(metric, points, centres, reaches)
