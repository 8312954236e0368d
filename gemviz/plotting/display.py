"""A classifier's regions on Matplotlib axes."""

from dataclasses import dataclass
from typing import Any, Self

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from numpy.typing import ArrayLike

from gemviz.plotting.estimators import scene_of_estimator
from gemviz.plotting.figure import TEXT_SIZE, add_caption
from gemviz.plotting.painter import paint
from gemviz.plotting.text import as_text
from gemviz.scene import Look
from gemviz.settings import BETA


@dataclass(frozen=True)
class RegionsDisplay:
    """The regions of a classifier of two features. Make one with `from_estimator`."""

    ax_: Axes
    figure_: Figure | SubFigure

    @classmethod
    def from_estimator(
        cls,
        model: Any,
        X: ArrayLike,
        y: ArrayLike,
        ax: Axes | None = None,
        *,
        beta: float = BETA.default,
        grey: bool = False,
        illustrative: bool = False,
        assume_independent: bool = False,
    ) -> Self:
        """Draw the regions, hatched where the classifier abstains, under its certificate.

        Parameters
        ----------
        model : a fitted GEMClassifier, BallListClassifier or PickToLearnClassifier.
        X, y : the points to draw. If they are the training data, the compression set is ringed.
            Rows with a missing value are left out.
        ax : where to draw; by default, in a new figure.
        grey : use the paper's greys.
        illustrative : the training data are no random sample, so call nothing certified.
        assume_independent : as for `model.certificate`. The title says what was vouched for.
        """
        scene = scene_of_estimator(
            model,
            X,
            y,
            beta,
            illustrative=illustrative,
            assume_independent=assume_independent,
            every_step=False,
        )
        if ax is None:
            from matplotlib import pyplot  # which picks a window system, so not before it is needed

            _, ax = pyplot.subplots(figsize=(6.4, 6.4), layout="compressed")
        legend = paint(ax, scene, scene.step(), Look(grey=grey))
        add_caption(ax, scene, scene.step(), inches=ax.bbox.width / ax.figure.dpi)
        box = ax.legend(legend.values(), legend.keys(), loc="upper right", fontsize=TEXT_SIZE)
        for text in box.get_texts():
            as_text(text)
        return cls(ax, ax.figure)
