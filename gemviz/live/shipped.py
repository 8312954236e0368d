"""What stands in for gemviz/data/shipped.py in the browser: the same data, saved as JSON."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from gemviz.data.sample import Contents

NAMES = ("iris", "wine", "breast_cancer", "digits")


@cache
def from_sklearn(name: str) -> Contents:
    X, y, features, classes = json.loads(Path(__file__).with_name(f"{name}.json").read_bytes())
    return np.array(X, dtype=float), np.array(y, dtype=np.intp), tuple(features), tuple(classes)
