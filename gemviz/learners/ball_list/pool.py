"""The balls that the search may use, with a quick way to score them all in one place of a list."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gemviz.arrays import Floats, Ints
from gemviz.kernels.metrics import Metric
from gemviz.learners.ball_list.lists import Ball, RowList
from gemviz.progress import Progress

# A table of centres by rows is all that is held, so memory and time stop growing with N here.
MOST_ROWS = 4096
_FEWEST_CENTRES, _USUAL_CELLS = 256, 500**2
# Gains are 16-bit: at most MOST_ROWS for the rows, and this twice for reused examples.
_LARGEST_SAVING, _BARRED = 1024, -16_384

Gains = NDArray[np.int16]


def count_centres(n_rows: int) -> int:
    return min(n_rows, max(_FEWEST_CENTRES, _USUAL_CELLS // n_rows))


@dataclass(frozen=True, eq=False)
class Pool:
    """Some rows of the sample, renumbered from 0. The first few may be centres; any, an edge."""

    rows: Ints  # their numbers in the sample
    y: Ints
    separations: Floats  # (centres, rows)
    order: Ints  # (centres, rows): the rows from nearest to farthest
    ranks: Ints  # (centres, rows): each row's place in that order
    barred: Gains  # (centres, rows): far below 0 where an edge ties with the one before it
    labels: Ints  # the centres' different labels
    lookup: Ints  # `order`, as places in a flat table of shape (labels, rows)

    @classmethod
    def of(cls, metric: Metric, points: Floats, y: Ints, rows: Ints, progress: Progress) -> "Pool":
        n = len(rows)
        chosen = points.take(rows, axis=1)
        separations = np.empty((count_centres(n), n))
        scan = metric.scanner(chosen)
        for centre in range(len(separations)):
            separations[centre] = scan(chosen[:, centre])
            progress(centre / len(separations))
        order = np.argsort(separations, axis=1)
        ranks = np.empty_like(order)
        np.put_along_axis(ranks, order, np.arange(n), axis=1)
        ordered = np.take_along_axis(separations, order, axis=1)
        barred = np.int16(_BARRED) * (np.diff(ordered, axis=1, prepend=ordered[:, :1]) == 0)
        labels, places = np.unique(y[rows[: len(order)]], return_inverse=True)
        return cls(
            rows, y[rows], separations, order, ranks, barred, labels, order + n * places[:, None]
        )

    def predict(self, balls: tuple[Ball, ...], elsewhere: int) -> Ints:
        labels = np.full(len(self.y), elsewhere)
        for centre, edge in reversed(balls):
            labels[self.separations[centre] < self.separations[centre, edge]] = self.y[centre]
        return labels

    def gains(self, others: RowList, slot: int, saving: float) -> Gains:
        """For each centre and each edge in `order`: the errors removed by that ball at `slot`.

        An example that `others` already use need not be paid for, which is worth `saving` errors.
        """
        balls, default = others
        undecided = self.predict(balls[:slot], -1) == -1
        right = self.predict(balls[slot:], self.y[default]) == self.y
        change = ((self.y == self.labels[:, None]).astype(np.int16) - right) * undecided
        gains = np.zeros_like(self.barred)
        np.cumsum(change.take(self.lookup)[:, :-1], axis=1, out=gains[:, 1:])
        gains += self.barred
        used = np.array(sorted({row for ball in balls for row in ball}), dtype=np.intp)
        bonus = min(round(saving), _LARGEST_SAVING)
        gains[used[used < len(gains)]] += bonus
        gains[np.arange(len(gains))[:, None], self.ranks[:, used]] += bonus
        return gains

    def ball_at(self, cell: int) -> Ball:
        """The ball whose gain stands at this place of the flattened table."""
        return Ball(cell // len(self.y), int(self.order.flat[cell]))

    def in_sample(self, lists: list[RowList]) -> list[RowList]:
        """The same lists, in the sample's row numbers."""
        rows = self.rows.tolist()
        used = {ball for balls, _ in lists for ball in balls}
        renamed = {ball: Ball(rows[ball.centre], rows[ball.edge]) for ball in used}
        return [
            RowList(tuple(renamed[ball] for ball in balls), rows[default])
            for balls, default in lists
        ]
