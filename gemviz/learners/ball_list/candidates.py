"""The randomised ball list: search, weigh, draw once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.bounds.posterior import Posterior
from gemviz.errors import InputError
from gemviz.fields import NumberField
from gemviz.kernels import Kernel
from gemviz.kernels.base import embed, embed_where_defined, require_number
from gemviz.learners.ball_list.certificate import BallListEvidence
from gemviz.learners.ball_list.lists import Lists, rebuild
from gemviz.learners.ball_list.price import Price
from gemviz.learners.ball_list.search import search_lists
from gemviz.learners.balls import Balls
from gemviz.progress import Progress, part

TEMPERATURE = NumberField(
    "temperature",
    "Temperature",
    "How widely the draw is spread. Near 0 it always takes the best list found; when high, it "
    "takes poor lists too. Near 1 the bound is usually lowest.",
    1.0,
    0.01,
    100.0,
    (0.01, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0, 30.0, 100.0),
)
KAPPA = NumberField(
    "kappa",
    "Trade-off κ",
    "The bound pays ln(κ + 1), and a share 1/κ on top of the list's description. A larger κ suits "
    "longer lists. Fix it before you see the data.",
    30.0,
    0.01,
    1e6,
    (0.1, 0.3, 1.0, 3.0, 10.0, 20.0, 30.0, 50.0, 100.0, 300.0, 1000.0, 10_000.0),
)

# These keys keep both streams apart from each other, and from a sample made with the same seed.
_SEARCH_STREAM, _DRAW_STREAM = (2**41, 0), (2**41, 1)
# Lists this much lighter than the heaviest are left out of a vote; no bound uses votes.
_NEGLIGIBLE = 1e-8


def _stream(seed: int, key: tuple[int, int]) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


@dataclass(frozen=True, eq=False)
class Candidates:
    """The lists that the search found. They depend on neither the temperature nor κ."""

    kernel: Kernel
    X: Floats
    lists: Lists
    errors: Ints  # of each list, outside its compression set
    seed: int

    @classmethod
    def search(
        cls, X: Floats, y: Ints, kernel: Kernel, seed: int, progress: Progress | None = None
    ) -> "Candidates":
        if len(y) < 2:
            raise InputError(
                "A ball list needs at least 2 examples: one to name a label, and one to test it."
            )
        kernel.check(X)
        report = progress or (lambda _: None)
        rng = _stream(seed, _SEARCH_STREAM)
        metric, points = kernel.metric(X.shape[1]), embed(kernel, X)
        lists = Lists.merged(search_lists(metric, points, y, rng, part(report, 0, 2)), y)
        errors = lists.count_errors(metric, points, part(report, 1, 2))
        report(1.0)
        return cls(kernel, X, lists, errors, seed)

    def balls(self, number: int) -> Balls:
        """One candidate as a classifier. Its last ball is infinite and gives the default label."""
        rows = self.lists.compression(number)
        return rebuild(self.kernel, self.X[rows], self.lists.y[rows], self.lists.message(number))

    @cached_property
    def energies(self) -> Floats:
        """Each list's cost in nats, above the cheapest."""
        n, sizes = len(self.X), self.lists.sizes
        price = Price.of(n, sizes, self.errors / (n - sizes), self.lists.log_messages)
        energies = price.energy(price.best_bound())
        return np.asarray(energies - energies.min())

    def votes(self, weights: Floats, X: Floats, n_classes: int) -> Floats:
        """Shape (classes, rows of X): the share of `weights` whose lists give each label.

        Where the kernel is undefined, no list votes.
        """
        heard = np.flatnonzero(weights > _NEGLIGIBLE * weights.max())
        metric, points = self.kernel.metric(X.shape[1]), embed(self.kernel, self.X)
        inputs, defined = embed_where_defined(self.kernel, X)
        inputs[:, ~defined] = points[:, :1]
        shares = weights[heard] / weights[heard].sum()
        votes = self.lists.only(heard).count_votes(metric, points, inputs, shares, n_classes)
        return np.asarray(votes * defined)

    def draw(self, temperature: float, kappa: float) -> "BallListRun":
        """One draw from the rescaled Gibbs posterior, where Q ∝ exp(−energy / temperature)."""
        require_number("temperature", temperature, 0, above=True)
        with np.errstate(over="ignore"):
            weights = np.exp(-self.energies / temperature)
        posterior = Posterior.of(
            len(self.X), self.lists.sizes, self.errors, self.lists.log_messages, weights
        )
        chosen = posterior.choose(_stream(self.seed, _DRAW_STREAM))
        evidence = BallListEvidence.of(posterior.drawn(chosen), kappa)
        return BallListRun(self.balls(chosen), evidence, self, posterior, chosen)


@dataclass(frozen=True, eq=False)
class BallListRun:
    """`balls` and `evidence` are all that prediction and the certificate need."""

    balls: Balls
    evidence: BallListEvidence
    candidates: Candidates
    posterior: Posterior
    chosen: int

    @property
    def compression(self) -> Ints:
        return self.candidates.lists.compression(self.chosen)
