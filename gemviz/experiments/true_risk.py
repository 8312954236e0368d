"""The true risk of a fitted estimator, ours or scikit-learn's."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.balls.classifier import ABSTAIN
from gemviz.data.catalogue import DatasetLike, as_population
from gemviz.errors import InputError
from gemviz.experiments.truth import Estimate, Truth
from gemviz.formatting import estimate


@dataclass(frozen=True)
class TrueRisk(Estimate):
    """P(wrong) as `value`, with its `standard_error`, and the same for its relatives."""

    abstention: Estimate
    wrong_or_abstains: Estimate
    per_class: dict[str, Estimate]

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        return estimate(self.value, self.standard_error)


@dataclass(frozen=True)
class _ByNumber:
    """An estimator whose labels are turned into class numbers."""

    model: Any
    classes: tuple[str, ...]

    def predict(self, X: Floats) -> Ints:
        if getattr(self.model, "n_features_in_", X.shape[1]) != X.shape[1]:
            raise InputError(
                f"The model was fitted on {self.model.n_features_in_} features, but the dataset "
                f"has {X.shape[1]}."
            )
        inputs: Any = X.copy()
        if hasattr(self.model, "feature_names_in_"):
            import pandas as pd

            inputs = pd.DataFrame(inputs, columns=self.model.feature_names_in_)
        labels = np.ravel(self.model.predict(inputs)).tolist()
        if len(labels) != len(X):
            raise InputError("The model must predict one label for each row.")
        numbers: dict[object, int] = {number: number for number in range(len(self.classes))}
        numbers |= {name: number for number, name in enumerate(self.classes)}
        numbers[_abstain_label(self.model)] = ABSTAIN
        if unknown := set(labels) - set(numbers):
            raise InputError(
                f"The model predicts {min(unknown, key=str)!r}, which is no class of the dataset. "
                f"Fit it on the numbers 0 to {len(self.classes) - 1} or on the names "
                f"{', '.join(self.classes)}."
            )
        return np.array([numbers[label] for label in labels], dtype=np.intp)


def _abstain_label(model: Any) -> object:
    """Also that of the estimator inside a pipeline or a search."""
    if hasattr(model, "best_estimator_"):
        return _abstain_label(model.best_estimator_)
    if hasattr(model, "steps"):
        return _abstain_label(model.steps[-1][1])
    return getattr(model, "abstain_label_", None)


def true_risk(model: Any, dataset: DatasetLike, *, noise: float = 0.0) -> TrueRisk:
    """How often a fitted classifier gives a wrong label to new examples of `dataset`.

    `model` needs only `predict`, which gives class numbers or class names. `dataset` is the name
    of a generated one, a Rule or a Distribution. An abstention is not wrong.

    >>> from gemviz import GEMClassifier
    >>> from gemviz.data import load_sample
    >>> sample = load_sample("disc")
    >>> risk = true_risk(GEMClassifier().fit(sample.X, sample.y), "disc")
    >>> risk.value < 0.15, risk.standard_error < 0.001
    (True, True)
    """
    if not callable(getattr(model, "predict", None)):
        raise InputError(f"true_risk takes a fitted classifier with predict, not {model!r}.")
    population = as_population(dataset, noise)
    classes = population.classes
    truth = Truth.of(_ByNumber(model, classes), population)
    return TrueRisk(
        **vars(truth.risk),
        abstention=truth.abstention,
        wrong_or_abstains=truth.wrong_or_abstains,
        per_class=dict(zip(classes, truth.per_class, strict=True)),
    )
