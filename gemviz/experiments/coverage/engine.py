"""Running a study's trials, on one core or on many."""

from collections.abc import Iterator

from gemviz.experiments.coverage.results import Results
from gemviz.experiments.coverage.study import Study
from gemviz.experiments.coverage.trial import Trial, run_trial


def run_trials(study: Study, n_jobs: int | None = None) -> Iterator[Trial]:
    """The trials in order, as they finish. Stop early and those so far are still a study."""
    from joblib import Parallel, delayed  # the app runs its trials itself, and starts faster

    jobs = (delayed(run_trial)(study, number) for number in range(study.total))
    yield from Parallel(n_jobs=n_jobs, return_as="generator")(jobs)


def run_study(study: Study, n_jobs: int | None = None) -> Results:
    """Run every trial. The results are the same for any number of workers, anywhere.

    `n_jobs` is joblib's: −1 uses every core, and None follows `joblib.parallel_config`, which
    can name a Dask cluster.

    >>> results = run_study(Study(n=100, trials=20))
    >>> results.judged(beta=1e-4).tally().misses
    0
    """
    return Results(study, tuple(run_trials(study, n_jobs)))
