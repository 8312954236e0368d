"""A plane through a model's feature space, to draw what was fitted in many dimensions."""

from dataclasses import dataclass

import numpy as np

from gemviz.arrays import Flags, Floats, Ints
from gemviz.data.sample import Window
from gemviz.kernels.base import embed_where_defined
from gemviz.learners.balls import ABSTAIN
from gemviz.plotting.building import scene_of_classifier
from gemviz.plotting.scene import Axis, Points, Scene
from gemviz.plotting.tracing import LABEL_SIDE
from gemviz.progress import Progress, quietly
from gemviz.tabular.model.table_model import TableModel
from gemviz.tabular.preparing.encoding import Feature, TextFeature
from gemviz.tabular.preparing.prepared import Prepared

MOST_POINTS = 2_000
# With more, two features show so little that a slice is drawn only on request.
MOST_TELLING_FEATURES = 5
# Places × the model's rows × coordinates that one picture may cost.
_WORK = 300_000_000
_FEWEST_PLACES_A_SIDE = 40


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows to draw. `needed` marks the compression set, and `initial` the initial example."""

    lines: Ints
    values: Floats
    labels: Ints
    needed: Flags
    initial: Flags
    predicted: Ints
    total: int
    """How many rows these were picked from."""


@dataclass(frozen=True, eq=False)
class Slice:
    scene: Scene
    caption: str
    partial: bool  # whether other features are held still


@dataclass(frozen=True, eq=False)
class _Plane:
    """The model as a classifier of two features, with the others held at `through`."""

    model: TableModel
    axes: tuple[int, int]
    through: Floats
    progress: Progress

    def predict(self, X: Floats) -> Ints:
        values = np.tile(self.through, (len(X), 1))
        for axis, column in reversed([*zip(self.axes, X.T, strict=True)]):
            feature = self.model.encoding.features[axis]
            values[:, axis] = column
            if isinstance(feature, TextFeature):
                values[:, axis] = column.round().clip(0, len(feature.keys) - 1)
        # The margin around the data may reach where a feature map such as log(x1) has no value.
        _, defined = embed_where_defined(self.model.kernel, self.model.points(values))
        codes = np.full(len(values), ABSTAIN)
        codes[defined] = self.model.classify(values[defined], self.progress)
        return codes


def rows_to_draw(model: TableModel, prepared: Prepared | None) -> Rows:
    """The certified rows or, for a model without its table, its own examples."""
    examples = model.examples
    lines, values, labels = examples.lines, examples.values, examples.labels
    if prepared is not None:
        rows = prepared.with_aside(model.provenance.set_aside).split.certified
        lines = prepared.table.lines[rows]
        values, labels = prepared.values[rows], prepared.labels[rows]
    total = len(lines)
    kept = np.sort(np.random.default_rng(0).permutation(total)[:MOST_POINTS])
    lines, values, labels = lines[kept], values[kept], labels[kept]
    initial = lines == model.provenance.initial_line
    needed = np.isin(lines, model.compression)
    return Rows(lines, values, labels, needed, initial, model.classify(values), total)


def first_axes(model: TableModel, rows: Rows) -> tuple[int, int]:
    """The two numbers that set the classes furthest apart, in the units that the kernel sees.

    Along a feature that hardly counts in a distance, the picture would be a single colour.
    """
    merits = []
    for feature, values in zip(model.encoding.features, rows.values.T, strict=True):
        if isinstance(feature, TextFeature):
            merits.append(-1.0)
            continue
        means = np.bincount(rows.labels, values) / np.maximum(np.bincount(rows.labels), 1)
        apart = means[rows.labels] - means[rows.labels].mean()
        scale = (float(np.ptp(values)) or 1.0) if model.projection else feature.scale
        merits.append(float(np.abs(apart / len(apart)).sum()) / scale)
    best = sorted(np.argsort(merits, kind="stable")[-2:].tolist())
    return best[0], best[-1]


def typical_row(rows: Rows) -> int:
    """The place of the row nearest to the middle of every feature."""
    gaps = np.abs(rows.values - np.median(rows.values, axis=0))
    return int((gaps / np.maximum(gaps.mean(axis=0), 1e-300)).sum(axis=1).argmin())


def first_slice(
    model: TableModel, prepared: Prepared | None, progress: Progress = quietly
) -> Slice:
    rows = rows_to_draw(model, prepared)
    row, axes = typical_row(rows), first_axes(model, rows)
    return cut_slice(model, rows, axes, int(rows.lines[row]), rows.values[row], progress)


def cut_slice(
    model: TableModel,
    rows: Rows,
    axes: tuple[int, int],
    line: int,
    through: Floats,
    progress: Progress = quietly,
) -> Slice:
    """Vary two features, and hold the others at `through`, the values on that line of the file."""
    features, width = model.encoding.features, model.encoding.width
    others = len(features) - len(set(axes))
    places = np.vstack([rows.values, through])[:, list(axes)]
    (across, left, right), (up, bottom, top) = map(_axis, (features[j] for j in axes), places.T)
    if axes[0] == axes[1]:
        up, bottom, top, places[:, 1] = Axis("", ("",)), -0.5, 0.5, 0.0
    # Points of one category are spread out, so that they can be told apart.
    spread = [0.3 if axis.categories else 0.0 for axis in (across, up)]
    places += spread * np.random.default_rng(0).uniform(-1, 1, places.shape)
    affordable = np.sqrt(_WORK / len(model.examples.lines) / width)
    side = min(max(affordable, _FEWEST_PLACES_A_SIDE), np.sqrt(8_000_000 / width), LABEL_SIDE)
    scene = scene_of_classifier(
        _Plane(model, axes, through, progress),
        _points(model, rows, places[:-1], line if others else None),
        model.target.classes,
        window=Window(left, right, bottom, top),
        axes=(across, up),
        ringed=np.flatnonzero(rows.needed),
        side=int(side),
    )
    return Slice(scene, _caption(others, line, rows), partial=bool(others))


def _axis(feature: Feature, values: Floats) -> tuple[Axis, float, float]:
    if isinstance(feature, TextFeature):
        return Axis(feature.name, feature.categories), -0.5, len(feature.categories) - 0.5
    margin = 0.06 * (np.ptp(values) or max(abs(values[0]), 1.0))
    title = f"{feature.name} ({feature.unit})" if feature.unit else feature.name
    return Axis(title), float(values.min() - margin), float(values.max() + margin)


def _points(model: TableModel, rows: Rows, places: Floats, line: int | None) -> Points:
    """Each has the look of its prediction."""
    names = [*model.target.classes, "abstains"]
    marked = {
        "initial": rows.initial,
        "wrong": (rows.predicted != rows.labels) & (rows.predicted != ABSTAIN),
        "through": rows.lines == line,
    }
    facts = zip(rows.lines.tolist(), rows.labels, rows.predicted, strict=True)
    return Points(
        places=places,
        labels=rows.predicted,
        ids=rows.lines,
        total=rows.total,
        marked={name: np.flatnonzero(flags) for name, flags in marked.items()},
        notes=tuple(
            f"Line {number:,}\nLabel: {names[label]}\nPrediction: {names[said]}"
            for number, label, said in facts
        ),
    )


def _caption(others: int, line: int, rows: Rows) -> str:
    caption = "The background shows the class that the model gives at each place."
    if others:
        held = "the other feature" if others == 1 else f"the other {others:,} features"
        caption = (
            f"A slice: the background holds {held} at the values on line {line:,}. "
            "Points show their real predictions, from all features, so they may differ from it."
        )
    if len(rows.lines) < rows.total:
        caption += f" A random {len(rows.lines):,} of {rows.total:,} rows are drawn."
    return caption
