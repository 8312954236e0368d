"""A table made ready for learning: columns chosen, rows divided, scaling fitted."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gemviz.arrays import Flags, Floats, Ints
from gemviz.copies import Copies, count_copies
from gemviz.errors import InputError
from gemviz.formatting import counted
from gemviz.tabular.options import Question
from gemviz.tabular.preparing.choice import (
    Chosen,
    choose_features,
    choose_group,
    choose_label,
    left_out,
    other_labels,
)
from gemviz.tabular.preparing.clumps import find_clumps
from gemviz.tabular.preparing.dependence import Sign, dependence_signs
from gemviz.tabular.preparing.encoding import Encoding
from gemviz.tabular.preparing.identifiers import holds_dates, may_be_id, period_of
from gemviz.tabular.preparing.notes import (
    class_notes,
    column_notes,
    row_notes,
    sample_cautions,
    value_notes,
)
from gemviz.tabular.preparing.questions import check_ids, check_independence, check_labels
from gemviz.tabular.preparing.rows import COPY, Groups, Split, split_rows
from gemviz.tabular.preparing.target import Target, define_target
from gemviz.tabular.reading import Table
from gemviz.tabular.reading.names import listed
from gemviz.tabular.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Table
    target: Target
    encoding: Encoding
    values: Floats
    """Shape (all rows, features), with NaN for a missing cell."""
    labels: Ints
    """For all rows, the class number, or -1 if it is missing."""
    split: Split
    notes: tuple[str, ...]
    cautions: tuple[str, ...]
    group: str | None = None
    answers: tuple[str, ...] = ()
    """The evidence of each question, with what the user said to it."""
    period: str | None = None
    """The first and last date, if the table is in date order."""

    @property
    def usable(self) -> Ints:
        return self.split.usable

    def with_aside(self, count: int) -> "Prepared":
        """With more rows set aside: `count` in all, among them those that were already."""
        return replace(self, split=replace(self.split, n_aside=max(count, self.split.n_aside)))

    def standardised(self) -> "Prepared":
        return replace(self, encoding=self.encoding.standardised(self.values[self.split.aside]))

    @cached_property
    def rows_lost_to_each(self) -> Ints:
        """For each feature, the rows that lack nothing else."""
        gaps = np.isnan(self.values)
        return np.asarray(gaps[(gaps.sum(axis=1) == 1) & (self.labels >= 0)].sum(axis=0))

    def points(self, rows: Ints) -> Floats:
        return self.encoding.points(self.values[rows])

    def class_counts(self, rows: Ints) -> tuple[int, ...]:
        labels = self.labels[rows]
        return tuple(np.bincount(labels[labels >= 0], minlength=len(self.target.classes)).tolist())


def prepare(table: Table, recipe: Recipe) -> Prepared:
    """Raises a `SampleQuestion` while there is evidence against a certificate and no answer."""
    if len(table) < 2:
        raise InputError("The table has a single row of data. Learning needs at least 2.")
    label = choose_label(table, recipe.label)
    group = choose_group(table, label, recipe.group)
    features = choose_features(table, label, recipe.features, group, recipe.id)
    try:
        target = define_target(label, recipe.one_class, recipe.threshold)
    except Question as question:
        raise Question(f"{question}{other_labels(table, label)}", *question.options) from None
    if recipe.unlabelled == "class" and label.cells.null_count:
        target = target.with_unlabelled_class()
    encoding = Encoding.of(features)
    values, labels = encoding.values(features), target.codes(label)
    groups = None if group is None else Groups.of(group)
    described = np.asarray(~np.isnan(values).any(axis=1))
    if groups is not None:
        described &= groups.codes >= 0
    complete, used = described & (labels >= 0), Chosen(table, label, tuple(features), group)
    if not complete.any():
        raise InputError(f"No row is complete. Cells missing by column: {listed(used.gaps)}.")
    _check_gaps(used, target, labels, complete)
    answers = check_labels(used, recipe, described)

    codes = None if groups is None else groups.codes
    split = split_rows(complete, recipe.percent_aside, recipe.standardise, recipe.seed, codes)
    split, signs, on_copies = _independent_rows(used, recipe, split, values, labels)
    split = split.with_rows_to_scale() if recipe.standardise else split
    _check_split(split, recipe, groups)
    usable = split.usable
    if np.ptp(labels[usable]) == 0:
        raise Question(
            f"Every usable row has the class “{target.classes[labels[usable[0]]]}” in "
            f"“{label.name}”, so there is nothing to learn. Choose another label."
            f"{other_labels(table, label)}",
            "label",
        )
    answers += check_ids(used, recipe, values[usable], labels[usable])
    answers += on_copies + check_independence(signs, recipe)

    measurements = [table.column(name) for name in recipe.not_id]
    scaled = recipe.standardise or not recipe.kind.takes_kernel
    notes = [
        *column_notes(used, measurements),
        *row_notes(used, split, groups),
        *class_notes(target, labels[usable]),
        *value_notes(features, values[usable], scaled=scaled),
    ]
    others = map(table.column, left_out(table, label))
    periods = (period_of(c, np.flatnonzero(complete)) for c in others if holds_dates(c))
    prepared = Prepared(
        table=table,
        target=target,
        encoding=encoding,
        values=values,
        labels=labels,
        split=split,
        notes=tuple(notes),
        cautions=tuple(sample_cautions(used, int(described.sum()), measurements)),
        group=None if group is None else group.name,
        answers=tuple(answers),
        period=next(filter(None, periods), None),
    )
    return prepared.standardised() if recipe.standardise else prepared


def _independent_rows(
    used: Chosen, recipe: Recipe, split: Split, values: Floats, labels: Ints
) -> tuple[Split, list[Sign], list[str]]:
    """The rows left by the remedies, the signs that remain in them, and any answer on copies."""
    numeric = [column.kind == "number" for column in used.features]
    copies = _find_copies(used, values[split.usable], labels[split.usable])
    kinds = np.zeros(len(values), np.intp)
    kinds[split.usable] = copies.kinds

    def remedied(split: Split) -> tuple[Split, list[Sign]]:
        if length := recipe.one_per_run:
            split = split.one_of_each(
                f"run of {length:,} rows", split.usable // length, recipe.seed
            )
        if recipe.one_per_clump:
            rows = split.usable
            distinct = np.unique(kinds[rows], return_index=True)[1]
            if clumps := find_clumps(values[rows][:, numeric], labels[rows], np.sort(distinct)):
                split = split.one_of_each("clump", clumps.codes(), recipe.seed)
        rows = split.usable
        return split, dependence_signs(used, recipe, rows, values[rows], labels[rows], kinds[rows])

    if not copies.excessive:
        return *remedied(split), []
    if not recipe.keep_copies:
        fewer, signs = remedied(split.one_of_each(COPY, copies.kinds, None))
        # Vouching answers the question that was asked, if there is one, and not the copies too.
        if signs or not recipe.assume_independent:
            return fewer, signs, []
    vouched = (
        f"{copies.repeats:,} of {len(split.usable):,} rows repeat another, where chance explains "
        f"{copies.by_chance:,}. The user vouched that they are independent; if they are copies, "
        "the bounds are void."
    )
    return *remedied(split), [vouched]


def _find_copies(used: Chosen, values: Floats, labels: Ints) -> Copies:
    """Copies may each have been given an ID of their own, which then passes for a feature."""
    copies = count_copies(values, labels)
    measured = [not may_be_id(column) for column in used.features]
    if copies.excessive or all(measured) or not any(measured):
        return copies
    but_for_ids = count_copies(values[:, measured], labels)
    return but_for_ids if but_for_ids.excessive else copies


def _check_gaps(used: Chosen, target: Target, labels: Ints, complete: Flags) -> None:
    """Refuse, naming the cause, if missing values leave only one of several classes."""
    left, lost = np.unique(labels[complete]), np.setdiff1d(labels[labels >= 0], labels[complete])
    if len(left) > 1 or not len(lost):
        return
    rows = np.isin(labels, lost)
    needed = [column for column in used.columns if column is not used.label]
    always = [column.name for column in needed if column.missing[rows].all()]
    sometimes = [column.name for column in needed if column.missing[rows].any()]
    gaps = listed(always) if always else f"one of {listed(sometimes)}"
    raise Question(
        f"All {counted(int(rows.sum()), 'row')} of {listed([target.classes[c] for c in lost])} "
        f"lack {gaps}, so only “{target.classes[left[0]]}” is left, and there is nothing to learn. "
        "Leave out what they lack.",
        "features",
    )


def _check_split(split: Split, recipe: Recipe, groups: Groups | None) -> None:
    if len(split.certified) >= 2 and (len(split.aside) >= 2 or not recipe.standardise):
        return
    usable = counted(len(split.drawn), "usable row")
    if groups is not None:
        usable += f", one for each “{groups.column}”"
    if len(split.drawn) < 2:
        raise InputError(f"There is {usable}, so there is nothing to learn.")
    raise InputError(
        f"Of {usable}, {len(split.aside):,} would be set aside and {len(split.certified):,} "
        "certified. Standardising and certifying each need at least 2."
    )
