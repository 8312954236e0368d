import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from gemviz.errors import InputError
from gemviz.experiments.coverage import BallList, BestOf, Study, bench, run_study
from gemviz.experiments.coverage.bench import Job, advance, check_trial_size, finished, is_light


@pytest.fixture
def calls(monkeypatch):
    """For each trial that is run, how many were running at that moment."""
    seen, running, run_trial = [], set(), bench.run_trial

    def watched(study, number):
        running.add(threading.get_ident())
        time.sleep(0.001)
        seen.append(len(running))
        running.remove(threading.get_ident())
        return run_trial(study, number)

    monkeypatch.setattr(bench, "run_trial", watched)
    bench._shelf.cache_clear()
    return seen


def test_many_visitors_share_trials_and_run_one_at_a_time(calls):
    studies = [Study(n=30, trials=5, seed=visitor % 3) for visitor in range(12)]
    with ThreadPoolExecutor(12) as visitors:
        results = list(visitors.map(finished, studies))
    assert calls == [1] * 30
    assert [each.trials for each in results] == [run_study(study).trials for study in studies]


def test_asking_for_more_or_fewer_trials_reuses_the_earlier_ones(calls):
    counts = [len(finished(Study(n=30, trials=trials)).trials) for trials in (3, 5, 2)]
    assert (counts, len(calls)) == ([6, 10, 4], 10)


def test_jobs_are_kept_level(calls):
    jobs = [Job(Study(n=30, seed=seed)) for seed in (1, 2)]
    for _ in range(6):
        advance(jobs, seconds=0)
    assert [len(job) for job in jobs] == [3, 3]


def test_the_cache_is_bounded_but_a_job_keeps_its_trials(calls):
    job = Job(study := Study(n=30))
    advance([job], seconds=0)
    for seed in range(40):
        Job(replace(study, seed=seed))
    assert (len(job), len(Job(study))) == (1, 0)


def test_a_failed_trial_frees_the_bench():
    def kernel(X, Y):
        raise InputError("no")

    with pytest.raises(InputError):
        finished(Study(n=5, kernels=[kernel]))
    assert not bench._turn.locked()


@pytest.mark.parametrize(
    "heavy",
    [
        {"trials": 1000},
        {"n": 20_000},
        {"flaw": BestOf(50)},
        {"ball_list": BallList()},
        {"kernels": ["linear", "product"]},
    ],
)
def test_figure_4_is_light_and_larger_studies_are_not(heavy):
    assert is_light(Study())
    assert not is_light(Study(**heavy))


def test_the_longest_trials_are_refused():
    check_trial_size(Study(n=20_000, d=2000))
    with pytest.raises(InputError, match="too long"):
        check_trial_size(Study(n=2000, d=2000, flaw=BestOf(200)))
    with pytest.raises(InputError, match="every example"):
        check_trial_size(Study(n=20_000, kernels=["linear", "product"]))
