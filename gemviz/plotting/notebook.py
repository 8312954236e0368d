"""The live viewer, for a notebook or a file."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

from numpy.typing import ArrayLike

from gemviz.files import PathLike, write_file
from gemviz.plotting.estimators import scene_of_estimator
from gemviz.scene import Exhibit
from gemviz.settings import BETA
from gemviz.viewer.offline import exhibit_page


@dataclass(frozen=True)
class Interactive:
    """A web page that needs no server. It shows itself in a notebook."""

    html: str = field(repr=False)

    def save(self, path: PathLike) -> None:
        write_file(path, self.html)

    def _repr_html_(self) -> str:
        return (
            f'<iframe srcdoc="{escape(self.html)}" title="The classifier and its certificate" '
            'style="width: 100%; height: 620px; border: 0"></iframe>'
        )


def interactive(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    beta: float = BETA.default,
    illustrative: bool = False,
    assume_independent: bool = False,
) -> Interactive:
    """The regions and the certificate, with zoom, hover, replay and sliders for d and β.

    The arguments are those of `RegionsDisplay.from_estimator`. The page holds the points.
    """
    scene = scene_of_estimator(
        model,
        X,
        y,
        beta,
        illustrative=illustrative,
        assume_independent=assume_independent,
        every_step=True,
    )
    return Interactive(exhibit_page(Exhibit([scene], card="full", step=0, private=True)))
