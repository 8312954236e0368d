"""A visitor's settings, kept as the texts of a link.

The one rule: only the visitor changes a setting, by a control or by following a link. A page that
cannot use a value says so and leaves it alone. The settings of an experiment are shared by all
pages; every other name belongs to the page that reads it.

Streamlit can bind widgets to the URL, but it writes their labels, which may be reworded, and adds
to the history at every change. So address.py writes the address bar.
"""

import secrets
from collections import deque
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from gemviz.data.tables import FEATURE_NAMES, Table
from gemviz.errors import InputError
from gemviz.fields import Field, T
from gemviz.settings import FIELDS

Texts = dict[str, str]

_MOST_PARAMETERS = 200
_LECTURE_NAMES = ("lecture", "controls")
_SHARED_FIELDS: dict[str, Field[Any]] = {setting.name: setting for setting in FIELDS}
SHARED = frozenset({*_SHARED_FIELDS, *FEATURE_NAMES, *_LECTURE_NAMES})


@dataclass
class _Visit:
    name: str = field(default_factory=lambda: secrets.token_hex(4))
    route: str = ""
    steps: Collection[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    shared: Texts = field(default_factory=dict)
    own: dict[str, Texts] = field(default_factory=dict)
    # What the first link held for pages other than its own.
    unclaimed: Texts | None = None
    last_link: Texts | None = None
    followed: dict[str, Texts] = field(default_factory=dict)
    addresses: deque[Texts] = field(default_factory=lambda: deque(maxlen=64))
    scopes: dict[str, Hashable] = field(default_factory=dict)
    put_by: dict[tuple[str, Hashable], str | None] = field(default_factory=dict)
    # For one run of the page: the defaults of the settings that it has read, and its stand-ins.
    used: Texts = field(default_factory=dict)
    stand_ins: Texts = field(default_factory=dict)
    drawn: bool = False
    leading_picture: bool = False
    notices: list[str] = field(default_factory=list)
    notices_shown: list[str] = field(default_factory=list)
    expired: bool = False
    upload: Table | None = None
    upload_used: bool = False

    def holder(self, name: str) -> Texts:
        return self.shared if name in SHARED else self.page_texts()

    def page_texts(self) -> Texts:
        return self.own.setdefault(self.route, dict(self.unclaimed or {}))


def _visit() -> _Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = _Visit()
    visit: _Visit = st.session_state["visit"]
    return visit


def arrive(route: str, steps: Collection[str], aliases: Mapping[str, str]) -> None:
    """Begin a run of this page, and follow the link if the visitor has just come by one.

    With every run the browser sends either the link that it came by or a recent address.
    """
    visit, link = _visit(), st.query_params.to_dict()
    moved, visit.route = route != visit.route, route
    visit.steps, visit.aliases = steps, aliases
    if link and (moved or (link != visit.last_link and link not in visit.addresses)):
        follow(link, whole=not moved)
    visit.last_link, visit.used, visit.stand_ins = link, {}, {}
    visit.drawn = visit.leading_picture = False


def follow(link: Mapping[str, str], *, whole: bool) -> None:
    """Take the link's settings. It replaces the page's own if it names any, or is `whole`."""
    visit, given = _visit(), dict(list(link.items())[:_MOST_PARAMETERS])
    for old, new in visit.aliases.items():
        if old in given:
            given.setdefault(new, given.pop(old))
    own = {name: text for name, text in given.items() if name not in SHARED}
    forget(*_LECTURE_NAMES)
    visit.followed[visit.route] = given
    visit.shared |= {name: text for name, text in given.items() if name in SHARED}
    if own or whole:
        visit.own[visit.route] = own
    visit.scopes = {name: scope for name, scope in visit.scopes.items() if name not in given}


def move(route: str, link: Mapping[str, str]) -> Texts:
    """Follow a link to another page. Returns the address being left, which is then no link."""
    visit = _visit()
    visit.route, visit.aliases = route, {}
    follow(link, whole=False)
    return visit.addresses[-1] if visit.addresses else visit.last_link or {}


def address(*, complete: bool) -> Texts:
    """The link to what this run has shown: the settings that it has read, and no others.

    A run that is not `complete` may not have come to all of the page's own.
    """
    visit = _visit()
    own, visit.drawn = visit.page_texts(), True
    if visit.unclaimed is None:
        visit.unclaimed = {name: text for name, text in own.items() if name not in visit.used}
    # Shared settings are written even at their defaults, so that Back can restore them.
    always = SHARED.difference(_LECTURE_NAMES)
    link = {name: default for name, default in visit.used.items() if name in always}
    given = texts()
    link |= {name: given[name] for name in visit.used if name in given}
    if not complete:
        link |= own
    if not visit.addresses or link != visit.addresses[-1]:
        visit.addresses.append(link)
    return link


def read(setting: Field[T], /) -> T:
    """The setting's value. A bad one gives way to the default, with a notice."""
    visit, name = _visit(), setting.name
    visit.used.setdefault(name, setting.spell(setting.default))
    text = visit.stand_ins.get(name, visit.holder(name).get(name))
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


def write(setting: Field[T], value: T) -> None:
    """Change a setting. Call it from a widget's callback, or follow it with `st.rerun()`."""
    _visit().holder(setting.name)[setting.name] = setting.spell(value)


def write_texts(given: Mapping[str, str]) -> None:
    """As `write`, for settings that are spelt as in a link."""
    for name, text in given.items():
        _visit().holder(name)[name] = text


def stand_in(setting: Field[T], value: T, reason: str) -> None:
    """Use `value` for the rest of this run, and say why. The visitor's own choice is kept."""
    _visit().stand_ins[setting.name] = setting.spell(value)
    notify(reason)


def keep_per(scope: Hashable, *names: str) -> None:
    """Give these settings a separate value for each `scope`, such as each dataset."""
    visit = _visit()
    for name in names:
        before, visit.scopes[name] = visit.scopes.get(name, scope), scope
        if before != scope:
            holder = visit.holder(name)
            visit.put_by[name, before] = holder.pop(name, None)
            if (text := visit.put_by.pop((name, scope), None)) is not None:
                holder[name] = text


def forget(*names: str) -> None:
    """Return these settings to their defaults."""
    for name in names:
        _visit().holder(name).pop(name, None)


def reset() -> None:
    """Return the shared settings and this page's to their defaults, staying at the same step."""
    forget(*texts().keys() - {*_LECTURE_NAMES, *_visit().steps})
    _visit().put_by.clear()


def step() -> str:
    """Where the visitor is within the page, such as which lesson. Back returns to the last step."""
    visit = _visit()
    return " ".join(texts().get(name, visit.used.get(name, "")) for name in visit.steps)


def texts() -> Texts:
    """The shared settings and this page's own that have been given a value, by name."""
    return _visit().shared | _visit().page_texts()


def followed_link() -> Texts:
    """The last link by which the visitor came to this page."""
    return _visit().followed.get(_visit().route, {})


def lecture_texts() -> Texts:
    return {name: text for name, text in _visit().shared.items() if name in _LECTURE_NAMES}


def notify(message: str) -> None:
    """Show plain text as a warning at the top of the page."""
    if message not in _visit().notices:
        _visit().notices.append(message)


def take_notices() -> list[str]:
    visit = _visit()
    visit.notices_shown, visit.notices = visit.notices, []
    return visit.notices_shown


def has_notices() -> bool:
    """Whether any are up or waiting."""
    return bool(_visit().notices or _visit().notices_shown)


def rerun_unasked() -> None:
    """Run the page again. The visitor has done nothing, so its notices stay up."""
    _visit().notices = list(_visit().notices_shown)
    st.rerun()


def route() -> str:
    return _visit().route


def page_is_drawn() -> bool:
    """Whether the page has run to its end, so that only a fragment can be running."""
    return _visit().drawn


def note_leading_picture() -> None:
    _visit().leading_picture = True


def has_leading_picture() -> bool:
    return _visit().leading_picture


def visit_name() -> str:
    return _visit().name


def expired() -> bool:
    """Whether this visit took over from one that the server had dropped, with all that it held."""
    return _visit().expired


def note_expired() -> None:
    _visit().expired = True


def upload() -> Table | None:
    return _visit().upload


def note_upload_used() -> None:
    _visit().upload_used = True


def take_upload_used() -> bool:
    """Whether the upload has been a page's dataset since this was last asked."""
    visit = _visit()
    used, visit.upload_used = visit.upload_used, False
    return used


def set_upload(table: Table | None) -> None:
    """Offer `table` to this visitor alone, as the dataset “Your table”."""
    _visit().upload = table
