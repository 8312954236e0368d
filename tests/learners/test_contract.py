"""What every learner must do. A new one is tested here by being listed in the catalogue."""

import json
import pickle
from dataclasses import asdict, replace
from functools import cache

import cloudpickle
import numpy as np
import pytest
from pydantic import TypeAdapter
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from gemviz.data import load_sample
from gemviz.errors import InputError
from gemviz.experiments.property_search import check_properties
from gemviz.experiments.truth import Truth
from gemviz.fields import reader
from gemviz.kernels import RBF, FeatureMap, Lifted
from gemviz.learners import ABSTAIN, Training
from gemviz.learners.best.hold_out import HoldOut
from gemviz.learners.best.learner import Best
from gemviz.learners.catalogue import LEARNERS, learner_texts, read_learner
from gemviz.learners.certificate import CompressionEvidence
from gemviz.learners.contract import D, Scoring
from gemviz.learners.pick_to_learn.wrapped import PickToLearn
from tests.examples import SmallestBox

SAMPLE = load_sample("disc", n=120, seed=2, noise=0.03)
PLACES = np.random.default_rng(0).uniform(-6, 6, (300, 2))

# Each makes a learner from a kernel and a d.
MAKERS = {
    **LEARNERS,
    "the manual's box": SmallestBox,
    "hold-out": lambda kernel=None, d=None: HoldOut(),
    "best": lambda kernel=None, d=None: Best(),
    "wrapped tree": lambda kernel=None, d=None: PickToLearn(DecisionTreeClassifier(), d=d),
    "wrapped neighbour": lambda kernel=None, d=None: PickToLearn(KNeighborsClassifier(1), d=d),
}
every_learner = pytest.mark.parametrize("kind", MAKERS.values(), ids=list(MAKERS))
catalogued = pytest.mark.parametrize("kind", LEARNERS.values(), ids=list(LEARNERS))


def training_for(kind, points=SAMPLE.points, labels=SAMPLE.labels, n_classes=2):
    n_extra = len(labels) // 3 if isinstance(kind(), HoldOut) else int(kind().needs_initial)
    return Training(points, labels, n_classes, n_extra=n_extra, seed=5)


@cache
def fitted(kind):
    return kind(kernel=Lifted(0.5)).fit(training_for(kind))


def assert_alike(one, other):
    assert one.compression.tolist() == other.compression.tolist()
    assert one.evidence == other.evidence
    assert one.classifier.predict(PLACES).tolist() == other.classifier.predict(PLACES).tolist()


@catalogued
def test_it_describes_itself_and_its_settings_survive_a_link(kind):
    assert all([kind.title, kind.summary, *(field.help for field in kind.settings)])
    for field in kind.settings:
        choices = getattr(field, "options", None) or field.stops
        value = next(choice for choice in choices if choice != field.default)
        learner = replace(kind(kernel=RBF(), d=D.default), **{field.name: value})
        assert read_learner(kind.name, RBF(), reader(learner_texts(learner))) == learner
        with pytest.raises(InputError, match=field.name):
            kind(**{field.name: -1})


@every_learner
def test_a_fit_repeats_in_another_process_and_leaves_its_inputs_alone(kind):
    points, labels = SAMPLE.points.copy(), SAMPLE.labels.copy()
    points.flags.writeable = labels.flags.writeable = False
    learner = pickle.loads(cloudpickle.dumps(kind(kernel=Lifted(0.5))))
    assert_alike(learner.fit(training_for(kind, points, labels)), fitted(kind))


@every_learner
def test_the_certificate_counts_the_compression_set_and_no_extra_row(kind):
    fit = fitted(kind)
    certificate = fit.evidence.certificate(0.01, ["a", "b"])
    assert isinstance(fit.evidence, kind().evidence_type)
    assert certificate.k == len(set(fit.compression.tolist())) == len(fit.compression)
    outside = fit.evidence.set_aside if fit.finalists else fit.training.n_extra
    assert certificate.n == len(SAMPLE.labels) - outside
    assert certificate.withheld == fit.evidence.withheld
    assert (certificate.lower is None) == bool(certificate.withheld)
    assert certificate.upper < fit.evidence.certificate(1e-6, ["a", "b"]).upper
    assert certificate.holds_for(Truth.of(fit.classifier, SAMPLE.population).risk.value)


@every_learner
def test_a_rows_label_depends_on_that_row_alone(kind):
    classifier = fitted(kind).classifier
    labels = classifier.predict(PLACES)
    assert set(labels.tolist()) - {ABSTAIN} == {0, 1}
    assert fitted(kind).evidence.may_abstain or ABSTAIN not in labels
    assert [classifier.predict(place[None])[0] for place in PLACES[:20]] == labels[:20].tolist()
    assert classifier.predict(PLACES[:0]).shape == (0,)
    if isinstance(classifier, Scoring):
        assert classifier.scores(PLACES).argmax(axis=1).tolist() == labels.tolist()


@every_learner
def test_plain_numbers_give_back_the_classifier_and_the_evidence(kind):
    fit, learner = fitted(kind), kind()
    assert (fit.blueprint is None) == (learner.blueprint_type is None)
    if fit.blueprint is None:
        return
    blueprint, evidence = (
        TypeAdapter(part_type).validate_json(json.dumps(asdict(part), allow_nan=False))
        for part_type, part in [
            (learner.blueprint_type, fit.blueprint),
            (learner.evidence_type, fit.evidence),
        ]
    )
    rebuilt = blueprint.classifier(Lifted(0.5), fit.training.points[fit.kept])
    assert rebuilt.predict(PLACES).tolist() == fit.classifier.predict(PLACES).tolist()
    assert evidence == fit.evidence


@pytest.mark.slow
@catalogued
def test_progress_rises_to_the_end_and_can_stop_the_fit(kind):
    shares = []
    kind().fit(training_for(kind), shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] == 1

    def stop(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        kind().fit(training_for(kind), stop)


@pytest.mark.parametrize(
    ("points", "labels"),
    [
        (SAMPLE.points[:20], np.ones(20, dtype=int)),
        (np.zeros((20, 2)), np.arange(20) % 3),
        (SAMPLE.points[:2], np.array([0, 2])),
        (SAMPLE.points[:30, :1] + 1e8, np.arange(30) % 3),
    ],
    ids=["one class", "one place", "two rows", "one feature far away"],
)
@every_learner
def test_awkward_samples_are_certified(kind, points, labels):
    training = training_for(kind, points, labels, n_classes=3)
    if len(labels) == 2 and not kind().takes_kernel:
        with pytest.raises(InputError, match=r"at least \d"):
            kind().fit(training)
        return
    fit = kind().fit(training)
    said = fit.classifier.predict(fit.training.X)
    errors = np.mean((said != fit.training.y) & (said != ABSTAIN))
    assert errors <= fit.evidence.certificate(0.05, "abc").upper <= 1


@catalogued
def test_a_kernel_without_a_value_is_refused(kind):
    with pytest.raises(InputError, match="log"):
        kind(kernel=FeatureMap("log(x1)")).fit(training_for(kind))


@every_learner
def test_d_counts_only_where_it_is_a_setting_and_gives_a_prefix(kind):
    whole = fitted(kind)
    assert whole.stepwise == (D in kind().settings)
    for d in (1, 4, 500):
        direct = kind(kernel=Lifted(0.5), d=d).fit(whole.training)
        assert_alike(direct, whole.stopped_at(d))


@pytest.mark.slow
@every_learner
def test_it_claims_no_bound_whose_properties_fail(kind):
    if kind().evidence_type is not CompressionEvidence:
        assert fitted(kind).evidence.certificate(0.05, "ab").lower is None
        return
    for d in (3, None):
        refuted = check_properties(kind(kernel=RBF(0.5), d=d), samples=12, largest=25).refuted
        assert not {"Preference", "Coherence, part I"} & set(refuted)
        assert fitted(kind).evidence.withheld or not refuted
