"""Words in a figure. They may be the user's: in any script, and never to be read as mathematics."""

import textwrap
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache

from matplotlib.font_manager import FontProperties, findSystemFonts, fontManager, get_font
from matplotlib.text import Text

# The mean width of a character in DejaVu Sans, as a share of its size.
_CHARACTER_WIDTH = 0.57
_POINTS_PER_INCH = 72
_GLUE = "\N{NO-BREAK SPACE}"
_BUNDLED_FAMILY = "DejaVu Sans"


def as_text(text: Text) -> Text:
    """Have it drawn literally, with other fonts for the characters that its own lack."""
    words, font = printable(text.get_text()), text.get_fontproperties()
    missing = frozenset(words) - {"\n"}
    for family in font.get_family():
        missing -= _covered(family, missing)
    families = [*font.get_family(), *_fallback_families(missing)]
    text.set(text=words, fontfamily=families, parse_math=False, usetex=False)
    return text


def printable(words: str) -> str:
    """Without control characters, which the XML of an SVG file cannot hold."""
    return "".join(sign if sign.isprintable() or sign == "\n" else " " for sign in words)


def _covered(family: str, characters: frozenset[str]) -> frozenset[str]:
    """Those of the characters that the family has. One that is not installed has none."""
    try:
        font = get_font(
            fontManager.findfont(FontProperties(family=[family]), fallback_to_default=False)
        )
    except ValueError:
        return frozenset()
    return frozenset(sign for sign in characters if font.get_char_index(ord(sign)))


@lru_cache(maxsize=256)
def _fallback_families(missing: frozenset[str]) -> tuple[str, ...]:
    """Few families that have these characters between them. Matplotlib's own is tried first."""
    bundled = _covered(_BUNDLED_FAMILY, missing)
    families, missing = [_BUNDLED_FAMILY] if bundled else [], missing - bundled
    if missing:
        coverage = {family: _covered(family, missing) for family in _installed_families()}
        for family in sorted(coverage, key=lambda family: -len(coverage[family])):
            if coverage[family] & missing:
                families.append(family)
                missing -= coverage[family]
    return tuple(families)


@cache
def _installed_families() -> list[str]:
    """Those with a regular face, sans-serif ones first."""
    # Matplotlib lists the fonts once, at its first use, and misses any that are installed later.
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # unreadable, or of bitmaps
            fontManager.addfont(path)
    names = {font.name for font in fontManager.ttflist if font.weight in (400, "normal")}
    # "Last Resort" has a box for every character.
    usable = (name for name in names if "LastResort" not in name.replace(" ", ""))
    return sorted(usable, key=lambda name: ("Sans" not in name, name))


def display_width(words: str) -> int:
    """The number of characters, with a Chinese, Japanese or Korean one counted twice."""
    return sum(1 + (unicodedata.east_asian_width(sign) in "WF") for sign in words)


def wrapped(words: str, inches: float, size: float) -> str:
    """In lines that fit the width, broken after a whole “ · ” part where possible, never at “=”."""
    width = max(int(inches * _POINTS_PER_INCH / (_CHARACTER_WIDTH * size)), 12)
    lines: list[str] = []
    for part in words.split(" · "):
        if lines and display_width(joined := f"{lines[-1]} · {part}") <= width:
            lines[-1] = joined
        else:
            characters = width * len(part) // display_width(part) if part else width
            lines += textwrap.wrap(part.replace(" = ", f"{_GLUE}={_GLUE}"), characters)
    return "\n".join(lines).replace(_GLUE, " ")
