"""Changing a sample by hand. A point keeps its name through every edit, and no other takes it."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gemviz.arrays import Ints
from gemviz.data.sample import CLASS_NAMES, Dataset, Sample
from gemviz.data.tables import MOST_ROWS
from gemviz.errors import InputError

# Even the largest sample has room for more.
_MOST_POINTS = MOST_ROWS + 1000

Action = Literal["add", "drag", "relabel", "erase", "start"]


class Canvas(Dataset):
    """No examples, until the visitor places them."""

    by_hand = True

    def sample(self, n: int, seed: int) -> Sample:
        empty = np.empty((0, 2)), np.empty(0, dtype=np.intp)
        return Sample(*empty, edited=True, spare_classes=CLASS_NAMES[2:])


CANVAS = Canvas("blank", "Blank canvas", "Add points with the tools above the picture.")


def point_ids(sample: Sample) -> Ints:
    """A name for each of the sample's `points`: its row before any edit."""
    return np.arange(len(sample.labels)) if sample.ids is None else sample.ids


@dataclass(frozen=True)
class Edit:
    """`point` is the name of the point to change, or an unused name for the one to add."""

    action: Action
    point: int
    place: tuple[float, float] = (0.0, 0.0)
    label: int = 0

    def applied_to(self, sample: Sample) -> Sample:
        points, labels, ids = sample.points.copy(), sample.labels.copy(), point_ids(sample).copy()
        rows = np.flatnonzero(ids == self.point)
        if self.action != "add" and not len(rows):
            raise InputError("That point is no longer there.")
        if not all(map(math.isfinite, self.place)):
            raise InputError("A point needs a finite place.")
        match self.action:
            case "add":
                if len(labels) > _MOST_POINTS:
                    raise InputError(f"The canvas holds at most {_MOST_POINTS:,} examples.")
                sample = sample.including(self.label)
                points, labels = np.vstack([points, self.place]), np.append(labels, self.label)
                ids = np.append(ids, self.point)
            case "drag":
                points[rows] = self.place
            case "relabel":
                labels[rows] = (labels[rows] + 1) % len(sample.classes)
            case "erase":
                others = ids != self.point
                points, labels, ids = points[others], labels[others], ids[others]
            case "start":
                for each in (points, labels, ids):
                    each[[0, *rows]] = each[[*rows, 0]]
        return replace(sample, points=points, labels=labels, ids=ids, edited=True)
