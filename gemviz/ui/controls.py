"""A control for every kind of field."""

from typing import Any

import streamlit as st

from gemviz.errors import InputError
from gemviz.fields import ChoiceField, ChoicesField, Field, FlagField, NumberField, T, TextField
from gemviz.ui import lecture, state
from gemviz.ui.components import mount
from gemviz.ui.text import plain


def control(
    field: Field[T],
    *,
    buttons: bool = False,
    labelled: bool = True,
    always: bool = False,
    resets: tuple[str, ...] = (),
) -> T:
    """Draw the field's control here, and return its value.

    Lecture mode may hide it, unless it is shown `always`. A choice is a menu or, with `buttons`,
    a row of them. A change returns the settings named in `resets` to their defaults.
    """
    value = state.read(field)
    if not (always or lecture.shown(field.name, field.label)):
        return value
    key = f"field-{field.name}"
    if isinstance(field, NumberField) and field.stops:
        _slider(field, key, resets)
        return value

    def changed() -> None:
        chosen = st.session_state[key]
        _accept(field, chosen if isinstance(chosen, str) else field.spell(chosen), resets)

    refused = _refusal(field)
    shared: dict[str, Any] = {"key": key, "help": field.help, "on_change": changed}
    if not labelled:
        shared["label_visibility"] = "collapsed"
    if not (refused and isinstance(field, TextField | ChoicesField)):
        st.session_state[key] = list(value) if isinstance(value, tuple) else value
    match field:
        case NumberField():
            st.number_input(field.label, field.low, field.high, **shared)
        case ChoiceField() if buttons:
            st.segmented_control(
                field.label, list(field.options), format_func=field.title, required=True, **shared
            )
        case ChoiceField():
            st.selectbox(field.label, [*field.options], format_func=field.title, **shared)
        case ChoicesField():
            st.multiselect(
                field.label, list(field.options), format_func=field.title,
                max_selections=field.most, select_all=False, **shared,
            )  # fmt: skip
        case FlagField():
            st.toggle(field.label, **shared)
        case TextField():
            st.text_input(field.label, autocomplete="off", **shared)
    if refused:
        st.error(plain(refused))
    return value


def _slider(field: NumberField[Any], key: str, resets: tuple[str, ...]) -> None:
    """Streamlit's own slider reports only when released; this one reports during the drag."""
    value = state.read(field)
    stops = sorted({*(stop for stop in field.stops if field.low <= stop <= field.high), value})
    data = {
        "label": field.label,
        "help": field.help,
        "texts": [field.spell(stop) for stop in stops],
        "shown": [field.show(stop) for stop in stops],
        "index": stops.index(value),
    }
    mount("slider", key, data, lambda text: _accept(field, str(text), resets))
    if refused := _refusal(field):
        st.error(plain(refused))


def _accept(field: Field[T], text: str, resets: tuple[str, ...]) -> None:
    """Take the new value, or keep the old one and remember why."""
    state.touch()
    refusals = st.session_state.setdefault("refusals", {})
    try:
        state.write(field, field.parse(text))
    except InputError as error:
        message = str(error)
        if isinstance(field, ChoicesField):
            message = f"Choose at least {field.fewest}. The last choice is still shown."
        refusals[field.name] = (
            state.texts().get(field.name),
            message.replace(f"{field.name} must", "It must"),
        )
    else:
        refusals.pop(field.name, None)
        state.forget(*resets)


def _refusal(field: Field[T]) -> str | None:
    """Why the last entry was not taken, for as long as the value it left in place stands."""
    kept, message = st.session_state.get("refusals", {}).get(field.name, (None, None))
    return message if kept == state.texts().get(field.name) else None


def clear_refusals() -> None:
    st.session_state.pop("refusals", None)
