"""Planning before any data. GEM's k is at most d, so Theorem 1 at k = d holds in advance."""

from bisect import bisect_left

from gemviz.bounds.arguments import LARGEST_COUNT, probabilities, whole_numbers
from gemviz.bounds.scenario import risk_upper_bound
from gemviz.errors import InputError
from gemviz.formatting import confidence, counted, percent


def _check_target(risk: float) -> None:
    if risk == 0:
        raise InputError(
            "No sample can certify a risk of 0: a rare kind of example may always have been missed."
        )
    probabilities("risk", risk)


def _fewest_examples(risk: float, d: int, beta: float) -> int | None:
    def enough(n: int) -> bool:
        return risk_upper_bound(d, n, beta) <= risk

    # The bound exceeds d/N, and falls as N grows.
    low = high = int(min(max(d / risk, d), LARGEST_COUNT))
    while not enough(high):
        if high == LARGEST_COUNT:
            return None
        low, high = high, min(2 * high, LARGEST_COUNT)
    return bisect_left(range(high), True, lo=low, key=enough)


def examples_needed(risk: float, d: int, beta: float) -> int:
    """The smallest N for which GEM with at most `d` centres is sure to certify `risk` or less.

    >>> examples_needed(0.05, d=50, beta=1e-4)
    1790
    """
    _check_target(risk)
    whole_numbers("d", d, least=1)
    needed = _fewest_examples(risk, d, beta)
    if needed is None:
        raise InputError(
            f"A risk of {risk:g} with d = {d:,} takes more than {LARGEST_COUNT:.0e} examples. "
            "Accept a higher risk, or lower d."
        )
    return needed


def largest_d(risk: float, n: int, beta: float) -> int:
    """The largest d for which GEM on `n` examples is sure to certify `risk` or less.

    >>> largest_d(0.05, n=500, beta=1e-4)
    6
    """
    _check_target(risk)
    best = risk_upper_bound(1, n, beta)
    if best > risk:
        needed = _fewest_examples(risk, 1, beta)
        remedy = f"Collect at least {counted(needed, 'example')}, or accept" if needed else "Accept"
        raise InputError(
            f"With {counted(n, 'example')} and confidence {confidence(beta)}, no d can promise a "
            f"risk of {percent(risk)}: even d = 1 promises only {percent(best)}. "
            f"{remedy} a higher risk or a lower confidence."
        )
    return bisect_left(range(int(n)), True, key=lambda d: risk_upper_bound(d, n, beta) > risk) - 1
