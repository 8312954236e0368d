"""A visitor's settings. They are kept as the texts of a link, and the address bar mirrors them.

Streamlit can bind widgets to the URL, but it writes their labels, which may be reworded, and
forgets the settings of other pages.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import streamlit as st

from gemviz.errors import InputError
from gemviz.fields import Field, T

if TYPE_CHECKING:
    from gemviz.data.measured import Measurements

_MOST_PARAMETERS = 100


@dataclass
class _Visit:
    texts: dict[str, str] = field(default_factory=dict)
    published: dict[str, str] | None = None
    touched: bool = False
    notices: list[str] = field(default_factory=list)
    upload: Measurements | None = None
    upload_used: bool = False


def _visit() -> _Visit:
    visit: _Visit = st.session_state.setdefault("visit", _Visit())
    return visit


def adopt_link() -> None:
    """Take the settings from the URL, if it is one that this session did not just write.

    Moving to another page empties the URL, which keeps the settings. A control that has just
    been used wins too, since the browser may have sent the URL from before the last change.
    """
    visit, link = _visit(), st.query_params.to_dict()
    if link and link != visit.published and not visit.touched:
        visit.texts = dict(list(link.items())[:_MOST_PARAMETERS])
    settle()


def settle() -> None:
    """Listen to links again: whatever was changed so far is in the URL, or about to be."""
    _visit().touched = False


def publish(shared: Mapping[str, str]) -> None:
    """Write every setting to the URL, the `shared` ones first and even at their defaults."""
    visit = _visit()
    visit.published = dict(shared) | visit.texts
    if visit.published != st.query_params.to_dict():
        st.query_params.from_dict(visit.published)


def read(setting: Field[T], /) -> T:
    """The setting's value. A bad one gives way to the default, with a notice."""
    texts = _visit().texts
    if setting.name not in texts:
        return setting.default
    try:
        return setting.parse(texts[setting.name])
    except InputError as error:
        del texts[setting.name]
        notify(f"{error} Using the default for “{setting.label}”.")
        return setting.default


def write(setting: Field[T], value: T) -> None:
    """Change a setting. Call it from a widget's callback, or follow it with `st.rerun()`."""
    touch()
    _visit().texts[setting.name] = setting.spell(value)


def forget(*names: str) -> None:
    """Return these settings to their defaults."""
    touch()
    for name in names:
        _visit().texts.pop(name, None)


def texts() -> dict[str, str]:
    """The settings that have been given a value, by name."""
    return dict(_visit().texts)


def touch() -> None:
    """Note that this run comes from a control, not from a link."""
    _visit().touched = True


def notify(message: str) -> None:
    """Show plain text as a warning at the top of the page."""
    if message not in _visit().notices:
        _visit().notices.append(message)


def take_notices() -> list[str]:
    visit = _visit()
    notices, visit.notices = visit.notices, []
    return notices


def upload() -> Measurements | None:
    return _visit().upload


def note_upload_used() -> None:
    _visit().upload_used = True


def take_upload_used() -> bool:
    """Whether the upload has been a page's dataset since this was last asked."""
    visit = _visit()
    used, visit.upload_used = visit.upload_used, False
    return used


def set_upload(table: Measurements | None) -> None:
    """Offer `table` to this visitor alone, as the dataset “Your table”."""
    _visit().upload = table
