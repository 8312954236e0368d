"""Ball lists: how one is written down and rebuilt, and many at once with their errors and votes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gemviz.arrays import Flags, Floats, Ints
from gemviz.bounds.inversion import log_size_prior
from gemviz.kernels import Kernel
from gemviz.kernels.metrics import Metric
from gemviz.learners.balls import Balls
from gemviz.progress import Progress


@dataclass(frozen=True)
class Message:
    """Places in the compression set: each ball's centre and edge, in order.

    `default` is the first example there that bears the default label. Naming the label by an
    example, and not among the classes, keeps the rest of the sample out of the reconstruction:
    the list of classes is itself read from the sample.
    """

    centres: tuple[int, ...]
    edges: tuple[int, ...]
    default: int


def log_message_prior(n_balls: ArrayLike, size: ArrayLike, n_labels: ArrayLike) -> Floats:
    """ln P(σ | i) = ln[p(L) · c^(−2L) / labels], for L balls named among c ≥ 1 examples.

    `n_labels` counts the different labels in the compression set.
    """
    return np.asarray(
        log_size_prior(n_balls) - 2 * np.multiply(n_balls, np.log(size)) - np.log(n_labels)
    )


def rebuild(kernel: Kernel, X: Floats, y: Ints, message: Message) -> Balls:
    """The reconstruction function. X and y hold the compression set and nothing else."""
    centres = [*message.centres, message.default]
    return Balls(kernel, X[centres], X[list(message.edges)], y[centres])


UNUSED = -1
_ROWS_PER_CHUNK = 16_384

# Sets of rows, eight to a byte.
Bits = NDArray[np.uint8]


class Ball(NamedTuple):
    """Two row numbers. The ball is open, and has the label of its centre."""

    centre: int
    edge: int


class RowList(NamedTuple):
    """One ball list, written as row numbers of the sample."""

    balls: tuple[Ball, ...]
    default: int  # a row that bears the default label

    def inserting(self, slot: int, ball: Ball) -> "RowList":
        return RowList((*self.balls[:slot], ball, *self.balls[slot:]), self.default)

    def without(self, slot: int) -> "RowList":
        return RowList(self.balls[:slot] + self.balls[slot + 1 :], self.default)


def _packed(flags: Flags) -> Bits:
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
    def merged(cls, lists: Iterable[RowList], y: Ints) -> "Lists":
        """Without repeats, and without any list that leaves no example to count errors on."""
        labels = y.tolist()
        different: dict[RowList, None] = {}
        for balls, default in lists:
            rows = {row for ball in balls for row in ball}
            bearers = (row for row in rows if labels[row] == labels[default])
            first = min(bearers, default=default)
            if len(rows | {first}) < len(labels):
                different[RowList(balls, first)] = None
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

    def only(self, numbers: Ints) -> "Lists":
        """These lists, without the balls that none of them uses."""
        slots = self.slots[numbers]
        used = np.unique(slots[slots != UNUSED])
        slots = np.where(slots == UNUSED, UNUSED, np.searchsorted(used, slots))
        return Lists(self.y, self.balls[used], slots, self.defaults[numbers])

    def count_errors(self, metric: Metric, points: Floats, progress: Progress) -> Ints:
        """Each list's errors outside its compression set. `points` is the embedded sample."""
        errors = np.zeros(len(self), dtype=np.intp)
        for rows, inside in self._insides(metric, points, points, progress):
            y = self.y[rows]
            wrong = self._wrong(inside, y)
            errors += np.bitwise_count(wrong).sum(axis=1, dtype=np.intp)
            places = self._compressions - rows.start
            lists, columns = np.nonzero((places >= 0) & (places < len(y)))
            byte, bit = np.divmod(places[lists, columns], 8)
            np.subtract.at(errors, lists, (wrong[lists, byte] >> bit) & 1)
        return errors

    def count_votes(
        self, metric: Metric, points: Floats, inputs: Floats, weights: Floats, n_classes: int
    ) -> Floats:
        """Shape (classes, inputs): the weight of the lists that give each input each label."""
        votes = np.zeros((n_classes, inputs.shape[1]))
        *labels, last = np.unique(self.y[np.append(self.balls[:, 0], self.defaults)])
        for rows, inside in self._insides(metric, points, inputs, lambda _: None):
            count = votes[:, rows].shape[1]
            for label in labels:
                says = ~self._wrong(inside, np.full(count, label))
                flags = np.unpackbits(says, axis=1, count=count, bitorder="little")
                votes[label, rows] = np.einsum("l,lp->p", weights, flags)
        votes[last] = np.maximum(weights.sum() - votes.sum(axis=0), 0)
        return votes

    def _insides(
        self, metric: Metric, points: Floats, inputs: Floats, progress: Progress
    ) -> Iterator[tuple[slice, Bits]]:
        """For each chunk of `inputs`, those that lie in each ball."""
        centres = points[:, self.balls[:, 0]]
        reaches = metric.separation(points[:, self.balls[:, 1]], centres)
        for start in range(0, inputs.shape[1], _ROWS_PER_CHUNK):
            rows = slice(start, start + _ROWS_PER_CHUNK)
            chunk = np.ascontiguousarray(inputs[:, rows])
            # UNUSED picks the extra last ball, which is empty.
            inside = np.zeros((len(reaches) + 1, -(-chunk.shape[1] // 8)), dtype=np.uint8)
            for ball, reach in enumerate(reaches):
                inside[ball] = _packed(metric.scan(chunk, centres[:, ball], reach) < reach)
                progress((start + chunk.shape[1] * (ball + 1) / len(reaches)) / inputs.shape[1])
            yield rows, inside

    def _wrong(self, inside: Bits, y: Ints) -> Bits:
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
