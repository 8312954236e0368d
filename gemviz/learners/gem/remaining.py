"""The examples that no ball has removed yet, and the two questions that GEM asks of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.kernels.metrics import TIE_TOLERANCE, Metric
from gemviz.kernels.trick import KernelTrick
from gemviz.learners.owners import Boxes, Screen, in_blocks, kd_order, suits_blocks, suits_screen

# Where one search overtakes another. All give the same run.
_MOST_ROWS_MEASURED_AT_ONCE = 1200
_FEWEST_ROWS_FOR_BLOCKS = 9000
_MOST_FEATURES_FOR_BLOCKS = 6
_FEWEST_COORDINATES_FOR_SCREEN = 8
_VALUES_PER_CHUNK = 32_768
_SHARE_GONE_TO_COMPACT = 0.2
# A ball with this label is stopped by every example.
NO_LABEL = -1


class Obstacle(NamedTuple):
    """The nearest examples of another label."""

    rows: Ints
    reach: float
    tied: bool  # several lie at that distance, give or take rounding


def _nearest_of(rows: Ints, separations: Floats) -> Obstacle:
    reach = separations.item(separations.argmin())
    n_close = np.count_nonzero(separations <= reach * (1 + TIE_TOLERANCE))
    return Obstacle(rows[separations == reach], reach, bool(n_close > 1))


def _on_boundary(separations: Floats, reach: float) -> bool:
    return bool(np.count_nonzero(np.abs(separations - reach) <= reach * TIE_TOLERANCE))


class Remaining(ABC):
    @abstractmethod
    def obstacle(self, centre: Floats, label: int) -> Obstacle | None:
        """What stops a ball of `label` around `centre`, if anything does."""

    @abstractmethod
    def remove_inside(self, centre: Floats, label: int, reach: float) -> tuple[Ints, bool]:
        """Follows `obstacle`: the rows removed, and whether one of `label` lay on the boundary."""

    @abstractmethod
    def remove_rows(self, rows: Ints) -> None: ...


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
        if len(others) == 1:
            return _nearest_of(self._rows[others[0]], self._scan(others[0], centre, None))
        return _nearest_of(
            np.concatenate([self._rows[other] for other in others]),
            np.concatenate([self._scan(other, centre, None) for other in others]),
        )

    def remove_inside(self, centre: Floats, label: int, reach: float) -> tuple[Ints, bool]:
        if label not in self._rows:
            return np.empty(0, dtype=np.intp), False
        separations = self._scan(label, centre, reach)
        removed = self._rows[label][separations < reach]
        self._keep(label, (separations >= reach).nonzero()[0])
        return removed, _on_boundary(separations, reach)

    def remove_rows(self, rows: Ints) -> None:
        for label in np.unique(self._y[rows]).tolist():
            self._keep(label, np.flatnonzero(~np.isin(self._rows[label], rows)))


class FewRows(Remaining):
    """Where calls cost more than arithmetic, as in small samples: a ball measures all rows once."""

    def __init__(self, metric: Metric, points: Floats, y: Ints) -> None:
        self._scan = metric.scanner(points)
        # Both are added to separations, and are infinite for the rows that they rule out.
        self._gone = np.zeros(len(y))
        self._own = {label: np.where(y == label, np.inf, 0.0) for label in set(y.tolist())}
        self._separations = self._nothing = np.zeros(len(y))
        self._inside: Ints | None = None

    def obstacle(self, centre: Floats, label: int) -> Obstacle | None:
        separations = self._scan(centre) + self._gone
        of_others = separations + self._own.get(label, self._nothing)
        nearest = np.argmin(of_others, keepdims=True)
        reach = of_others.item(nearest.item())
        if reach == np.inf:
            return None
        inside = (separations < reach * (1 - 2 * TIE_TOLERANCE)).nonzero()[0]
        if np.count_nonzero(separations <= reach * (1 + 2 * TIE_TOLERANCE)) == len(inside) + 1:
            self._inside = inside  # the usual case: nothing else is near the boundary
            return Obstacle(nearest, reach, False)
        self._inside, self._separations = None, separations
        return _nearest_of(np.arange(len(of_others)), of_others)

    def remove_inside(self, centre: Floats, label: int, reach: float) -> tuple[Ints, bool]:
        inside, on_boundary = self._inside, False
        if inside is None:
            inside = np.flatnonzero(self._separations < reach)
            own = self._own.get(label, self._nothing) > 0
            on_boundary = _on_boundary(self._separations[own], reach)
        self.remove_rows(inside)
        return inside, on_boundary

    def remove_rows(self, rows: Ints) -> None:
        self._gone[rows] = np.inf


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
        return removed, _on_boundary(separations, reach)

    def remove_rows(self, rows: Ints) -> None:
        self._remove(rows, np.unique(self._place[rows] // self._rows.shape[1]))

    def _remove(self, rows: Ints, blocks: Ints) -> None:
        self._gone.ravel()[self._place[rows]] = np.inf
        self._emptied[blocks] = self._gone[blocks].min(axis=1)


class ScreenedRows(Remaining):
    """For many coordinates: one matrix product a ball leaves only a few rows to be measured."""

    def __init__(self, metric: Metric, points: Floats, y: Ints) -> None:
        self._metric, self._points = metric, points
        self._screen = Screen.around(metric, points)
        self._rows = np.argsort(y, kind="stable")
        self._labels = y[self._rows]
        self._targets = self._screen.targets(points.take(self._rows, axis=1))
        self._bounds = np.empty(0)
        self._n_gone = 0

    def _span(self, label: int) -> slice:
        return slice(*self._labels.searchsorted((label, label + 1)))

    def _measure(self, places: Ints, centre: Floats) -> Floats:
        points = self._points.take(self._rows[places], axis=1)
        return self._metric.separation(points, centre[:, None])

    def obstacle(self, centre: Floats, label: int) -> Obstacle | None:
        self._bounds = self._screen.probes(centre[:, None])[:, 0] @ self._targets
        bounds = self._bounds.copy()
        bounds[self._span(label)] = np.inf
        if bounds.min(initial=np.inf) == np.inf:
            return None
        separations = self._measure(bounds.argmin(axis=0, keepdims=True), centre)
        rivals = np.flatnonzero(bounds <= separations[0])
        if len(rivals) > 1:
            separations = self._measure(rivals, centre)
        return _nearest_of(self._rows[rivals], separations)

    def remove_inside(self, centre: Floats, label: int, reach: float) -> tuple[Ints, bool]:
        span = self._span(label)
        places = span.start + np.flatnonzero(self._bounds[span] <= reach)
        separations = self._measure(places, centre)
        inside = places[separations < reach]
        removed = self._rows[inside]
        self._remove(inside)
        return removed, _on_boundary(separations, reach)

    def remove_rows(self, rows: Ints) -> None:
        self._remove(np.flatnonzero(np.isin(self._rows, rows)))

    def _remove(self, places: Ints) -> None:
        self._targets[-1, places] = np.inf
        self._n_gone += len(places)
        if self._n_gone > _SHARE_GONE_TO_COMPACT * len(self._rows):
            kept = np.flatnonzero(self._targets[-1] < np.inf)
            self._rows, self._labels = self._rows[kept], self._labels[kept]
            self._targets, self._n_gone = self._targets.take(kept, axis=1), 0


Search = Callable[[Metric, Floats, Ints], Remaining]


def fastest_search(metric: Metric, points: Floats, n_features: int) -> Search:
    """Boxes are tight if the inputs have few dimensions, however many coordinates they get."""
    n_coordinates, n = points.shape
    if metric.indexed and n:
        return FewRows
    few_dimensions = n_features <= _MOST_FEATURES_FOR_BLOCKS
    if n >= _FEWEST_ROWS_FOR_BLOCKS and few_dimensions and suits_blocks(metric, points):
        return BlockedRows
    if n_coordinates >= _FEWEST_COORDINATES_FOR_SCREEN and n and suits_screen(metric, points):
        return ScreenedRows
    # A user's function is called once for each pair that is measured exactly.
    if 0 < n <= _MOST_ROWS_MEASURED_AT_ONCE and not isinstance(metric, KernelTrick):
        return FewRows
    return ScannedRows
