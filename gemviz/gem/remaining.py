"""The examples that no ball has removed yet, and the two questions that GEM asks of them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.gem.blocks import Boxes, in_blocks, kd_order, suits_blocks
from gemviz.kernels.metrics import TIE_TOLERANCE, Metric

_FEWEST_ROWS_FOR_BLOCKS = 3000
_VALUES_PER_CHUNK = 32_768


@dataclass(frozen=True)
class Obstacle:
    """The nearest examples of another label."""

    rows: Ints
    reach: float
    tied: bool  # several lie at that distance, give or take rounding


def _nearest_of(rows: Ints, separations: Floats) -> Obstacle:
    reach = float(separations.min())
    close = separations <= reach * (1 + TIE_TOLERANCE)
    rows = rows[close]
    return Obstacle(rows[separations[close] == reach], reach, len(rows) > 1)


class Remaining(ABC):
    @abstractmethod
    def obstacle(self, centre: Floats, label: int) -> Obstacle | None:
        """What stops a ball of `label` around `centre`, if anything does."""

    @abstractmethod
    def remove_inside(self, centre: Floats, label: int, reach: float) -> tuple[Ints, bool]:
        """Follows `obstacle`: the rows removed, and whether one of `label` lay on the boundary."""

    @abstractmethod
    def remove_row(self, row: int) -> None: ...


class ScannedRows(Remaining):
    """The plain way, for any kernel: measure every remaining row for every ball."""

    def __init__(self, metric: Metric, points: Floats, y: Ints) -> None:
        self._metric, self._y = metric, y
        self._rows = {int(label): np.flatnonzero(y == label) for label in np.unique(y)}
        self._points = {label: points.take(rows, axis=1) for label, rows in self._rows.items()}

    def _scan(self, label: int, centre: Floats, reach: float | None) -> Floats:
        points = self._points[label]
        if points.shape[1] <= _VALUES_PER_CHUNK:
            return self._metric.scan(points, centre, reach)
        starts = range(0, points.shape[1], _VALUES_PER_CHUNK)
        chunks = (points[:, start : start + _VALUES_PER_CHUNK] for start in starts)
        return np.concatenate([self._metric.scan(chunk, centre, reach) for chunk in chunks])

    def _keep(self, label: int, kept: Ints) -> None:
        self._rows[label] = self._rows[label][kept]
        self._points[label] = self._points[label].take(kept, axis=1)

    def obstacle(self, centre: Floats, label: int) -> Obstacle | None:
        others = [other for other, rows in self._rows.items() if other != label and len(rows)]
        if not others:
            return None
        return _nearest_of(
            np.concatenate([self._rows[other] for other in others]),
            np.concatenate([self._scan(other, centre, None) for other in others]),
        )

    def remove_inside(self, centre: Floats, label: int, reach: float) -> tuple[Ints, bool]:
        if label not in self._rows:
            return np.empty(0, dtype=np.intp), False
        separations = self._scan(label, centre, reach)
        removed = self._rows[label][separations < reach]
        self._keep(label, np.flatnonzero(separations >= reach))
        return removed, bool((np.abs(separations - reach) <= reach * TIE_TOLERANCE).any())

    def remove_row(self, row: int) -> None:
        label = int(self._y[row])
        self._keep(label, np.flatnonzero(self._rows[label] != row))


class BlockedRows(Remaining):
    """The fast way: each label's rows in blocks, of which a ball visits only the nearby ones."""

    def __init__(self, metric: Metric, points: Floats, y: Ints) -> None:
        self._metric = metric
        self._spans: dict[int, slice] = {}
        blocks: list[Ints] = []
        for label in np.unique(y):
            start = sum(map(len, blocks))
            blocks.append(in_blocks(kd_order(points, np.flatnonzero(y == label))))
            self._spans[int(label)] = slice(start, start + len(blocks[-1]))
        self._rows = np.concatenate(blocks)
        self._points = points.take(self._rows, axis=1)
        self._boxes = Boxes.around(self._points)
        # Added to separations: 0 while a row remains, then infinite, as for a block's padding.
        self._gone = np.zeros(self._rows.shape)
        self._gone[:, 1:][self._rows[:, 1:] == self._rows[:, :-1]] = np.inf
        self._emptied = np.zeros(len(self._rows))
        self._place = np.empty(len(y), dtype=np.intp)
        self._place[self._rows[self._gone == 0]] = np.flatnonzero(self._gone == 0)
        self._bounds = self._emptied

    def _measure(self, blocks: Ints, centre: Floats) -> Floats:
        points = self._points.take(blocks, axis=1)
        return self._metric.separation(points, centre[:, None, None]) + self._gone[blocks]

    def obstacle(self, centre: Floats, label: int) -> Obstacle | None:
        self._bounds = self._boxes.nearest(self._metric, centre[:, None]) + self._emptied
        bounds = self._bounds.copy()
        bounds[self._spans.get(label, slice(0))] = np.inf
        closest = bounds.argmin(axis=0, keepdims=True)
        if bounds[closest[0]] == np.inf:
            return None
        separations = self._measure(closest, centre)
        rivals = np.flatnonzero(bounds <= separations.min())
        if len(rivals) > 1:
            separations = self._measure(rivals, centre)
        return _nearest_of(self._rows[rivals], separations)

    def remove_inside(self, centre: Floats, label: int, reach: float) -> tuple[Ints, bool]:
        span = self._spans.get(label, slice(0, 0))
        blocks = span.start + np.flatnonzero(self._bounds[span] <= reach)
        separations = self._measure(blocks, centre)
        removed = self._rows[blocks][separations < reach]
        self._remove(removed, blocks)
        return removed, bool((np.abs(separations - reach) <= reach * TIE_TOLERANCE).any())

    def remove_row(self, row: int) -> None:
        self._remove(np.array([row]), self._place[[row]] // self._rows.shape[1])

    def _remove(self, rows: Ints, blocks: Ints) -> None:
        self._gone.ravel()[self._place[rows]] = np.inf
        self._emptied[blocks] = self._gone[blocks].min(axis=1)


def remaining_rows(metric: Metric, points: Floats, y: Ints) -> Remaining:
    fast = len(y) >= _FEWEST_ROWS_FOR_BLOCKS and suits_blocks(metric, points)
    return (BlockedRows if fast else ScannedRows)(metric, points, y)
