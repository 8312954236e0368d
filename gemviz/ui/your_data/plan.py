"""What the current choices amount to, and certifying it."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gemviz.errors import InputError
from gemviz.formatting import counted
from gemviz.progress import Progress
from gemviz.tabular.describing.overview import quicker_ways
from gemviz.tabular.fitting import fit_prepared
from gemviz.tabular.preparing.choice import choose_label
from gemviz.tabular.preparing.prepared import Prepared, prepare
from gemviz.tabular.reading import Table
from gemviz.tabular.reading.options import Question
from gemviz.tabular.recipe import Recipe
from gemviz.ui import jobs, state
from gemviz.ui.your_data.steps import STEP
from gemviz.ui.your_data.workspace import Choices, Result, TableFile, Workspace

FIT = "fit"


@dataclass(frozen=True)
class Plan:
    """As far as the choices lead: `prepared`, a `problem`, or neither while it is being read."""

    source: TableFile
    recipe: Recipe
    table: Table | None = None
    prepared: Prepared | None = None
    problem: InputError | None = None

    @classmethod
    def of(cls, source: TableFile, method: Recipe) -> "Plan":
        table = None
        try:
            if (table := source.table("read")) is None:
                return cls(source, method)
            prepared, recipe = _prepare(source, table, method)
        except InputError as error:
            return cls(source, method, table, problem=error)
        return cls(source, recipe, table, prepared)

    @property
    def settings(self) -> object:
        """Everything that decides the classifier."""
        return self.source.options, replace(self.recipe, beta=Recipe.beta)

    def made(self, result: Result | None) -> bool:
        return (
            result is not None
            and result.settings == self.settings
            and result.content == self.source.content
        )


def _still_possible(choices: Choices, table: Table) -> Choices:
    """A correction or a new upload may have changed the columns."""
    if choices.label not in (None, *table.names):
        return Choices()
    if choices.group not in (None, *table.names):
        raise Question(
            f"There is no column “{choices.group}” to group the rows by. Choose another, or none.",
            "group",
        )
    if not choices.features:
        return choices
    others = set(table.names) - {choose_label(table, choices.label).name, choices.group}
    return replace(choices, features=tuple(f for f in choices.features if f in others) or None)


def _prepare(source: TableFile, table: Table, method: Recipe) -> tuple[Prepared, Recipe]:
    choices = source.choices = _still_possible(source.choices, table)
    if choices.rule == "threshold" and choices.threshold is None:
        raise InputError("Type the threshold that divides the two classes.")
    columns = {name: value for name, value in vars(choices).items() if name != "rule"}
    columns |= source.answers
    # Only what decides the rows, so that another kernel prepares nothing again.
    rows = Recipe(
        **columns,
        standardise=method.standardise,
        set_aside=method.set_aside,
        seed=method.seed,
        learner=method.learner,
    )
    with st.spinner("Checking the rows"):
        prepared = source.memo.get("prepared", (table, rows), lambda: prepare(table, rows))
    columns |= {"label": prepared.target.column, "features": tuple(prepared.encoding.names)}
    return prepared, replace(method, **columns)


def certify_when_asked(work: Workspace, plan: Plan, slot: DeltaGenerator) -> None:
    """An upload waits for the button, so that no result is seen before the settings are final."""
    wanted = plan.source, plan.settings
    _follow_fit(work)
    job = jobs.find(FIT)
    if plan.prepared and not plan.made(work.fitted) and not (job and job.key == wanted):
        unasked = work.on_example and (work.fitted is None or not plan.recipe.percent_aside)
        if (unasked and work.halted != wanted) or _is_pressed(plan, plan.prepared, slot):
            work.opened = work.opened if unasked else None
            fit = partial(_certify, plan, plan.prepared, work.upload is not None)
            jobs.run(FIT, wanted, fit, label="Fitting")
            slot.empty()
            _follow_fit(work)
    if job := jobs.find(FIT):
        jobs.show(job, hint=quicker_ways(plan.recipe, options=False))


def _is_pressed(plan: Plan, prepared: Prepared, slot: DeltaGenerator) -> bool:
    rows = prepared.usable if plan.recipe.races else prepared.split.certified
    return slot.button(
        f"Certify on {counted(len(rows), 'row')}",
        key="data-certify",
        type="primary",
        on_click=state.write,
        args=(STEP, "certificate"),
        help="Do this once, when the label, the features and the sidebar are as you want them.",
    )


def _certify(plan: Plan, prepared: Prepared, uploaded: bool, progress: Progress) -> Result:
    model = fit_prepared(prepared, plan.recipe, progress)
    return Result(model, prepared, plan.source.content, plan.settings, uploaded)


def _follow_fit(work: Workspace) -> None:
    """Take over a fit that has ended. Only now do its rows count as having shown a result."""
    job = jobs.find(FIT)
    if job is None or job.running:
        return
    jobs.forget(FIT)
    if (result := job.result) is None:
        work.halted = job.key
        state.notify(str(job.error or "Fitting was stopped before the end. Nothing has changed."))
        return
    _, recipe = result.settings
    seen = work.ledger.seen_before(result.prepared, recipe)
    work.ledger.note_certificate(result.prepared, recipe)
    result.model = replace(
        result.model, provenance=replace(result.model.provenance, seen_before=seen)
    )
    work.fitted, work.halted = result, None
