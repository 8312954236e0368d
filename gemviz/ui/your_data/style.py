"""Layout that only this page needs."""

import streamlit as st

_STYLE = """<style>
[class*="st-key-data-wide"] .gv-table :is(th, td) { white-space: nowrap; }
[data-testid="stFileUploaderDropzone"] { min-height: 0; padding: 0.3rem 0.6rem; }
.st-key-data-source [data-testid="stFileUploaderDropzoneInstructions"] { display: none; }
[data-testid="stLayoutWrapper"]:has(> .st-key-data-status:empty) { display: none; }
.st-key-data-source > * { flex: 1 1 15rem; }
.st-key-data-source > :first-child { flex: 1.6 1 20rem; }
.st-key-data-source > .st-key-field-example { flex: 0 1 17rem; }
.st-key-data-notes ul { columns: 26rem; column-gap: 2rem; }
.st-key-data-notes li { margin-block: 0; font-size: 0.875rem; break-inside: avoid; }
</style>"""


def apply_style() -> None:
    st.html(_STYLE)
