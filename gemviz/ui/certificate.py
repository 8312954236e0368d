"""Showing a certificate: its card, and the details one click away."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from gemviz.experiments.truth import Estimate, Truth
from gemviz.formatting import confidence, estimate, percent
from gemviz.learners.certificate import Certificate
from gemviz.plotting.scene import Statement
from gemviz.plotting.viewer import pack_card
from gemviz.ui.components import mount
from gemviz.ui.elements import show_table


def show_card(
    certificate: Certificate,
    abstention: float,
    risk: Estimate | None = None,
    *,
    claim: str = "",
    illustrative: bool = False,
) -> None:
    """The viewer's card, where there is no picture of regions beside it.

    `abstention` is the true rate if `risk` is known, and otherwise the share of the N examples.
    """
    statement = Statement.of(certificate, illustrative)
    statement = replace(statement, claim=claim or statement.claim)
    mount("card", "card", pack_card(certificate, statement, abstention, risk, illustrative))


def show_statements(certificate: Certificate, truth: Truth | None, key: str) -> None:
    """Every statement of the certificate, beside its true value where that is known."""
    names, bounds = zip(*certificate.named_bounds, strict=True)
    shown = certificate.listing.columns()
    saved: dict[str, Sequence[object]] = {
        "On a new example": names,
        "k": [bound.k for bound in bounds],
        "N": [bound.n for bound in bounds],
        "lower": [bound.lower for bound in bounds],
        "upper": [bound.upper for bound in bounds],
    }
    if truth:
        values = _true_values(certificate, truth)
        shown["True ± standard error"] = [estimate(v.value, v.standard_error) for v in values]
        saved["true"] = [value.value for value in values]
        saved["standard error"] = [value.standard_error for value in values]
    if certificate.a_priori is not None:
        st.markdown(
            f"**Before seeing any data,** d = {certificate.d:,} already promised a risk of at most "
            f"**{percent(certificate.a_priori)}**, because k cannot exceed d."
        )
    show_table(shown, key, saved)
    together = len(bounds) * certificate.beta
    jointly = ""
    if together < 1 < len(bounds):
        jointly = f", and all {len(bounds)} together with {confidence(together)}"
    st.caption(f"Each line holds with confidence {confidence(certificate.beta)}{jointly}.")


def _true_values(certificate: Certificate, truth: Truth) -> list[Estimate]:
    """In the order of `named_bounds`."""
    pairs = [(truth.risk, truth.wrong_or_abstains)]
    pairs += [
        (truth.risk_given(label), truth.risk_given(label, with_abstentions=True))
        for label in range(len(certificate.per_class))
    ]
    return [value for pair in pairs for value in pair[: 1 + certificate.may_abstain]]


def show_equation(certificate: Certificate) -> None:
    """The paper's equation with this certificate's numbers in it."""
    k, n = certificate.k, certificate.n
    if n == 0 or certificate.errors is not None:
        return
    mantissa, _, exponent = f"{certificate.beta:.6g}".partition("e")
    beta = rf"{mantissa}\cdot 10^{{{int(exponent)}}}" if exponent else mantissa
    left = rf"\binom{{{n}}}{{{k}}}\,t^{{{n - k}}}"

    def series(divisor: str, start: int, end: int) -> str:
        factor = rf"\frac{{{beta}}}{{{divisor}{n}}}"
        return rf"{factor}\sum_{{i={start}}}^{{{end}}}\binom{{i}}{{{k}}}t^{{i-{k}}}"

    upper = f"the upper bound is 1 − t = **{percent(certificate.upper)}**"
    if k == n:
        upper = "since k = N, the upper bound is **100%**"
    if certificate.lower is None:
        st.latex(f"{left} = {series('', k, n - 1)}")
        st.markdown(f"This is equation (1) of Garatti and Campi. At its root, {upper}.")
        return
    terms = [series(r"6\cdot ", n + 1, 4 * n)]
    if k < n:
        terms.insert(0, series(r"2\cdot ", k, n - 1))
    st.latex(f"{left} = {' + '.join(terms)}")
    lower = f"1 − t = **{percent(certificate.lower)}**" if certificate.lower else "**0**, as t ≥ 1"
    st.markdown(
        f"This is equation ({2 if k < n else 3}) of Garatti and Campi. At its largest root the "
        f"lower bound is {lower}; at its other end, {upper}."
    )
