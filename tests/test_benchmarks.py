"""The benchmarks' verdicts and baselines. Nothing here is timed."""

import pytest

from benchmarks.fitting import disc, fit
from benchmarks.plain import plain_fit
from benchmarks.rows import speed_up, time_taken


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        (time_taken("a", "b", 3.0, 2.0, at_most=1.5), "| 1.5× the time | ≤ 1.5× | yes |"),
        (time_taken("a", "b", 3.2, 2.0, at_most=1.5), "| 1.6× the time | ≤ 1.5× | **no** |"),
        (speed_up("a", "b", 0.002, 3.0, at_least=20), "| 1,500× faster | ≥ 20× | yes | 2 ms"),
        (speed_up("a", "b", 1.0, 19.0, at_least=20), "| 19× faster | ≥ 20× | **no** |"),
        (speed_up("a", "b", 1.0, 2.0), "| 2× faster |  |  | 1 s against 2 s |"),
    ],
)
def test_a_row_says_whether_its_target_is_met(row, cells):
    assert cells in row.markdown()


def test_the_plain_baseline_does_the_same_job():
    data, new_points = disc(800, noise=0.05), disc(2000, seed=1)[0]
    plain, gem = plain_fit(*data), fit(*data)
    assert plain.blockers == gem.compression_.tolist()
    assert plain.predict(new_points).tolist() == gem.predict(new_points).tolist()
