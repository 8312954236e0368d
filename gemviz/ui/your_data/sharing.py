"""Offering the visitor's table to the other pages, as the dataset “Your table”."""

import streamlit as st

from gemviz.arrays import Ints
from gemviz.data.tables import OWN_TABLE, Table, own_table
from gemviz.settings import DATASET
from gemviz.tabular.preparing.encoding import NumberFeature
from gemviz.tabular.preparing.prepared import Prepared
from gemviz.ui import TITLES, state
from gemviz.ui.address import go_to
from gemviz.ui.your_data.plan import Plan
from gemviz.ui.your_data.workspace import Workspace, workspace


def note_other_pages(work: Workspace) -> None:
    """Record the rows that another page has shown since the last visit here."""
    if state.visit().upload_shown and work.offered:
        work.ledger.note_trial(work.offered, _rows(work.offered))
    state.visit().upload_shown = False


def offer_table(work: Workspace, plan: Plan) -> None:
    prepared, offered, work.offered = plan.prepared, None, None
    if work.upload and plan.table:
        work.columns = tuple(plan.table.names)
    if work.upload and prepared:
        offered = work.upload.memo.get("offered", prepared, lambda: _numeric_table(prepared))
        if offered:
            work.offered = prepared
    before = state.upload()
    if before and state.read(DATASET) == OWN_TABLE.name:
        if offered is None:
            state.forget(DATASET.name, "x1", "x2")
        elif offered.features != before.features:
            state.forget("x1", "x2")
    state.visit().upload = offered


def _rows(prepared: Prepared) -> Ints:
    return prepared.split.aside if len(prepared.split.aside) else prepared.usable


def _numeric_table(prepared: Prepared) -> Table | None:
    features = prepared.encoding.features
    numeric = [j for j, feature in enumerate(features) if isinstance(feature, NumberFeature)]
    rows = _rows(prepared)
    if len(numeric) < 2 or len(rows) < 2:
        return None
    which, total = "set-aside" if len(prepared.split.aside) else "usable", len(prepared.table)
    selection = f"Only the {len(rows):,} {which} rows of your table's {total:,} are used here."
    return own_table(
        prepared.values[rows][:, numeric],
        prepared.labels[rows],
        tuple(features[j].name for j in numeric),
        prepared.target.classes,
        note=selection if len(rows) < total else "",
    )


def show_links(plan: Plan) -> None:
    work, offered = workspace(), state.upload()
    if work.upload is None or plan.prepared is None:
        return
    if offered is None:
        st.caption("The other pages can show a table that has at least two numeric features.")
        return
    aside = len(plan.prepared.split.aside)
    with st.container(horizontal=True, vertical_alignment="center"):
        for route in ("explore", "compare", "randomized"):
            if st.button(f"Open in {TITLES[route]}"):
                go_to(route, {DATASET.name: OWN_TABLE.name})
    st.caption(
        f"Those pages get only the {aside:,} set-aside rows, so you can try anything there."
        if aside
        else "Those pages show results on every row. To choose settings there and still certify "
        "here, first set rows aside: they then get only those."
    )
