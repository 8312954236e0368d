"""Plain-text output. Results go to standard output, and an `aside` to standard error."""

import codecs
import os
import re
import sys
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from gemviz.formatting import duration
from gemviz.progress import Progress

if TYPE_CHECKING:
    from gemviz.formatting import Listing

_QUIET_SECONDS, _PACING_SECONDS = 2.0, 1.0
_SECONDS_LEFT_FOR_HINT = 20
_PROGRESS_WIDTH = 70
# Control codes but the newline, and the marks that reverse the direction of text.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_IN_ASCII = {"≤": "<=", "≥": ">=", "−": "-", "–": "-", "×": "x", "·": "*", "‖": "|", "…": "..."}
_IN_ASCII |= {"“": '"', "”": '"', "’": "'", "±": "+/-", "→": "->", "√": "sqrt"}
# The name of the error handler for a stream whose encoding lacks a character.
SPELL_OUT = "gemviz.spell_out"


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """β as beta, ≤ as <= and ⁻⁴ as ^-4. Anything else is escaped, so that names stay distinct."""
    assert isinstance(error, UnicodeEncodeError)
    rest = error.object[error.start : error.end]
    if power := re.match("[⁻⁰¹²³⁴-⁹]+", rest):
        return "^" + unicodedata.normalize("NFKC", power[0]).replace(
            "−", "-"
        ), error.start + power.end()
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(rest[0], "")):
        return greek[2].lower() if greek[1] == "SMALL" else greek[2].title(), error.start + 1
    return _IN_ASCII.get(rest[0], ascii(rest[0])[1:-1]), error.start + 1


codecs.register_error(SPELL_OUT, _spell_out)


def tell(text: str, end: str = "\n") -> None:
    """Print to standard error. If nobody is reading it, the work goes on."""
    if sys.stderr is None:
        return
    try:
        print(_CONTROLS.sub("", text), end=end, file=sys.stderr, flush=True)
    except OSError:
        # What is left in the buffer would fail again at exit, and change the status to 120.
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stderr.fileno())


def on_terminal() -> bool:
    """Whether a line of standard error can be redrawn."""
    return sys.stderr is not None and sys.stderr.isatty()


def say(text: str = "", *, bullet: bool = False, aside: bool = False) -> None:
    """Print a wrapped paragraph. An option such as --set-aside stays on one line."""
    first, rest = ("- ", "  ") if bullet else ("", "")
    lines = textwrap.fill(
        text, 100, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )
    _write(lines, aside)


def warn(cautions: Iterable[str], *, aside: bool = False) -> None:
    for caution in cautions:
        say(f"Caution: {caution}", aside=aside)


def show(listing: "Listing", *, aside: bool = False) -> None:
    rows = [[" ".join(cell.split()) for cell in row] for row in (listing.header, *listing.rows)]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    _write("\n" + "\n".join(lines), aside)


@contextmanager
def progress_line(doing: str, hint: str = "") -> Iterator[Progress]:
    """Report long work with the time left, and give the `hint` once if the wait will be long.

    A terminal gets one line that is redrawn, and a log a new one each time the wait has doubled.
    """
    start, live = monotonic(), on_terminal()
    due, drawn = _QUIET_SECONDS, False
    # The pace is taken from the first report on. What comes before it, such as an import, is not
    # repeated.
    first: tuple[float, float] | None = None

    def clear() -> None:
        if drawn:
            tell("", end=f"\r{'':{_PROGRESS_WIDTH}}\r")

    def report(share: float) -> None:
        nonlocal due, drawn, first, hint
        elapsed = monotonic() - start
        then, share_then = first = first or (elapsed, share)
        if elapsed < max(due, then + _PACING_SECONDS) or not share_then < share < 1:
            return
        left = (elapsed - then) * (1 - share) / (share - share_then)
        due = elapsed + (0.5 if live else elapsed)
        clear()
        if hint and left > _SECONDS_LEFT_FOR_HINT:
            say(hint, aside=True)
            hint = ""
        status = f"{doing}: {share:.0%}, about {duration(left)} left. Ctrl+C stops."
        tell(status, end="" if live else "\n")
        drawn = live

    try:
        yield report
    finally:
        clear()


def _write(text: str, aside: bool) -> None:
    """A table's cells stay text: no control code of theirs reaches the terminal."""
    if aside:
        tell(text)
    else:
        print(_CONTROLS.sub("", text), flush=True)
