"""The page's own settings, and the notes that go with every view."""

from dataclasses import replace

import streamlit as st

from gemviz.data.measured import BUNDLED
from gemviz.experiments.noise.flips import FLIPS, NoisySamples
from gemviz.fields import ChoiceField, NumberField
from gemviz.learners.catalogue import ALGORITHM, LEARNERS
from gemviz.learners.contract import D
from gemviz.settings import NOISE
from gemviz.ui import state
from gemviz.ui.controls import control

_USUAL_NOISE = 0.1

TOPIC = ChoiceField(
    name="topic",
    label="View",
    help="What to look at. The sample and the draw are the same in every view.",
    default="pair",
    options={
        "pair": "Side by side",
        "sweep": "Bound against noise",
        "posterior": "The posterior",
        "breakdown": "Where the bound comes from",
        "bounds": "All the bounds",
    },
)
# Those whose compression set grows with every error, and so have a reason to envy the ball list.
RIVALS = [name for name, kind in LEARNERS.items() if D in kind.settings]


def choose_limit() -> None:
    """A learner that could abstain runs without a limit here."""
    if not LEARNERS[state.read(ALGORITHM)].abstains:
        control(D)


def noise_field(samples: NoisySamples) -> NumberField[float]:
    """The page has a slider of its own, since the shared one starts with no noise to look at."""
    state.keep_per(samples.adds_noise and samples.data.dataset, FLIPS.name)
    if samples.adds_noise:
        about = (
            "The chance that a label is changed to another class, on top of the data's own noise."
        )
        return replace(FLIPS, label="Added label noise", help=about)
    about = (
        f"{NOISE.help} It starts at the other pages' noise, or at {_USUAL_NOISE:.0%} if they have "
        "none, and does not change theirs."
    )
    return replace(FLIPS, help=about, default=samples.data.noise or _USUAL_NOISE)


def show_notes(samples: NoisySamples, noise: float) -> None:
    notes = [
        "**Do not shop for κ or for the draw.** The ball list's guarantee is for a κ fixed "
        "beforehand and one draw. Trying values of κ, temperatures or seeds and keeping the lowest "
        "bound voids it."
    ]
    if samples.data.table is not None:
        notes.append("Real data have no known true risk. The rows are assumed to be independent.")
    if samples.adds_noise and noise:
        notes.append("The bounds are for labels with the added noise.")
    if samples.data.dataset in BUNDLED:
        notes.append(f"Data: {BUNDLED[samples.data.dataset].credit}")
    st.caption(" ".join(notes))
