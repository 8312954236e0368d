import numpy as np
import pytest
from scipy import stats

from gemviz.data import Rule, load_sample
from gemviz.data.catalogue import DATASETS, as_population
from gemviz.data.planar import PLANAR
from gemviz.data.sample import GENERATED_WINDOW
from gemviz.errors import InputError
from gemviz.fields import reader
from gemviz.settings import DataSettings

for_each_dataset = pytest.mark.parametrize("name", [dataset.name for dataset in PLANAR])
# The tests are seeded, so this level only has to leave room for their number.
LEVEL = 1e-4


def draw(name, n, noise=0.0, seed=0):
    return as_population(name, noise).draw(n, np.random.default_rng(seed))


def cells(X, y):
    """A coarse description of each example: its label, and its side of two lines."""
    return 4 * y + 2 * (X[:, 0] > 0.9) + (X[:, 1] > 0.9)


@for_each_dataset
def test_an_example_says_nothing_about_the_next(name):
    kinds = cells(*draw(name, 40_000, noise=0.2))
    table = stats.contingency.crosstab(kinds[::2], kinds[1::2]).count
    assert stats.chi2_contingency(table).pvalue > LEVEL


@for_each_dataset
def test_counts_vary_as_independent_draws_do(name):
    """Fixed class counts or evenly spaced points would vary too little."""
    samples = [draw(name, 60, seed=seed) for seed in range(600)]
    for counts in ([(y == 1).sum() for _, y in samples], [(X[:, 0] > 0).sum() for X, _ in samples]):
        share = np.mean(counts) / 60
        assert np.var(counts) == pytest.approx(60 * share * (1 - share), rel=0.2)


@for_each_dataset
def test_the_initial_centre_is_drawn_like_any_example(name):
    centres = np.array([load_sample(name, n=1, seed=seed).initial[0] for seed in range(300)])
    assert stats.ks_2samp(centres, load_sample(name, n=3000, seed=300).X).pvalue.min() > LEVEL


@for_each_dataset
@pytest.mark.parametrize("noise", [0.0, 0.2])
def test_labels_follow_the_stated_chances(name, noise):
    X, y = draw(name, 50_000, noise)
    for label, chances in enumerate(as_population(name, noise).chances(X).T):
        for part in (chances < 0.1, (chances >= 0.1) & (chances < 0.5), chances >= 0.5):
            spread = np.sqrt(np.sum(chances[part] * (1 - chances[part])))
            assert abs((y[part] == label).sum() - chances[part].sum()) <= 4 * spread


@for_each_dataset
def test_class_shares_are_as_described(name):
    share = {"disc": 9 * np.pi / 100, "rare": 0.05, "pinwheel": 1 / 3}.get(name, 0.5)
    tolerance = 0.03 if name == "pinwheel" else 0.006  # the square's corners favour a blade
    assert np.mean(draw(name, 100_000)[1] == 1) == pytest.approx(share, abs=tolerance)


@for_each_dataset
def test_nearly_every_example_is_in_the_picture(name):
    X, _ = draw(name, 20_000)
    assert (np.abs(X) < GENERATED_WINDOW.right).all(axis=1).mean() > 0.99


@for_each_dataset
def test_the_corners_of_the_unit_square_give_finite_inputs(name):
    ends = [0.0, 0.5, np.nextafter(1, 0)]
    assert np.isfinite(
        DATASETS[name].from_square(np.array([[u, v] for u in ends for v in ends]))
    ).all()


def test_the_disc_is_the_papers():
    X, y = draw("disc", 20_000)
    assert stats.kstest(X, stats.uniform(-5, 10).cdf).pvalue.min() > LEVEL
    assert np.array_equal(y, np.linalg.norm(X, axis=1) < 3)


def test_each_gaussian_class_is_a_gaussian_cloud():
    """Labels are drawn given the input, so this holds only if the log-odds are Bayes' rule."""
    X, y = draw("gaussians", 100_000)
    for label, mean in enumerate((-1.25, 1.25)):
        assert stats.kstest(X[y == label], stats.norm(mean, 1.2).cdf).pvalue.min() > LEVEL


@for_each_dataset
def test_more_examples_extend_a_sample_and_more_noise_flips_more_labels(name):
    (X, y), (more_X, more_y) = draw(name, 300), draw(name, 900)
    assert np.array_equal(more_X[:300], X)
    assert np.array_equal(more_y[:300], y)
    few, many = (set(np.flatnonzero(draw(name, 300, noise)[1] != y)) for noise in (0.1, 0.3))
    assert set() < few < many


def test_two_rounds_of_noise_among_three_classes_add_up_as_stated():
    population = as_population("pinwheel", 0.3)
    sample, rng = population.sample(100_000, seed=0), np.random.default_rng(1)
    twice = (sample.y + (rng.random(100_000) < 0.4) * rng.integers(1, 3, 100_000)) % 3
    flipped = np.mean(twice != population.predict(sample.X))
    assert flipped == pytest.approx(population.with_noise(0.4).noise, abs=0.006)


def test_the_discs_rule_gives_the_disc():
    typed, disc = (load_sample(each, noise=0.1) for each in (Rule("x1^2 + x2^2 < 9"), "disc"))
    assert np.array_equal(typed.points, disc.points)
    assert np.array_equal(typed.labels, disc.labels)


def test_a_rule_travels_in_a_link_and_only_with_its_dataset():
    data = DataSettings.read(reader({"dataset": "rule", "rule": "x1 > x2 or x1 > 2", "n": "40"}))
    assert DataSettings.read(reader(data.texts())) == data
    X = data.sample().X
    assert np.array_equal(data.sample().y, (X[:, 0] > X[:, 1]) | (X[:, 0] > 2))
    assert [field.name for field in data.dataset.fields] == ["rule"]
    assert DataSettings.read(reader({"rule": "x1 > 0"})) == DataSettings()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("x1 > 7", "holds nowhere"),
        ("x1^2 > -1", "holds everywhere"),
        ("log(x1) > 0", "log needs a positive number"),
        ("x3 > 0", "inputs end at x2"),
        ("x1 + x2", "not a condition"),
    ],
)
def test_a_rule_that_gives_no_dataset_never_gets_into_the_settings(rule, message):
    with pytest.raises(InputError, match=message):
        DataSettings.read(reader({"dataset": "rule", "rule": rule}))
