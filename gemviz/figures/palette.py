"""Colours and markers. Classes and kernels differ by marker as well as by colour."""

# The browser swaps these two for the page's text and background colours.
INK = "#1b1c23"
PAPER = "#fffffe"

GRID = "rgba(128,128,140,0.2)"
BOUND = "#8468e0"
BOUND_FILL = "rgba(132,104,224,0.2)"
TRUE_RISK = INK
ABSTENTION = "#85858f"
MISS = "#e0306a"

_COLOURS = ("#2b83d6", "#e07b00", "#00996e", "#c768a0", "#a39200", "#3fb0c9", "#b5542a", "#7d7d99")
# Plotly's name for each marker, and the character that looks like it.
_MARKERS = (
    ("circle", "●"), ("x", "✕"), ("square", "■"), ("diamond", "◆"), ("triangle-up", "▲"),
    ("cross", "✚"), ("triangle-down", "▼"),
)  # fmt: skip


def colour(index: int) -> str:
    """The colour of the class numbered `index`."""
    return _COLOURS[index % len(_COLOURS)]


def marker(index: int) -> str:
    return _MARKERS[index % len(_MARKERS)][0]


def series(index: int) -> dict[str, str]:
    """The marker of a kernel or a case. It avoids the looks of classes A and B."""
    return {"color": colour((5, 6, 2, 3)[index % 4]), "symbol": marker(2 + index % 4)}


def glyph(index: int) -> str:
    return _MARKERS[index % len(_MARKERS)][1]


def translucent(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
