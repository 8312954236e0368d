"""Words in a figure. They may be the user's: in any script, and never to be read as mathematics."""

import textwrap
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font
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
        with suppress(ValueError):  # not installed
            file = findfont(FontProperties(family=[family]), fallback_to_default=False)
            missing -= _covered(file, missing)
    families = [*font.get_family(), *_fallback_families(missing)]
    text.set(text=words, fontfamily=families, parse_math=False, usetex=False)
    return text


def printable(words: str) -> str:
    """Without control characters, which the XML of an SVG file cannot hold."""
    return "".join(sign if sign.isprintable() or sign == "\n" else " " for sign in words)


def _covered(font_file: str, characters: frozenset[str]) -> frozenset[str]:
    """Those of the characters that the font has."""
    font = get_font(font_file)
    return frozenset(sign for sign in characters if font.get_char_index(ord(sign)))


@lru_cache(maxsize=256)
def _fallback_families(missing: frozenset[str]) -> tuple[str, ...]:
    """Few families that have these characters between them. Matplotlib's own is tried first."""
    bundled = _covered(findfont(_BUNDLED_FAMILY), missing)
    families, missing = [_BUNDLED_FAMILY] if bundled else [], missing - bundled
    if missing:
        coverage = {family: _covered(file, missing) for family, file in _installed_fonts()}
        for family in sorted(coverage, key=lambda family: -len(coverage[family])):
            if coverage[family] & missing:
                families.append(family)
                missing -= coverage[family]
    return tuple(families)


@cache
def _installed_fonts() -> list[tuple[str, str]]:
    """Each family and the file of its regular face, sans-serif ones first."""
    # Matplotlib lists the fonts once, at its first use, and misses any that are installed later.
    for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # unreadable, or of bitmaps
            fontManager.addfont(path)
    files = {
        font.name: font.fname
        for font in fontManager.ttflist
        if (font.weight, font.style, font.stretch) == (400, "normal", "normal")
        and "LastResort" not in font.name.replace(" ", "")  # which has a box for every character
        and Path(font.fname).is_file()
    }
    return sorted(files.items(), key=lambda font: ("Sans" not in font[0], font[0]))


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
