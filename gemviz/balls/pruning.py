"""Bounds that spare most distance computations: boxes around blocks, and a matrix product.

A bound only rules points in or out with a margin. Every close decision is made by the metric on
the point itself, so the results are exactly those of a plain scan.
"""

from dataclasses import dataclass

import numpy as np

from gemviz.arrays import Floats, Ints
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
