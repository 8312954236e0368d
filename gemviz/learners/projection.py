"""A map, learnt on set-aside rows, from a table's points to those that a learner sees."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gemviz.arrays import Floats, Ints

# So that one wild cell cannot overflow a distance, or swamp the other coordinates in it.
_FURTHEST = 1e4
# Standardising a column of 0s and 1s would let a rare category rule every distance.
_YES_NO_SCALE = 0.7


@dataclass(frozen=True)
class Projection:
    """Keeps the coordinates `columns`, scales them, and turns them onto any `axes`."""

    columns: tuple[int, ...]
    centres: tuple[float, ...]
    scales: tuple[float, ...]
    axes: tuple[tuple[float, ...], ...] = ()

    def __post_init__(self) -> None:
        if {len(each) for each in (self.centres, self.scales, *self.axes)} != {len(self.columns)}:
            raise ValueError("a projection needs one number for each of its columns")
        if not self.columns or min(self.columns) < 0 or min(self.scales) <= 0:
            raise ValueError("a projection needs columns, and positive scales")

    @classmethod
    def standardising(cls, points: Floats) -> Self:
        """It keeps only the columns that vary here, so a category met later changes nothing."""
        peaks = np.maximum(np.abs(points).max(axis=0), np.finfo(float).tiny)
        # Column by column, so that the rounding does not depend on the columns alongside.
        shrunk = np.ascontiguousarray((points / peaks).T)
        centres, scales = shrunk.mean(axis=1) * peaks, shrunk.std(axis=1) * peaks
        columns = np.flatnonzero((shrunk != shrunk[:, :1]).any(axis=1) & (scales > 0))
        if not len(columns):
            return cls((0,), (0.0,), (1.0,), ((0.0,),))
        scales[((points == 0) | (points == 1)).all(axis=0)] = _YES_NO_SCALE
        kept, middles, sizes = columns.tolist(), centres[columns].tolist(), scales[columns].tolist()
        return cls(tuple(kept), tuple(middles), tuple(sizes))

    def keeping(self, places: Ints, weights: Floats | float = 1.0) -> Self:
        """Only these of the scaled columns, each times its weight."""
        return replace(
            self,
            columns=tuple(np.take(self.columns, places).tolist()),
            centres=tuple(np.take(self.centres, places).tolist()),
            scales=tuple((np.take(self.scales, places) / weights).tolist()),
        )

    def turned(self, axes: Floats) -> Self:
        """`axes` has a row for each new coordinate."""
        return replace(self, axes=tuple(map(tuple, axes.tolist())))

    def __call__(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):
            scaled: Floats = (points[:, list(self.columns)] - self.centres) / self.scales
        np.clip(scaled, -_FURTHEST, _FURTHEST, out=scaled)
        if not self.axes:
            return scaled
        # Added in order: a matrix product would round a row differently in another batch.
        turned = np.zeros((len(points), len(self.axes)))
        for column, weights in zip(scaled.T, np.transpose(self.axes), strict=True):
            turned += column[:, None] * weights
        return turned
