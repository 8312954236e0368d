"""Confirming the winner on a fresh sample. Drawing until the bound looks good would void it."""

from dataclasses import dataclass, replace

import streamlit as st

from gemviz.experiments.outcome import Outcome
from gemviz.formatting import interval, percent
from gemviz.settings import DataSettings, Settings
from gemviz.ui import lecture
from gemviz.ui.page import link_to
from gemviz.ui.sidebar import fresh_seed
from gemviz.ui.text import plain


@dataclass(frozen=True)
class _Confirmation:
    name: str
    fresh: Settings


def offer_confirmation(name: str, choice: Settings) -> None:
    """One for each sample on which a choice was made. It stays, whatever is changed afterwards."""
    if not choice.data.generated:
        st.caption("These data have no fresh sample. The Your data page can set rows aside.")
        return
    if not lecture.shown("confirm", "Confirm on a fresh sample"):
        return
    made: dict[DataSettings, _Confirmation] = st.session_state.setdefault("confirmed", {})

    def draw() -> None:
        fresh = replace(choice, data=replace(choice.data, seed=fresh_seed()))
        made.setdefault(choice.data, _Confirmation(name, fresh))

    if choice.data not in made:
        about = "Fits the winner once more, on new examples that had no say in the choice."
        st.button("Confirm on a fresh sample", on_click=draw, help=about)
        return
    confirmed = made[choice.data]
    fresh = replace(confirmed.fresh, beta=choice.beta)
    outcome = Outcome.of(fresh.data.sample(), fresh.learner, fresh.beta, fresh.data.seed)
    certificate = outcome.certificate
    sentences = [
        f"**{plain(confirmed.name)}** with d = {fresh.d:,}, on a fresh sample (seed "
        f"{fresh.data.seed}): k = {certificate.k:,}, and the risk is "
        f"**{interval(certificate.lower, certificate.upper)}**."
    ]
    if certificate.may_abstain:
        sentences.append(
            f"It abstains on {percent(outcome.abstention)}, and is wrong or abstains on "
            f"{certificate.wrong_or_abstains.extent}."
        )
    if fresh.learner != choice.learner:
        sentences.append("That was for your earlier choice: a sample gets one confirmation.")
    if (count := sum(data.source == choice.data.source for data in made)) > 1:
        shared = replace(outcome, beta=fresh.beta / count).certificate
        sentences.append(
            f"You have made {count} confirmations on this dataset. If you keep the best, use "
            f"β/{count}: {interval(shared.lower, shared.upper)}."
        )
    st.success(" ".join(sentences))
    link_to("explore", "Open that classifier on Explore", fresh.texts())
