"""A short script that reproduces an experiment with the library.

Every value goes in through `repr`, so text from a link or a table cannot become code.
"""

from collections.abc import Sequence
from textwrap import indent

from gemviz import learners
from gemviz.data.sample import Sample
from gemviz.experiments.contenders import Contender
from gemviz.kernels import Kernel
from gemviz.learners.contract import Learner
from gemviz.scene.model import EDITED
from gemviz.settings import Settings

POINTS_FILE = "points"
INSTALL = "It needs gemviz: run “pip install .” in a copy of its source."


def needs_points_file(settings: Settings, sample: Sample) -> bool:
    return sample.edited or settings.data.dataset.private


def points_table(sample: Sample) -> dict[str, list[float] | list[str] | list[int]]:
    """The sample as columns, the initial example first."""
    x1, x2 = sample.points.T.tolist()
    return {
        "x1": x1,
        "x2": x2,
        "class number": sample.labels.tolist(),
        "class": [sample.classes[label] for label in sample.labels],
    }


def _kinds(kernel: Kernel) -> set[str]:
    parts = [part for part in vars(kernel).values() if isinstance(part, Kernel)]
    return {type(kernel).__name__}.union(*map(_kinds, parts))


def _loading(settings: Settings, sample: Sample) -> tuple[str, str]:
    """An import, and the lines that set X, y and initial."""
    if needs_points_file(settings, sample):
        return "import numpy as np", (
            f'table = np.loadtxt("{POINTS_FILE}.csv", delimiter=",", quotechar=\'"\', skiprows=1,\n'
            '                   usecols=(0, 1, 2), ndmin=2, encoding="utf-8")\n'
            "points, labels = table[:, :2], table[:, 2].astype(int)\n"
            "X, y, initial = points[1:], labels[1:], (points[0], labels[0])"
        )
    data, source = settings.data, settings.data.dataset.source
    sizes = {"n": data.n, "noise": data.noise} if data.dataset.generated else {}
    options = sizes | data.dataset.options | {"seed": data.seed}
    arguments = ", ".join(f"{name}={value!r}" for name, value in options.items())
    kind = "" if isinstance(source, str) else f"{type(source).__name__}, "
    return f"from gemviz.data import {kind}load_sample", (
        f"sample = load_sample({source!r}, {arguments})\n"
        "X, y, initial = sample.X, sample.y, sample.initial"
    )


def _fitting(learner: Learner, seed: int) -> tuple[set[str], str]:
    """The imports, and an expression for the fitted estimator."""
    arguments = ["kernel", *(setting.name for setting in learner.settings)]
    settings = ", ".join(f"{name}={getattr(learner, name)!r}" for name in arguments)
    imports = {f"from gemviz import {learner.estimator_name or 'LearnerClassifier'}"}
    if not learner.estimator_name:
        kind = type(learner)
        home = learners.__name__ if kind.__name__ in learners.__all__ else kind.__module__
        imports.add(f"from {home} import {kind.__name__}")
        settings = f"{kind.__name__}({settings})"
    call = f"{learner.estimator_name or 'LearnerClassifier'}({settings}"
    if learner.needs_initial:
        return imports, f"{call}).fit(X, y, initial=initial)"
    return imports, f"{call}, random_state={seed!r}).fit(X, y)"


def script_for(settings: Settings, sample: Sample, contenders: Sequence[Contender] = ()) -> str:
    """The script for the learner of `settings` or, if there are any, for the `contenders`."""
    source, loading = _loading(settings, sample)
    used = [contender.learner for contender in contenders] or [settings.learner]
    imports, models = zip(*(_fitting(learner, settings.data.seed) for learner in used), strict=True)
    kinds = ", ".join(sorted(set().union(*(_kinds(learner.kernel) for learner in used))))
    ours = {source, f"from gemviz.kernels import {kinds}"}.union(*imports)
    beta, claim = repr(settings.beta), "certificate"
    # Two columns of real data repeat by chance, where the whole rows are distinct.
    vouch = ", assume_independent=True" if sample.edited or not sample.population else ""
    drawing = (
        f"RegionsDisplay.from_estimator(model, X, y{', ax' if contenders else ''}, beta={beta}"
    )
    if sample.edited:
        claim = f'"Illustrative interval:", certificate.lower, certificate.upper)\nprint({EDITED!r}'
        drawing += ", illustrative=True"
    else:
        drawing += vouch
    body = (
        f"certificate = model.certificate(beta={beta}{vouch})\n"
        f'print("k =", certificate.k, "N =", certificate.n)\nprint({claim})\n'
    )
    if contenders:
        count = len(contenders)
        if not sample.edited:
            best = f"model.certificate(beta={beta} / {count}{vouch})"
            body += f'print("If picked as the best:", {best})\n'
        pairs = zip(contenders, models, strict=True)
        body = (
            "models = {\n"
            + "".join(f"    {contender.name!r}: {model},\n" for contender, model in pairs)
            + f"}}\n_, axes = plt.subplots(1, {count}, figsize=({5 * count}, 5.5), squeeze=False)\n"
            "for ax, (name, model) in zip(axes[0], models.items()):\n"
            + indent(f"print(name)\n{body}{drawing})\n", " " * 4)
        )
    else:
        body = f"model = {models[0]}\n{body}{drawing})\n"
    header = [
        "import matplotlib.pyplot as plt",
        *sorted(ours, key=lambda line: ("gemviz" in line, line)),
    ]
    return "\n".join(
        [
            f"# {INSTALL}",
            *header,
            "from gemviz.plotting import RegionsDisplay",
            "",
            loading,
            "",
            f"{body}plt.show()\n",
        ]
    )
