"""Why not hold out a test set? The same N examples, spent on a certificate or on a split.

Every bound here is one-sided, and counts an abstention as a failure: otherwise a classifier could
win by not answering.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.bounds import risk_upper_bound
from gemviz.bounds.inversion import holdout_bound
from gemviz.data.sample import Sample
from gemviz.errors import InputError
from gemviz.learners.certificate import Bound
from gemviz.learners.contract import Evidence, Learner, Training
from gemviz.progress import Progress, part, quietly
from gemviz.settings import SEED, DataSettings

TEST_SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
RIVAL = "an ordinary SVM"
RIVAL_COST, MOST_RIVAL_ROWS = 100, 2000
MOST_SAMPLES = 30
# The app takes fewer samples where they would add up to more than this k or this N, and tries
# fewer splits where even one sample does.
_MOST_K, _MOST_ROWS = 1500, 40_000


@dataclass(frozen=True, eq=False)
class SpentSample:
    """The counts from which every bound on one sample follows, at any β."""

    n: int
    classes: tuple[str, ...]
    evidence: Evidence  # of the learner on all n examples
    n_test: Ints  # for each split
    failures: Ints  # of the learner on each split's test rows
    rival_failures: Ints

    @classmethod
    def of(
        cls,
        sample: Sample,
        learner: Learner,
        seed: int = 0,
        test_shares: Sequence[float] = TEST_SHARES,
        progress: Progress = quietly,
    ) -> Self:
        """Fit on the whole sample, and again with each share of its last rows held out."""
        whole, n = sample.training(seed), len(sample.y)
        if n < 2:
            raise InputError("A split needs at least 2 examples: one to train and one to test on.")
        n_test = np.unique(np.clip(np.rint(np.multiply(test_shares, n)), 1, n - 1)).astype(np.intp)
        evidence = learner.fit(whole, part(progress, 0, len(n_test) + 1)).evidence
        failures = np.zeros((2, len(n_test)), dtype=np.intp)
        for split, cut in enumerate(n - n_test):
            training, X = whole.keeping(np.arange(cut)), sample.X[cut:]
            fit = learner.fit(training, part(progress, split + 1, len(n_test) + 1))
            said = np.array([fit.classifier.predict(X), _rival_labels(training, X)])
            failures[:, split] = (said != sample.y[cut:]).sum(axis=1)
        return cls(n, sample.classes, evidence, n_test, *failures)


def _rival_labels(training: Training, X: Floats) -> Ints:
    # Imported here, so that the other parts of the Bounds page open without scikit-learn.
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    points, labels = training.points[:MOST_RIVAL_ROWS], training.labels[:MOST_RIVAL_ROWS]
    if len(np.unique(labels)) == 1:
        return np.full(len(X), labels[0])
    rival = make_pipeline(StandardScaler(), SVC(C=RIVAL_COST))
    return np.asarray(rival.fit(points, labels).predict(X))


@dataclass(frozen=True, eq=False)
class SplitBounds:
    """Upper bounds on P(wrong or abstains), as means over samples of one size."""

    n: int
    n_test: Ints
    certificate: float
    same_learner: Floats  # for each split
    rival: Floats
    abstention: float  # the share of training examples that the certified classifier leaves out

    @classmethod
    def of(cls, samples: Sequence[SpentSample], beta: float) -> Self:
        n, n_test = samples[0].n, samples[0].n_test
        certificates = [sample.evidence.certificate(beta, sample.classes) for sample in samples]
        counts = [[sample.failures, sample.rival_failures] for sample in samples]
        same_learner, rival = holdout_bound(n_test, np.array(counts), beta).mean(axis=0)
        # The blocker of GEM's last finite ball is in k, and lies in no ball.
        uncovered = [c.wrong_or_abstains.k - c.k + c.may_abstain for c in certificates]
        return cls(
            n=n,
            n_test=n_test,
            certificate=float(
                np.mean([_one_sided(c.wrong_or_abstains, beta) for c in certificates])
            ),
            same_learner=same_learner,
            rival=rival,
            abstention=float(np.mean(uncovered)) / n,
        )


def _one_sided(bound: Bound, beta: float) -> float:
    """An interval spends some of β on its lower end, which a test-set bound does not."""
    return bound.upper if bound.lower is None else risk_upper_bound(bound.k, bound.n, beta)


@dataclass(frozen=True)
class SplitPlan:
    """The app's comparison: the sample for the seed and the next seeds, or shuffles of a table."""

    data: DataSettings
    learner: Learner
    count: int
    test_shares: tuple[float, ...]

    def spend(self, number: int, progress: Progress = quietly) -> SpentSample:
        data = replace(self.data, seed=(self.data.seed + number) % (SEED.high + 1))
        return SpentSample.of(data.sample(), self.learner, data.seed, self.test_shares, progress)


@lru_cache(maxsize=32)
def plan_splits(data: DataSettings, learner: Learner) -> SplitPlan:
    first = data.sample()
    n = len(first.y)
    learner.check_workload(n)
    k = len(learner.fit(first.training(data.seed)).compression)
    count = min(MOST_SAMPLES, _MOST_K // max(k, 1), _MOST_ROWS // max(n, 1))
    return SplitPlan(data, learner, max(count, 1), TEST_SHARES if count else TEST_SHARES[2::2])
