"""A visitor's hand edits, and their effect. Each sample keeps its own when a setting changes."""

import secrets
from collections import deque
from collections.abc import Mapping
from typing import Any, get_args

import streamlit as st

from gemviz.data.edits import Action, Edit
from gemviz.data.sample import Sample
from gemviz.errors import InputError
from gemviz.experiments.outcome import Outcome, same_classifier
from gemviz.plotting.export import POINTS_FILE, points_table
from gemviz.settings import DataSettings
from gemviz.ui.elements import download_table

_MOST_EDITED_SAMPLES, _MOST_UNDOS = 20, 100


class History:
    """The edits of one sample, from its `original` to today's `sample`.

    `previous` is the sample before the latest edit or undo, to which that can be compared.
    """

    def __init__(self, original: Sample) -> None:
        self.original = self.sample = original
        self.previous: Sample | None = None
        self._past: deque[Sample] = deque(maxlen=_MOST_UNDOS)
        self._next_point = len(original.labels)
        self._gesture: object = None
        self._name, self._last_number = secrets.token_hex(6), 0

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def changed(self) -> bool:
        return self.sample is not self.original

    @property
    def receipt(self) -> dict[str, str | int]:
        """Tells the browser which of its changes have arrived."""
        return {"history": self._name, "number": self._last_number}

    def receive(self, change: Mapping[str, Any]) -> None:
        """Take an edit or an undo, which web/changes.js repeats until it has seen a `receipt`."""
        match change:
            case {"history": self._name, "number": int(number)} if number > self._last_number:
                self._last_number = number
                if "undo" in change:
                    self.undo()
                else:
                    self.apply(change["edit"])

    def apply(self, event: Mapping[str, Any]) -> None:
        """Make an edit, as the viewer sends it. The moves of one drag are undone together."""
        if event.get("action") not in get_args(Action):
            return
        (across, up), gesture = event["place"], event.get("gesture")
        point = self._next_point if event["action"] == "add" else int(event["point"])
        edit = Edit(event["action"], point, (float(across), float(up)), int(event["label"]))
        edited = edit.applied_to(self.sample)
        if gesture is None or gesture != self._gesture:
            self._past.append(self.sample)
            self.previous = self.sample
        self.sample, self._gesture = edited, gesture
        self._next_point += 1

    def undo(self) -> None:
        if self._past:
            self.previous, self.sample, self._gesture = self.sample, self._past.pop(), None

    def discard(self) -> None:
        if self.changed:
            self._past.append(self.sample)
            self.previous, self.sample, self._gesture = None, self.original, None


def history(data: DataSettings) -> History:
    """The edits of this sample. Only the most recently seen edited samples are remembered."""
    if data.dataset.by_hand:  # There is one canvas, whatever N and the seed are on other pages.
        canvas: History = st.session_state.setdefault("canvas", History(data.sample()))
        return canvas
    histories: dict[DataSettings, History] = st.session_state.get("edits", {})
    current = histories.get(data) or History(data.sample())
    others = [(key, kept) for key, kept in histories.items() if kept.can_undo and key != data]
    st.session_state["edits"] = dict([*others[-_MOST_EDITED_SAMPLES:], (data, current)])
    return current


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
    if history.changed:
        with st.container(horizontal=True):
            download_table("Edited points", points_table(history.sample), POINTS_FILE)
            about = "Undo brings them back."
            st.button("Discard edits", on_click=history.discard, type="tertiary", help=about)
