"""Colour-blind-safe colours and markers for every picture and chart, on light and dark pages."""

from typing import NamedTuple

import numpy as np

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
# The browser swaps these two for the page's text and background colours.
INK = "#1b1c23"
PAPER = "#fffffe"

GRID = "rgba(128,128,140,0.2)"
BOUND_FILL = "rgba(132,104,224,0.2)"
TRUE_RISK = INK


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


def series(index: int) -> dict[str, str]:
    """The marker of a kernel or a case. It avoids the looks of classes A and B."""
    label = (2, 3, 6, 5, 7, 4, 9, 8)[index % 8]
    return {"color": colour(label), "symbol": marker(label)}


def translucent(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
