"""Compare kernels: which one suits this data, and why?"""

from dataclasses import replace

import streamlit as st

from gemviz.experiments.contenders import Comparison, read_contenders
from gemviz.fields import ChoiceField
from gemviz.plotting.exhibit import compare_exhibit
from gemviz.plotting.scene import EDITED, GREY, Look
from gemviz.ui import state
from gemviz.ui.controls import control
from gemviz.ui.elements import plain
from gemviz.ui.page import current_sample, page
from gemviz.ui.pictures import SHARED_SLIDERS, show_pictures
from gemviz.ui.saving import offer_code, offer_files
from gemviz.ui.views import compare, kernels, lineup

SHOW = ChoiceField(
    name="show",
    label="View",
    help="Which wins, whether that is real, why, and how it depends on the settings.",
    default="kernels",
    options={
        "kernels": "Side by side",
        "samples": "Many samples",
        "covering": "Covering",
        "distances": "Distances",
        "d": "Sweep d",
        "setting": "Sweep a setting",
    },
)
LEADS = {
    "kernels": "The same examples for every kernel. "
    "The one with the smallest compression set gets the lowest bound.",
    "samples": "One sample can favour a kernel by luck. Here every kernel gets the same many.",
    "covering": kernels.COVERING_LEAD,
    "distances": kernels.DISTANCES_LEAD,
    "d": "Each step answers more questions and raises the bound. One fit gives every d.",
    "setting": "Each thin line is another random draw. "
    "Trust a dip only if it is deeper than the gaps between the lines.",
}
PICKING = "Each interval holds on its own. Pick one by looking, and it needs a fresh sample."

with page("compare", ("data", "learner", "d", "beta"), own=lineup.choose_contenders) as settings:
    contenders, sample = read_contenders(state.read), current_sample(settings)
    toolbar = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
    with toolbar:
        view = control(SHOW, buttons=True, labelled=False)
    st.markdown(LEADS[view])

    if view in ("kernels", "covering"):
        comparison = Comparison.of(sample, contenders, settings.beta, settings.data.seed)
        exhibit = compare_exhibit(settings, comparison, Look(grey=state.read(GREY)))
        for name, failure in comparison.failures.items():
            st.warning(f"**{plain(name)}** is left out. {plain(failure)}")
    if view == "kernels":
        with toolbar:
            offer_files(exhibit)
            offer_code(settings, sample, [c for c in contenders if c.name in comparison.outcomes])
        show_pictures(exhibit, "compared", "max(16rem, 100vh - 21rem)", follow=SHARED_SLIDERS)
        with st.container(key="lagging-numbers"):
            compare.show_best(comparison, settings.beta)
            winner = comparison.winners[0]
            choice = replace(settings, learner=comparison.outcomes[winner].learner)
            compare.offer_confirmation(winner, choice)
            compare.show_numbers(comparison)
    elif view == "covering":
        left, right = st.columns([2.2, 1])
        with left:
            height = "22rem" if len(contenders) < 3 else "max(13rem, 50vh - 8.2rem)"
            show_pictures(replace(exhibit, card="none"), "covered", height)
        with right:
            kernels.show_covering(comparison.outcomes, "covered", height=22)
    elif view == "samples":
        compare.show_paired(settings, contenders)
    elif view == "distances":
        kernels.show_all_distances(sample, contenders)
    elif view == "d":
        chosen = compare.choose_contender(contenders)
        compare.show_d_sweep(Comparison.of(sample, [chosen], settings.beta).outcomes[chosen.name])
        st.caption(EDITED if sample.edited else PICKING)
    else:
        compare.show_setting_sweep(settings, contenders)
        st.caption(f"{PICKING} Hand edits are left out." if sample.edited else PICKING)
    if settings.data.dataset.credit:
        st.caption(f"Data: {settings.data.dataset.credit}")
