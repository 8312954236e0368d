"""What a ball list costs, in nats: its description, and its errors.

This steers the search and sets the Gibbs weights. No certificate rests on it, since a posterior
may depend on the data in any way.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats
from gemviz.bounds.inversion import kl_inverse, log_size_prior
from gemviz.bounds.numerics import log_choose
from gemviz.special import logit, rel_entr

# The learner aims at this δ whatever is asked for later, so that a change of δ refits nothing.
_LOG_AIMED_DELTA = float(np.log(1e-4))
_HIGHEST_TARGET = 1 - 1e-9


@dataclass(frozen=True, eq=False)
class Price:
    """Of one list or of many."""

    n_rest: Floats
    error_rate: Floats
    description: Floats  # −ln P(i, σ)

    @classmethod
    def of(cls, n: int, size: ArrayLike, error_rate: ArrayLike, log_message: ArrayLike) -> "Price":
        description = log_choose(n, size) - log_size_prior(size) - np.asarray(log_message)
        return cls(n - np.asarray(size, dtype=float), np.asarray(error_rate, float), description)

    def best_bound(self) -> float:
        """The lowest classical bound among the lists, in its kl form."""
        budget = (self.description - _LOG_AIMED_DELTA) / self.n_rest
        return min(float(np.min(kl_inverse(self.error_rate, budget))), _HIGHEST_TARGET)

    def energy(self, target: float) -> Floats:
        """The description, less the evidence that the errors give for a risk below `target`.

        Weights in proportion to exp(−energy) give nearly the same bound whichever list is drawn.
        """
        rate = self.error_rate
        kl = rel_entr(rate, target) + rel_entr(1 - rate, 1 - target)
        return np.asarray(self.description - self.n_rest * kl * np.sign(target - rate))

    def nats_per_error(self, target: float) -> float:
        """How much one more error adds to the energy of a single list."""
        rate = (self.error_rate * self.n_rest + 0.5) / (self.n_rest + 1)
        return max(float(logit(target) - logit(rate)), float(self.n_rest**-0.5))
