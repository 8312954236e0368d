"""The bounds for every step and β that a painter may be asked for, so that it needs no theorem."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gemviz.formatting import interval
from gemviz.learners.certificate import Bound, Certificate, CompressionEvidence
from gemviz.learners.contract import Evidence
from gemviz.scene.model import EDITED, Statement


def statement_of(certificate: Certificate, illustrative: bool) -> Statement:
    both = certificate.wrong_or_abstains
    return Statement(
        lower=certificate.lower,
        upper=certificate.upper,
        interval=interval(certificate.lower, certificate.upper),
        claim=EDITED if illustrative else certificate.claim,
        with_abstentions=interval(both.lower, both.upper) if certificate.may_abstain else "",
    )


def statements_for(
    steps: Sequence[Evidence], betas: Sequence[float], classes: Sequence[str], illustrative: bool
) -> list[dict[float, Statement]]:
    columns = [
        [statement_of(each, illustrative) for each in _certificates(steps, beta, classes)]
        for beta in betas
    ]
    return [dict(zip(betas, row, strict=True)) for row in zip(*columns, strict=True)]


def _certificates(
    steps: Sequence[Evidence], beta: float, classes: Sequence[str]
) -> Iterator[Certificate]:
    """One certificate per step. Only the overall bounds are sure to be filled in."""
    counted = [each for each in steps if type(each) is CompressionEvidence]
    if len(steps) == 1 or len(counted) < len(steps):
        yield from (each.certificate(beta, classes) for each in steps)
        return
    risks, with_abstentions = (
        [
            Bound(int(k), int(n), None if np.isnan(lower) else lower, upper)
            for k, n, lower, upper in CompressionEvidence.bounds_of_each(counted, beta, which)
            .transpose()
            .tolist()
        ]
        for which in (0, 1)
    )
    blank = Certificate(
        **vars(risks[0]),
        beta=beta,
        withheld=None,
        d=None,
        a_priori=None,
        wrong_or_abstains=risks[0],
        per_class={},
        per_class_wrong_or_abstains={},
    )
    for each, risk, both in zip(counted, risks, with_abstentions, strict=True):
        yield replace(blank, **vars(risk), wrong_or_abstains=both, may_abstain=each.may_abstain)
