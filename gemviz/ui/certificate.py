"""Showing a certificate: its card, and the details one click away."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from gemviz.experiments.truth import Estimate, Truth
from gemviz.formatting import confidence, estimate, interval, percent
from gemviz.learners.certificate import Certificate, CompressionEvidence
from gemviz.learners.contract import Evidence
from gemviz.plotting.scene import EDITED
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
    """For a certificate that has no picture of regions beside it. The viewer draws the others.

    `abstention` is the true rate if `risk` is known, and otherwise the share of the N examples.
    """
    heading, claim = "Certified risk: the chance of a wrong label", claim or certificate.claim
    if illustrative:
        heading, claim = "Illustrative interval", EDITED
    st.html(
        f'<div class="gv-card"><p class="gv-small">{heading}</p>'
        f'<p class="gv-headline">{interval(certificate.lower, certificate.upper)}</p></div>'
    )
    show_gauge(certificate.lower, certificate.upper, heading)
    counts = {"compression size k": f"{certificate.k:,}", "examples N": f"{certificate.n:,}"}
    if (errors := getattr(certificate, "errors", None)) is not None:
        counts["others labelled wrongly" if certificate.k else "labelled wrongly"] = f"{errors:,}"
        if not certificate.k:
            del counts["compression size k"]
    if risk:
        counts["true risk"] = percent(risk.value)
    cells = "".join(
        f'<p><b>{value}</b><span class="gv-small">{name}</span></p>'
        for name, value in counts.items()
    )
    both, alarm = certificate.wrong_or_abstains, ""
    if certificate.may_abstain:
        alarm = (
            '<div class="gv-alarm"><p><b>It stopped early, and abstains on '
            f"{percent(abstention)} of {'new' if risk else 'the N'} examples.</b></p>"
            '<p class="gv-small">Counting abstentions as wrong gives '
            f"<b>{interval(both.lower, both.upper)}</b>.</p></div>"
        )
    st.html(
        f'<div class="gv-card"><p>{escape(claim)}</p>'
        f'<div class="gv-counts">{cells}</div>{alarm}</div>'
    )


def show_gauge(lower: float | None, upper: float, name: str) -> None:
    label = f"{name}: {interval(lower, upper)}"
    mount("gauge", "gauge", {"lower": lower, "upper": upper, "label": label})


def show_statements(certificate: Certificate, truth: Truth | None, key: str) -> None:
    """Every statement of the certificate, beside its true value where that is known."""
    names, bounds = zip(*certificate.named_bounds, strict=True)
    shown: dict[str, Sequence[object]] = {
        "On a new example": names,
        "k": [bound.k for bound in bounds],
        "N": [bound.n for bound in bounds],
    }
    saved = dict(shown, lower=[b.lower for b in bounds], upper=[b.upper for b in bounds])
    shown["Certified"] = [interval(bound.lower, bound.upper) for bound in bounds]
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


def show_equation(evidence: Evidence, certificate: Certificate) -> None:
    """The paper's equation with this certificate's numbers in it."""
    k, n = certificate.k, certificate.n
    if n == 0 or not isinstance(evidence, CompressionEvidence):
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
