"""How much of the app's server a series of trials may take. The library has no such limits."""

from gemviz.errors import InputError
from gemviz.experiments.engine import Series
from gemviz.learners.contract import D, Learner

# Work is counted in steps of GEM. Figure 4 may take 400 × 50 of them.
MOST_UNASKED_STEPS = 50_000
MOST_STEPS_A_TRIAL = 25_000
_STEPS_OF_A_SEARCH = 1000
# Measuring the true risk costs about this much, however short the fit.
_FEWEST_STEPS = 25


def _steps(series: Series, learner: Learner) -> int:
    """The most that a trial can take. Many examples, or measuring all of them, count more."""
    steps = _STEPS_OF_A_SEARCH
    if D in learner.settings:
        steps = series.tries * min(learner.d or series.n, series.n)
    scans = learner.uses_kernel_values or not learner.kernel.metric(2).monotone
    return steps * (1 + series.n // 5000) * (4 if scans else 1)


def _longest_trial(series: Series) -> int:
    return max(_steps(series, contender.learner) for contender in series.lineup)


def is_light(series: Series) -> bool:
    """Whether it is quick enough to start from a link, without being asked to."""
    return series.total * max(_longest_trial(series), _FEWEST_STEPS) <= MOST_UNASKED_STEPS


def check_trial_size(series: Series) -> None:
    """Refuse trials that would each keep the server busy for long."""
    for contender in series.lineup:
        contender.learner.check_workload(series.n)
    if _longest_trial(series) > MOST_STEPS_A_TRIAL:
        lower = "d, N or the number of tries" if series.tries > 1 else "d or N"
        raise InputError(
            f"One trial would be too long for the app. Lower {lower}, or use the command line."
        )
