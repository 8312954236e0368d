"""The learner `svm`: Pick-to-Learn around a support vector machine with any of our kernels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.fields import NumberField
from gemviz.kernels import Kernel
from gemviz.kernels.base import require_number
from gemviz.kernels.metrics import KernelTrick
from gemviz.learners.certificate import CompressionEvidence
from gemviz.learners.contract import D, Learner, StepwiseFit, Training
from gemviz.learners.pick_to_learn.machine import Machine, MachinePlan
from gemviz.learners.pick_to_learn.picking import ORDER, Picking, Rules
from gemviz.learners.pick_to_learn.solver import Solution, SVMTrainer
from gemviz.learners.references import GARATTI_CAMPI, PICK_TO_LEARN
from gemviz.progress import Progress, quietly

COST = NumberField(
    name="cost",
    label="Cost C",
    help="What the SVM pays for each example inside its margin. A large C fits the picks closely; "
    "a small one keeps the border smooth and needs more picks.",
    default=1e4,
    low=1e-3,
    high=1e6,
    stops=(0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0, 1e4, 1e5),
)
# The solver holds a value for each pair of the examples that it is given.
MOST_PICKS, MOST_EXTRA_ROWS = D.high, 2000
# So many examples are picked one at a time, and later ones in growing batches.
SINGLE_PICKS = 60
NOT_CONVERGED = (
    "The SVM's solver stopped at its limit of iterations, so the border is rough. The certificate "
    "holds all the same. A smaller C, or a kernel that separates the classes, converges sooner."
)


@dataclass(frozen=True, eq=False)
class SVMFit(StepwiseFit):
    training: Training
    kernel: Kernel
    run: Picking[Solution]

    @cached_property
    def classifier(self) -> Machine:
        return self.blueprint.classifier(self.kernel, self.training.points[self.kept])

    @property
    def compression(self) -> Ints:
        return self.run.compression

    @property
    def picks(self) -> Ints:
        return self.run.picks

    @property
    def evidence(self) -> CompressionEvidence:
        return self.run.evidence

    @cached_property
    def _places(self) -> Ints:
        """The first example and the support vectors, among those that the SVM was fitted on."""
        return np.unique(np.concatenate([(0,), *self.run.model.plan.supports])).astype(np.intp)

    @property
    def kept(self) -> Ints:
        return _rows_in_use(self.training)[self.run.learnt_from[self._places]]

    @cached_property
    def blueprint(self) -> MachinePlan:
        plan = self.run.model.plan
        supports = (tuple(self._places.searchsorted(places).tolist()) for places in plan.supports)
        return replace(plan, supports=tuple(supports))

    @property
    def notes(self) -> tuple[str, ...]:
        return () if self.run.model.converged else (NOT_CONVERGED,)

    def stopped_at(self, d: int) -> Self:
        return replace(self, run=self.run.stopped_at(min(d, MOST_PICKS)))

    def scores_at(self, steps: Iterable[int], X: Floats) -> Iterator[Floats]:
        points = self.run.training.points[self.run.learnt_from]
        column = Machine(self.kernel, points, self.run.model.plan).columns(X)
        return (self.stopped_at(step).run.model.plan.scores(column, len(X)) for step in steps)


@dataclass(frozen=True)
class SVM(Learner):
    """Pre-trains on the extra rows, then learns examples that it gets wrong, a few at a time."""

    name = "svm"
    title = "SVM (Pick-to-Learn)"
    summary = "Pick-to-Learn fits an SVM, adds an example that it gets wrong, and fits again."
    method = (
        "a support vector machine trained by Pick-to-Learn (Paccagnan, Campi and Garatti, 2023), "
        "and certified by the scenario approach (Garatti and Campi)"
    )
    references = (PICK_TO_LEARN, GARATTI_CAMPI)
    settings = (D, COST, ORDER)
    pretrains = True
    uses_kernel_values = True
    blueprint_type = MachinePlan

    cost: float = COST.default
    order: str = ORDER.default

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("cost", self.cost, 0, above=True)
        ORDER.checked(self.order)

    def fit(self, training: Training, progress: Progress = quietly) -> SVMFit:
        rows, n_extra = _rows_in_use(training), min(training.n_extra, MOST_EXTRA_ROWS)
        points, labels = training.points[rows], training.labels[rows]
        d = min(self.d or MOST_PICKS, MOST_PICKS)
        run = Picking.run(
            replace(training, points=points, labels=labels, n_extra=n_extra),
            partial(SVMTrainer, kernel=self.kernel, cost=self.cost),
            Rules(d=d, order=self.order, single_picks=SINGLE_PICKS),
            progress,
        )
        # The solver and our own kernels repeat bit for bit. A user's function may not.
        if isinstance(self.kernel.metric(training.points.shape[1]), KernelTrick):
            run.check_repeatable(lambda one, other: one.plan == other.plan)
        return SVMFit(training, self.kernel, run)


def _rows_in_use(training: Training) -> Ints:
    """The N examples, after extra rows that are evenly spaced in case they come sorted."""
    n_used = min(training.n_extra, MOST_EXTRA_ROWS)
    extras = np.arange(n_used) * training.n_extra // max(n_used, 1)
    return np.append(extras, np.arange(training.n_extra, len(training.labels)))
