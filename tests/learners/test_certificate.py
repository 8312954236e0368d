from types import SimpleNamespace

import numpy as np
import pytest

from gemviz.bounds import risk_interval, risk_upper_bound
from gemviz.data import load_sample
from gemviz.errors import InputError
from gemviz.kernels import RBF, Cosine, FromFunction, Linear, Periodic, Polynomial
from gemviz.learners import CompressionFit
from gemviz.learners.balls import ABSTAIN
from gemviz.learners.certificate import Bound
from gemviz.learners.contract import Training
from gemviz.learners.gem.construction import BOUNDARY_TIE, DISCRETE, REPEATS, certify, grow_balls
from tests.learners.gem.samples import KERNELS

LINEAR = Linear()


def paper_run(d=50, kernel=LINEAR):
    sample = load_sample("disc", seed=1226)
    return sample, grow_balls(sample.X, sample.y, sample.initial, kernel, d)


def on_a_line(inputs, labels, kernel=LINEAR, start=0.0, d=None, classes="ab"):
    X = np.array(inputs, dtype=float).reshape(-1, 1)
    run = grow_balls(X, np.array(labels, dtype=int), (np.array([start]), 0), kernel, d)
    return certify(run, 0.01, classes)


def interval(k, n):
    return Bound(k, n, *risk_interval(k, n, 1e-4))


def test_the_papers_experiment():
    certificate = certify(paper_run()[1], 1e-4, "AB")
    assert str(certificate) == (
        "With confidence 99.99%, this classifier gives a wrong label "
        "to between 2.87% and 13.77% of new examples."
    )
    assert certificate.a_priori == pytest.approx(0.1737476326755)  # the reference table at k = 50
    assert certificate.wrong_or_abstains == interval(35, 500)


@pytest.mark.parametrize("d", [1, 10, 35])
def test_each_statement_counts_its_own_examples(d):
    sample, run = paper_run(d)
    certificate = certify(run, 1e-4, "AB")
    uncovered = set(np.flatnonzero(run.balls.predict(sample.X) == ABSTAIN))
    assert (certificate.lower, certificate.upper) == risk_interval(d, 500, 1e-4)
    assert certificate.wrong_or_abstains == interval(len(uncovered | set(run.blockers)), 500)
    for number, name in enumerate("AB"):
        own = sample.y == number
        assert certificate.per_class[name] == interval(own[run.blockers].sum(), own.sum())
        counted = own[list(uncovered | set(run.blockers))].sum()
        assert certificate.per_class_wrong_or_abstains[name] == interval(counted, own.sum())


@pytest.mark.parametrize(("d", "abstains"), [(1, True), (2, False), (None, False)])
def test_a_classifier_says_that_it_abstains_even_if_no_other_example_is_uncovered(d, abstains):
    certificate = on_a_line([1, 2.5], [0, 1], d=d)
    assert certificate.wrong_or_abstains.k == certificate.k == 1
    assert certificate.may_abstain == abstains
    assert ("wrong or abstains on between" in str(certificate)) == abstains
    assert ("Wrong or abstains, given b" in certificate._repr_html_()) == abstains


@pytest.mark.parametrize(
    ("labels", "declared", "abstains"),
    [([0, 1], False, False), ([0, 1], True, True), ([0, ABSTAIN], False, True)],
)
def test_your_own_classifier_abstains_if_it_is_seen_to_or_says_so(labels, declared, abstains):
    training = Training(np.array([[0.0], [1.0]]), np.array([0, 1]), n_classes=2)
    classifier = SimpleNamespace(predict=lambda X: labels)
    fit = CompressionFit(training, classifier, [1], may_abstain=declared)
    assert ("It may abstain" in str(fit.evidence.certificate(0.1, "ab"))) == abstains


def test_printing_gives_the_bound_with_abstentions():
    certificate = certify(paper_run(8)[1], 1e-4, "AB")
    both = certificate.wrong_or_abstains
    assert both.upper > 5 * certificate.upper
    assert str(certificate).splitlines()[1].endswith(f"and {both.upper:.2%} of them.")
    assert (
        f" to {certificate.per_class_wrong_or_abstains['A'].upper:.2%}</td>"
        in certificate._repr_html_()
    )


@pytest.mark.parametrize("d", [3, 12, 20])
def test_bounds_by_class_with_abstentions_fail_no_more_often_than_beta(d):
    """The classes are uniform on overlapping intervals, so a fine grid gives each true rate."""
    rng, beta, trials, shift = np.random.default_rng(d), 0.3, 150, 0.85
    grid = np.linspace(0, 1, 2001)[:, None]
    misses, widths = np.zeros(2), []
    for _ in range(trials):
        y = (rng.random(121) < 0.3).astype(int)
        X = (rng.random(121) + shift * y)[:, None]
        run = grow_balls(X[1:], y[1:], (X[0], int(y[0])), LINEAR, d)
        for label, bound in certify(run, beta, (0, 1)).per_class_wrong_or_abstains.items():
            truth = np.mean(run.balls.predict(grid + shift * label) != label)
            misses[label] += not bound.holds_for(truth)
            widths.append(bound.upper - bound.lower)
    assert 0 < misses.max() <= beta * trials
    assert np.mean(widths) < 0.3


@pytest.mark.parametrize(("d", "expected"), [(None, None), (500, 1.0), (9000, 1.0)])
def test_a_d_that_limits_nothing_promises_nothing(d, expected):
    assert certify(paper_run(d)[1], 1e-4, "AB").a_priori == expected


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (([1, 1, 3], [0, 0, 1]), REPEATS),
        (([1, 1, 3], [0, 1, 1]), REPEATS),
        (([-0.0, 3], [0, 1]), REPEATS),
        (([1, 2, -3], [0, 0, 1], Cosine()), REPEATS),
        (([1, 6, 3], [0, 0, 1], Periodic(5.0)), REPEATS),
        (([1, -1, 3], [0, 0, 1], Polynomial(2, 0.0)), REPEATS),
        (([1, 1, 3], [0, 0, 1], FromFunction(np.inner)), REPEATS),
        (([-2.5, 2.5], [1, 1]), BOUNDARY_TIE),
        (([-2.5, 2.5], [0, 1]), BOUNDARY_TIE),
        (([1, 3], [0, 1]), DISCRETE),
        (([0.1, 0.5], [1, 1], LINEAR, 0.3), BOUNDARY_TIE),
        (([0.1, 0.5], [1, 0], LINEAR, 0.3), BOUNDARY_TIE),
        (([0.1, 0.5], [0, 1], LINEAR, 0.3), BOUNDARY_TIE),
    ],
)
def test_ties_withhold_every_lower_bound(arguments, reason):
    certificate = on_a_line(*arguments)
    assert certificate.withheld == reason
    assert "at most" in str(certificate)
    for bound in (certificate, certificate.wrong_or_abstains, *certificate.per_class.values()):
        upper = risk_upper_bound(bound.k, bound.n, 0.01) if bound.n else 1
        assert (bound.lower, bound.upper) == (None, upper)


def test_a_tie_past_the_last_ball_withholds_nothing():
    assert on_a_line([1, 3, -1.5, 5, 1.2], [1, 0, 1, 1, 1], d=1).withheld is None


@pytest.mark.parametrize("kernel", [*KERNELS.values(), RBF(1000.0)], ids=[*KERNELS, "sharp rbf"])
def test_continuous_data_keep_their_interval(kernel):
    assert certify(paper_run(50, kernel)[1], 1e-4, "AB").withheld is None


def test_without_examples_nothing_is_claimed():
    assert on_a_line([1, 3.5], [0, 1], classes="abc").per_class["c"] == Bound(0, 0, 0.0, 1.0)
    certificate = on_a_line([], [], d=3)
    assert (certificate.lower, certificate.upper, certificate.a_priori) == (0, 1, 1)


def test_a_bound_knows_what_it_holds_for():
    risks = (0.0, 0.2, 0.4)
    assert [Bound(1, 9, 0.1, 0.3).holds_for(risk) for risk in risks] == [False, True, False]
    assert [Bound(1, 9, None, 0.3).holds_for(risk) for risk in risks] == [True, True, False]


@pytest.mark.parametrize("beta", [0, 1, 99.9, np.nan, "0.1", [0.1, 0.2]])
def test_a_bad_beta_is_refused(beta):
    with pytest.raises(InputError, match="beta must"):
        certify(paper_run()[1], beta, "AB")


@pytest.mark.parametrize("d", [4, None])
def test_upper_bounds_fail_no_more_often_than_beta_on_tied_data(d):
    """On twelve inputs with noisy labels, each true probability is an exact sum."""
    rng, beta, trials = np.random.default_rng(0), 0.3, 200
    inputs = np.arange(12.0)[:, None]
    chance = np.where(inputs[:, 0] < 6, 0.05, 0.9)
    joint = np.array([1 - chance, chance]) / 12
    misses = np.zeros(6)
    for _ in range(trials):
        rows = rng.integers(12, size=41)
        X, y = inputs[rows], (rng.random(41) < chance[rows]).astype(int)
        run = grow_balls(X[1:], y[1:], (X[0], int(y[0])), LINEAR, d)
        c, predicted = certify(run, beta, (0, 1)), run.balls.predict(inputs)
        wrong = (joint * [predicted == 1, predicted == 0]).sum(axis=1)
        truths = [wrong.sum(), wrong.sum() + np.mean(predicted == ABSTAIN), *wrong / joint.sum(1)]
        truths += [*(joint * [predicted != 0, predicted != 1]).sum(axis=1) / joint.sum(1)]
        by_class = (*c.per_class.values(), *c.per_class_wrong_or_abstains.values())
        bounds = (c, c.wrong_or_abstains, *by_class)
        misses += [not bound.holds_for(truth) for bound, truth in zip(bounds, truths, strict=True)]
    assert 0 < misses.max() <= beta * trials
