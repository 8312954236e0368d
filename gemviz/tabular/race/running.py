"""Running a race. A finalist and its share of β are fixed by its own set-aside rows alone."""

from dataclasses import replace

import numpy as np

from gemviz.errors import InputError
from gemviz.learners.contract import Training
from gemviz.learners.hold_out.learner import HoldOut, Tuning
from gemviz.progress import Progress, weighted_part
from gemviz.tabular.model.learning import fit_rows, model_of
from gemviz.tabular.model.standings import Finalist, Race
from gemviz.tabular.model.table_model import TableModel
from gemviz.tabular.preparing.prepared import Prepared
from gemviz.tabular.race.entrants import Entrant, entrants
from gemviz.tabular.race.splits import divide, set_aside_counts
from gemviz.tabular.recipe import Recipe

_CHALLENGERS = 2
# In per cent of β. The hold-outs have the rest.
_LONG_SHOT_PART, _FAVOURITE_PART = 1, 20
# A compression bound is about this much above a test-set bound for the same count.
_COMPRESSION_PENALTY = 1.3
_REHEARSAL_STREAM = 3
# A challenger's usual time, as a share of the first hold-out's.
_CHALLENGER_WORK = 0.1


def run_race(prepared: Prepared, recipe: Recipe, progress: Progress) -> TableModel:
    n = len(prepared.split.drawn)
    counts = set_aside_counts(n, prepared.split.n_aside)
    splits = [prepared.with_aside(count) for count in counts]
    tunings = [_tuning(split) for split in splits]
    challengers = _name_challengers(splits[0], tunings[0], recipe.seed)
    parts = divide(100 - sum(percent for _, percent in challengers), counts, tunings, n)
    work = [sum(tuning.work(n - count)) for tuning, count in zip(tunings, counts, strict=True)]
    work += [_CHALLENGER_WORK * work[0]] * len(challengers)
    turns = [weighted_part(progress, turn, work) for turn in range(len(work))]

    ran: list[tuple[str, int, TableModel]] = []
    for turn, percent in enumerate(parts):
        if percent:
            model = _hold_out(splits[turn], tunings[turn], recipe, turns[turn])
            trained = round(100 * counts[turn] / n)
            ran.append((f"Hold-out ({trained}/{100 - trained} split)", percent, model))
    for turn, (entrant, percent) in enumerate(challengers, len(splits)):
        try:
            model = _challenger(splits[0], entrant, recipe, turns[turn])
        except InputError:
            continue  # Its share of β is spent all the same.
        ran.append((entrant.title, percent, model))

    finalists = tuple(
        Finalist(title, each.method.name, percent / 100, each.provenance.set_aside, each.evidence)
        for title, percent, each in ran
    )
    models = tuple(model for _, _, model in ran)
    return replace(models[0], race=Race(finalists, chosen=0), finalists=models).at(recipe.beta)


def _tuning(prepared: Prepared) -> Tuning:
    split = prepared.split
    rows = split.drawn[: split.n_aside]
    return Tuning.of(prepared.points(rows), prepared.labels[rows], len(split.certified))


def _hold_out(prepared: Prepared, tuning: Tuning, recipe: Recipe, progress: Progress) -> TableModel:
    split, n_classes = prepared.split, len(prepared.target.classes)
    rows = np.append(split.drawn[: split.n_aside], split.certified)
    training = Training(prepared.points(rows), prepared.labels[rows], n_classes, split.n_aside)
    return model_of(prepared, recipe, HoldOut(), tuning.tested(training, progress), rows)


def _challenger(
    prepared: Prepared, entrant: Entrant, recipe: Recipe, progress: Progress
) -> TableModel:
    rows = np.append(prepared.split.drawn[: entrant.n_extra], prepared.split.certified)
    fit = fit_rows(
        prepared,
        entrant.learner,
        rows,
        n_extra=entrant.n_extra,
        seed=recipe.seed,
        progress=progress,
        projection=entrant.projection,
    )
    return model_of(prepared, recipe, entrant.learner, fit, rows, entrant.projection)


def _name_challengers(prepared: Prepared, tuning: Tuning, seed: int) -> list[tuple[Entrant, int]]:
    """The best in a rehearsal, each with its per cent of β."""
    problem, n_classes = tuning.problem, len(prepared.target.classes)
    # A random learner's certified draw must be independent of the choice made here.
    own_seed = int(np.random.SeedSequence([seed, _REHEARSAL_STREAM]).generate_state(1)[0])
    rehearsed = [
        (entrant.rehearse(problem.points, problem.labels, n_classes, own_seed), entrant)
        for entrant in entrants(tuning, len(prepared.split.certified))
    ]
    rehearsed.sort(key=lambda pair: pair[0])
    # Less a standard error, so that a favourite is seldom one by luck.
    errors = tuning.errors
    to_beat = (errors - np.sqrt(errors) - 2) / len(problem.labels) / _COMPRESSION_PENALTY
    return [
        (entrant, _FAVOURITE_PART if error < to_beat and not place else _LONG_SHOT_PART)
        for place, (error, entrant) in enumerate(rehearsed[:_CHALLENGERS])
    ]
