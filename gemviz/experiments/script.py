"""A short script that reproduces an experiment with the library.

Every value goes in through `repr`, so text from a link or a table cannot become code.
"""

import re

from gemviz.data.sample import Sample
from gemviz.kernels import Kernel
from gemviz.settings import TABLE, Settings

POINTS_FILE = "points"


def needs_points_file(settings: Settings, sample: Sample) -> bool:
    return sample.edited or settings.data.dataset == TABLE


def points_table(sample: Sample) -> dict[str, list[float] | list[str] | list[int]]:
    """The sample as columns, the initial centre first."""
    x1, x2 = sample.points.T.tolist()
    return {
        "x1": x1,
        "x2": x2,
        "class": [sample.classes[label] for label in sample.labels],
        "class number": sample.labels.tolist(),
    }


def _kinds(kernel: Kernel) -> set[str]:
    parts = [part for part in vars(kernel).values() if isinstance(part, Kernel)]
    return {type(kernel).__name__}.union(*map(_kinds, parts))


def _loading(settings: Settings, sample: Sample) -> tuple[str, str]:
    """An import, and the lines that set X, y and initial."""
    if needs_points_file(settings, sample):
        return "import pandas as pd\n", (
            f'table = pd.read_csv("{POINTS_FILE}.csv", float_precision="round_trip")\n'
            'points, labels = table[["x1", "x2"]].to_numpy(), table["class number"].to_numpy()\n'
            "X, y, initial = points[1:], labels[1:], (points[0], labels[0])"
        )
    data = settings.data
    choice = f"n={data.n!r}, noise={data.noise!r}"
    if data.table is not None:
        choice = f"features={data.features!r}, standardise={data.standardise!r}"
    return "from gemviz.data import load_sample\n", (
        f"sample = load_sample({data.dataset!r}, {choice}, seed={data.seed!r})\n"
        "X, y, initial = sample.X, sample.y, sample.initial"
    )


def script_for(settings: Settings, sample: Sample, kernels: list[Kernel] | None = None) -> str:
    """With several `kernels`, each is certified at β/M so that the best may be chosen."""
    source, loading = _loading(settings, sample)
    kinds = ", ".join(sorted(set().union(*map(_kinds, kernels or [settings.kernel]))))
    caution = "# Edited by hand: the interval is illustrative, not a guarantee.\n" * sample.edited
    kernel, beta = repr(settings.kernel), repr(settings.beta)
    if kernels:
        kernel, beta = "kernel", f"{beta} / len(kernels)"
    fit = (
        f"gem = GEMClassifier(kernel={kernel}, d={settings.d!r}).fit(X, y, initial=initial)\n"
        f"certificate = gem.certificate(beta={beta})\n"
        'print("k =", certificate.k, "N =", certificate.n)\n'
        "print(certificate)\n"
    )
    if kernels:
        indented = re.sub(r"(?m)^(?=.)", "    ", "print(kernel)\n" + fit)
        fit = f"kernels = {kernels!r}\nfor kernel in kernels:\n{indented}"
    return (
        f"from gemviz import GEMClassifier\n{source}from gemviz.kernels import {kinds}\n\n"
        f"{caution}{loading}\n\n{fit}"
    )
