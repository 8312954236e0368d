"""From a prepared table to a model, through the contract that all learners share."""

import numpy as np

from gemviz.arrays import Ints
from gemviz.learners.balls import ABSTAIN
from gemviz.learners.contract import Fit, Learner, Training
from gemviz.learners.hold_out.projection import Projection
from gemviz.progress import Progress
from gemviz.tabular.model.provenance import Provenance
from gemviz.tabular.model.table_model import Examples, TableModel, may_abstain
from gemviz.tabular.preparing.prepared import Prepared
from gemviz.tabular.preparing.rows import COPY
from gemviz.tabular.recipe import Recipe


def initial_first(rows: Ints, seed: int) -> Ints:
    """The draw of GEMClassifier(random_state=seed), so that both give the same numbers."""
    place = np.random.RandomState(seed).randint(len(rows))
    return np.append(rows[place], np.delete(rows, place))


def fit_rows(
    prepared: Prepared,
    learner: Learner,
    rows: Ints,
    *,
    n_extra: int,
    seed: int,
    progress: Progress,
    projection: Projection | None = None,
) -> Fit:
    """Fit on `rows` and read no others. The first `n_extra` are outside N."""
    points = prepared.points(rows)
    if projection is None:
        prepared.encoding.check_kernel(learner.kernel)
    else:
        points = projection(points)
    training = Training(points, prepared.labels[rows], len(prepared.target.classes), n_extra, seed)
    return learner.fit(training, progress)


def abstentions(learner: Learner, fit: Fit) -> int:
    """Among the N rows."""
    if not may_abstain(learner, fit.classifier):
        return 0
    return int((fit.classifier.predict(fit.training.X) == ABSTAIN).sum())


def model_of(
    prepared: Prepared,
    recipe: Recipe,
    learner: Learner,
    fit: Fit,
    rows: Ints,
    projection: Projection | None = None,
) -> TableModel:
    """`rows` are those that `fit_rows` was given."""
    table, split, kept = prepared.table, prepared.split, rows[fit.kept]
    extra, certified = np.split(rows, [fit.training.n_extra])
    initial = np.setdiff1d(extra, split.aside)
    provenance = Provenance(
        table=table.name,
        rows_in_file=len(table),
        class_counts=prepared.class_counts(prepared.usable),
        class_counts_dropped=prepared.class_counts(split.incomplete),
        set_aside=len(split.aside),
        uncovered=abstentions(learner, fit),
        standardised=recipe.standardise,
        seed=recipe.seed,
        notes=(*table.notes, *prepared.notes, *fit.notes),
        temperature=getattr(learner, "temperature", None),
        cautions=prepared.cautions,
        columns_in_file=len(table.columns),
        sheet=table.reading.sheet,
        group=prepared.group,
        passed_over=len(split.passed_over),
        initial_line=int(table.lines[initial[0]]) if len(initial) else None,
        units=tuple(unit for unit in split.thinned if unit != COPY),
        answers=prepared.answers,
        period=prepared.period,
    )
    return TableModel(
        target=prepared.target,
        encoding=prepared.encoding,
        reading=table.conventions,
        method=learner,
        examples=Examples(table.lines[kept], prepared.values[kept], prepared.labels[kept]),
        compression=table.lines[certified[fit.compression]],
        plan=fit.blueprint,
        evidence=fit.evidence,
        beta=recipe.beta,
        provenance=provenance,
        projection=projection,
    )
