"""Fitting and certifying a table, and trying kernels on its set-aside rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gemviz.arrays import Ints
from gemviz.certificate import Evidence
from gemviz.data.tables import ReadOptions, Table
from gemviz.errors import InputError
from gemviz.gem.construction import NEVER, Progress, grow_balls
from gemviz.kernels import Kernel
from gemviz.kernels.catalogue import as_kernel
from gemviz.tabular.model import BallPlan, Examples, Provenance, TableModel
from gemviz.tabular.prepared import Prepared, prepare
from gemviz.tabular.recipe import Recipe

FEWEST_TRIAL_ROWS = 10


@dataclass(frozen=True, eq=False)
class _Learnt:
    rows: Ints
    plan: BallPlan
    evidence: Evidence
    uncovered: int


def certify_table(table: Table, recipe: Recipe | None = None) -> TableModel:
    """Learn a classifier from a table, with a certificate that accounts for every row."""
    recipe = recipe or Recipe()
    return fit_prepared(prepare(table, recipe), recipe)


def fit_prepared(
    prepared: Prepared, recipe: Recipe, progress: Progress | None = None
) -> TableModel:
    table, kernel = prepared.table, as_kernel(recipe.kernel)
    learnt = _learn(prepared, prepared.split.certified, kernel, recipe, progress)
    provenance = Provenance(
        table=table.name,
        rows_in_file=len(table),
        class_counts=prepared.class_counts(prepared.usable),
        class_counts_dropped=prepared.class_counts(
            np.delete(np.arange(len(table)), prepared.usable)
        ),
        set_aside=len(prepared.split.aside),
        uncovered=learnt.uncovered,
        standardised=recipe.standardise,
        seed=recipe.seed,
        notes=(*table.notes, *prepared.notes),
    )
    rows = learnt.rows
    return TableModel(
        target=prepared.target,
        encoding=prepared.encoding,
        reading=ReadOptions(missing=table.options.missing, keep_case=table.options.keep_case),
        kernel=kernel,
        examples=Examples(table.lines[rows], prepared.values[rows], prepared.labels[rows]),
        plan=learnt.plan,
        evidence=learnt.evidence,
        beta=recipe.beta,
        provenance=provenance,
    )


@dataclass(frozen=True)
class Trial:
    """How a kernel did on the set-aside rows. It guides a choice and certifies nothing."""

    kernel: Kernel
    k: int = 0
    n: int = 0
    upper: float = 1.0
    refusal: str | None = None


def try_kernels(
    prepared: Prepared, recipe: Recipe, kernels: Sequence[Kernel], progress: Progress | None = None
) -> list[Trial]:
    """The best first. Only set-aside rows are read, so choosing among them costs no confidence."""
    rows = prepared.split.aside
    if len(rows) < FEWEST_TRIAL_ROWS:
        raise InputError(f"Set aside at least {FEWEST_TRIAL_ROWS} rows to try kernels on.")
    # A limit on d would give every kernel the same count.
    recipe, trials = replace(recipe, d=None), []
    for kernel in kernels:
        try:
            evidence = _learn(prepared, rows, kernel, recipe, progress).evidence
        except InputError as error:
            trials.append(Trial(kernel, refusal=str(error)))
            continue
        bound = evidence.certificate(recipe.beta, prepared.target.classes)
        trials.append(Trial(kernel, bound.k, bound.n, bound.upper))
    return sorted(trials, key=lambda trial: (trial.refusal is not None, trial.upper))


def _learn(
    prepared: Prepared, rows: Ints, kernel: Kernel, recipe: Recipe, progress: Progress | None
) -> _Learnt:
    prepared.encoding.check_kernel(kernel)
    # The draw of GEMClassifier(random_state=seed), so that both give the same numbers.
    place = np.random.RandomState(recipe.seed).randint(len(rows))
    initial, rows = rows[[place]], np.delete(rows, place)
    start = prepared.points(initial)[0], int(prepared.labels[initial[0]])
    run = grow_balls(
        prepared.points(rows), prepared.labels[rows], start, kernel, recipe.d, progress=progress
    )
    plan = BallPlan(
        centres=tuple(range(len(run.balls))),
        edges=tuple(range(1, run.k + 1)),
        labels=tuple(run.balls.labels.tolist()),
    )
    evidence = Evidence.of(run, len(prepared.target.classes))
    uncovered = int((run.removed_by == NEVER).sum())
    return _Learnt(np.append(initial, rows[run.blockers]), plan, evidence, uncovered)
