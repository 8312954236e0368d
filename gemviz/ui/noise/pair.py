"""GEM and the drawn ball list, side by side."""

import streamlit as st

from gemviz.data.sample import Sample
from gemviz.experiments.noise.comparison import GEM, Comparison, Contender
from gemviz.figures.gauge import gauge, scale_for
from gemviz.figures.regions import MOST_POINTS, Look, legend_html
from gemviz.formatting import confidence, counted, percent
from gemviz.ui.canvas import Scene, show_regions

_PICTURE_HEIGHT = "max(17rem, 44vh, 100vh - 30rem)"
# More would black out the picture, so only the examples that are drawn anyway get one.
_MOST_RINGS = 200


def _title(one: Contender, sample: Sample) -> str:
    kind = "illustrative bound" if sample.edited else "risk at most"
    return f"{one.name}: {kind} {percent(one.certificate.upper)}"


def _show_contender(one: Contender, parts: str, sample: Sample, scale: float) -> None:
    certificate = one.certificate
    counts = (
        f"{parts} from {certificate.k:,} of {certificate.n:,} examples; "
        f"{counted(one.errors, 'error')} on the others"
    )
    st.html(
        f'<div class="gv-card{" gv-void" * sample.edited}">'
        f'<p class="gv-headline" style="font-size:1.5rem">{_title(one, sample)}</p>'
        f"{gauge(certificate.lower, certificate.upper, one.risk, scale)}</div>"
    )
    rings = one.compression
    if len(rings) > _MOST_RINGS:
        rings = rings[rings < MOST_POINTS]
    look = Look(initial_centre=one.name == GEM, legend=False)
    scene = Scene(sample, one.balls, rings, _title(one, sample))
    key = "noisy-gem" if one.name == GEM else "ball-list"
    show_regions(scene, key, look, height=_PICTURE_HEIGHT, zoom_group="noise")
    st.caption(counts, text_alignment="center")


def show_pair(comparison: Comparison) -> None:
    gem, ball_list, sample = comparison.gem, comparison.ball_list, comparison.sample
    shares = [one.certificate.upper for one in (gem, ball_list)]
    scale = scale_for(*shares, *(one.risk.value for one in (gem, ball_list) if one.risk))
    left, right = st.columns(2)
    with left:
        _show_contender(gem, counted(len(gem.balls), "ball"), sample, scale)
    with right:
        parts = f"{counted(len(ball_list.balls.edges), 'ball')} and a default label"
        _show_contender(ball_list, parts, sample, scale)
    st.html(legend_html(sample, Look(), abstains=False))
    notes = ["GEM has no limit d here, so neither abstains."]
    if not sample.edited:
        notes.append(
            f"Each bar holds with confidence {confidence(comparison.beta)}. For the ball list, "
            "that also covers the luck of its draw."
        )
    if len(sample.y) > MOST_POINTS:
        notes.append(f"About {MOST_POINTS:,} of the examples are shown.")
    st.caption(" ".join(notes))
