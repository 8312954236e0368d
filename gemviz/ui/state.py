"""What the server remembers of a visitor: chiefly their settings, kept as the texts of a link.

Only the visitor changes a setting, by a control or by following a link (see address.py). A page
that cannot use a value says so and leaves it alone. The settings of an experiment are shared by all
pages; every other name belongs to the page that reads it.

A `Visit` lasts as long as the browser tab's session. Each run of a page begins a new `Run`.
"""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import streamlit as st

from gemviz.data.catalogue import DATASETS
from gemviz.data.edits import EDITS
from gemviz.data.tables import FEATURE_NAMES, Table
from gemviz.errors import InputError
from gemviz.fields import Field, T
from gemviz.settings import DATASET, FIELDS, suited

Texts = dict[str, str]

LECTURE_NAMES = ("lecture", "controls")
_SHARED_FIELDS: dict[str, Field[Any]] = {setting.name: setting for setting in FIELDS}
SHARED = frozenset({*_SHARED_FIELDS, *FEATURE_NAMES, *LECTURE_NAMES})


class Phase(Enum):
    """How far a run has come. It goes from the first to the second when it writes the address."""

    DRAWING = auto()  # the page's script is running, or was cut short
    DRAWN = auto()  # it has ended, so only a callback or a fragment can be running


@dataclass
class Run:
    """One run of a page's script, and the callbacks and fragments that follow it."""

    route: str = ""
    steps: Collection[str] = ()  # the settings that are places within the page, such as the lesson
    phase: Phase = Phase.DRAWING
    defaults: Texts = field(default_factory=dict)  # of the settings that it has read
    stand_ins: Texts = field(default_factory=dict)  # what it uses in place of the visitor's values
    edits: str = ""  # the visitor's hand edits, as the address is to show them
    has_leading_picture: bool = False  # see pictures.py


@dataclass
class Visit:
    run: Run = field(default_factory=Run)

    shared: Texts = field(default_factory=dict)
    by_page: dict[str, Texts] = field(default_factory=dict)
    links: dict[str, Texts] = field(default_factory=dict)  # the last one followed to each page
    last_link: Texts = field(default_factory=dict)
    fresh_starts: int = 0  # links followed and presses of Reset, after which the viewer starts anew
    linked_edits: str | None = None  # a link's hand edits, until the page has found their sample
    unclaimed: Texts | None = None  # what the first link held for pages other than its own
    scopes: dict[tuple[str, str], Hashable] = field(default_factory=dict)  # see `keep_per`
    saved_by_scope: dict[Hashable, str | None] = field(default_factory=dict)

    # What the browser's tab keeps for the next visit, and what it has brought from the last.
    kept: dict[str, list[str]] = field(default_factory=dict)
    restored: dict[str, list[str]] = field(default_factory=dict)

    notices_due: list[str] = field(default_factory=list)
    notices_shown: list[str] = field(default_factory=list)

    upload: Table | None = None  # offered to this visitor alone, as “Your table”
    upload_shown: bool = False  # by another page, since Your data last looked
    expired: bool = False  # it took over from a visit that the server dropped, with all it held

    @property
    def own(self) -> Texts:
        """The current page's own settings."""
        return self.by_page.setdefault(self.run.route, dict(self.unclaimed or {}))

    def holder(self, name: str) -> Texts:
        return self.shared if name in SHARED else self.own

    def start_from(self, link: Texts) -> None:
        """Take a link's settings in place of the shared ones and this page's own."""
        self.shared.clear()
        # Or a setting that the link leaves out would take what was last chosen for its dataset.
        replaced = ("", self.run.route)
        self.scopes = {key: scope for key, scope in self.scopes.items() if key[0] not in replaced}
        self.take(link)
        self.linked_edits = link.get(EDITS.name, "")
        self.fresh_starts += 1

    def take(self, link: Texts) -> None:
        """As `start_from`, but shared settings that the link does not name stay, as do edits."""
        for name in LECTURE_NAMES:
            self.shared.pop(name, None)
        self.by_page[self.run.route] = {}
        for name in link.keys() - {EDITS.name}:
            self.holder(name)[name] = link[name]
            self.scopes.pop(self.owned(name), None)

    def owned(self, name: str) -> tuple[str, str]:
        """A setting's name, after the page that owns it, if one does."""
        return "" if name in SHARED else self.run.route, name


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    current: Visit = st.session_state["visit"]
    return current


def run() -> Run:
    return visit().run


def upload() -> Table | None:
    return visit().upload


def offered(setting: Field[T]) -> Field[T]:
    """The setting as it suits the dataset on this page."""
    return suited(setting, lambda: DATASETS[read(DATASET)])


def read(setting: Field[T], /) -> T:
    """The setting's value. A bad one gives way to the default, with a notice."""
    current, name, setting = visit(), setting.name, offered(setting)
    current.run.defaults.setdefault(name, setting.spell(setting.default))
    text = current.run.stand_ins.get(name, current.holder(name).get(name))
    if text is None:
        return setting.default
    try:
        return setting.parse(text)
    except InputError as error:
        notify(f"{error} Using the default for “{setting.label}”.")
        if not _suits_other_pages(name, text):
            forget(name)
        return setting.default


def _suits_other_pages(name: str, text: str) -> bool:
    try:
        return name in _SHARED_FIELDS and _SHARED_FIELDS[name].parse(text) is not None
    except InputError:
        return False


def texts() -> Texts:
    """The shared settings and this page's own that have been given a value, by name."""
    return visit().shared | visit().own


def followed_link() -> Texts:
    """The last link by which the visitor came to this page."""
    return visit().links.get(run().route, {})


def write(setting: Field[T], value: T) -> None:
    """Change a setting. Call it from a widget's callback, or follow it with `st.rerun()`."""
    write_texts({setting.name: setting.spell(value)})


def write_texts(given: Mapping[str, str]) -> None:
    """As `write`, for settings that are spelt as in a link."""
    for name, text in given.items():
        visit().holder(name)[name] = text


def stand_in(setting: Field[T], value: T, reason: str) -> None:
    """Use `value` for the rest of this run, and say why. The visitor's own choice is kept."""
    run().stand_ins[setting.name] = setting.spell(value)
    if reason:
        notify(reason)


def keep_per(scope: Hashable, *names: str) -> None:
    """Give these settings a separate value for each `scope`, such as each dataset."""
    current = visit()
    for name in names:
        key = current.owned(name)
        before, current.scopes[key] = current.scopes.get(key, scope), scope
        if before != scope:
            holder, saved = current.holder(name), current.saved_by_scope
            saved[key, before] = holder.pop(name, None)
            if (text := saved.pop((key, scope), None)) is not None:
                holder[name] = text


def forget(*names: str) -> None:
    """Return these settings to their defaults."""
    for name in names:
        visit().holder(name).pop(name, None)


def reset(*, to_link: bool) -> None:
    """Return the settings to their defaults or to the last link's, staying at the same step."""
    current = visit()
    shared = {name: text for name, text in current.last_link.items() if name in SHARED}
    link = (followed_link() or shared) if to_link else {}
    staying = {*LECTURE_NAMES, *run().steps}
    current.start_from(link | {name: text for name, text in texts().items() if name in staying})
    current.saved_by_scope.clear()


def mark_start() -> None:
    """Count the present settings as the link that the visitor came by."""
    current = visit()
    current.last_link = texts() | {EDITS.name: run().edits}
    current.links = {run().route: current.last_link}


def notify(message: str) -> None:
    """Show plain text as a warning at the top of the page."""
    if message not in visit().notices_due:
        visit().notices_due.append(message)


def take_notices() -> list[str]:
    """Those that are due, which from now on count as shown."""
    current = visit()
    current.notices_shown, current.notices_due = current.notices_due, []
    return current.notices_shown


def rerun_keeping_notices() -> None:
    """Run the page again when the visitor has done nothing, and may not have read them yet."""
    visit().notices_due = list(visit().notices_shown)
    st.rerun()
