"""Plain-text output. Results go to standard output, and an `aside` to standard error."""

import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from gemviz.formatting import duration
from gemviz.progress import Progress

if TYPE_CHECKING:
    from gemviz.tabular.describing.wording import Listing

_QUIET_SECONDS, _PACING_SECONDS = 2.0, 1.0
_SECONDS_LEFT_FOR_HINT = 20
_PROGRESS_WIDTH = 70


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
    start, live = monotonic(), sys.stderr.isatty()
    due, drawn = _QUIET_SECONDS, False
    # The pace is taken from the first report on. What comes before it, such as an import, is not
    # repeated.
    first: tuple[float, float] | None = None

    def clear() -> None:
        if drawn:
            print(f"\r{'':{_PROGRESS_WIDTH}}\r", end="", file=sys.stderr, flush=True)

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
        print(status, end="" if live else "\n", file=sys.stderr, flush=True)
        drawn = live

    try:
        yield report
    finally:
        clear()


def _write(text: str, aside: bool) -> None:
    """A table's cells stay text: no control code of theirs reaches the terminal."""
    stream = sys.stderr if aside else sys.stdout
    print(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "", text), file=stream, flush=True)
