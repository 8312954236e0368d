"""What a benchmark reports, and how it reads as a Markdown table."""

from dataclasses import dataclass

HEADER = "| What | Against | Ratio | Target | Met | Measured |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    """One ratio. With neither `at_most` nor `at_least`, it is reported and not judged."""

    what: str
    against: str
    ratio: float
    unit: str  # follows the ratio: "the time", "faster", "the data"
    measured: str  # the figures behind the ratio
    at_most: float | None = None
    at_least: float | None = None

    def markdown(self) -> str:
        target, met = "", ""
        if self.at_most is not None:
            target, met = f"≤ {self.at_most:g}×", "yes" if self.ratio <= self.at_most else "**no**"
        elif self.at_least is not None:
            target = f"≥ {self.at_least:g}×"
            met = "yes" if self.ratio >= self.at_least else "**no**"
        ratio = f"{self.ratio:,.0f}" if self.ratio >= 100 else f"{self.ratio:.3g}"
        cells = (self.what, self.against, f"{ratio}× {self.unit}", target, met, self.measured)
        return f"| {' | '.join(cells)} |"


def _duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def time_taken(
    what: str, against: str, ours: float, theirs: float, at_most: float | None = None
) -> Row:
    """Our seconds as a multiple of theirs."""
    measured = f"{_duration(ours)} against {_duration(theirs)}"
    return Row(what, against, ours / theirs, "the time", measured, at_most=at_most)


def speed_up(
    what: str, against: str, ours: float, theirs: float, at_least: float | None = None
) -> Row:
    """Their seconds as a multiple of ours."""
    measured = f"{_duration(ours)} against {_duration(theirs)}"
    return Row(what, against, theirs / ours, "faster", measured, at_least=at_least)
