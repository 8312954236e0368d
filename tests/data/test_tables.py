import numpy as np
import pytest
from sklearn import datasets

from gemviz.data import load_sample
from gemviz.data.tables import MOST_ROWS, own_table
from gemviz.errors import InputError


def table_sample(X, seed=0, standardise=False):
    table = own_table(X, np.arange(len(X)) % 2, ("p", "q"), ("even", "odd"))
    return load_sample(table, seed=seed, standardise=standardise)


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("iris", datasets.load_iris),
        ("wine", datasets.load_wine),
        ("cancer", datasets.load_breast_cancer),
    ],
)
def test_a_real_sample_holds_every_row_once_with_its_own_label(name, load):
    X, y = load(return_X_y=True)
    sample = load_sample(name, features=(3, 1))
    rows = np.column_stack([sample.points, sample.labels])
    assert sorted(rows.tolist()) == sorted(np.column_stack([X[:, [3, 1]], y]).tolist())
    assert sample.population is None


def test_the_initial_centre_of_a_sorted_file_comes_from_any_class():
    assert {load_sample("iris", seed=seed).initial[1] for seed in range(20)} == {0, 1, 2}


def test_standardising_learns_nothing_from_the_rows_that_it_keeps():
    X = np.random.default_rng(0).normal(50, 9, (200, 2))
    raw, scaled = (table_sample(X, 1, standardise) for standardise in (False, True))
    aside, kept = raw.points[:20], raw.points[20:]
    np.testing.assert_allclose(scaled.points, (kept - aside.mean(axis=0)) / aside.std(axis=0))
    assert np.array_equal(scaled.labels, raw.labels[20:])


@pytest.mark.parametrize("value", [7.0, 0.3, 5.1])
def test_standardising_does_not_blow_up_a_feature_that_is_constant_on_the_rows_set_aside(value):
    X = np.column_stack([np.full(130, value), np.arange(130.0)])
    last_row = int(table_sample(X, 0).points[-1, 1])
    X[last_row, 0] += 1
    assert table_sample(X, 0, standardise=True).points[-1, 0] == pytest.approx(1)


def test_standardising_needs_rows_to_spare():
    with pytest.raises(InputError, match="at least 12 rows"):
        table_sample(np.ones((11, 2)), standardise=True)


def test_a_long_table_is_cut_to_the_limit():
    assert len(table_sample(np.ones((MOST_ROWS + 50, 2))).X) == MOST_ROWS
