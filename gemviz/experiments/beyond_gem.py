"""Why other learners get an upper bound only: two experiments for a lesson."""

from dataclasses import dataclass

import numpy as np

from gemviz.bounds import risk_interval
from gemviz.data.sample import Sample
from gemviz.errors import InputError
from gemviz.experiments.properties import COHERENCE_II, Change, ExamplePool
from gemviz.experiments.property_search import places_among, with_examples
from gemviz.experiments.truth import Truth, fresh_inputs
from gemviz.learners.compression_fit import CompressionFit
from gemviz.learners.contract import Fit, Learner
from gemviz.learners.pick_to_learn.svm import SVM, SVMTrainer
from gemviz.limits import MOST_CHECKED_ROWS

_NEW_EXAMPLES = 40


@dataclass(frozen=True, eq=False)
class NeedlessChange:
    """Of `tried` new examples that a classifier labels rightly, `changed` broke Property 5.

    `sample` ends with the first of those, and `after` is the fit on it. If there was none, they
    are the sample and the fit as before.
    """

    tried: int
    changed: int
    before: Fit
    sample: Sample
    after: Fit


def needless_change(learner: Learner, sample: Sample) -> NeedlessChange:
    """Add examples that the classifier already labels rightly, one at a time."""
    n, before = len(sample.y), learner.fit(sample.training(seed=0))
    places = places_among(sample, learner, _NEW_EXAMPLES, np.random.default_rng(0))
    labels = before.classifier.predict(places)
    places, labels = places[labels >= 0], labels[labels >= 0]
    pool = ExamplePool(learner, with_examples(sample, places, labels).training(seed=0))
    changes = (Change(tuple(range(n)), (n + new,)) for new in range(len(labels)))
    findings = (COHERENCE_II.ask(pool, change) for change in changes)
    culprits = [new for new, finding in enumerate(findings) if finding and finding.fault]
    longer = with_examples(sample, places[culprits[:1]], labels[culprits[:1]])
    after = learner.fit(longer.training(seed=0))
    return NeedlessChange(len(labels), len(culprits), before, longer, after)


@dataclass(frozen=True, eq=False)
class SupportVectorCount:
    """An ordinary SVM, whose `fit` has its support vectors as the compression set.

    Theorem 2 gives `lower` and `upper` for that count. They bound `inside_margin`, the chance that
    a new example would become a support vector, which is more than the chance that it is `wrong`.
    Both chances are estimates from fresh inputs.
    """

    fit: Fit
    lower: float
    upper: float
    inside_margin: float
    wrong: float


def support_vector_count(svm: SVM, sample: Sample, beta: float) -> SupportVectorCount:
    """Fit one SVM, with the kernel and the cost of `svm`, on all N examples at once."""
    n, population = len(sample.y), sample.population
    if (
        population is None
        or len(sample.classes) != 2
        or len(set(sample.y)) != 2
        or n > MOST_CHECKED_ROWS
    ):
        raise InputError(
            f"This needs a generated sample of two classes, with N up to {MOST_CHECKED_ROWS:,}."
        )
    training = sample.training(seed=0)
    trainer = SVMTrainer(training, kernel=svm.kernel, cost=svm.cost)
    solution = trainer.train(training.n_extra + np.arange(n))
    if not solution.converged:
        raise InputError("This SVM converges too slowly to count its support vectors. Lower C.")
    machine = solution.plan.classifier(svm.kernel, training.X)
    fit = CompressionFit(training, machine, solution.plan.supports[0])
    inputs = fresh_inputs(population)
    scores = machine.scores(inputs)
    return SupportVectorCount(
        fit,
        *risk_interval(len(fit.compression), n, beta),
        inside_margin=float((population.chances(inputs) * (scores < 1)).sum(axis=1).mean()),
        wrong=Truth(population, scores.argmax(axis=1)).risk.value,
    )
