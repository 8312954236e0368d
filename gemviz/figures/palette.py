"""Colours and markers. Classes and kernels differ by marker as well as by colour."""

from gemviz.scene.look import ABSTENTION, BOUND, MISS, colour, marker

__all__ = ["ABSTENTION", "BOUND", "MISS", "colour", "marker"]

# The browser swaps these two for the page's text and background colours.
INK = "#1b1c23"
PAPER = "#fffffe"

GRID = "rgba(128,128,140,0.2)"
BOUND_FILL = "rgba(132,104,224,0.2)"
TRUE_RISK = INK


def series(index: int) -> dict[str, str]:
    """The marker of a kernel or a case. It avoids the looks of classes A and B."""
    label = (2, 3, 6, 5, 7, 4, 9, 8)[index % 8]
    return {"color": colour(label), "symbol": marker(label)}


def translucent(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
