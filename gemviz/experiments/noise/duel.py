"""One drawn ball list against a learner that fits every label, on the same examples."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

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
from gemviz.settings import BETA, SEED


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
