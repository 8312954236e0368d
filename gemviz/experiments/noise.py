"""A drawn ball list against a learner that fits every label, as more labels are flipped."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from gemviz.arrays import Floats
from gemviz.balls.classifier import Balls
from gemviz.balls.pruning import suits_blocks
from gemviz.data.sample import Sample
from gemviz.errors import InputError
from gemviz.experiments.outcome import Outcome, Run
from gemviz.experiments.truth import Estimate, Truth
from gemviz.kernels import Kernel
from gemviz.learners.ball_list.candidates import KAPPA, TEMPERATURE, BallListRun, Candidates
from gemviz.learners.ball_list.certificate import BallListCertificate
from gemviz.learners.ball_list.learner import BallList, BallListFit
from gemviz.learners.contract import MOST_SCANNED_ROWS, Learner
from gemviz.settings import BETA, NOISE, SEED, DataSettings

FLIPS = replace(NOISE, name="flips")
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


def is_slow(kernel: Kernel, sample: Sample) -> bool:
    """Whether every example has to be measured for every ball."""
    return not suits_blocks(kernel.metric(2), kernel.embed(sample.points[:1]))


@lru_cache(maxsize=64)
def _candidates(sample: Sample, kernel: Kernel, seed: int) -> Candidates:
    return Candidates.search(sample.X, sample.y, kernel, seed)


@lru_cache(maxsize=64)
def _draw(sample: Sample, learner: BallList, seed: int) -> tuple[BallListRun, Run]:
    if len(sample.y) > MOST_SCANNED_ROWS and is_slow(learner.kernel, sample):
        raise InputError(
            "This kernel has to measure every example for every ball, and noise needs many balls, "
            f"so this page limits it to N = {MOST_SCANNED_ROWS:,}. Lower N, or use the library."
        )
    drawn = _candidates(sample, learner.kernel, seed).draw(learner.temperature, learner.kappa)
    return drawn, Run(sample, learner, BallListFit(sample.training(seed), drawn))


@lru_cache(maxsize=128)
def true_risk(balls: Balls, sample: Sample) -> Estimate | None:
    """None for real data, whose distribution nobody knows."""
    return Truth.of(balls, sample.population).risk if sample.population else None


@dataclass(frozen=True, eq=False)
class Duel:
    """Fits are cached, so that another β, temperature or κ searches nothing again."""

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


LEVELS = (0.0, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)


@dataclass(frozen=True)
class Stretch:
    """A range of noise over which one learner has the lower bound."""

    start: float
    end: float
    winner: int  # a place in `NoiseSweep.names`


@dataclass(frozen=True, eq=False)
class NoiseSweep:
    names: tuple[str, str]
    noises: Floats  # (levels,), increasing
    bounds: Floats  # (2, levels)
    risks: Floats | None  # likewise; None for real data
    standard_errors: Floats | None

    @classmethod
    def of(cls, duels: Mapping[float, Duel]) -> "NoiseSweep":
        """From the duel at each level of noise."""
        noises = sorted(duels)
        rival = [duels[noise].rival for noise in noises]
        ball_list = [duels[noise].ball_list for noise in noises]
        both = rival + ball_list
        bounds = np.reshape([one.certificate.upper for one in both], (2, -1))
        truths = [(one.risk.value, one.risk.standard_error) for one in both if one.risk]
        risks, errors = np.transpose(truths).reshape(2, 2, -1) if truths else (None, None)
        names = rival[0].learner.title, "Ball list"
        return cls(names, np.array(noises), bounds, risks, errors)

    @property
    def stretches(self) -> list[Stretch]:
        """Each ends where the straight lines between two levels cross. The first wins a tie."""
        lead = self.bounds[0] - self.bounds[1]
        winners = (lead > 0).astype(int)
        turns = np.flatnonzero(np.diff(winners))
        along = lead[turns] / (lead[turns] - lead[turns + 1])
        crossings = self.noises[turns] + along * np.diff(self.noises)[turns]
        ends = np.concatenate([self.noises[:1], crossings, self.noises[-1:]]).tolist()
        return list(map(Stretch, ends, ends[1:], winners[np.append(0, turns + 1)].tolist()))
