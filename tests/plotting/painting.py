"""What a painter would show, worked out the plain way."""

import numpy as np
from matplotlib.path import Path


def inside(rings, places):
    crossings = sum(Path(ring).contains_points(places).astype(int) for ring in rings)
    return np.asarray(crossings % 2 == 1) if rings else np.zeros(len(places), dtype=bool)


def painted(scene, places, step=None):
    labels = np.full(len(places), -1)
    for index in reversed(scene.step(step).patches):
        labels[inside(scene.patches[index].rings, places)] = scene.patches[index].label
    return labels


def scattered(window, count=1500):
    low, high = (window.left, window.bottom), (window.right, window.top)
    return np.random.default_rng(0).uniform(low, high, (count, 2))
