"""Fitting and predicting, beside scikit-learn's classifiers at their default settings."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from benchmarks.fitting import disc
from benchmarks.rows import Row, time_taken
from benchmarks.timing import timed
from gemviz import GEMClassifier


def _beside(rival: ClassifierMixin, name: str, repeats: int, at_most: float | None = None) -> Row:
    (X, y), (new_X, new_y) = disc(10**5), disc(10**5, seed=1)
    ours = timed(lambda: GEMClassifier().fit(X, y).predict(new_X), repeats=5)
    theirs = timed(lambda: rival.fit(X, y).predict(new_X), repeats)
    what = "Fit on 1e5 rows of the disc and predict 1e5"
    row = time_taken(what, name, ours.seconds, theirs.seconds, at_most)
    errors = " against ".join(f"{np.mean(run.result != new_y):.2%}" for run in (ours, theirs))
    return replace(row, measured=f"{row.measured}; test error {errors}")


def nearest_neighbour() -> Iterator[Row]:
    yield _beside(KNeighborsClassifier(1), "scikit-learn's 1-nearest-neighbour", 5, at_most=1.5)


def support_vectors() -> Iterator[Row]:
    yield _beside(SVC(), "scikit-learn's `SVC`", 1)
