"""The ball list's posterior: how its lists vote, and the bounds that follow from it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gemviz.arrays import Flags, Floats, Ints
from gemviz.balls.classifier import Balls
from gemviz.bounds.hammer import hammer_cost, log_delta
from gemviz.bounds.inversion import binomial_tail_inverse, compression_bound, holdout_bound
from gemviz.data.sample import Population, Sample
from gemviz.experiments.noise import Duel, true_risk
from gemviz.experiments.truth import Estimate, fresh_inputs, mean_over_inputs
from gemviz.learners.ball_list.candidates import BallListRun, Candidates
from gemviz.learners.ball_list.certificate import BallListEvidence

_MAP_SIDE = 208
_HOPELESS = 1e-4
_TEST_INPUTS = 50_000
THIS_DRAW, AVERAGE, OTHER = (
    "The list that was drawn",
    "A fresh draw each time",
    "Another classifier",
)
TEST_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class VoteMap:
    """The votes of the posterior's lists on a grid over the plane."""

    xs: Floats
    ys: Floats
    shares: Floats  # (classes, ys, xs): the chance that a draw gives that label there


@lru_cache(maxsize=8)
def vote_map(run: BallListRun, sample: Sample, side: int = _MAP_SIDE) -> VoteMap:
    window, steps = sample.window, (np.arange(side) + 0.5) / side
    xs = window.left + steps * (window.right - window.left)
    ys = window.bottom + steps * (window.top - window.bottom)
    places = np.column_stack([np.tile(xs, side), np.repeat(ys, side)])
    votes = run.candidates.votes(run.posterior.rescaled, places, len(sample.classes))
    return VoteMap(xs, ys, votes.reshape(-1, side, side))


@lru_cache(maxsize=32)
def gibbs_risk(run: BallListRun, population: Population) -> Estimate:
    """The true risk averaged over Q, which Theorem 8 bounds."""
    X = fresh_inputs(population.with_test_points(_TEST_INPUTS))
    votes = run.candidates.votes(run.posterior.weights, X, len(population.classes))
    return mean_over_inputs(1 - (votes.T * population.chances(X)).sum(axis=1))


@dataclass(frozen=True, eq=False)
class CandidateGroups:
    """The candidates, with those of one size and one count of errors taken together."""

    sizes: Ints
    errors: Ints
    counts: Ints
    chances: Floats  # of being drawn
    drawn: int  # the group of the list that was

    @classmethod
    def of(cls, run: BallListRun) -> "CandidateGroups":
        posterior = run.posterior
        pairs = np.column_stack([posterior.sizes, posterior.errors])
        different, groups = np.unique(pairs, axis=0, return_inverse=True)
        sizes, errors = different.T
        chances = np.bincount(groups, posterior.rescaled).astype(float)
        return cls(sizes, errors, np.bincount(groups), chances, int(groups[run.chosen]))

    @property
    def contending(self) -> Flags:
        """The groups with a chance of at least 1 in 10,000, and the drawn one."""
        return np.asarray((self.chances >= _HOPELESS) | (np.arange(len(self.sizes)) == self.drawn))


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Theorem 5's bound in steps: the training errors, and then one cost at a time.

    The bound is not linear in the costs, so each step's share depends on this order.
    """

    names: list[str]
    nats: list[float | None]  # None for the training errors, which are no cost in nats
    totals: list[float]  # the bound after each step

    @classmethod
    def of(cls, evidence: BallListEvidence, beta: float) -> "Breakdown":
        confidence, ratio = -float(log_delta(beta)), max(evidence.log_ratio, 0.0)
        whole = float(hammer_cost(ratio, evidence.kappa, beta))
        costs = {
            "Choice of examples": evidence.log_message - evidence.log_prior,
            "Message": abs(evidence.log_message),
            "Confidence": confidence,
            "Price of randomising": whole - confidence - ratio,
            "Gain from randomising": ratio + evidence.log_prior,
        }
        levels = -np.cumsum(list(costs.values()))
        bounds = binomial_tail_inverse(evidence.n_rest, evidence.errors, levels).tolist()
        totals = [evidence.errors / evidence.n_rest, *bounds]
        return cls(["Training errors", *costs], [None, *costs.values()], totals)

    @property
    def classical(self) -> float:
        """The total before randomising, which is the classical bound of the same list."""
        return self.totals[-3]

    @property
    def bound(self) -> float:
        return self.totals[-1]


@dataclass(frozen=True)
class NoiseBound:
    """One upper bound, beside the true risk that it speaks of."""

    name: str
    subject: str  # whose risk it bounds
    upper: float
    risk: Estimate | None


@lru_cache(maxsize=16)
def _held_out(whole: Candidates, n_test: int) -> tuple[Balls, int]:
    """The best list found without the last `n_test` rows, and its errors on them."""
    X, y = whole.X, whole.lists.y
    candidates = Candidates.search(X[:-n_test], y[:-n_test], whole.kernel, whole.seed)
    balls = candidates.balls(int(candidates.energies.argmin()))
    return balls, int(np.sum(balls.predict(X[-n_test:]) != y[-n_test:]))


def _other_classifiers(duel: Duel) -> list[NoiseBound]:
    sample, beta, rival = duel.sample, duel.beta, duel.rival
    candidates, posterior = duel.run.candidates, duel.run.posterior
    n = posterior.n
    # The classical bound holds for all lists at once, so the best may be picked.
    uppers = compression_bound(n, posterior.sizes, posterior.errors, beta, posterior.log_messages)
    best = true_risk(candidates.balls(int(uppers.argmin())), sample)
    statements = [NoiseBound("Best list, not drawn", OTHER, float(uppers.min()), best)]
    if n - (n_test := round(TEST_SHARE * n)) >= 2:
        balls, errors = _held_out(candidates, n_test)
        upper = holdout_bound(n_test, errors, beta)
        name = f"List tested on {TEST_SHARE:.0%} held out"
        statements.append(NoiseBound(name, OTHER, upper, true_risk(balls, sample)))
    return [
        *statements,
        NoiseBound(rival.learner.title, OTHER, rival.certificate.upper, rival.risk),
    ]


def all_statements(duel: Duel) -> list[NoiseBound]:
    """Shah's bounds and the baselines, each at its own β. Rows must be in random order."""
    bounds, drawn = duel.certificate.bounds, duel.ball_list.risk
    population = duel.sample.population
    average = gibbs_risk(duel.run, population) if population else None
    return [
        NoiseBound("Drawn list, exact tail (Theorem 5)", THIS_DRAW, bounds.theorem_5, drawn),
        NoiseBound("Drawn list, looser tail (Theorem 4)", THIS_DRAW, bounds.theorem_4, drawn),
        NoiseBound("Drawn list, by formula (Corollary 6)", THIS_DRAW, bounds.corollary_6, drawn),
        NoiseBound("Drawn list, ignoring the draw", THIS_DRAW, bounds.classical, drawn),
        NoiseBound("Average of all draws (Theorem 8)", AVERAGE, bounds.theorem_8, average),
        NoiseBound(
            "Average of all draws (Laviolette–Marchand)",
            AVERAGE,
            bounds.laviolette_marchand,
            average,
        ),
        *_other_classifiers(duel),
    ]
