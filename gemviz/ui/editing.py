"""A visitor's hand edits, kept for each sample so that changing a setting loses none."""

import secrets
from collections import deque
from collections.abc import Mapping
from typing import Any, get_args

import streamlit as st

from gemviz.data.edits import Action, Edit
from gemviz.data.sample import Sample
from gemviz.settings import DataSettings

_MOST_EDITED_SAMPLES, _MOST_UNDOS = 20, 100


class History:
    """`previous` is the sample before the latest edit or undo, to which that can be compared."""

    def __init__(self, original: Sample) -> None:
        self.original = self.sample = original
        self.previous: Sample | None = None
        self._past: deque[Sample] = deque(maxlen=_MOST_UNDOS)
        self._next_point = len(original.labels)
        self._gesture: object = None
        self._name, self._last_number = secrets.token_hex(6), 0

    @property
    def before(self) -> Sample | None:
        """What `undo` would bring back."""
        return self._past[-1] if self._past else None

    @property
    def changed(self) -> bool:
        return self.sample is not self.original

    @property
    def receipt(self) -> dict[str, str | int]:
        return {"history": self._name, "number": self._last_number}

    def receive(self, change: Mapping[str, Any]) -> None:
        """An edit or an undo, which web/changes.js repeats until it has seen a `receipt`."""
        match change:
            case {"history": self._name, "number": int(number)} if number > self._last_number:
                self._last_number = number
                if "undo" in change:
                    self.undo()
                else:
                    self.take(change["edit"])

    def take(self, event: Mapping[str, Any]) -> None:
        """An edit as the viewer sends it. The moves of one drag are undone together."""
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
    others = [(key, kept) for key, kept in histories.items() if kept.before and key != data]
    st.session_state["edits"] = dict([*others[-_MOST_EDITED_SAMPLES:], (data, current)])
    return current
