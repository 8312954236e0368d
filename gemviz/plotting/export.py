"""What is saved of an experiment: its pictures as a file, and a script that reproduces it."""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import indent
from urllib.parse import parse_qsl, urlsplit

from gemviz import learners
from gemviz.data.catalogue import DATASETS
from gemviz.data.sample import Sample
from gemviz.errors import InputError
from gemviz.experiments.contenders import Comparison, Contender, read_contenders
from gemviz.fields import ChoiceField, NumberField, Reader, TextField
from gemviz.kernels import Kernel
from gemviz.learners.contract import Learner
from gemviz.plotting.exhibit import REPLAY, Exhibit, compare_exhibit, explore_exhibit
from gemviz.plotting.scene import EDITED, Look
from gemviz.plotting.viewer import exhibit_page
from gemviz.progress import Progress, quietly
from gemviz.settings import DATASET, Settings

_LONGEST_TITLE = 200
_WITHOUT_EXPORT = ("coverage", "bounds", "randomized", "data")
POINTS_FILE = "points"
INSTALL = "It needs gemviz: run “pip install .” in a copy of its source."


def _check_title(text: str) -> None:
    if len(text) > _LONGEST_TITLE:
        raise InputError(f"A title has at most {_LONGEST_TITLE} characters.")


FORMAT = ChoiceField(
    name="format",
    label="Format",
    help="A web page works offline and keeps zoom, replay, d and β. SVG and PDF are vectors. "
    "A GIF plays the replay.",
    default="html",
    options={"html": "Web page", "svg": "SVG", "pdf": "PDF", "png": "PNG", "gif": "GIF"},
)
TITLE = TextField("title", "Title", "Goes above the pictures.", "", _check_title)
WIDTH = NumberField("width", "Width, cm", "Type keeps its size on paper.", 14.0, 6.0, 50.0)
HEIGHT = NumberField("height", "Height, cm", "0 makes the pictures square.", 0.0, 0.0, 50.0)


def exhibit_file(exhibit: Exhibit, kind: str, read: Reader, progress: Progress = quietly) -> bytes:
    """`kind` is one of FORMAT's. `read` gives the title and the size."""
    if kind == "html":
        return exhibit_page(replace(exhibit, step=exhibit.step or 0), read(TITLE)).encode()
    # Importing Matplotlib takes half a second, which the first picture should not wait for.
    from gemviz.plotting.figure import Plate, figure_file, replay_gif

    plate = Plate(
        scenes=exhibit.scenes(every_step=kind == "gif"),
        headings=exhibit.headings,
        look=exhibit.look,
        step=None if kind == "gif" else exhibit.step or None,
        title=read(TITLE),
        note=exhibit.note,
        width=read(WIDTH),
        height=read(HEIGHT) and max(read(HEIGHT), WIDTH.low),
    )
    return replay_gif(plate, progress) if kind == "gif" else figure_file(plate, kind)


def linked_exhibit(route: str, read: Reader) -> Exhibit:
    """The pictures that Explore or Compare shows for a link's settings."""
    dataset = DATASETS[read(DATASET)]
    if dataset.private or dataset.by_hand:
        raise InputError("A link carries neither a table nor drawn points. Use Save on the page.")
    settings, look = Settings.read(read), Look.read(read)
    sample = settings.data.sample()
    if route == "compare":
        comparison = Comparison.of(sample, read_contenders(read), settings.beta, settings.data.seed)
        for name, failure in comparison.failures.items():
            raise InputError(f"{name} fails on these data. {failure}")
        return compare_exhibit(settings, comparison, look)
    return explore_exhibit(settings, sample, look, read(REPLAY))


def parse_link(link: str) -> tuple[str, dict[str, str]]:
    """The route and the settings of a link to a page that can be exported."""
    try:
        parts = urlsplit(link.strip())
    except ValueError as error:
        raise InputError(f"That is not a link: {error}.") from None
    route = parts.path.rstrip("/").rpartition("/")[2]
    if route in _WITHOUT_EXPORT:
        raise InputError("Only links to Explore, Compare and the lessons can be exported.")
    # A longer path may be the folder under which the app is hosted.
    if route not in ("", "explore", "compare", "lessons") and not parts.netloc:
        raise InputError(f"“{link[:60]}” is not a link into the app, such as “/?dataset=moons”.")
    return route, dict(parse_qsl(parts.query, keep_blank_values=True))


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
    """The script for the learner of `settings` or, if there are any, for the `contenders`.

    Every value goes in through `repr`, so text from a link or a table cannot become code.
    """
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
