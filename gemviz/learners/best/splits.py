"""The splits at which a race tries a hold-out, and the part of β that each gets.

More rows train a better model and leave a weaker test. A few rows cannot tell where the balance
lies, so certifying several splits costs less than guessing one.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import betainccinv, expit

from gemviz.errors import InputError
from gemviz.formatting import counted
from gemviz.learners.best.hold_out import MOST_TRAINING_ROWS, Tuning

_TRAINING_SHARES = (0.2, 0.35, 0.5, 0.7)
_LEAST_GROWTH = 1.2
_FEWEST_ASIDE, _FEWEST_CERTIFIED = 5, 2
# Not the user's β, so that one race serves every confidence.
PLANNING_BETA = 1e-3
# Errors fall like rows^(−slope). The usual slope counts as much as one measured on so many rows.
_USUAL_SLOPE, _USUAL_SLOPE_ROWS = 0.3, 300
_CLOSE_CALL = 0.1
# A split takes half of what is left when its forecast is this much below the next one's. Each
# further step multiplies its odds by e. Both are in the logarithm of the bound.
_EVEN_LEAD, _LEAD_STEP = 0.04, 0.05


def set_aside_counts(n: int, least: int) -> list[int]:
    """How many of n rows each split sets aside. They are the first of one random order."""
    least, counts = max(least, _FEWEST_ASIDE), list[int]()
    for share in _TRAINING_SHARES:
        count = max(min(round(share * n), MOST_TRAINING_ROWS), least)
        if count + _FEWEST_CERTIFIED <= n and (not counts or count >= _LEAST_GROWTH * counts[-1]):
            counts.append(count)
    if not counts:
        raise InputError(
            f"There are only {counted(n, 'usable row')}. The learner best sets at least "
            f"{least:,} aside, and needs {_FEWEST_CERTIFIED} more to certify."
        )
    return counts


def divide(budget: int, counts: Sequence[int], tunings: Sequence[Tuning], n: int) -> Iterator[int]:
    """Each split's part of the budget. It reads no row that this split goes on to certify."""
    earlier = Tuning(tunings[0].problem.first(counts[0] // 2))
    for (count, more), tuning in zip(pairwise(counts), tunings, strict=False):
        taken = budget and round(budget * _worth(earlier, tuning, count, more, n))
        yield taken
        budget, earlier = budget - taken, tuning
    yield budget


def _worth(earlier: Tuning, tuning: Tuning, count: int, more: int, n: int) -> float:
    """Roughly the chance that setting `count` rows aside gives a lower bound than `more` would."""
    errors = _soft_errors(tuning, tuning)
    # Both models are judged on the same rows, so most of the noise cancels.
    fall = np.log((_soft_errors(earlier, tuning) + 0.5) / (errors + 0.5))
    measured = fall / np.log(count / len(earlier.problem.labels))
    slope = _USUAL_SLOPE + (measured - _USUAL_SLOPE) * count / (count + _USUAL_SLOPE_ROWS)
    now = _forecast(errors / count, n - count)
    later = _forecast(errors / count * (more / count) ** -slope, n - more)
    return float(expit((np.log(later / now) - _EVEN_LEAD) / _LEAD_STEP))


def _soft_errors(tuning: Tuning, judge: Tuning) -> float:
    """The wrong labels among the judge's rows, each left out. A close call counts as a part."""
    own, rows = tuning.problem, judge.problem
    later = tuning.first.ridge.scores(rows.points[len(own.labels) :], own.centres)
    scores, right = np.vstack([tuning.first.left_out, later]), rows.labels[:, None] == own.classes
    leads = np.where(right, scores, -1).max(axis=1) - np.where(right, -1, scores).max(axis=1)
    return float(expit(-leads / _CLOSE_CALL).sum())


def _forecast(error: float, n: int) -> float:
    """The test-set bound, for a count of errors that need not be whole."""
    wrong = min(error * n, n - 0.5)
    return float(betainccinv(wrong + 1, n - wrong, PLANNING_BETA))
