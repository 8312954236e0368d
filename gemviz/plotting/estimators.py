"""From a fitted estimator to a scene."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gemviz.arrays import Floats, Ints
from gemviz.balls.classifier import ABSTAIN
from gemviz.data.sample import Sample, Window
from gemviz.errors import InputError
from gemviz.experiments.outcome import Outcome
from gemviz.scene import Points, Scene, scene_of

# Features whose ranges are this alike are drawn on one scale, so that a round ball looks round.
_ALIKE = 1.5


def scene_of_estimator(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    beta: float,
    *,
    illustrative: bool,
    assume_independent: bool,
    every_step: bool,
) -> Scene:
    """If X and y are not the training data, they are drawn in its place, with no rings."""
    # Imported here, since the app's own figures need no scikit-learn.
    from sklearn.utils.validation import validate_data

    from gemviz.learners.estimator import GIVEN, fitted_parts

    learner, fit, classes, rows, vouched = fitted_parts(model, assume_independent or illustrative)
    if model.n_features_in_ != 2:
        raise InputError(
            f"Regions can be drawn for 2 features, and this classifier has {model.n_features_in_}. "
            "Fit one on two columns, or see a slice in the report of `gemviz certify`."
        )
    places, given = validate_data(
        model, X, y, dtype=np.float64, ensure_all_finite=False, reset=False
    )
    labels, training = _class_numbers(given, classes), fit.training
    if not _is_complete(places).any():
        raise InputError("No row of X has both features, so there is no point to draw.")
    everywhere = np.vstack([places, training.points])
    window = Window.around(everywhere[_is_complete(everywhere)])
    shape = (window.right - window.left) / (window.top - window.bottom)
    across, up = map(str, getattr(model, "feature_names_in_", Sample.features))
    sample = Sample(
        points=training.points,
        labels=training.labels,
        classes=tuple(map(str, classes)),
        features=(across, up),
        window=window,
        equal_axes=1 / _ALIKE < shape < _ALIKE,
        edited=illustrative,
    )
    scene = scene_of(Outcome.holding(sample, learner, fit, beta), every_step=every_step)
    if not illustrative:
        scene = replace(scene, title=" · ".join([scene.title, *vouched]))
    own = rows != GIVEN
    if (
        len(places) == own.sum()
        and np.array_equal(places[rows[own]], training.points[own], equal_nan=True)
        and np.array_equal(labels[rows[own]], training.labels[own])
    ):
        return _without_gaps(scene)
    return _without_gaps(_over_other_points(scene, places, labels))


def _is_complete(places: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.isfinite(places).all(axis=1))


def _without_gaps(scene: Scene) -> Scene:
    """The scene less the points that lack a feature. Its title says so."""
    points, kept = scene.points, _is_complete(scene.points.places)
    if kept.all():
        return scene
    index = np.cumsum(kept) - 1

    def renumbered(rows: Ints) -> Ints:
        return index[rows[kept[rows]]]

    return replace(
        scene,
        title=f"{scene.title} · rows with a missing value are not drawn",
        points=replace(
            points,
            places=points.places[kept],
            labels=points.labels[kept],
            ids=points.ids[kept],
            marked={kind: renumbered(rows) for kind, rows in points.marked.items()},
            removed_at=None if points.removed_at is None else points.removed_at[kept],
        ),
        steps=tuple(
            replace(
                step,
                ringed=renumbered(step.ringed),
                named={name: int(index[row]) for name, row in step.named.items() if kept[row]},
            )
            for step in scene.steps
        ),
    )


def _class_numbers(labels: NDArray[Any], classes: NDArray[Any]) -> Ints:
    numbers = {name: number for number, name in enumerate(classes.tolist())}
    found = np.array([numbers.get(label, ABSTAIN) for label in labels.tolist()])
    if (found == ABSTAIN).all():
        raise InputError(f"No label in y is one of the classifier's classes, {[*numbers]}.")
    return found


def _over_other_points(scene: Scene, places: Floats, labels: Ints) -> Scene:
    nothing = np.empty(0, dtype=np.intp)
    return replace(
        scene,
        points=Points(places, labels, ids=np.arange(len(labels)), total=len(labels)),
        steps=tuple(replace(step, ringed=nothing, named={}) for step in scene.steps),
    )
