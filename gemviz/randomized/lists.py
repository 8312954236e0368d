"""Many ball lists at once, as row numbers of one sample, and their errors on it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gemviz.arrays import Flags, Floats, Ints
from gemviz.kernels.metrics import Metric
from gemviz.randomized.message import Message, log_message_prior

UNUSED = -1
_ROWS_PER_CHUNK = 16_384

# Told the share of the work that is done, from 0 to 1. It may raise to stop the fit.
Progress = Callable[[float], None]


def part(progress: Progress, number: int, count: int) -> Progress:
    """Progress within part `number` of `count` equal parts."""
    return lambda share: progress((number + share) / count)


class Ball(NamedTuple):
    """Two row numbers. The ball is open, and has the label of its centre."""

    centre: int
    edge: int


class BallList(NamedTuple):
    balls: tuple[Ball, ...]
    default: int  # a row that bears the default label

    def inserting(self, slot: int, ball: Ball) -> "BallList":
        return BallList((*self.balls[:slot], ball, *self.balls[slot:]), self.default)

    def without(self, slot: int) -> "BallList":
        return BallList(self.balls[:slot] + self.balls[slot + 1 :], self.default)


def _packed(flags: Flags) -> NDArray[np.uint8]:
    return np.packbits(flags, axis=-1, bitorder="little")


def _distinct(values: Ints) -> Ints:
    """Each row sorted, with UNUSED in place of repeats."""
    ordered = np.sort(values, axis=1)
    ordered[:, 1:][ordered[:, 1:] == ordered[:, :-1]] = UNUSED
    return ordered


@dataclass(frozen=True, eq=False)
class Lists:
    """Ball lists that all differ in compression set or message."""

    y: Ints  # the sample's class numbers
    balls: Ints  # (different balls, 2): centre and edge
    slots: Ints  # (lists, longest list): places in `balls`, then UNUSED
    defaults: Ints  # (lists,): the first row of the compression set with the default label

    @classmethod
    def merged(cls, lists: Iterable[BallList], y: Ints) -> "Lists":
        """Without repeats, and without any list that leaves no example to count errors on."""
        labels = y.tolist()
        different: dict[BallList, None] = {}
        for balls, default in lists:
            rows = {row for ball in balls for row in ball}
            bearers = (row for row in rows if labels[row] == labels[default])
            first = min(bearers, default=default)
            if len(rows | {first}) < len(labels):
                different[BallList(balls, first)] = None
        places: dict[Ball, int] = {}
        slots = np.full((len(different), max(len(balls) for balls, _ in different)), UNUSED)
        for row, (balls, _) in zip(slots, different, strict=True):
            row[: len(balls)] = [places.setdefault(ball, len(places)) for ball in balls]
        defaults = np.array([default for _, default in different], dtype=np.intp)
        return cls(y, np.array(list(places), dtype=np.intp).reshape(-1, 2), slots, defaults)

    def __len__(self) -> int:
        return len(self.defaults)

    @cached_property
    def _compressions(self) -> Ints:
        pairs = np.vstack([self.balls, [UNUSED, UNUSED]])[self.slots]
        return _distinct(np.column_stack([pairs.reshape(len(self), -1), self.defaults]))

    @property
    def lengths(self) -> Ints:
        return np.asarray((self.slots != UNUSED).sum(axis=1))

    @cached_property
    def sizes(self) -> Ints:
        return np.asarray((self._compressions != UNUSED).sum(axis=1))

    @cached_property
    def log_messages(self) -> Floats:
        labels = np.where(self._compressions == UNUSED, UNUSED, self.y[self._compressions])
        n_labels = (_distinct(labels) != UNUSED).sum(axis=1)
        return log_message_prior(self.lengths, self.sizes, n_labels)

    def compression(self, number: int) -> Ints:
        """The rows of one list's compression set, in increasing order."""
        rows = self._compressions[number]
        return np.asarray(rows[rows != UNUSED])

    def message(self, number: int) -> Message:
        rows, slots = self.compression(number), self.slots[number]
        centres, edges = np.searchsorted(rows, self.balls[slots[slots != UNUSED]]).T.tolist()
        default = int(np.searchsorted(rows, self.defaults[number]))
        return Message(tuple(centres), tuple(edges), default)

    def count_errors(self, metric: Metric, points: Floats, progress: Progress) -> Ints:
        """Each list's errors outside its compression set. Sets of rows are held as bits."""
        centres = points[:, self.balls[:, 0]]
        reaches = metric.separation(points[:, self.balls[:, 1]], centres)
        errors = np.zeros(len(self), dtype=np.intp)
        n = len(self.y)
        for start in range(0, n, _ROWS_PER_CHUNK):
            rows = slice(start, start + _ROWS_PER_CHUNK)
            chunk, y = np.ascontiguousarray(points[:, rows]), self.y[rows]
            # UNUSED picks the extra last ball, which is empty.
            inside = np.zeros((len(reaches) + 1, -(-len(y) // 8)), dtype=np.uint8)
            for ball, reach in enumerate(reaches):
                inside[ball] = _packed(metric.scan(chunk, centres[:, ball], reach) < reach)
                progress((start + len(y) * (ball + 1) / len(reaches)) / n)
            wrong = self._wrong(inside, y)
            errors += np.bitwise_count(wrong).sum(axis=1, dtype=np.intp)
            places = self._compressions - start
            lists, columns = np.nonzero((places >= 0) & (places < len(y)))
            byte, bit = np.divmod(places[lists, columns], 8)
            np.subtract.at(errors, lists, (wrong[lists, byte] >> bit) & 1)
        return errors

    def _wrong(self, inside: NDArray[np.uint8], y: Ints) -> NDArray[np.uint8]:
        """For each list, the rows that it labels wrongly. Earlier balls paint over later ones."""
        namers = np.concatenate([self.balls[:, 0], [0], self.defaults])
        labels, places = np.unique(self.y[namers], return_inverse=True)
        differs = _packed(y != labels[:, None])
        wrong_inside = inside & differs[places[: len(inside)]]
        wrong, outside = differs[places[len(inside) :]], ~inside
        for slot in self.slots.T[::-1]:
            wrong &= outside[slot]
            wrong |= wrong_inside[slot]
        return np.asarray(wrong)
