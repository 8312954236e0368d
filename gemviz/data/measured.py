"""Real data with many features, of which the pages draw two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats, Ints
from gemviz.data.sample import Sample, Window
from gemviz.data.scaling import standard_scale
from gemviz.errors import InputError

MOST_ROWS = 20_000
_FEWEST_SCALING_ROWS = 10


@dataclass(frozen=True, eq=False)
class Measurements:
    """Complete rows of finite numbers, and their classes."""

    X: Floats  # (rows, features)
    y: Ints  # (rows,), places in `classes`
    features: tuple[str, ...]
    classes: tuple[str, ...]
    first_pair: tuple[int, int] = (0, 1)  # the features shown until the user picks others
    selection: str = ""  # which rows of a table these are, if they are not all

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike) -> "Measurements":
        """From an array or a data frame of numbers, and a label for each row."""
        try:
            points, labels = np.array(X, dtype=np.float64), np.ravel(y)
            classes, numbers = np.unique(labels, return_inverse=True)
        except (TypeError, ValueError):
            raise InputError("X must hold numbers, and y labels of one kind.") from None
        if points.ndim != 2 or not points.size or len(points) != len(labels) or len(labels) < 2:
            raise InputError("X must have a row for each label in y, and at least two rows.")
        if not np.isfinite(points).all() or (classes != classes).any():
            raise InputError("X and y must have no missing or infinite values.")
        names = getattr(X, "columns", [f"x{j + 1}" for j in range(points.shape[1])])
        return cls(points, numbers, tuple(map(str, names)), tuple(map(str, classes)))

    def shuffled(self, columns: Sequence[int], seed: int, standardise: bool) -> tuple[Floats, Ints]:
        """These features and the labels, in a seeded random order, as files are often sorted.

        Scaling fitted on training rows would void the certificate, so it uses a tenth of the
        rows, which are then left out. At most MOST_ROWS are kept for training.
        """
        order = np.random.default_rng(seed).permutation(len(self.y))
        points = self.X[:, list(columns)]
        if standardise:
            n_aside = max(_FEWEST_SCALING_ROWS, len(order) // 10)
            if len(order) < n_aside + 2:
                raise InputError(f"Standardising needs at least {n_aside + 2} rows.")
            aside, order = points[order[:n_aside]], order[n_aside:]
            centres, scales = standard_scale(aside, *(self.features[j] for j in columns))
            points = (points - centres) / scales
        order = order[: MOST_ROWS + 1]
        return points[order], self.y[order]

    def sample(self, pair: tuple[int, int], seed: int, standardise: bool = False) -> Sample:
        points, labels = self.shuffled(pair, seed, standardise)
        across, up = (self.features[j] + (", standardised" if standardise else "") for j in pair)
        window = Window.around(points)
        return Sample(points, labels, self.classes, (across, up), window, equal_axes=False)


@dataclass(frozen=True)
class Bundled:
    title: str
    summary: str
    credit: str
    load: Callable[[], Measurements]


@cache
def _from_sklearn(name: str, first_pair: tuple[int, int]) -> Measurements:
    from sklearn import datasets  # slow to import, and most visits never need it

    bunch = getattr(datasets, f"load_{name}")()
    features = tuple(str(feature).replace("_", " ") for feature in bunch.feature_names)
    classes = tuple(str(label).replace("class_", "cultivar ") for label in bunch.target_names)
    return Measurements(bunch.data, bunch.target.astype(np.intp), features, classes, first_pair)


BUNDLED = {
    "iris": Bundled(
        "Iris (real)",
        "150 flowers, 50 of each species by design, so trust the per-class bounds most.",
        "E. Anderson (1935) and R. A. Fisher (1936), as shipped with scikit-learn.",
        partial(_from_sklearn, "iris", (2, 3)),
    ),
    "wine": Bundled(
        "Wine (real)",
        "Chemical analyses of 178 Italian wines from three cultivars.",
        "M. Forina and colleagues; UCI Machine Learning Repository, as shipped with scikit-learn.",
        partial(_from_sklearn, "wine", (0, 6)),
    ),
    "cancer": Bundled(
        "Breast cancer (real)",
        "Cell nuclei measured in 569 biopsies from Wisconsin.",
        "W. Wolberg, W. N. Street and O. Mangasarian; UCI Machine Learning Repository, "
        "as shipped with scikit-learn.",
        partial(_from_sklearn, "breast_cancer", (20, 21)),
    ),
}
