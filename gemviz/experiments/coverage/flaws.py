"""Ways to break the theorems' assumptions on purpose."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from gemviz.arrays import Floats
from gemviz.bounds.arguments import whole_numbers
from gemviz.data.generators import GENERATORS, Generator, Pair
from gemviz.data.sample import Population, Sample
from gemviz.kernels.base import require_number

# How far the members of a group stray, as a share of the generator's unit square.
_GROUP_SPREAD = 0.005


@dataclass(frozen=True)
class Shifted:
    """After training, the first feature reads too high by `distance`, like a drifting sensor."""

    distance: float = 1.0

    def __post_init__(self) -> None:
        require_number("distance", self.distance)

    @property
    def title(self) -> str:
        return f"Shifted by {self.distance:g}"

    def population(self, dataset: str, noise: float) -> Population:
        return Population(_moved(dataset, self.distance), noise)


# The test inputs are cached by generator, so the same shift must give the same object.
@lru_cache(maxsize=16)
def _moved(dataset: str, distance: float) -> Generator:
    original = GENERATORS[dataset]

    def place(u: Floats, v: Floats) -> Pair:
        across, up = original.place(u, v)
        return across + distance, up

    return replace(original, place=place, margin=lambda x, y: original.margin(x - distance, y))


@dataclass(frozen=True)
class Grouped:
    """The examples come in groups of `size` near-copies, like repeated readings of one patient.

    Each example alone still has the dataset's distribution: only independence is lost.
    """

    size: int = 5

    def __post_init__(self) -> None:
        whole_numbers("size", self.size, least=1)

    @property
    def title(self) -> str:
        return f"Groups of {self.size:,}"

    def sample(self, dataset: str, n: int, noise: float, seed: int) -> Sample:
        generator, rng = GENERATORS[dataset], np.random.default_rng(seed)
        # The initial centre is a group of its own.
        group = np.append(0, 1 + np.arange(n) // self.size)
        uniform = rng.random((group[-1] + 1, 3))[group]
        strayed = uniform[:, :2] + rng.normal(0, _GROUP_SPREAD, (n + 1, 2))
        # Folding the strays back at the edges keeps each one uniform on the square.
        points = generator.inputs(1 - np.abs(1 - np.abs(strayed)))
        labels = uniform[:, 2] < generator.chance_of_class_1(points, noise)
        return Sample(points, labels.astype(np.intp), population=Population(generator, noise))


@dataclass(frozen=True)
class BestOf:
    """Learn `tries` times from one training set, and keep the best-looking certificate.

    GEM tries that many initial centres and keeps the smallest k. The ball list is drawn from its
    posterior that many times.
    """

    tries: int = 50

    def __post_init__(self) -> None:
        whole_numbers("tries", self.tries, least=1)

    @property
    def title(self) -> str:
        return f"Best of {self.tries:,}"


Flaw = Shifted | Grouped | BestOf
