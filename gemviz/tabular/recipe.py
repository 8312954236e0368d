"""Every choice that goes into certifying a table. The page and the command line both fill it in."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gemviz.errors import InputError
from gemviz.kernels import Linear
from gemviz.kernels.catalogue import KernelLike, as_kernel
from gemviz.learners.ball_list.candidates import KAPPA, TEMPERATURE
from gemviz.learners.catalogue import LEARNERS as CATALOGUE
from gemviz.learners.contract import Learner, check_d

BEST = "best"
LEARNERS = {name: kind.title for name, kind in CATALOGUE.items()} | {BEST: "Best of several"}
MOST_SET_ASIDE = 90
# The least. The race tries several larger shares.
RACE_SET_ASIDE = 10
# The fields that answer a question about one table, and so never carry over to another.
ANSWERS = (
    "one_per_clump",
    "one_per_run",
    "assume_independent",
    "keep_copies",
    "id",
    "not_id",
    "unlabelled",
)


@dataclass(frozen=True)
class Recipe:
    """What to predict, from what, and how.

    Attributes
    ----------
    label : a column's name or its number from 1; by default the last column.
    features : names or numbers; by default the other columns, less IDs and the like.
    one_class : predict this class against the rest.
    threshold : predict whether a numeric label is at least this.
    standardise : scale numbers by the mean and standard deviation of set-aside rows.
    set_aside : the percentage of rows to keep out of N, for trying settings on.
    seed : decides the set-aside rows, each group's row, the initial example and any draw.
    learner : a learner's name, or "best" for the lowest bound among several.
    kernel : a name, or an object from `gemviz.kernels`.
    d : the step limit; None for no limit.
    beta : the chance that the certificate is allowed to be wrong.
    temperature, kappa : as for `BallListClassifier`.
    group : a column whose equal values mark rows that belong together. One of each is used.
    settings : the learner's other settings, named as in a link, such as {"cost": 10}.

    The rest answer the questions that a doubtful table raises.

    one_per_clump : use one row of each clump of near-copies.
    one_per_run : use one row of each run of this many.
    assume_independent : vouch for rows that look dependent or, if none do, for copies.
    keep_copies : vouch for rows that look like copies.
    id, not_id : columns of whole numbers that are IDs, and so left out, or that are not.
    unlabelled : "drop" the rows without a label, or make them a "class".
    """

    label: str | None = None
    features: tuple[str, ...] | None = None
    one_class: str | None = None
    threshold: float | None = None
    standardise: bool = False
    set_aside: float = 0
    seed: int = 0
    learner: str = "gem"
    kernel: KernelLike = "linear"
    d: int | None = None
    beta: float = 1e-4
    temperature: float = TEMPERATURE.default
    kappa: float = KAPPA.default
    group: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict, hash=False)
    one_per_clump: bool = False
    one_per_run: int | None = None
    assume_independent: bool = False
    keep_copies: bool = False
    id: tuple[str, ...] = ()
    not_id: tuple[str, ...] = ()
    unlabelled: str | None = None

    def __post_init__(self) -> None:
        check_d(self.d)
        if not 0 < self.beta < 1:
            raise InputError(f"beta must lie between 0 and 1, not {self.beta}.")
        if not 0 <= self.set_aside <= MOST_SET_ASIDE:
            raise InputError(f"From 0 to {MOST_SET_ASIDE} per cent of the rows can be set aside.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1:,}.")
        if self.threshold is not None and not math.isfinite(self.threshold):
            raise InputError("The threshold must be a finite number.")
        if self.learner not in LEARNERS:
            raise InputError(f"The learner must be one of {', '.join(LEARNERS)}.")
        if self.one_per_run is not None and not 2 <= self.one_per_run < 2**31:
            raise InputError("A run has at least 2 rows, and no more than a table can have.")
        if self.unlabelled not in (None, "drop", "class"):
            raise InputError(f"unlabelled must be drop or class, not “{self.unlabelled}”.")
        for name in ("id", "not_id"):
            if isinstance(column := getattr(self, name), str):
                object.__setattr__(self, name, (column,))
        self._check_settings()

    @property
    def races(self) -> bool:
        """Whether several learners compete, so that there is no `chosen_learner`."""
        return self.learner == BEST

    @property
    def percent_aside(self) -> float:
        """A race needs rows to tune on, even if none were asked for."""
        return self.set_aside or (RACE_SET_ASIDE if self.races else 0)

    @property
    def learner_settings(self) -> dict[str, Any]:
        """The learner's settings that were given, whether as fields or in `settings`."""
        own = {name: getattr(self, name) for name in ("d", "temperature", "kappa")}
        given = {name: value for name, value in own.items() if value != getattr(Recipe, name)}
        return given | dict(self.settings)

    def chosen_learner(self) -> Learner:
        return CATALOGUE[self.learner](kernel=as_kernel(self.kernel), **self.learner_settings)

    def _check_settings(self) -> None:
        if self.races and as_kernel(self.kernel) != Linear():
            raise InputError(f"The learner {BEST} chooses its own kernels, so it takes none.")
        for name in self.learner_settings:
            owners = [
                learner
                for learner, kind in CATALOGUE.items()
                if name in (setting.name for setting in kind.settings)
            ]
            if not owners:
                raise InputError(f"No learner has a setting “{name}”.")
            if self.learner not in owners:
                raise InputError(
                    f"{name} is a setting of {' and '.join(owners)}, not of {self.learner}."
                )
