"""Changing a sample by hand. Points are numbered as in `Sample.points`: 0 is the initial centre."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gemviz.data.measured import MOST_ROWS
from gemviz.data.sample import Sample
from gemviz.errors import InputError

# Even the largest sample has room for more.
_MOST_POINTS = MOST_ROWS + 1000

Action = Literal["add", "drag", "relabel", "erase", "start"]


@dataclass(frozen=True)
class Edit:
    action: Action
    point: int = 0
    place: tuple[float, float] = (0.0, 0.0)
    label: int = 0

    def applied_to(self, sample: Sample) -> Sample:
        points, labels = sample.points.copy(), sample.labels.copy()
        if self.action != "add" and not 0 <= self.point < len(labels):
            raise InputError("That point is no longer there.")
        if not all(map(math.isfinite, self.place)) or not 0 <= self.label < len(sample.classes):
            raise InputError("A point needs a finite place and one of the sample's classes.")
        match self.action:
            case "add":
                if len(labels) > _MOST_POINTS:
                    raise InputError(f"The canvas holds at most {_MOST_POINTS:,} examples.")
                points, labels = np.vstack([points, self.place]), np.append(labels, self.label)
            case "drag":
                points[self.point] = self.place
            case "relabel":
                labels[self.point] = (labels[self.point] + 1) % len(sample.classes)
            case "erase":
                points, labels = np.delete(points, self.point, 0), np.delete(labels, self.point)
            case "start":
                swap = [0, self.point]
                points[swap], labels[swap] = points[swap[::-1]], labels[swap[::-1]]
        return replace(sample, points=points, labels=labels, edited=True)
