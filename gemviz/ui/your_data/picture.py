"""The slice through a model, with its choice of axes and row."""

from functools import partial

import numpy as np
import streamlit as st

from gemviz.arrays import Floats, Ints
from gemviz.plotting.exhibit import Exhibit
from gemviz.tabular.describing.slices import (
    Rows,
    Slice,
    cut_slice,
    first_axes,
    rows_to_draw,
    typical_row,
)
from gemviz.tabular.model.table_model import TableModel
from gemviz.ui import lecture
from gemviz.ui.elements import plain
from gemviz.ui.pictures import show_pictures
from gemviz.ui.your_data.widgets import bound
from gemviz.ui.your_data.workspace import Result


def show_slice(result: Result, model: TableModel) -> Slice:
    """`model` is the result's at the page's β, where a race may have another winner."""
    names = model.encoding.names
    rows = result.memo.get("rows", model.examples, lambda: rows_to_draw(model, result.prepared))
    axes = result.axes = result.axes or first_axes(model, rows)
    line = result.line = result.line or int(rows.lines[typical_row(rows)])
    lines, values = result.memo.get("usable", None, partial(_usable_rows, result, rows))
    through = values[np.flatnonzero(lines == line)[0]]
    picture = result.memo.get(
        "slice", (rows, axes, line), lambda: cut_slice(model, rows, axes, line, through)
    )
    move = partial(_move, result, lines)
    sliced, exhibit = picture.partial, Exhibit([picture.scene], card="none")
    height = "max(18rem, 100vh - 21rem)"
    show_pictures(exhibit, "slice", height, on_point=move if sliced else None)
    st.caption(plain(picture.caption) + (" Click a point to slice through it." if sliced else ""))
    if len(names) > 1 and lecture.shown("slice", "Axes and row of the slice"):
        with st.container(horizontal=True):
            for place, title in enumerate(("Across", "Up")):
                st.selectbox(
                    title,
                    names,
                    help="It changes the view only: the model uses every feature.",
                    **bound(title, names[axes[place]], partial(_turn, result, axes, place)),
                )
            if sliced:
                st.number_input(
                    "Through line",
                    int(lines.min()),
                    int(lines.max()),
                    width=150,
                    help="The line of the file whose values hold the other features still.",
                    **bound("line", line, move),
                )
    return picture


def _usable_rows(result: Result, drawn: Rows) -> tuple[Ints, Floats]:
    prepared = result.prepared
    if prepared is None:
        return drawn.lines, drawn.values
    usable = prepared.usable
    return prepared.table.lines[usable], prepared.values[usable]


def _turn(result: Result, axes: tuple[int, int], place: int, name: str) -> None:
    """Choosing the other axis's feature swaps the two."""
    chosen, other = result.model.encoding.names.index(name), axes[1 - place]
    other = axes[place] if other == chosen else other
    result.axes = (other, chosen) if place else (chosen, other)


def _move(result: Result, lines: Ints, wanted: int) -> None:
    """Not every line is a usable row: go on to the next that is."""
    onward = lines[lines >= wanted] if wanted > (result.line or 0) else lines[lines <= wanted]
    if len(onward):
        result.line = int(onward[np.abs(onward - wanted).argmin()])
