from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from gemviz.bounds import risk_interval
from gemviz.experiments.coverage import (
    BallList,
    BestOf,
    Grouped,
    Study,
    misses_by_beta,
    run_study,
)
from gemviz.plotting.charts.coverage import misses_figure, risk_figure, stacked_figure

STUDY = Study(n=80, trials=75, seed=2)


@pytest.fixture(scope="module")
def results():
    return run_study(STUDY)


def named(figure):
    return {trace.name: trace for trace in figure.data}


def test_each_mark_is_its_trial_and_the_rings_are_those_outside_the_drawn_band(results):
    coverage = results.judged(0.9)
    figure = risk_figure(coverage)
    traces, (lower, upper) = named(figure), figure.data[1:3]
    np.testing.assert_allclose([lower.y, upper.y], risk_interval(np.array(lower.x), 80, 0.9))
    outside = []
    for first, title in enumerate(["Linear", "Lifted"]):
        marks = traces[title]
        assert list(marks.customdata) == list(range(first, 150, 2))
        for number, k, risk in zip(marks.customdata, marks.x, marks.y, strict=True):
            trial = results.trials[number]
            assert (k, risk) == (sum(trial.evidence.class_ks), trial.truths[0].value)
            outside += [number] * (not lower.y[int(k)] <= risk <= upper.y[int(k)])
    assert sorted(outside) == list(traces["Miss"].customdata) != []


def test_the_stack_draws_each_interval_once_over_its_pages(results):
    coverage, bars = results.judged(0.9), {}
    for first in (1, 101):
        traces = named(stacked_figure(coverage, first))
        for name in ("Interval that holds", "Interval that misses"):
            x, y = traces[name].x, traces[name].y
            for number, lower, upper in zip(x[::3], y[::3], y[1::3], strict=True):
                assert number not in bars
                bars[number] = lower <= coverage.truth[int(number) - 1] <= upper
                assert bars[number] == name.endswith("holds")
    assert sorted(bars) == list(range(1, 151))


def test_a_ball_list_is_drawn_against_its_own_bound():
    coverage = run_study(Study(n=40, kernels=["linear"], trials=3, learner=BallList())).judged(0.1)
    assert list(named(risk_figure(coverage))["Linear"].x) == coverage.upper.tolist()


@pytest.mark.slow
def test_misses_are_drawn_for_each_case_and_kernel_with_exact_intervals(results):
    picked = run_study(replace(STUDY, flaw=BestOf(4)))
    traces = named(misses_figure(misses_by_beta([results, picked], 0.85)))
    for title, source, level in [
        ("Assumptions hold", results, 0.85),
        ("Best of 4", picked, 0.85),
        ("Best of 4, at β/4", picked, 0.85 / 4),
    ]:
        for place, kernel in enumerate(["Linear", "Lifted"]):
            trace = traces[f"{kernel} · {title}"]
            at, misses = trace.x.index(0.85), int(source.judged(level).missed[place::2].sum())
            assert trace.y[at] == misses / 75
            high = binomtest(misses, 75).proportion_ci().high
            assert trace.y[at] + trace.error_y.array[at] == pytest.approx(high)


def test_a_third_class_and_a_given_name_reach_the_figure_as_text():
    results = run_study(Study("pinwheel", n=90, kernels={"<b>mine</b>": "linear"}, trials=3))
    figure = risk_figure(results.judged(0.1, "class_c"))
    assert figure.layout.yaxis.title.text == "True risk on class C"
    marks = named(figure)["&lt;b&gt;mine&lt;/b&gt;"]
    assert list(marks.y) == [trial.truths[4].value for trial in results.trials]


def test_marks_of_a_class_that_lie_outside_its_widest_band_are_misses():
    coverage = run_study(Study(n=300, kernels=["linear"], trials=60, flaw=Grouped(2))).judged(
        0.9, "class_b"
    )
    figure = risk_figure(coverage)
    lower, upper = figure.data[1:3]
    marks = named(figure)["Linear"]
    assert list(marks.x) == (coverage.k / coverage.n).tolist()
    assert max(marks.x) <= upper.x[-1]
    low, high = (np.interp(marks.x, edge.x, edge.y) for edge in (lower, upper))
    outside = np.array(marks.customdata)[(marks.y < low) | (marks.y > high)]
    assert len(outside) > 0
    assert coverage.missed[outside].all()
