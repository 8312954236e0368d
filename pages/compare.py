"""Compare kernels: which one suits this data?"""

import streamlit as st

from gemviz.data.measured import BUNDLED
from gemviz.experiments.comparison import Comparison
from gemviz.kernels.catalogue import read_kernel
from gemviz.ui import state
from gemviz.ui.certificate import EDITED
from gemviz.ui.compare import side_by_side, sweeps
from gemviz.ui.compare.choices import COMPARED, SHOW
from gemviz.ui.controls import control
from gemviz.ui.page import current_sample, page
from gemviz.ui.sidebar import kernel_controls
from gemviz.ui.take_away import offer_code

LEADS = {
    "kernels": "The same examples and initial centre for every kernel. "
    "The one that needs the fewest ringed examples gets the lowest bound.",
    "d": "Each extra ball answers more questions and raises the bound. One fit gives every d.",
    "setting": "Each thin line is another random draw. "
    "Trust a dip only if it is deeper than the gaps between the lines.",
}
PICKING = "Each interval holds on its own. Pick one by looking, and it needs a fresh sample."

with page(
    "compare", ("data", "d", "beta"), own=lambda: kernel_controls(control(COMPARED))
) as settings:
    kernels = {name: read_kernel(name, state.read) for name in state.read(COMPARED)}
    sample = current_sample(settings)
    toolbar = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
    with toolbar:
        view = control(SHOW, buttons=True, labelled=False)
    st.markdown(LEADS[view])

    if view == "kernels":
        comparison = Comparison.of(sample, kernels, settings.d, settings.beta)
        with toolbar:
            grey = control(side_by_side.GREY)
            offer_code(settings, sample, comparison)
        side_by_side.show_pictures(comparison, grey=grey)
        side_by_side.show_best(settings, comparison)
        side_by_side.show_numbers(comparison)
    elif view == "d":
        name = sweeps.choose_kernel(list(kernels))
        alone = Comparison.of(sample, {name: kernels[name]}, settings.d, settings.beta)
        sweeps.show_d_sweep(alone.outcomes[name])
        st.caption(EDITED if sample.edited else PICKING)
    else:
        sweeps.show_setting_sweep(settings, list(kernels))
        st.caption(PICKING + " Hand edits are left out." * sample.edited)
    if settings.data.dataset in BUNDLED:
        st.caption(f"Data: {BUNDLED[settings.data.dataset].credit}")
