import numpy as np
import pytest
from sklearn import datasets

from gemviz.data import load_sample
from gemviz.data.edits import CANVAS
from gemviz.data.sample import Window
from gemviz.data.tables import MOST_ROWS, own_table
from gemviz.errors import InputError


def table_sample(X, seed=0, standardise=False):
    table = own_table(X, np.arange(len(X)) % 2, ("p", "q"), ("even", "odd"))
    return load_sample(table, seed=seed, standardise=standardise)


def test_a_generated_sample_has_n_examples_beside_its_initial_centre():
    sample = load_sample("moons", n=7)
    assert (len(sample.points), len(sample.X), len(sample.y)) == (8, 7, 7)
    kept = sample.training(0).keeping(np.array([4, 0]))
    assert np.array_equal(kept.points, [sample.initial[0], sample.X[4], sample.X[0]])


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


def test_a_window_around_one_point_has_room():
    window = Window.around(np.array([[0.0, 1e20]]))
    assert window.left < 0 < window.right
    assert window.bottom < 1e20 < window.top


@pytest.mark.parametrize(
    ("dataset", "settings", "message"),
    [
        ("disk", {}, "dataset must be one of disc"),
        ("disc", {"n": 0}, "n must"),
        ("disc", {"n": 2.5}, "n must"),
        ("disc", {"noise": 0.6}, "noise must"),
        ("disc", {"noise": "10%"}, "noise must"),
        ("disc", {"seed": -1}, "seed must"),
        ("iris", {"features": (0, 4)}, "two numbers from 0 to 3"),
        ("iris", {"features": (0, 1, 2)}, "two numbers from 0 to 3"),
        ("iris", {"features": ("petal length", "petal width")}, "two numbers from 0 to 3"),
    ],
)
def test_a_bad_setting_is_named(dataset, settings, message):
    with pytest.raises(InputError, match=message):
        load_sample(dataset, **settings)


def test_the_blank_canvas_grows_to_five_classes_and_other_samples_do_not_grow():
    blank = CANVAS.sample(0, 0)
    assert (blank.classes, blank.including(2).classes) == (("A", "B"), ("A", "B", "C"))
    assert blank.including(4).including(0).classes == tuple("ABCDE")
    for sample, label in ((blank, 5), (blank, -1), (load_sample("disc"), 2)):
        with pytest.raises(InputError, match="one of the sample's classes"):
            sample.including(label)
