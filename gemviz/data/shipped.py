"""The data that come with scikit-learn. In the browser, live/shipped.py replaces this."""

from functools import cache

import numpy as np

from gemviz.data.sample import Contents


@cache
def from_sklearn(name: str) -> Contents:
    from sklearn import datasets  # slow to import, and most visits never need it

    bunch = getattr(datasets, f"load_{name}")()
    features = tuple(str(feature).replace("_", " ") for feature in bunch.feature_names)
    classes = tuple(str(label).replace("class_", "cultivar ") for label in bunch.target_names)
    return bunch.data, bunch.target.astype(np.intp), features, classes
