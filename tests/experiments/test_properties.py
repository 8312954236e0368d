from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from gemviz import BallListClassifier, GEMClassifier, PickToLearnClassifier
from gemviz.data import load_sample
from gemviz.errors import InputError
from gemviz.experiments.property_search import check_properties, check_sample
from gemviz.kernels import Lifted, Linear
from gemviz.learners import ABSTAIN, CompressionFit, Learner
from gemviz.learners.gem.learner import GEM

SAMPLE = load_sample("disc", n=80, seed=1)


@pytest.mark.parametrize("d", [8, 200])
@pytest.mark.parametrize("kernel", [Linear(), Lifted()])
def test_gem_has_all_five_on_continuous_data(kernel, d):
    report = check_sample(GEM(kernel=kernel, d=d), SAMPLE)
    assert report.refuted == {}
    assert all(check.tried for check in report)


def test_repeated_flowers_refute_non_concentrated_mass():
    report = check_sample(GEM(d=50), load_sample("iris", seed=0))
    assert list(report.refuted) == ["Non-concentrated mass"]
    found = report.checks[3].counter_example
    twin = found.first.X.tolist(), found.first.y.tolist()
    assert twin == ([found.initial[0].tolist()], [found.initial[1]])


@dataclass(frozen=True)
class Reporting(Learner):
    """GEM's classifier, with `rows` of its fit as the compression set."""

    rows: object

    def fit(self, training, progress=None):
        fit = GEM().fit(training)
        return CompressionFit(training, fit.classifier, self.rows(fit))


def every_row(fit):
    return np.arange(len(fit.training.y))


def three_or_more(fit):
    return every_row(fit) if len(fit.training.y) >= 3 else []


@pytest.mark.parametrize(
    ("rows", "name", "sizes"),
    [
        (lambda fit: every_row(fit)[:1], "Preference", (2, 2)),
        (lambda fit: fit.compression[: len(fit.training.y) // 4], "Preference", (4, 1)),
        (lambda fit: [], "Coherence, part I", (0, 1)),
        (three_or_more, "Non-associativity", (0, 3)),
        (every_row, "Coherence, part II", (0, 1)),
    ],
)
def test_each_check_can_fail_and_shows_a_smallest_counter_example(rows, name, sizes):
    report = check_properties(Reporting(rows), samples=12, largest=20)
    found = report.refuted[name].counter_example
    assert (len(found.first.y), len(found.second.y)) == sizes
    assert found.fault in str(report)


def test_abstentions_must_follow_from_the_compression_set_too():
    class Shy(Learner):
        def fit(self, training, progress=None):
            says = ABSTAIN if len(training.y) % 2 else 0
            constant = type("Constant", (), {"predict": lambda _, X: np.full(len(X), says)})
            return CompressionFit(training, constant(), [])

    report = check_properties(Shy(), samples=5)
    assert "abstain in different places" in report.refuted["Preference"].counter_example.fault
    assert report.verdict == "Neither bound is valid for this learner."


@pytest.mark.slow
def test_a_counter_example_can_be_fitted_again_by_hand():
    # The brute-force search would start threads for each of these tiny fits.
    model = PickToLearnClassifier(KNeighborsClassifier(1, algorithm="kd_tree"))
    names = np.array(["out", "in"])[SAMPLE.y]
    report = check_properties(model, SAMPLE.X, names, samples=8, largest=12)
    assert list(report.refuted) == ["Coherence, part II"]
    assert report.verdict.startswith("There is no lower bound")
    found = report.refuted["Coherence, part II"].counter_example
    first, second = found.first, found.second
    model.fit(first.X, first.y, initial=found.initial)
    assert model.predict(second.X[-1:]) == second.y[-1]
    assert len(second.y) - 1 in model.fit(second.X, second.y, initial=found.initial).compression_


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((BallListClassifier(),), "other theorems"),
        (("gem",), "Expected a Learner"),
        ((GEMClassifier(), SAMPLE.X), "a label for each"),
        ((GEMClassifier(), [["a"]] * 9, [0] * 9), "must hold numbers"),
        ((GEMClassifier(), SAMPLE.X[:5], SAMPLE.y[:5]), "at least 8 rows"),
    ],
)
def test_what_cannot_be_checked_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        check_properties(*arguments)
