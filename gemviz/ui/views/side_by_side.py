"""Contenders on one sample: the best of them, its confirmation, and everyone's numbers."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from gemviz.experiments.comparison import Comparison
from gemviz.experiments.outcome import Outcome
from gemviz.figures.comparison import comparison_figure
from gemviz.formatting import confidence, estimate, interval, percent
from gemviz.scene.model import EDITED
from gemviz.settings import DataSettings, Settings
from gemviz.ui import lecture
from gemviz.ui.address import link_to
from gemviz.ui.elements import plain, show_chart, show_table
from gemviz.ui.sidebar import fresh_seed


def show_best(comparison: Comparison, beta: float) -> None:
    (name, *level), tries = comparison.winners, comparison.tries
    outcome, adjusted = comparison.outcomes[name], comparison.adjusted[name]
    verdict = f"Best of {tries} on this sample: {plain(name)}."
    if level:
        verdict = f"A tie on this sample: {' and '.join(map(plain, comparison.winners))}."
    whose = f"the risk of {plain(name)}" if level else "its risk"
    claim = f"With confidence {confidence(beta)}, {whose} is"
    if outcome.sample.edited:
        st.warning(EDITED)
        claim = "The illustrative interval is"
    sentences = [
        f"**{verdict}** {claim} **{interval(adjusted.lower, adjusted.upper)}**, worked out at "
        f"β/{tries} to pay for the choice."
    ]
    if adjusted.may_abstain:
        sentences.append(
            f"It abstains on {percent(outcome.abstention)}, and is wrong or abstains on "
            f"{adjusted.wrong_or_abstains.extent}: try a larger d."
        )
    if not outcome.sample.edited:
        sentences.append("**Many samples** shows whether a difference is real.")
    st.markdown(
        " ".join(sentences),
        help="The best has the lowest bound on being wrong or abstaining. The adjustment covers a "
        "list made beforehand, not settings tuned by eye on this sample.",
    )


def show_numbers(comparison: Comparison) -> None:
    outcomes, level = list(comparison.outcomes.values()), f"β/{comparison.tries}"
    description = "For each contender: k, the risk interval, the true risk and abstention"
    height = 7 + 2.6 * len(outcomes)
    show_chart(comparison_figure(comparison), "kernels", description, height=height)
    certificates = [outcome.certificate for outcome in outcomes]
    shown: dict[str, Sequence[object]] = {
        "Contender": list(comparison.outcomes),
        "k": [f"{each.certificate.k:,}{' †' if each.limited else ''}" for each in outcomes],
    }
    saved: dict[str, Sequence[object]] = {
        **shown,
        "k": [certificate.k for certificate in certificates],
        "N": [certificate.n for certificate in certificates],
        "stopped by d": [outcome.limited for outcome in outcomes],
    }
    for at, bounds in (("β", certificates), (level, list(comparison.adjusted.values()))):
        shown[f"Risk at {at}"] = [interval(bound.lower, bound.upper) for bound in bounds]
        saved[f"lower at {at}"] = [bound.lower for bound in bounds]
        saved[f"upper at {at}"] = [bound.upper for bound in bounds]
    shown["Wrong or abstains, at most"] = [
        percent(score) + (" (best)" if name in comparison.winners else "")
        for name, score in comparison.scores.items()
    ]
    saved[f"wrong or abstains, upper at {level}"] = list(comparison.scores.values())
    if risks := [outcome.risk for outcome in outcomes if outcome.risk]:
        shown["True risk"] = [estimate(risk.value, risk.standard_error) for risk in risks]
        saved["true risk"] = [risk.value for risk in risks]
        saved["standard error"] = [risk.standard_error for risk in risks]
    abstains = "Abstains" if risks else "Abstains (training)"
    shown[abstains] = [percent(outcome.abstention) for outcome in outcomes]
    saved[abstains.lower()] = [outcome.abstention for outcome in outcomes]
    show_table(shown, "kernel-table", saved)
    notes = [f"The bound on being wrong or abstaining, at {level}, picks the winner."]
    if any(outcome.limited for outcome in outcomes):
        notes.append("† Stopped at the step limit d, so k is not what that kernel needs.")
    notes += dict.fromkeys(filter(None, (certificate.withheld for certificate in certificates)))
    st.caption(" ".join(notes))


def offer_confirmation(name: str, choice: Settings) -> None:
    """Offer to fit the winner on a fresh sample, once for each sample on which it was chosen.

    The result stays, since drawing until the bound looks good would void it.
    """
    if not choice.data.dataset.generated:
        st.caption("These data have no fresh sample. The Your data page can set rows aside.")
        return
    if not lecture.shown("confirm", "Confirm on a fresh sample"):
        return
    made: dict[DataSettings, tuple[str, Settings]] = st.session_state.setdefault("confirmed", {})

    def draw() -> None:
        fresh = replace(choice, data=replace(choice.data, seed=fresh_seed()))
        made.setdefault(choice.data, (name, fresh))

    if choice.data not in made:
        about = "Fits the winner once more, on new examples that had no say in the choice."
        st.button("Confirm on a fresh sample", on_click=draw, help=about)
        return
    confirmed, fresh = made[choice.data]
    fresh = replace(fresh, beta=choice.beta)
    outcome = Outcome.of(fresh.data.sample(), fresh.learner, fresh.beta, fresh.data.seed)
    certificate = outcome.certificate
    sentences = [
        f"**{plain(confirmed)}** with d = {fresh.d:,}, on a fresh sample (seed "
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
    if (count := sum(data.dataset.source == choice.data.dataset.source for data in made)) > 1:
        shared = replace(outcome, beta=fresh.beta / count).certificate
        sentences.append(
            f"You have made {count} confirmations on this dataset. If you keep the best, use "
            f"β/{count}: {interval(shared.lower, shared.upper)}."
        )
    st.success(" ".join(sentences))
    link_to("explore", "Open that classifier on Explore", fresh.texts())
