"""Controls whose values depend on a table, and so live in the workspace instead of the URL."""

from collections import Counter
from collections.abc import Callable, Iterable
from mimetypes import guess_type
from typing import Any

import streamlit as st

from gemviz.errors import InputError
from gemviz.tabular.describing.wording import Listing
from gemviz.ui import state
from gemviz.ui.components import mount
from gemviz.ui.elements import plain


def bound(key: str, value: object, changed: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value` and report to `changed`.

    Streamlit forgets a widget's own value as soon as the widget is out of sight.
    """
    key = f"data-{key}"
    st.session_state[key] = value

    return {"key": key, "on_change": lambda: changed(st.session_state[key])}


def file_box(
    label: str, key: str, held: str | None, changed: Callable[[str, bytes | None], None]
) -> None:
    """An uploader that hands its file over. `held` names the file that the workspace has from it.

    The uploader empties when it has been out of sight, so a button then stands for the file.
    If `changed` raises an InputError, the file is refused and leaves the box.
    """
    # Under a new key a box is empty. It must not name a file that the page does not have.
    refusals = st.session_state.setdefault("refused-files", Counter())
    slot, emptied = key, refusals[key] + state.visit().expired
    key = f"data-file-{slot}-{emptied}" if emptied else f"data-file-{slot}"

    def report() -> None:
        file = st.session_state.get(key)
        try:
            changed(*((file.name, file.getvalue()) if file else ("", None)))
        except InputError as error:
            refusals[slot] += 1
            state.notify(str(error))

    if held is not None and st.session_state.get(key) is None:
        with st.container(horizontal=True, vertical_alignment="center", key=f"{key}-held"):
            st.markdown(f":material/description: **{plain(held)}**", width="content")
            st.button("Remove", key=f"{key}-remove", on_click=report)
        return
    st.file_uploader(label, key=key, on_change=report, label_visibility="collapsed")


def show_listing(listing: Listing, key: str) -> None:
    mount("table", f"data-{key}", {"columns": list(listing.columns().items())})


def show_bullets(texts: Iterable[str]) -> None:
    if lines := [f"- {plain(text)}" for text in texts]:
        st.markdown("\n".join(lines))


def show_cautions(texts: Iterable[str]) -> None:
    for text in texts:
        st.warning(plain(text))


def save_button(label: str, make: Callable[[], str], name: str, help: str) -> None:
    """`make` runs when the button is pressed, outside any run of the page."""
    # Excel takes a CSV file without the mark for the local code page.
    encoding = "utf-8-sig" if name.endswith(".csv") else "utf-8"
    st.download_button(
        label,
        lambda: make().encode(encoding),
        name,
        guess_type(name)[0],
        help=help,
        on_click="ignore",
        icon=":material/download:",
    )
