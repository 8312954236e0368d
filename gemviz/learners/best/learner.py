"""Running a race. A finalist and its share of β are fixed by its own set-aside rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.errors import InputError
from gemviz.kernels import Linear
from gemviz.learners.best.entrants import Entrant, entrants
from gemviz.learners.best.hold_out import HoldOut, Tuning
from gemviz.learners.best.race import Finalist, Race
from gemviz.learners.best.splits import PLANNING_BETA, divide, set_aside_counts
from gemviz.learners.contract import FinalistFit, Fit, Learner, Training
from gemviz.progress import Progress, quietly, weighted_part

_CHALLENGERS = 2
# In per cent of β. The hold-outs have the rest.
_LONG_SHOT_PART, _FAVOURITE_PART = 1, 20
# A compression bound is about this much above a test-set bound for the same count.
_COMPRESSION_PENALTY = 1.3
_REHEARSAL_STREAM = 3
# A challenger's usual time, as a share of the first hold-out's.
_CHALLENGER_WORK = 0.1


def race_of(finalists: Sequence[FinalistFit]) -> Race:
    """Their record. `Race.at` finds the winner."""
    records = (
        Finalist(each.title, each.learner.name, each.share, each.set_aside, each.fit.evidence)
        for each in finalists
    )
    return Race(tuple(records), chosen=0)


@dataclass(frozen=True, eq=False)
class RaceFit(Fit):
    """It answers as the winner at a usual β. Another β may favour another of its finalists."""

    training: Training
    fits: tuple[FinalistFit, ...]

    @property
    def finalists(self) -> tuple[FinalistFit, ...]:
        return self.fits

    @cached_property
    def _race(self) -> Race:
        return race_of(self.fits).at(PLANNING_BETA, range(self.training.n_classes))

    def predict(self, X: Floats) -> Ints:
        winner = self.fits[self._race.chosen]
        return winner.fit.classifier.predict(winner.projection(X) if winner.projection else X)

    @property
    def classifier(self) -> "RaceFit":
        return self

    @property
    def compression(self) -> Ints:
        winner = self.fits[self._race.chosen]
        rows = winner.rows[winner.fit.training.n_extra + winner.fit.compression]
        return rows - self.training.n_extra

    @property
    def evidence(self) -> Finalist:
        return self._race.winner


@dataclass(frozen=True)
class Best(Learner):
    """Its rows must come in a random order, since it may set more aside than the extra ones."""

    name = "best"
    title = "Best of several"
    needs_initial = False
    takes_kernel = False
    least_aside = 10
    evidence_type = Finalist

    def __post_init__(self) -> None:
        if self.kernel != Linear():
            raise InputError(f"The learner {self.name} chooses its own kernels, so it takes none.")

    def fit(self, training: Training, progress: Progress = quietly) -> RaceFit:
        points, labels, n = training.points, training.labels, len(training.labels)
        counts = set_aside_counts(n, training.n_extra)
        tunings = [Tuning.of(points[:count], labels[:count], n - count) for count in counts]
        challengers = _name_challengers(tunings[0], n - counts[0], training)
        parts = divide(100 - sum(percent for _, percent in challengers), counts, tunings, n)
        work = [sum(tuning.work(n - count)) for tuning, count in zip(tunings, counts, strict=True)]
        work += [_CHALLENGER_WORK * work[0]] * len(challengers)
        turns = [weighted_part(progress, turn, work) for turn in range(len(work))]

        fits = []
        for count, tuning, percent, turn in zip(counts, tunings, parts, turns, strict=False):
            if percent:
                trained = round(100 * count / n)
                title = f"Hold-out ({trained}/{100 - trained} split)"
                fit: Fit = tuning.tested(replace(training, n_extra=count), turn)
                fits.append(FinalistFit(title, percent / 100, count, HoldOut(), fit, np.arange(n)))
        for (entrant, percent), turn in zip(challengers, turns[len(counts) :], strict=True):
            title, learner, projection, n_extra = entrant
            rows = np.r_[:n_extra, counts[0] : n]
            own = replace(
                training, points=projection(points[rows]), labels=labels[rows], n_extra=n_extra
            )
            try:
                fit = learner.fit(own, turn)
            except InputError:
                continue  # Its share of β is spent all the same.
            share = percent / 100
            fits.append(FinalistFit(title, share, counts[0], learner, fit, rows, projection))
        return RaceFit(training, tuple(fits))


def _name_challengers(tuning: Tuning, n: int, training: Training) -> list[tuple[Entrant, int]]:
    """The best in a rehearsal, each with its per cent of β. `n` rows will certify them."""
    problem = tuning.problem
    # A random learner's certified draw must be independent of the choice made here.
    seed = int(np.random.SeedSequence([training.seed, _REHEARSAL_STREAM]).generate_state(1)[0])
    rehearsed = [
        (entrant.rehearse(problem.points, problem.labels, training.n_classes, seed), entrant)
        for entrant in entrants(tuning, n)
    ]
    rehearsed.sort(key=lambda pair: pair[0])
    # Less a standard error, so that a favourite is seldom one by luck.
    errors = tuning.errors
    to_beat = (errors - np.sqrt(errors) - 2) / len(problem.labels) / _COMPRESSION_PENALTY
    return [
        (entrant, _FAVOURITE_PART if error < to_beat and not place else _LONG_SHOT_PART)
        for place, (error, entrant) in enumerate(rehearsed[:_CHALLENGERS])
    ]
