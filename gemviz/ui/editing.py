"""A visitor's hand edits, kept for each sample so that changing a setting loses none."""

from dataclasses import dataclass, field
from functools import reduce

import streamlit as st

from gemviz.data.edits import Edit
from gemviz.data.sample import Sample
from gemviz.settings import DataSettings

_MOST_EDITED_SAMPLES = 20


@dataclass
class History:
    original: Sample
    sample: Sample
    edits: list[Edit] = field(default_factory=list)
    before: Sample | None = None  # the sample before the latest edit or undo

    def apply(self, edit: Edit) -> None:
        self.before, self.sample = self.sample, edit.applied_to(self.sample)
        self.edits.append(edit)

    def undo(self) -> None:
        self.edits = self.edits[:-1]
        self.before = self.sample
        self.sample = reduce(
            lambda sample, edit: edit.applied_to(sample), self.edits, self.original
        )

    def discard(self) -> None:
        self.edits, self.before, self.sample = [], None, self.original


def history(data: DataSettings) -> History:
    """The edits of this sample. Only the most recently seen edited samples are remembered."""
    histories: dict[DataSettings, History] = st.session_state.get("edits", {})
    current = histories.get(data) or History(data.sample(), data.sample())
    others = [(key, kept) for key, kept in histories.items() if kept.edits and key != data]
    st.session_state["edits"] = dict([*others[-_MOST_EDITED_SAMPLES:], (data, current)])
    return current
