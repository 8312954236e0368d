"""Ways to see why a kernel wins: how its balls cover, its distances and its feature space."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import streamlit as st

from gemviz.arrays import Floats
from gemviz.data.sample import Sample
from gemviz.errors import InputError
from gemviz.experiments.contenders import Contender, examples_per_ball
from gemviz.experiments.feature_space import (
    MOST_AXES,
    MOST_DRAWN,
    DistanceMap,
    FeatureSpace,
    PlacedBall,
    distance_map,
    feature_space,
)
from gemviz.experiments.outcome import Outcome
from gemviz.fields import Field, NumberField
from gemviz.formatting import counted, percent, rough_share
from gemviz.kernels import Kernel
from gemviz.learners.contract import D, Fit
from gemviz.plotting.charts.comparison import covering_figure
from gemviz.plotting.charts.feature_space import distance_figure, feature_space_figure
from gemviz.ui import state
from gemviz.ui.controls import control
from gemviz.ui.elements import plain, show_chart

COVERING_LEAD = (
    "A kernel that suits the data covers the examples with a few large balls. "
    "Point at a mark to light its ball."
)
_COVERED = 0.9


def show_covering(outcomes: Mapping[str, Outcome], viewer: str, height: float) -> None:
    """`outcomes` are, by name and in order, the pictures of the viewer with that key."""
    coverings, curves = {}, []
    for picture, (name, outcome) in enumerate(outcomes.items()):
        if (balls := outcome.fit.balls) and len(outcome.sample.y):
            taken = examples_per_ball(balls, outcome.sample.points[1:])
            coverings[name] = taken.cumsum() / len(outcome.sample.y)
            curves.append({"picture": picture, "name": name, "taken": taken.tolist()})
    if not coverings:
        st.info("This chart needs examples, and a learner that covers them with balls.")
        return
    show_chart(
        covering_figure(coverings),
        "covering",
        "The share of the examples covered after each ball",
        height=height,
        module="cover",
        details={"curves": curves, "viewer": viewer},
    )
    st.caption("  \n".join(_covering_caption(name, shares) for name, shares in coverings.items()))


def _covering_caption(name: str, shares: Floats) -> str:
    balls = counted(len(shares), "ball")
    if shares[-1] < _COVERED:
        return f"**{plain(name)}** covers only {percent(shares[-1])} with its {balls}."
    needed = shares.searchsorted(_COVERED) + 1
    return f"**{plain(name)}** covers {_COVERED:.0%} with {needed:,} of its {balls}."


DISTANCES_LEAD = (
    "Drag the centre. Each line joins points that the kernel finds equally far from it. "
    "A kernel suits the data when its lines follow the border between the classes."
)


@dataclass(frozen=True, eq=False)
class _PointField(Field[tuple[float, float] | None]):
    def parse(self, text: str) -> tuple[float, float] | None:
        if not text:
            return None
        with suppress(ValueError):
            across, up = map(float, text.split(","))
            if np.isfinite([across, up]).all():
                return across, up
        raise self.refusal(text, "two numbers, such as 1.5,-2")

    def spell(self, value: tuple[float, float] | None) -> str:
        return "" if value is None else ",".join(f"{each:.12g}" for each in value)


CENTRE = _PointField("centre", "Centre", "The point from which distances are shown.", None)


def _centre(sample: Sample) -> Floats:
    """The chosen point if it is in view, as one chosen on other data may not be."""
    window, chosen = sample.window, state.read(CENTRE)
    low, high = np.array([window.left, window.bottom]), np.array([window.right, window.top])
    slack = 1e-3 * (high - low)
    if chosen and (low - slack <= chosen).all() and (chosen <= high + slack).all():
        return np.array(chosen)
    return np.asarray(sample.points[0] if len(sample.points) else (low + high) / 2)


def _move(text: object) -> None:
    with suppress(InputError):
        state.write(CENTRE, CENTRE.parse(str(text)))


def show_distances(
    sample: Sample, kernel: Kernel, key: str = "distances", *, alone: bool = True
) -> None:
    """Pictures that are not `alone` are smaller, and have no legend."""
    centre = _centre(sample)
    try:
        found = distance_map(sample, kernel, centre)
    except InputError as error:
        if not len(sample.points):
            raise
        # Without a picture, the centre could not be moved back.
        found = distance_map(sample, kernel, sample.points[0])
        reading = f"**Back at the first example.** {plain(error)}"
    else:
        reading = _distance_caption(found, sample)
    show_chart(
        distance_figure(found, sample, legend=alone),
        key,
        "Lines of equal distance from the centre",
        height=31 if alone else 21,
        on_click=_move,
        module="probe",
        details={"centre": found.centre.tolist()},
    )
    shade = " The shade fades with the kernel's distance, and each band is a tenth of the picture."
    st.caption(reading + shade if alone else reading)


def show_all_distances(sample: Sample, contenders: Sequence[Contender]) -> None:
    """The pictures share one centre."""
    per_row = 2 if len(contenders) in (2, 4) else 3
    cells = [cell for _ in range(0, len(contenders), per_row) for cell in st.columns(per_row)]
    for place, (cell, contender) in enumerate(zip(cells, contenders, strict=False), 1):
        with cell:
            st.markdown(f"**{plain(contender.name)}**", text_alignment="center")
            try:
                show_distances(sample, contender.learner.kernel, f"distances-{place}", alone=False)
            except InputError as error:
                st.warning(plain(error))


def _distance_caption(found: DistanceMap, sample: Sample) -> str:
    if found.label is None:
        return "There are no examples yet."
    name = plain(sample.classes[found.label])
    if found.edge is None:
        return f"Every example is of class {name}, so nothing would stop a ball."
    held = counted(found.held, "example")
    return f"A ball from here holds **{held}** of class {name} before it meets another class."


SPACE_LEAD = (
    "The kernel moves each example to a space where every ball is round and an SVM's border is "
    "flat. The regions are where those cut the mapped plane."
)
BALL = NumberField(
    "ball", "Ball", "Which ball to show, in the order of their making.", 1, 1, D.high + 1
)


def show_feature_space(sample: Sample, kernel: Kernel, fit: Fit) -> None:
    space, balls = feature_space(sample, kernel), fit.balls
    if balls:
        ball = PlacedBall.of(space, sample, balls, _choose_ball(len(balls)))
        figure = feature_space_figure(space, sample, ball)
    else:
        ball = None
        figure = feature_space_figure(space, sample, None, fit.compression + fit.training.n_extra)
    solid = len(space.names) == MOST_AXES
    if space.lost:
        st.markdown(
            f"**A projection, which loses {rough_share(space.lost)} of the examples' spread.** "
            "Two that look close may be far apart."
        )
    show_chart(
        figure,
        "feature-space",
        "The examples in feature space",
        height=29,
        module="turn" if solid else "chart",
    )
    st.caption(" ".join(_space_remarks(space, sample, ball)))


def _choose_ball(count: int) -> int:
    """The ball's number from 0. A link may name one that this classifier lacks."""
    wanted = state.read(BALL)
    if count > 1:
        control(replace(BALL, stops=tuple(range(1, count + 1))))
    if wanted > count:
        st.caption(f"There is no ball {wanted:,}, so this is the last: ball {count:,}.")
    return min(wanted, count) - 1


def _space_remarks(space: FeatureSpace, sample: Sample, ball: PlacedBall | None) -> list[str]:
    remarks = ["This feature space is flat."]
    if len(space.names) == MOST_AXES:
        remarks = ["Drag to turn, or use the arrow keys."]
    if space.projected:
        remarks.append("The axes are the directions in which the examples spread most.")
    if ball and ball.edge is None:
        remarks.append("This last ball is infinite.")
    elif ball and ball.radius is None:
        remarks.append("The ball's outline would mislead here, so its examples are circled.")
    elif ball and (len(space.names) == MOST_AXES or not sample.equal_axes):
        remarks.append("The ball looks squashed only where an axis is squeezed.")
    if len(sample.labels) > MOST_DRAWN:
        remarks.append(f"The first {MOST_DRAWN:,} examples are drawn.")
    return remarks
