"""The compression learners that may challenge the hold-out, set up from set-aside rows alone."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.errors import InputError
from gemviz.kernels import RBF
from gemviz.learners import GEM, SVM, BallList
from gemviz.learners.best.blend import gaps
from gemviz.learners.best.hold_out import Tuning
from gemviz.learners.contract import Learner, Training
from gemviz.learners.projection import Projection

_MOST_PRETRAINING_ROWS, _FEWEST_PRETRAINING_ROWS = 1000, 50
# N × the rows that an SVM may hold × its picks; and × the features, once N is so large that its
# distances are measured again after each pick.
_MOST_SVM_WORK, _MOST_REMEMBERED_ROWS = 1.5e9, 16_000
_MOST_BALL_LIST_ROWS, _MOST_BALLS = 20_000, 2000
_MOST_REHEARSAL_ROWS = 400
_PROJECTED_AXES = 3
_CLEAN_ERROR = 0.05


class Entrant(NamedTuple):
    """It may learn freely from the first `n_extra` set-aside rows."""

    title: str
    learner: Learner
    projection: Projection
    n_extra: int

    def rehearse(self, points: Floats, labels: Ints, n_classes: int, seed: int) -> float:
        """The share of some set-aside rows that it needs or gets wrong. It guides, and no more."""
        n_extra = min(self.n_extra, len(labels) // 2)
        rows = slice(n_extra + _MOST_REHEARSAL_ROWS)
        training = Training(self.projection(points[rows]), labels[rows], n_classes, n_extra, seed)
        try:
            found = self.learner.fit(training).evidence.certificate(0.5, range(n_classes))
        except InputError:
            return 1.0
        return float(found.wrong_or_abstains.k + (found.errors or 0)) / max(found.n, 1)


def entrants(tuning: Tuning, n: int) -> Iterator[Entrant]:
    """Those that are quick enough for n certified rows."""
    ridge, views = tuning.first.ridge, tuning.views
    scaled, centres = ridge.projection, tuning.problem.centres
    gamma = ridge.gamma
    if ridge.shape != "rbf":
        gamma = 1 / (float(gaps("rbf", scaled(centres), scaled(centres)).mean()) or 1.0)
    # A hard margin would chase noisy labels, and slowly.
    clean = tuning.errors <= _CLEAN_ERROR * len(tuning.problem.labels)
    cost, d = (1000.0, 200) if clean else (10.0, 4)
    work = n * (1 if n <= _MOST_REMEMBERED_ROWS else len(scaled.columns))
    for title, svm in (
        ("Pick-to-Learn, RBF SVM", SVM(kernel=RBF(gamma), cost=cost, d=d)),
        ("Pick-to-Learn, linear SVM", SVM(cost=1.0, d=16)),
    ):
        picks = svm.d or 0
        affordable = min(int(_MOST_SVM_WORK / work / picks) - picks, _MOST_PRETRAINING_ROWS)
        if affordable >= _FEWEST_PRETRAINING_ROWS:
            yield Entrant(title, svm, scaled, min(affordable, len(tuning.problem.labels)))
    flat = replace(views[0], axes=views[0].axes[:_PROJECTED_AXES]) if views else scaled
    limit = int(np.clip(_MOST_SVM_WORK / 20 / n, 50, _MOST_BALLS))
    yield Entrant("GEM on a learnt projection", GEM(d=limit), flat, 1)
    if n <= _MOST_BALL_LIST_ROWS:
        yield Entrant("Ball list on a learnt projection", BallList(), flat, 0)
