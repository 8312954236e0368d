"""The viewer on a page. web/pictures.js is the other half.

A run of the page sends the one step that is on show. When the visitor pauses, the browser asks a
fragment for every step, and from then on answers d, β and the replay by itself.
"""

import math
import secrets
from collections.abc import Callable, Mapping
from typing import Any, Literal
from weakref import WeakKeyDictionary

import streamlit as st

from gemviz.data.sample import Window
from gemviz.errors import InputError
from gemviz.experiments.outcome import Outcome
from gemviz.fields import Field
from gemviz.scene import Exhibit
from gemviz.scene.exhibit import REPLAY
from gemviz.scene.look import class_name
from gemviz.ui import ahead, state
from gemviz.ui.components import mount
from gemviz.ui.editing import History
from gemviz.ui.turns import PAGE_RUNS
from gemviz.viewer.packing import Json, pack_classes, pack_show

SHARED_SLIDERS = {"d": "d", "beta": "beta"}

# Unlike `id`, these are never given to a later object.
_names: WeakKeyDictionary[object, str] = WeakKeyDictionary()


def show_pictures(
    exhibit: Exhibit,
    key: str,
    height: str,
    *,
    follow: Mapping[str, str] | None = None,
    replay: Field[int] = REPLAY,
    history: History | None = None,
    on_point: Callable[[int], None] | None = None,
    apart: bool = False,
) -> None:
    """Draw the exhibit, with each picture at most `height` (any CSS length) tall.

    `follow` names the sliders that stand for "d" and "beta". With a `history`, the points can be
    edited. If the card and the tools stand `apart`, `place` puts them on the page.
    """
    outcomes = [picture for picture in exhibit.pictures if isinstance(picture, Outcome)]
    first = exhibit.pictures[0]
    plane = (first.sample.window, first.sample.features) if isinstance(first, Outcome) else ""
    frame = f"{plane or getattr(first, 'axes', '')} {st.session_state.get('resets', 0)}"
    zoomed_frame, view = st.session_state.get(f"zoom-{key}", (None, None))
    view = view if zoomed_frame == frame else None
    sources = [each.run if isinstance(each, Outcome) else each for each in exhibit.pictures]
    names = [_names.setdefault(source, secrets.token_hex(6)) for source in sources]
    edition = f"{names} {view} {exhibit.look} {exhibit.data_title}"
    live = outcomes and (follow or exhibit.step is not None)
    request = f"{edition} {[(each.step, each.beta) for each in outcomes]}" if live else None

    def packed(*, every_step: bool = False, sketch: bool = False) -> Json:
        scenes = exhibit.scenes(every_step=every_step, view=view, sketch=sketch)
        return pack_show(exhibit, scenes, height) | {"edition": edition}

    def receive(events: list[Any]) -> None:
        for event in events:
            try:
                match event:
                    case {"zoom": edges}:
                        st.session_state[f"zoom-{key}"] = frame, _window(edges)
                    case {"step": int(step)}:
                        state.write(replay, step)
                    case {"point": int(point)} if on_point:
                        on_point(point)
                    case {"history": _} if history:
                        history.receive(event)
            except InputError as error:
                state.notify(str(error))
        if {"page": True} in events:
            st.rerun()

    is_ahead = ahead.is_ahead()
    sent = packed(sketch=is_ahead) | {
        "request": request,
        # Always new, since a part is only woken by new data.
        "withoutPage": secrets.token_hex(4) if is_ahead else None,
        "follow": follow or {},
        "frame": frame,
        "retraces": len(outcomes) == len(sources),
        "clickable": on_point is not None,
        "editing": _editing(history) if history else None,
        "receipt": history.receipt if history else None,
    }
    part = {"key": key, "apart": apart}
    mount("pictures", key, part | {"role": "pictures", "sent": sent}, receive)
    # Even on an empty canvas. When runs of an outer fragment follow closely, Streamlit may send an
    # inner one's messages without those that made its place, and the page then stops.
    if request or follow:
        with st.container(key=f"unseen-{key}"):
            _offer_steps(part, request, lambda: packed(every_step=True))


def place(key: str, role: Literal["card", "tools"]) -> None:
    """Put a part of the viewer `key` here."""
    mount("pictures", f"{key}-{role}", {"key": key, "apart": True, "role": role})


@st.fragment
def _offer_steps(part: Json, request: str | None, every_step: Callable[[], Json]) -> None:
    key, sent = f"{part['key']}-steps", None
    if st.session_state.pop(f"asked-{key}", "") == request and state.page_is_drawn():
        PAGE_RUNS.wait_until_empty(0.5)
        sent = every_step()

    def note(asked: object) -> None:
        st.session_state[f"asked-{key}"] = asked
        ahead.note_viewer_answers()

    mount("pictures", key, part | {"role": "steps", "sent": sent}, note)


def _editing(history: History) -> Json:
    names = [*map(class_name, history.sample.drawable_classes)]
    return {"classes": pack_classes(names), "canUndo": history.before is not None}


def _window(edges: list[float] | None) -> Window | None:
    match edges:
        case [left, right, bottom, top] if all(map(math.isfinite, (left, right, bottom, top))):
            return Window(left, right, bottom, top) if left < right and bottom < top else None
    return None
