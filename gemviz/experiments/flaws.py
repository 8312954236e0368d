"""Ways to break the theorems' assumptions on purpose."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.bounds.arguments import whole_numbers
from gemviz.data.sample import Population, Sample
from gemviz.fields import ChoiceField, FlagField, NumberField, Reader
from gemviz.kernels.base import require_number
from gemviz.learners.contract import Learner


class Flaw:
    """A broken assumption: a frozen dataclass whose one field is its size, and fills its texts."""

    name: ClassVar[str]  # in links and files
    _title: ClassVar[str]
    _action: ClassVar[str]
    _reason: ClassVar[str]
    _repair: ClassVar[str] = ""
    _harmless_amount: ClassVar[int] = 1

    @property
    def amount(self) -> float:
        (size,) = vars(self).values()
        return float(size)

    @property
    def title(self) -> str:
        return self._title.format(**vars(self))

    def voids(self, *, corrected: bool) -> bool:
        """Whether no guarantee is left. `corrected` says that the bounds are at β/M."""
        return self.amount != self._harmless_amount and not (corrected and self._repair)

    def explain(self, learner: Learner, *, corrected: bool) -> str:
        if self.amount == self._harmless_amount:
            return f"“{self.title}” changes nothing, so the guarantee stands."
        void = f"{self._reason}, so it is void however few trials miss."
        text = f"{self._action} {void if self.voids(corrected=corrected) else self._repair}"
        return text.format(retry=learner.retry, **vars(self))

    def sample(self, population: Population, n: int, seed: int) -> Sample:
        return population.sample(n, seed)

    def in_use(self, population: Population) -> Population:
        """Where the classifiers are used, after training on `population`."""
        return population


@dataclass(frozen=True)
class Shifted(Flaw):
    """After training, the first feature reads too high by `distance`, like a drifting sensor."""

    name, _title, _harmless_amount = "shift", "Shifted by {distance:g}", 0
    _action = "After training, x₁ was shifted by {distance:g}."
    _reason = "The certificate speaks only of examples from the training distribution"
    distance: float = 1.0

    def __post_init__(self) -> None:
        require_number("distance", self.distance)

    def in_use(self, population: Population) -> Population:
        return _Moved(
            population.name,
            population.title,
            population.summary,
            population.without_noise(),
            self.distance,
            classes=population.classes,
            noise=population.noise,
        )


@dataclass(frozen=True)
class _Moved(Population):
    """The noiseless `original`, with `distance` added to its first feature."""

    original: Population
    distance: float

    def _moved(self, X: Floats, sign: int = 1) -> Floats:
        return np.column_stack([X[:, 0] + sign * self.distance, X[:, 1:]])

    def clean_chances(self, X: Floats) -> Floats:
        return self.original.clean_chances(self._moved(X, -1))

    def draw(self, n: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
        X, y = self.original.with_noise(self.noise).draw(n, rng)
        return self._moved(X), y

    def test_inputs(self, rng: np.random.Generator) -> Floats:
        return self._moved(self.original.with_test_points(self.test_points).test_inputs(rng))


@dataclass(frozen=True)
class Grouped(Flaw):
    """The examples come in groups of `size` near-copies, like repeated readings of one patient.

    Each example alone still has the dataset's distribution: only independence is lost. To keep
    that true of one's own Distribution, its copies are exact.
    """

    name, _title = "groups", "Groups of {size:,}"
    _action = "The examples came in groups of {size:,} near-copies, and N counted them all."
    _reason = "The certificate needs independent examples"
    size: int = 5

    def __post_init__(self) -> None:
        whole_numbers("size", self.size, least=1)

    def sample(self, population: Population, n: int, seed: int) -> Sample:
        # The initial example is a group of its own.
        group = np.append(0, 1 + np.arange(n) // self.size)
        return population.sample_of(*population.draw_groups(group, np.random.default_rng(seed)))


@dataclass(frozen=True)
class BestOf(Flaw):
    """Learn `tries` times from one training set, and keep the best-looking certificate."""

    name, _title = "best", "Best of {tries:,}"
    _action = "Each trial tried {tries:,} {retry} and kept the best-looking certificate."
    _reason = "The certificate covers one try that was fixed beforehand"
    _repair = "At β/{tries:,} all of them hold together, so the guarantee is restored."
    tries: int = 50

    def __post_init__(self) -> None:
        whole_numbers("tries", self.tries, least=1)


FLAW = ChoiceField(
    name="flaw",
    label="Break an assumption",
    help="The same trials also run with nothing broken, for comparison.",
    default="none",
    options={
        "none": "None",
        Shifted.name: "Shifted test data",
        Grouped.name: "Dependent examples",
        BestOf.name: "Best of many tries",
    },
)
SHIFT = NumberField(
    name="shift",
    label="Size of the shift",
    help="After training, x₁ reads too high by this much, like a drifting sensor. The data are "
    "about 10 units wide.",
    default=Shifted.distance,
    low=0.0,
    high=10.0,
    stops=(0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0),
)
GROUP = NumberField(
    name="group",
    label="Near-copies in a group",
    help="The examples come in groups, like repeated readings of one patient, but N counts them "
    "all.",
    default=Grouped.size,
    low=1,
    high=100,
    stops=(1, 2, 3, 4, 5, 7, 10, 20, 50, 100),
)
TRIES = NumberField(
    name="best_of",
    label="Tries M",
    help="The learner tries this many times on one training set, and the best-looking certificate "
    "is kept.",
    default=BestOf.tries,
    low=1,
    high=200,
    stops=(1, 2, 5, 10, 20, 50, 100, 200),
)
CORRECTED = FlagField(
    name="corrected",
    label="Certify at β/M",
    help="Then all M certificates hold together, the best included.",
    default=False,
)


def read_flaw(read: Reader) -> Flaw | None:
    match read(FLAW):
        case Shifted.name:
            return Shifted(read(SHIFT))
        case Grouped.name:
            return Grouped(read(GROUP))
        case BestOf.name:
            return BestOf(read(TRIES))
    return None
