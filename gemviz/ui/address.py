"""Links in and out: following one, and writing the address bar. web/address.js is the other half.

A run begins with `arrive` and ends with `publish`. Streamlit can bind widgets to the URL, but it
writes their labels, which may be reworded, and adds to the history at every change.
"""

import secrets
from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from gemviz.ui import TITLES, script, state
from gemviz.ui.components import mount
from gemviz.ui.state import LECTURE_NAMES, SHARED, Phase, Run, Texts

_MOST_PARAMETERS = 200


@dataclass
class _AddressBar:
    """What tells a link that the visitor follows from an echo of an address that we wrote."""

    visit_id: str = field(default_factory=lambda: secrets.token_hex(4))
    received: Texts | None = None  # with the last run
    written: deque[Texts] = field(default_factory=lambda: deque(maxlen=64))
    followed_id: int | None = None  # of the browser's last request to go Back or Forward


def _bar() -> _AddressBar:
    bar: _AddressBar = st.session_state.setdefault("address-bar-state", _AddressBar())
    return bar


def arrive(route: str, steps: Collection[str]) -> None:
    """Begin a run of this page, and follow the link if the visitor has just come by one.

    With every run the browser sends either the link that it came by or a recent address.
    """
    visit, bar, link = state.visit(), _bar(), st.query_params.to_dict()
    new_page, visit.run = route != visit.run.route, Run(route, steps)
    if link and (new_page or (link != bar.received and link not in bar.written)):
        _follow(link, whole=not new_page)
    bar.received = link


def _follow(link: Mapping[str, str], *, whole: bool) -> None:
    """Take the link's settings. It replaces the page's own if it names any, or is `whole`."""
    visit, route = state.visit(), state.run().route
    given = migrated(route, dict(islice(link.items(), _MOST_PARAMETERS)))
    own = {name: text for name, text in given.items() if name not in SHARED}
    state.forget(*LECTURE_NAMES)
    visit.links[route] = given
    visit.shared |= {name: text for name, text in given.items() if name in SHARED}
    if own or whole:
        visit.by_page[route] = own
    visit.scopes = {name: scope for name, scope in visit.scopes.items() if name not in given}


def migrated(route: str, link: Texts) -> Texts:
    """A stored link in today's spelling. The shared learner, `algorithm`, was once `method`."""
    link = dict(link)
    if route == "coverage" and "method" in link:
        link.setdefault("algorithm", link.pop("method"))
    if "controls" in link:
        names = link["controls"].split(",")
        link["controls"] = ",".join("algorithm" if name == "method" else name for name in names)
    return link


def publish(*, complete: bool) -> None:
    """End the run: have the browser show a link with the settings that it has read, and no others.

    A run that is not `complete` may not have come to all of the page's own, so they all stay.
    """
    visit, run, bar = state.visit(), state.run(), _bar()
    own, given, run.phase = visit.own, state.texts(), Phase.DRAWN
    if visit.unclaimed is None:
        visit.unclaimed = {name: text for name, text in own.items() if name not in run.defaults}
    # Shared settings are written even at their defaults, so that Back can restore them.
    always = SHARED.difference(LECTURE_NAMES)
    link = {name: default for name, default in run.defaults.items() if name in always}
    link |= {name: given[name] for name in run.defaults if name in given}
    if not complete:
        link |= own
    if not bar.written or link != bar.written[-1]:
        bar.written.append(link)
    shown = {
        "query": urlencode(link),
        "step": " ".join(given.get(name, run.defaults.get(name, "")) for name in run.steps),
        "route": run.route,
        "routes": list(TITLES),
        "visit": bar.visit_id,
        "followed": bar.followed_id,
    }
    mount("address", "address", shown, _receive)


def _receive(event: Any) -> None:
    """The visitor has gone Back or Forward, or the server has lost their visit."""
    match event:
        case {"query": str(query), "id": number, "expired": expired}:
            _follow(dict(parse_qsl(query, keep_blank_values=True)), whole=True)
            _bar().followed_id = number
            state.visit().expired |= bool(expired)


def link_to(route: str, label: str, texts: Mapping[str, str] | None = None) -> None:
    """A link to another page, with the current settings or with `texts` in their place."""
    st.page_link(script(route), label=label, query_params=_in_lecture(texts) if texts else None)


def go_to(route: str, texts: Mapping[str, str]) -> None:
    """Open another page with these settings. Call it from a page's body, not from a callback."""
    bar, state.run().route = _bar(), route
    _follow(_in_lecture(texts), whole=False)
    # Streamlit gives its parameters to the page being left, as an entry in the history, unless
    # they are that page's address already.
    leaving = bar.written[-1] if bar.written else bar.received or {}
    st.switch_page(script(route), query_params=leaving)


def _in_lecture(texts: Mapping[str, str]) -> Texts:
    """`texts`, with the visitor's lecture mode carried along."""
    shared = state.visit().shared
    return {name: shared[name] for name in LECTURE_NAMES if name in shared} | dict(texts)
