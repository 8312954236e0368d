"""The risk interval as a bar. It is HTML, so that it follows a drag without a redraw."""

from html import escape

from gemviz.experiments.truth import Estimate
from gemviz.formatting import estimate, interval

_SCALES = (0.002, 0.02, 0.2, 0.4, 1.0)


def scale_for(*shares: float) -> float:
    """The end of the bar. Scales are few, so that most changes move the bar and not its ticks."""
    return next(scale for scale in _SCALES if scale >= max(shares))


def gauge(
    lower: float | None, upper: float, truth: Estimate | None, scale: float | None = None
) -> str:
    scale = scale or scale_for(upper, truth.value if truth else 0)

    def along(share: float) -> str:
        return f"{100 * share / scale:.2f}%"

    start = lower or 0.0
    parts = [
        '<div class="gv-track"></div>',
        f'<div class="gv-range" style="left:{along(start)};width:{along(upper - start)}"></div>',
        *(
            f'<span class="gv-tick" style="left:{25 * tick}%">{25 * tick * scale:g}%</span>'
            for tick in range(5)
        ),
    ]
    description = f"Certified risk: {interval(lower, upper)}"
    if truth:
        label, at = f"true risk {estimate(truth.value, truth.standard_error)}", along(truth.value)
        parts.append(f'<div class="gv-mark" style="left:{at}"></div>')
        parts.append(
            f'<span class="gv-mark-label" style="left:{at};translate:-{at}">{label}</span>'
        )
        description += f"; {label}"
    drawing = "".join(parts)
    return f'<div class="gv-gauge" role="img" aria-label="{escape(description)}">{drawing}</div>'
