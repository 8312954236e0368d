"""The learner `best`, through the table path."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta as beta_distribution
from scipy.stats import binomtest

from gemviz.bounds import risk_upper_bound
from gemviz.data import load_sample
from gemviz.errors import InputError
from gemviz.learners.best.entrants import entrants
from gemviz.learners.best.hold_out import Tuning
from gemviz.learners.best.splits import set_aside_counts
from gemviz.tabular import Recipe, certify_table
from gemviz.tabular.describing import wording
from gemviz.tabular.describing.fates import fates_csv
from gemviz.tabular.fitting import fit_prepared
from gemviz.tabular.model.file import model_from_json, model_to_json
from gemviz.tabular.preparing.prepared import prepare
from tests.tabular.orchard import as_table, orchard

BEST = Recipe(learner="best", beta=0.05)


def frame_of(dataset, n, noise, seed):
    sample = load_sample(dataset, n=n, noise=noise, seed=seed)
    return pd.DataFrame(sample.X, columns=["u", "v"]).assign(y=np.array(["a", "b"])[sample.y])


@pytest.fixture(scope="module")
def prepared():
    return prepare(as_table(orchard(300)), BEST)


@pytest.fixture(scope="module")
def model(prepared):
    return fit_prepared(prepared, BEST)


def test_the_lowest_bound_wins_and_the_shares_add_up_to_one(model):
    assert math.fsum(finalist.share for finalist in model.race.finalists) == pytest.approx(1)
    for beta in (1e-8, 0.05):
        bounds = model.race.bounds(beta, model.target.classes)
        assert model.at(beta).certificate.wrong_or_abstains.upper == min(bounds)


def test_progress_rises_and_belongs_mostly_to_the_larger_hold_outs(prepared, monkeypatch):
    shares, starts, tested = [0], [], Tuning.tested

    def noting(*arguments):
        starts.append(len(shares))
        fit = tested(*arguments)
        starts.append(len(shares) - 1)
        return fit

    monkeypatch.setattr(Tuning, "tested", noting)
    fit_prepared(prepared, BEST, shares.append)
    assert shares == sorted(shares)
    assert 0.9 < shares[-1] <= 1
    spans = np.diff(np.take(shares, starts))[::2]
    assert len(spans) > 1
    assert (spans[1:] > 1.5 * spans[:-1]).all()


def test_the_printed_shares_add_up_to_one(model):
    shares = [share.removesuffix("%") for _, share, _ in wording.race_listing(model).rows]
    assert sum(map(Fraction, shares)) == 100


def test_each_bound_is_its_theorems_at_its_share_of_beta(model, prepared):
    for finalist, own in zip(model.race.finalists, model.finalists, strict=True):
        certified = prepared.split.drawn[finalist.set_aside :]
        found, level = finalist.certificate(0.05, model.target.classes), 0.05 * finalist.share
        assert found.n == len(certified)
        if finalist.learner == "hold-out":
            wrong = np.sum(own.classify(prepared.values[certified]) != prepared.labels[certified])
            expected = beta_distribution.isf(level, wrong + 1, found.n - wrong)
            assert found.upper == pytest.approx(expected)
        elif finalist.learner == "svm":
            assert found.upper == pytest.approx(risk_upper_bound(found.k, found.n, level))


@pytest.mark.parametrize("count", [60, 105, 150, 210])
def test_no_finalist_or_share_depends_on_the_rows_that_certify_it(count):
    prepared = prepare(as_table(frame_of("moons", 300, 0.1, 0)), BEST)
    later = prepared.split.drawn[count:]
    values, labels, rng = prepared.values.copy(), prepared.labels.copy(), np.random.default_rng(0)
    values[later, 0] *= rng.uniform(-5, 5, len(later))
    labels[later] = rng.integers(2, size=len(later))

    def plans(table):
        model = fit_prepared(table, BEST)
        return [
            (named.set_aside, named.title, named.share, own.method, own.projection)
            + (own.plan,) * (named.learner == "hold-out")
            for named, own in zip(model.race.finalists, model.finalists, strict=True)
            if named.set_aside <= count
        ]

    fixed = plans(prepared)
    assert count in [plan[0] for plan in fixed]
    assert plans(replace(prepared, values=values, labels=labels)) == fixed


@pytest.mark.parametrize(
    ("n", "least", "counts"),
    [
        (1000, 100, [200, 350, 500, 700]),
        (1000, 450, [450, 700]),
        (1000, 900, [900]),
        (7, 0, [5]),
        (50_000, 5000, [10_000, 17_500]),
        (450_000, 45_000, [45_000]),
    ],
)
def test_the_splits_differ_and_respect_the_rows_already_set_aside(n, least, counts):
    assert set_aside_counts(n, least) == counts


def test_beta_goes_to_early_splits_only_if_more_training_would_not_help():
    def mean_split(X, y):
        model = certify_table(as_table(pd.DataFrame(X).add_prefix("x").assign(y=y)), BEST)
        held_out = [each for each in model.race.finalists if each.learner == "hold-out"]
        splits = [each.set_aside / len(y) for each in held_out]
        return np.average(splits, weights=[each.share for each in held_out])

    rng = np.random.default_rng(0)
    y = rng.integers(2, size=400)
    assert mean_split(rng.normal(size=(400, 2)) + 10 * y[:, None], y) < 0.3
    X = rng.uniform(0, 4, size=(400, 2))
    assert mean_split(X, np.floor(X).sum(axis=1).astype(int) % 2) > 0.45


def test_any_finalist_saves_and_predicts_like_any_model(model):
    new = as_table(orchard(seed=1))
    for place, finalist in enumerate(model.finalists):
        winner = replace(finalist, race=replace(model.race, chosen=place))
        opened = model_from_json(model_to_json(winner))
        assert opened.certificate == winner.certificate
        assert opened.predict(new).labels == winner.predict(new).labels
        held_out = opened.method.name == "hold-out"
        assert ("A plain hold-out won" in wording.verdict(opened)) == held_out


def test_every_row_has_a_fate_whichever_finalist_wins(model, prepared):
    for finalist, own in zip(model.race.finalists, model.finalists, strict=True):
        lines = fates_csv(own, prepared).splitlines()[1:]
        assert pd.Series([line.split(",")[1] for line in lines]).value_counts().to_dict() == {
            "certified": own.certificate.n,
            "set aside": finalist.set_aside,
            "dropped": own.provenance.dropped,
        }


@pytest.mark.parametrize(("width", "n", "svms"), [(40, 1000, 2), (2, 200_000, 2), (40, 200_000, 0)])
def test_svms_stay_out_of_a_table_that_is_both_long_and_wide(width, n, svms):
    rng = np.random.default_rng(0)
    tuning = Tuning.of(rng.normal(size=(100, width)), rng.integers(2, size=100), n)
    assert sum(entrant.learner.name == "svm" for entrant in entrants(tuning, n)) == svms


def test_too_few_rows_get_a_message():
    with pytest.raises(InputError, match="only 5 usable rows"):
        certify_table(as_table(frame_of("moons", 5, 0, 0)), BEST)


def test_a_poor_bound_comes_with_a_next_step_and_a_good_one_with_none():
    poor = certify_table(as_table(frame_of("moons", 100, 0.2, 0)))
    assert all(words in wording.next_step(poor) for words in ("“best”", "on new rows"))
    assert "%" not in wording.next_step(poor)
    assert wording.next_step(certify_table(as_table(frame_of("moons", 2000, 0, 0)))) is None


@pytest.mark.slow
@pytest.mark.parametrize(("dataset", "noise"), [("moons", 0.1), ("disc", 0.0)])
def test_the_whole_race_covers_the_true_risk(dataset, noise):
    """β is large so that misses occur, and the errors on the certified rows would miss far more."""
    trials, beta = 60, 0.25
    fresh = frame_of(dataset, 10_000, noise, 10**6)
    values, misses, naive_misses = fresh[["u", "v"]].to_numpy(), 0, 0
    for seed in range(trials):
        frame = frame_of(dataset, 70, noise, seed)
        model = certify_table(as_table(frame), Recipe(learner="best", beta=beta, seed=seed))
        risk = np.mean(model.classify(values) != (fresh.y == "b"))
        found = model.certificate
        misses += risk > found.wrong_or_abstains.upper
        naive_misses += risk > (found.k + (found.errors or 0)) / found.n
    assert binomtest(int(misses), trials, beta, "greater").pvalue > 0.05
    assert binomtest(int(naive_misses), trials, beta, "greater").pvalue < 0.05
