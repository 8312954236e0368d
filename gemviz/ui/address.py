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

from gemviz.data.edits import EDITS
from gemviz.links import migrated
from gemviz.ui import TITLES, script, state
from gemviz.ui.components import mount
from gemviz.ui.state import LECTURE_NAMES, SHARED, Phase, Run, Texts

_MOST_PARAMETERS, _MOST_KEPT = 200, 60


@dataclass
class _AddressBar:
    """What tells a link that the visitor follows from an echo of an address that we wrote."""

    visit_id: str = field(default_factory=lambda: secrets.token_hex(4))
    received: Texts | None = None  # with the last run
    written: deque[Texts] = field(default_factory=lambda: deque(maxlen=64))
    followed_id: int | None = None  # of the browser's last request to go Back or Forward
    has_restored: bool = False  # whether the browser has sent what it kept of an earlier visit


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
        _follow(link)
    bar.received = link


def _follow(link: Mapping[str, str]) -> None:
    """A link gives the same page whatever was done before. Going Back forgets less."""
    visit, route = state.visit(), state.run().route
    given = migrated(route, dict(islice(link.items(), _MOST_PARAMETERS)))
    if link in _bar().written:
        visit.take(given)
    else:
        visit.links[route] = visit.last_link = given
        visit.start_from(given)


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
    if run.edits:
        link[EDITS.name] = run.edits
    if not bar.written or link != bar.written[-1]:
        bar.written.append(link)
    shown = {
        "query": urlencode(link),
        "step": " ".join(given.get(name, run.defaults.get(name, "")) for name in run.steps),
        "route": run.route,
        "routes": list(TITLES),
        "visit": bar.visit_id,
        "followed": bar.followed_id,
        "kept": dict([*(visit.kept | visit.restored).items()][-_MOST_KEPT:]),
        "restored": bar.has_restored,
        # Always new, so that the browser hears of every run.
        "run": secrets.token_hex(4),
    }
    mount("address", "address", shown, _receive)


def _receive(event: Any) -> None:
    """The visitor has gone Back or Forward, or has come from an earlier visit in this tab."""
    visit, bar = state.visit(), _bar()
    match event:
        case {"query": str(query), "id": number, "expired": expired} if number != bar.followed_id:
            _follow(dict(parse_qsl(query, keep_blank_values=True)))
            bar.followed_id = number
            visit.expired |= bool(expired)
    match event:
        case {"kept": dict(kept)} if not bar.has_restored:
            lists = ((key, texts) for key, texts in kept.items() if isinstance(texts, list))
            visit.restored = {key: [*map(str, texts)] for key, texts in islice(lists, _MOST_KEPT)}
            bar.has_restored = True


def link_to(route: str, label: str, texts: Mapping[str, str] | None = None) -> None:
    """A link to another page, with the current settings or with `texts` in their place."""
    st.page_link(script(route), label=label, query_params=_in_lecture(texts) if texts else None)


def go_to(route: str, texts: Mapping[str, str]) -> None:
    """Change these shared settings, and open another page. Call it from a page's body."""
    bar, state.run().route = _bar(), route
    state.write_texts(texts)
    # Streamlit gives its parameters to the page being left, as an entry in the history, unless
    # they are that page's address already.
    leaving = bar.written[-1] if bar.written else bar.received or {}
    st.switch_page(script(route), query_params=leaving)


def _in_lecture(texts: Mapping[str, str]) -> Texts:
    """`texts`, with the visitor's lecture mode carried along."""
    shared = state.visit().shared
    return {name: shared[name] for name in LECTURE_NAMES if name in shared} | dict(texts)
