"""A visitor's hand edits, and their effect. Each sample keeps its own when a setting changes."""

from contextlib import suppress
from functools import partial

import streamlit as st

from gemviz.data.edits import EDITS, Edits, History
from gemviz.data.sample import Sample
from gemviz.errors import InputError
from gemviz.experiments.outcome import Outcome, same_classifier
from gemviz.plotting.script import POINTS_FILE, points_table
from gemviz.settings import DataSettings
from gemviz.ui import state
from gemviz.ui.elements import download_table

_MOST_EDITED_SAMPLES = 20


def history(data: DataSettings) -> History:
    """The edits of this sample. Only the most recently seen edited samples are remembered."""
    visit, key = state.visit(), data if data.dataset.private else data.edits_key
    histories: dict[object, History] = st.session_state.get("edits", {})
    current = histories.get(key) or History(data.sample())
    if isinstance(key, str) and key in visit.restored:
        # A link that was opened afresh shows its own edits, and leaves the tab's to Undo.
        awaited = st.session_state.pop("awaited-edits", None) == key
        with suppress(InputError):
            show = awaited or visit.expired or key not in histories
            current.restore(visit.restored.pop(key), show=show)
    others = [(other, kept) for other, kept in histories.items() if kept.can_undo and other != key]
    st.session_state["edits"] = dict([*others[-_MOST_EDITED_SAMPLES:], (key, current)])
    return current


def link_edits(data: DataSettings) -> None:
    """Take any edits from the link that was followed, and put the present ones in the address."""
    visit, current = state.visit(), history(data)
    text, visit.linked_edits = visit.linked_edits, None
    if data.dataset.private:
        return
    if text is not None and text != current.edits.in_link:
        try:
            current.replace_with(EDITS.parse(text))
        except InputError as error:
            state.notify(f"{error} Showing the sample without them.")
            st.session_state["awaited-edits"] = data.edits_key
    visit.run.edits = current.edits.in_link
    visit.kept.pop(data.edits_key, None)
    if current.texts:
        visit.kept[data.edits_key] = current.texts


def _compression_set(outcome: Outcome) -> list[tuple[float, ...]]:
    sample = outcome.sample
    return sorted((*sample.X[row], sample.y[row]) for row in outcome.fit.compression)


def _effect(before: Sample, after: Outcome) -> str | None:
    """A sentence on what an edit did to the classifier."""
    if not len(before.labels):
        return "The learner starts from that first point. Now add one of another class."
    try:
        earlier = Outcome.of(before, after.learner, after.beta, after.fit.training.seed)
    except InputError:
        return None
    old, new = len(earlier.fit.compression), len(after.fit.compression)
    if _compression_set(earlier) != _compression_set(after):
        size = f"k went from {old} to {new}" if old != new else f"k is still {new}"
        return f"**The compression set changed;** {size}."
    if same_classifier(earlier.fit, after.fit):
        return "**The compression set did not change,** so neither did the classifier."
    return "**The compression set did not change,** but the classifier built from it did."


def show_edit_report(history: History, outcome: Outcome) -> None:
    """Say what the latest edit did, and offer to save or discard the edits."""
    if history.previous is not None and (effect := _effect(history.previous, outcome)):
        st.info(effect)
    if history.edits:
        with st.container(horizontal=True):
            download_table("Edited points", points_table(history.sample), POINTS_FILE)
            about = "Undo brings them back."
            discard = partial(history.replace_with, Edits())
            st.button("Discard edits", on_click=discard, type="tertiary", help=about)
