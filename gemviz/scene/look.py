"""What both painters agree on: colour-blind-safe colours, markers, and the choice of layers."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from gemviz.fields import FlagField, Reader

ABSTENTION = "#85858f"
BOUND = "#8468e0"
MISS = "#e0306a"
# A region is its class's colour at this strength, mixed with the background.
REGION_STRENGTH = 0.27

# Any two of these and ABSTENTION are 14 apart in CIELAB, with normal sight or any one cone missing.
_LOOKS = (
    ("#2b83d6", "circle"),
    ("#e07b00", "x"),
    ("#00996e", "square"),
    ("#f078cc", "diamond"),
    ("#546c00", "triangle-up"),
    ("#c09c60", "cross"),
    ("#a85448", "triangle-left"),
    ("#845490", "hourglass"),
    ("#5454cc", "triangle-right"),
    ("#f0543c", "bowtie"),
)
_LONGEST_NAME = 18


class Mark(NamedTuple):
    """Drawn over a point. Without a `colour` it has that of the text."""

    title: str
    shape: str
    filled: bool = False
    colour: str | None = None


MARKS = {
    "initial": Mark("Initial example", "star", filled=True),
    "added": Mark("Added example", "square", colour=MISS),
    "wrong": Mark("Labelled wrongly", "diamond", colour=MISS),
    "through": Mark("Slice row", "square"),
}


OUTLINES = FlagField("outlines", "Ball outlines", "Where one ball's region meets another's.", True)
BOUNDARY = FlagField(
    "boundary", "True boundary", "Where the likeliest class changes. No learner sees it.", False
)
ERRORS = FlagField(
    name="errors",
    label="Wrong area",
    help="Where the classifier gives a less likely class. Label noise adds errors elsewhere.",
    default=False,
)
GREY = FlagField("grey", "The paper's greys", "Draws the pictures as in Figures 2 and 3.", False)
ONLY_COMPRESSION = FlagField(
    name="compressed",
    label="Keep only the compression set",
    help="Fades the other examples, and learns again without them.",
    default=False,
)


@dataclass(frozen=True)
class Look:
    outlines: bool = OUTLINES.default
    boundary: bool = BOUNDARY.default
    errors: bool = ERRORS.default
    grey: bool = GREY.default
    only_compression: bool = ONLY_COMPRESSION.default

    @classmethod
    def read(cls, read: Reader) -> Self:
        return cls(*map(read, (OUTLINES, BOUNDARY, ERRORS, GREY, ONLY_COMPRESSION)))


def colour(label: int) -> str:
    return ABSTENTION if label < 0 else _LOOKS[label % len(_LOOKS)][0]


def marker(label: int) -> str:
    """Plotly's name for the shape. When the colours come round again, each has another shape."""
    laps, place = divmod(label, len(_LOOKS))
    return "triangle-down" if label < 0 else _LOOKS[(place + laps) % len(_LOOKS)][1]


def greys(n_classes: int) -> list[str]:
    """Each class's region in the paper's style, on which all marks are black."""
    shades = np.linspace(225, 150, max(n_classes, 2)).astype(int)[:n_classes]
    return [f"#{shade:02x}{shade:02x}{shade:02x}" for shade in shades]


def class_name(name: str) -> str:
    shortened = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
    return f"Class {name}" if len(name) <= 2 else shortened
