"""A drawn ball list against a learner that fits every label, as more labels are flipped."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from gemviz import limits
from gemviz.arrays import Floats
from gemviz.balls.classifier import Balls
from gemviz.data.sample import Sample
from gemviz.experiments.contenders import Contender
from gemviz.experiments.engine import Series
from gemviz.experiments.outcome import Outcome, Run
from gemviz.experiments.truth import Estimate, Truth
from gemviz.kernels import Kernel
from gemviz.learners.ball_list.candidates import KAPPA, TEMPERATURE, BallListRun, Candidates
from gemviz.learners.ball_list.certificate import BallListCertificate
from gemviz.learners.ball_list.learner import BallList, BallListFit
from gemviz.learners.contract import Fit, Learner
from gemviz.progress import Progress, quietly
from gemviz.settings import BETA, NOISE, SEED, DataSettings

FLIPS = replace(NOISE, name="flips")
LEVELS = (0.0, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)
# This key keeps the flips apart from whatever else is drawn with the same seed.
_FLIP_STREAM = (2**42,)


@lru_cache(maxsize=64)
def _flipped(sample: Sample, noise: float, seed: int) -> Sample:
    n_classes = len(sample.classes)
    if noise == 0 or n_classes < 2:
        return sample
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=_FLIP_STREAM))
    flips, others = rng.random((len(sample.labels), 2)).T
    shifts = (flips < noise) * (1 + others * (n_classes - 1)).astype(np.intp)
    population = sample.population.with_noise(noise) if sample.population else None
    return replace(sample, labels=(sample.labels + shifts) % n_classes, population=population)


@dataclass(frozen=True)
class NoisySamples:
    """One sample at any level of noise: the inputs stay, and more noise flips more labels.

    Generated data get exactly that noise, whatever `data` says. Real data, and a sample `edited`
    by hand, get it on top of the labels they have.
    """

    data: DataSettings
    edited: Sample | None = None

    @property
    def adds_noise(self) -> bool:
        return self.edited is not None or not self.data.dataset.generated

    def at(self, noise: float) -> Sample:
        noise = NOISE.checked(noise)
        if self.adds_noise:
            return _flipped(self.edited or self.data.sample(), noise, self.data.seed)
        return replace(self.data, noise=noise).sample()


@lru_cache(maxsize=64)
def _candidates(sample: Sample, kernel: Kernel, seed: int) -> Candidates:
    return Candidates.search(sample.X, sample.y, kernel, seed)


@lru_cache(maxsize=64)
def _draw(sample: Sample, learner: BallList, seed: int) -> tuple[BallListRun, Run]:
    limits.check_noisy_fit(learner.kernel, sample)
    drawn = _candidates(sample, learner.kernel, seed).draw(learner.temperature, learner.kappa)
    return drawn, Run(sample, learner, BallListFit(sample.training(seed), drawn))


@lru_cache(maxsize=128)
def true_risk(balls: Balls, sample: Sample) -> Estimate | None:
    """None for real data, whose distribution nobody knows."""
    return Truth.of(balls, sample.population).risk if sample.population else None


@dataclass(frozen=True, eq=False)
class Duel:
    """A drawn ball list and its rival on one sample.

    Fits are cached, so that another β, temperature or κ searches nothing again.
    """

    run: BallListRun
    ball_list: Outcome
    rival_learner: Learner

    @classmethod
    def of(
        cls,
        sample: Sample,
        rival: Learner,
        beta: float = BETA.default,
        seed: int = SEED.default,
        temperature: float = TEMPERATURE.default,
        kappa: float = KAPPA.default,
    ) -> "Duel":
        """A rival that could abstain gets no limit d, so that the two risks can be compared."""
        drawn, run = _draw(sample, BallList(temperature, kappa, kernel=rival.kernel), seed)
        unlimited = replace(rival, d=None) if rival.abstains else rival
        return cls(drawn, Outcome(run, run.learner, beta), unlimited)

    @property
    def sample(self) -> Sample:
        return self.ball_list.sample

    @property
    def beta(self) -> float:
        return self.ball_list.beta

    @cached_property
    def certificate(self) -> BallListCertificate:
        return self.run.evidence.certificate(self.beta)

    @cached_property
    def rival(self) -> Outcome:
        return Outcome.of(self.sample, self.rival_learner, self.beta)


@dataclass(frozen=True)
class NoiseSweep(Series):
    """The rival and the ball list, with a round at each of `levels`. All have the data's seed."""

    samples: NoisySamples
    rival: Learner
    temperature: float = TEMPERATURE.default
    kappa: float = KAPPA.default
    levels: tuple[float, ...] = LEVELS

    def __post_init__(self) -> None:
        vars(self).update(n=len(self.samples.at(0).y), seed=self.samples.data.seed)

    @cached_property
    def lineup(self) -> tuple[Contender, Contender]:
        ball_list = BallList(self.temperature, self.kappa, kernel=self.rival.kernel)
        return Contender(self.rival.title, self.rival), Contender("Ball list", ball_list)

    @property
    def rounds(self) -> int:
        return len(self.levels)

    def sample(self, seed: int) -> Sample:
        return self.samples.at(0)

    def seed_of(self, number: int) -> int:
        return self.seed

    def duel(self, noise: float, beta: float = BETA.default) -> Duel:
        sample = self.samples.at(noise)
        return Duel.of(sample, self.rival, beta, self.seed, self.temperature, self.kappa)

    def _outcome(self, number: int) -> Outcome:
        """Through the duel, whose fits the page's other views share."""
        duel = self.duel(self.levels[self.round_of(number)])
        return duel.ball_list if number % 2 else duel.rival

    def learn(self, number: int, progress: Progress = quietly) -> Fit:
        return self._outcome(number).fit

    def measure(self, number: int, fit: Fit) -> tuple[Estimate, ...]:
        risk = self._outcome(number).risk
        return (risk,) if risk else ()


def winning_ranges(noises: Floats, bounds: Floats) -> list[tuple[float, float, int]]:
    """The start, end and winner of each range of noise over which one row of `bounds` is lower.

    A range ends where the straight lines between two levels cross. The first row wins a tie.
    """
    lead = bounds[0] - bounds[1]
    winners = (lead > 0).astype(int)
    turns = np.flatnonzero(np.diff(winners))
    along = lead[turns] / (lead[turns] - lead[turns + 1])
    crossings = noises[turns] + along * np.diff(noises)[turns]
    ends = np.concatenate([noises[:1], crossings, noises[-1:]]).tolist()
    return list(zip(ends[:-1], ends[1:], winners[np.append(0, turns + 1)].tolist(), strict=True))
