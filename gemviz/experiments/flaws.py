"""Ways to break the theorems' assumptions on purpose."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.bounds.arguments import whole_numbers
from gemviz.data.generators import Generator
from gemviz.data.sample import Population, Sample
from gemviz.data.source import Source
from gemviz.kernels.base import require_number
from gemviz.learners.contract import Learner

# How far the members of a group stray, as a share of the generator's unit square.
_GROUP_SPREAD = 0.005


class Flaw(ABC):
    """A frozen dataclass with one field, its size. `name` stands for it in links and files."""

    name: ClassVar[str]

    @property
    def amount(self) -> float:
        (size,) = vars(self).values()
        return float(size)

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def harmless(self) -> bool:
        """Whether it is too small to change anything."""

    @abstractmethod
    def explain(self, learner: Learner) -> str:
        """What was done, and why the certificate is then void."""

    def sample(self, population: Population, n: int, seed: int) -> Sample:
        return population.sample(n, seed)

    def in_use(self, population: Population) -> Population:
        """Where the classifiers are used, after training on `population`."""
        return population


@dataclass(frozen=True)
class Shifted(Flaw):
    """After training, the first feature reads too high by `distance`, like a drifting sensor."""

    name = "shift"
    distance: float = 1.0

    def __post_init__(self) -> None:
        require_number("distance", self.distance)

    @property
    def title(self) -> str:
        return f"Shifted by {self.distance:g}"

    @property
    def harmless(self) -> bool:
        return self.distance == 0

    def explain(self, learner: Learner) -> str:
        return (
            f"After training, x₁ was shifted by {self.distance:g}. The certificate speaks only of "
            "examples from the training distribution, so it is void however few trials miss."
        )

    def in_use(self, population: Population) -> Population:
        return replace(population, generator=_Moved(population.generator, self.distance))


@dataclass(frozen=True)
class _Moved(Source):
    original: Source
    distance: float

    def __post_init__(self) -> None:
        vars(self).update(title=self.original.title, classes=self.original.classes)

    def _moved(self, X: Floats, sign: int = 1) -> Floats:
        return np.column_stack([X[:, 0] + sign * self.distance, X[:, 1:]])

    def clean_chances(self, X: Floats) -> Floats:
        return self.original.clean_chances(self._moved(X, -1))

    def draw(self, n: int, noise: float, rng: np.random.Generator) -> tuple[Floats, Ints]:
        X, y = self.original.draw(n, noise, rng)
        return self._moved(X), y

    def test_inputs(self, count: int, rng: np.random.Generator) -> Floats:
        return self._moved(self.original.test_inputs(count, rng))


@dataclass(frozen=True)
class Grouped(Flaw):
    """The examples come in groups of `size` near-copies, like repeated readings of one patient.

    Each example alone still has the dataset's distribution: only independence is lost. To keep
    that true of one's own Distribution, its copies are exact.
    """

    name = "groups"
    size: int = 5

    def __post_init__(self) -> None:
        whole_numbers("size", self.size, least=1)

    @property
    def title(self) -> str:
        return f"Groups of {self.size:,}"

    @property
    def harmless(self) -> bool:
        return self.size == 1

    def explain(self, learner: Learner) -> str:
        return (
            f"The examples came in groups of {self.size:,} near-copies, and N counted them all. "
            "The certificate needs independent examples, so it is void however few trials miss."
        )

    def sample(self, population: Population, n: int, seed: int) -> Sample:
        source, rng = population.generator, np.random.default_rng(seed)
        # The initial example is a group of its own.
        group = np.append(0, 1 + np.arange(n) // self.size)
        if not isinstance(source, Generator):
            points, labels = source.draw(int(group[-1]) + 1, population.noise, rng)
            return population.holding(points[group], labels[group])
        uniform = rng.random((group[-1] + 1, 3))[group]
        strayed = uniform[:, :2] + rng.normal(0, _GROUP_SPREAD, (n + 1, 2))
        # Folding the strays back at the edges keeps each one uniform on the square.
        points = source.inputs(1 - np.abs(1 - np.abs(strayed)))
        return population.holding(points, source.labels(points, uniform[:, 2], population.noise))


@dataclass(frozen=True)
class BestOf(Flaw):
    """Learn `tries` times from one training set, and keep the best-looking certificate."""

    name = "best"
    tries: int = 50

    def __post_init__(self) -> None:
        whole_numbers("tries", self.tries, least=1)

    @property
    def title(self) -> str:
        return f"Best of {self.tries:,}"

    @property
    def harmless(self) -> bool:
        return self.tries == 1

    def explain(self, learner: Learner) -> str:
        return (
            f"{self._done(learner)} The certificate covers one try that was fixed beforehand, so "
            "it is void however few trials miss."
        )

    def explain_corrected(self, learner: Learner) -> str:
        return (
            f"{self._done(learner)} At β/{self.tries:,} all of them hold together, so the "
            "guarantee is restored."
        )

    def _done(self, learner: Learner) -> str:
        return (
            f"Each trial tried {self.tries:,} {learner.retry} and kept the best-looking "
            "certificate."
        )
