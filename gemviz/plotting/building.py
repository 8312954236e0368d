"""From a fit to a scene. It asks what the fit can do, never which learner made it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.data.edits import point_ids
from gemviz.data.sample import Sample, Window
from gemviz.experiments.outcome import Outcome, Run, abstention_rate, was_stopped
from gemviz.experiments.sweeps import steps_of
from gemviz.experiments.truth import Truth
from gemviz.formatting import counted, interval
from gemviz.kernels import Kernel, Linear
from gemviz.kernels.base import embed_where_defined
from gemviz.learners.balls import ABSTAIN, Balls
from gemviz.learners.certificate import Bound, Certificate, CompressionEvidence
from gemviz.learners.contract import (
    Classifier,
    Evidence,
    Fit,
    Scoring,
    ScoringSteps,
    StepwiseFit,
)
from gemviz.plotting.palette import class_name
from gemviz.plotting.scene import EDITED, Axis, Patch, Points, Scene, Statement, Step
from gemviz.plotting.tracing import (
    LABEL_SIDE,
    SCORE_SIDE,
    Plane,
    ball_tracer,
    label_patches,
    score_patches,
    true_regions,
)
from gemviz.settings import BETA

# More would hide the regions. They are picked evenly, in case the rows come sorted.
MOST_POINTS = 1500
_NEWEST_POINTS = 100
_MOST_STEPS_AHEAD = 500
_NO_POINTS = np.empty(0, dtype=np.intp)


def scene_of(
    outcome: Outcome,
    data_title: str = "",
    *,
    every_step: bool = False,
    step: int | None = None,
    view: Window | None = None,
    true_classes: bool = True,
    sketch: bool = False,
) -> Scene:
    """The outcome at its own d and β, and at the earlier `step` if one is given.

    With `every_step` it also holds what a replay and the sliders of d and β can ask for.
    `view` is a window to trace in detail. `true_classes` traces those too, where they are known.
    A `sketch` has rougher outlines, for a picture that will be replaced in a moment.
    """
    run, sample, learner = outcome.run, outcome.sample, outcome.learner
    numbers = {outcome.step, min(step or outcome.step, outcome.step)}
    betas = {outcome.beta}
    if every_step:
        numbers |= set(steps_of(run, max(outcome.step, _MOST_STEPS_AHEAD)))
        betas |= set(BETA.stops)
    plane = Plane(_window_of(sample), view)
    regions_plane = replace(plane, sketch=sketch and view is None)
    patches, steps = _steps(run, tuple(sorted(numbers)), tuple(sorted(betas)), regions_plane)
    rows = _drawn_rows(run)
    removed_at = run.fit.removed_at if isinstance(run.fit, StepwiseFit) else None
    if removed_at is not None:
        removed_at = np.append(np.ones(run.fit.training.n_extra, np.intp), removed_at)[rows]
    population = sample.population
    starts = learner.needs_initial and run.fit.training.n_extra > 0
    return replace(
        scene_of_points(sample),
        title=" · ".join(filter(None, (data_title, learner.description))),
        view=view,
        points=Points(
            places=run.fit.training.points[rows],
            labels=run.fit.training.labels[rows],
            ids=_ids(run)[rows],
            total=len(run.fit.training.labels),
            marked={"initial": np.zeros(1, np.intp)} if starts else {},
            removed_at=removed_at,
        ),
        patches=patches,
        balls=isinstance(run.fit.classifier, Balls),
        abstains=learner.abstains or any(each.abstention for each in steps),
        steps=steps,
        shown=outcome.step,
        last_step=None if was_stopped(run.fit) else run.n_steps,
        d=(learner.d or run.n_steps) if isinstance(run.fit, StepwiseFit) else None,
        beta=outcome.beta,
        n=len(run.fit.training.y),
        truth=true_regions(population.without_noise(), plane)
        if population and true_classes
        else None,
    )


def scene_of_points(sample: Sample, title: str = "") -> Scene:
    """The examples alone, or an empty canvas."""
    ids = point_ids(sample)
    rows = _evenly(ids)
    return Scene(
        title=title,
        window=_window_of(sample),
        axes=(Axis(sample.features[0]), Axis(sample.features[1])),
        equal_axes=sample.equal_axes,
        classes=tuple(map(class_name, sample.classes)),
        points=Points(sample.points[rows], sample.labels[rows], ids[rows], len(sample.labels)),
        steps=(Step(number=1, patches=range(0), ringed=_NO_POINTS),),
        illustrative=sample.edited,
    )


def scene_of_classifier(
    classifier: Classifier,
    points: Points,
    classes: Sequence[str],
    *,
    title: str = "",
    window: Window | None = None,
    axes: tuple[Axis, Axis] = (Axis("x₁"), Axis("x₂")),
    equal_axes: bool = False,
    ringed: Ints = _NO_POINTS,
    side: int = LABEL_SIDE,
) -> Scene:
    """Any classifier of the plane, with no certificate. It is asked about `side`² places."""
    window = window or Window.around(points.places)
    kernel = getattr(classifier, "kernel", None)
    kernel = kernel if isinstance(kernel, Kernel) else Linear()
    patches, abstains = _trace(classifier, kernel, Plane(window), side)
    return Scene(
        title=title,
        window=window,
        axes=axes,
        equal_axes=equal_axes,
        classes=tuple(map(class_name, classes)),
        points=points,
        patches=tuple(patches),
        balls=isinstance(classifier, Balls),
        abstains=abstains,
        steps=(Step(number=1, patches=range(len(patches)), ringed=ringed),),
    )


def _trace(
    classifier: Classifier, kernel: Kernel, plane: Plane, side: int = LABEL_SIDE
) -> tuple[list[Patch], bool]:
    """The patches, and whether they leave any place without a label."""
    if isinstance(classifier, Balls):
        patches = list(ball_tracer(classifier, plane).first(len(classifier)))
        return patches, not classifier.covers_everything
    grid = plane.grid(min(side, SCORE_SIDE) if isinstance(classifier, Scoring) else side)
    _, defined = embed_where_defined(kernel, grid.places)
    if isinstance(classifier, Scoring):
        scores = classifier.scores(grid.places[defined])
        return score_patches(grid, scores, defined), not defined.all()
    labels = np.full(len(defined), ABSTAIN)
    labels[defined] = classifier.predict(grid.places[defined])
    return label_patches(grid, labels), ABSTAIN in labels


def _window_of(sample: Sample) -> Window:
    """The sample's own, widened to hold any point outside it."""
    window = sample.window
    if not len(sample.points):
        return window
    corners = np.array([[window.left, window.bottom], [window.right, window.top]])
    low, high = sample.points.min(axis=0), sample.points.max(axis=0)
    margin = 0.02 * (np.maximum(high, corners[1]) - np.minimum(low, corners[0]))
    left, bottom = np.where(low < corners[0], low - margin, corners[0]).tolist()
    right, top = np.where(high > corners[1], high + margin, corners[1]).tolist()
    return Window(left, right, bottom, top)


def _ids(run: Run) -> Ints:
    """A fit that was made elsewhere may have other rows than the sample."""
    training = run.fit.training
    own = training.points is run.sample.points
    return point_ids(run.sample) if own else np.arange(len(training.labels))


def _evenly(ids: Ints) -> Ints:
    """Rows to draw. They go by name, so that an edit leaves the choice as it is."""
    drawn = ids % max(round(len(ids) / MOST_POINTS), 1) == 0
    drawn[:1] = True
    return np.flatnonzero(drawn)


@lru_cache(maxsize=64)
def _drawn_rows(run: Run) -> Ints:
    """They are the same at every step, and include the picks and the points added by hand."""
    fit, count = run.fit, len(run.fit.training.labels)
    needed = fit.picks if isinstance(fit, StepwiseFit) else fit.compression
    newest = np.arange(max(count - _NEWEST_POINTS, 0), count) if run.sample.edited else _NO_POINTS
    return np.unique(np.concatenate([_evenly(_ids(run)), needed + fit.training.n_extra, newest]))


def _withheld(evidence: Evidence) -> str | None:
    if isinstance(evidence, CompressionEvidence):
        return evidence.withheld
    return evidence.certificate(BETA.default, ()).withheld


def _patches_by_step(
    run: Run, numbers: Sequence[int], fits: Sequence[Fit], plane: Plane
) -> tuple[tuple[Patch, ...], list[range]]:
    balls = run.fit.classifier
    if isinstance(balls, Balls):
        counts = [len(fit.classifier) for fit in fits if isinstance(fit.classifier, Balls)]
        return tuple(ball_tracer(balls, plane).first(counts[-1])), [*map(range, counts)]
    each: Iterable[list[Patch]]
    if isinstance(run.fit, ScoringSteps):
        grid = plane.grid(SCORE_SIDE)
        _, defined = embed_where_defined(run.learner.kernel, grid.places)
        every_score: Iterator[Floats] = run.fit.scores_at(numbers, grid.places[defined])
        each = (score_patches(grid, scores, defined) for scores in every_score)
    else:
        each = (_trace(fit.classifier, run.learner.kernel, plane)[0] for fit in fits)
    patches: list[Patch] = []
    spans = []
    for own in each:
        spans.append(range(len(patches), len(patches) + len(own)))
        patches += own
    return tuple(patches), spans


@lru_cache(maxsize=32)
def _steps(
    run: Run, numbers: tuple[int, ...], betas: tuple[float, ...], plane: Plane
) -> tuple[tuple[Patch, ...], tuple[Step, ...]]:
    sample, training, rows = run.sample, run.fit.training, _drawn_rows(run)
    fits = [run.at(number) for number in numbers]
    patches, spans = _patches_by_step(run, numbers, fits, plane)
    evidence = [fit.evidence for fit in fits]
    statements = statements_for(evidence, betas, sample.classes, sample.edited)
    index_of = np.full(len(training.labels), -1)
    index_of[rows] = np.arange(len(rows))
    classes = tuple(map(class_name, sample.classes))
    steps = []
    for place, predictions in enumerate(run.predictions(numbers)):
        fit = fits[place]
        ringed = index_of[fit.compression + training.n_extra]
        told = tell(fit, classes)
        step = Step(
            number=numbers[place],
            patches=spans[place],
            ringed=ringed[ringed >= 0],
            k=len(fit.compression),
            statements=statements[place],
            withheld=_withheld(evidence[place]),
            limited=was_stopped(fit),
            risk=Truth(sample.population, predictions).risk if sample.population else None,
            abstention=abstention_rate(predictions),
            story=told.story,
            named={name: int(index_of[row]) for name, row in told.named.items()},
            summary=told.summary,
        )
        steps.append(step)
    return patches, tuple(steps)


def statement_of(certificate: Certificate, illustrative: bool) -> Statement:
    both = certificate.wrong_or_abstains
    return Statement(
        lower=certificate.lower,
        upper=certificate.upper,
        interval=interval(certificate.lower, certificate.upper),
        claim=EDITED if illustrative else certificate.claim,
        with_abstentions=interval(both.lower, both.upper) if certificate.may_abstain else "",
    )


def statements_for(
    steps: Sequence[Evidence], betas: Sequence[float], classes: Sequence[str], illustrative: bool
) -> list[dict[float, Statement]]:
    columns = [
        [statement_of(each, illustrative) for each in _certificates(steps, beta, classes)]
        for beta in betas
    ]
    return [dict(zip(betas, row, strict=True)) for row in zip(*columns, strict=True)]


def _certificates(
    steps: Sequence[Evidence], beta: float, classes: Sequence[str]
) -> Iterator[Certificate]:
    """One certificate per step. Only the overall bounds are sure to be filled in."""
    counted = [each for each in steps if type(each) is CompressionEvidence]
    if len(steps) == 1 or len(counted) < len(steps):
        yield from (each.certificate(beta, classes) for each in steps)
        return
    risks, with_abstentions = (
        [
            Bound(int(k), int(n), None if np.isnan(lower) else lower, upper)
            for k, n, lower, upper in CompressionEvidence.bounds_of_each(counted, beta, which)
            .transpose()
            .tolist()
        ]
        for which in (0, 1)
    )
    blank = Certificate(
        **vars(risks[0]),
        beta=beta,
        withheld=None,
        d=None,
        a_priori=None,
        wrong_or_abstains=risks[0],
        per_class={},
        per_class_wrong_or_abstains={},
    )
    for each, risk, both in zip(counted, risks, with_abstentions, strict=True):
        yield replace(blank, **vars(risk), wrong_or_abstains=both, may_abstain=each.may_abstain)


class Story(NamedTuple):
    """`named` are rows of the training's `points`."""

    story: str
    named: dict[str, int]
    summary: str


def tell(fit: Fit, classes: tuple[str, ...]) -> Story:
    """The last step of `fit`."""
    if not isinstance(fit, StepwiseFit):
        return Story("", {}, "")
    picks = (fit.picks + fit.training.n_extra).tolist()
    if isinstance(fit.classifier, Balls) and fit.removed_at is not None:
        return _tell_ball(fit, fit.classifier, picks, classes, fit.removed_at)
    wrong = len(fit.compression) - len(picks)
    left = f"{counted(wrong, 'other example')} still wrong" if wrong else "no other example wrong"
    ending = "Stopped by d" if was_stopped(fit) else "Finished"
    summary = f"{ending}: {counted(len(picks), 'pick')}, and {left}."
    if not picks:
        return Story("No example is labelled wrongly, so none is picked.", {}, summary)
    name = classes[fit.training.labels[picks[-1]]]
    story = f"Pick {len(picks):,}, of {name}, was labelled wrongly. Learning it leaves {left}."
    return Story(story, {"pick": picks[-1]}, summary)


def _tell_ball(
    fit: Fit, balls: Balls, picks: list[int], classes: tuple[str, ...], removed_at: Ints
) -> Story:
    number = len(balls)
    name = f"Ball {number:,} ({classes[balls.labels[-1]]})"
    removed = counted(int(np.sum(removed_at == number)), "example")
    named = {"centre": [0, *picks][number - 1]}
    if balls.covers_everything:
        story = f"{name}: nothing blocks it, so it is infinite and removes the last {removed}."
        return Story(story, named, f"Finished: {counted(number, 'ball')}, the last one infinite.")
    other = classes[fit.training.labels[picks[-1]]]
    left = np.count_nonzero(removed_at > number)
    story = f"{name} grows until it meets {other}, and removes {removed}; {left:,} left."
    if balls.reaches[-1] == 0:
        story = f"{name} is empty: an example of {other} lies on its centre."
    summary = f"Stopped by d: {counted(number, 'ball')}."
    return Story(story, named | {"next centre": picks[-1]}, summary)
