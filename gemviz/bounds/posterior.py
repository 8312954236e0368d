"""Shah's bounds: a posterior over sample-compressed classifiers, and what it certifies.

The three `hammer_` bounds are for one classifier drawn from the rescaled posterior Q̄. They take
the same arguments, which broadcast:

    n_rest     r, the number of examples outside the compression set
    n_errors   j, the errors among those r
    log_ratio  ln(Q̄/P) of the classifier that was drawn
    kappa      κ > 0, the paper's k, fixed before seeing the data
    delta      the chance, over the sample and the draw together, that the bound fails
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats, Ints
from gemviz.bounds.arguments import error_counts, float_or_array, numbers_between, whole_numbers
from gemviz.bounds.inversion import (
    binomial_tail_inverse,
    kl_inverse,
    log_prior,
)
from gemviz.bounds.numerics import log_choose
from gemviz.errors import InputError
from gemviz.special import log_softmax

_SMALLEST, _LARGEST = np.finfo(float).smallest_subnormal, np.finfo(float).max


def log_delta(delta: ArrayLike) -> Floats:
    return np.log(numbers_between("delta", delta, _SMALLEST, 1, "above 0 and at most 1"))


def checked_kappa(kappa: ArrayLike) -> Floats:
    return numbers_between("kappa", kappa, _SMALLEST, _LARGEST, "a finite number above 0")


def hammer_cost(log_ratio: ArrayLike, kappa: ArrayLike, delta: ArrayLike) -> Floats:
    """A = ln((κ + 1)/δ) + (1 + 1/κ)·max(0, ln(Q̄/P)).

    The paper prints Theorem 5 and Corollary 6 without the maximum, but Occam's Hammer needs it.
    """
    ratio = np.maximum(numbers_between("log_ratio", log_ratio, -np.inf, np.inf, "a number"), 0)
    kappas = checked_kappa(kappa)
    return np.asarray(np.log1p(kappas) - log_delta(delta) + ratio + ratio / kappas)


def hammer_kl_bound(
    n_rest: ArrayLike, n_errors: ArrayLike, log_ratio: ArrayLike, kappa: ArrayLike, delta: ArrayLike
) -> Any:
    """Theorem 4: the largest risk R with kl(j/r ‖ R) ≤ A/r.

    >>> round(hammer_kl_bound(498, 63, 15.0, 499, 1e-4), 4)
    0.2704
    """
    rest, errors = error_counts(n_rest, n_errors)
    seen = np.maximum(rest, 1)
    rate = np.where(rest > 0, errors / seen, 1.0)
    return kl_inverse(rate, hammer_cost(log_ratio, kappa, delta) / seen)


def hammer_binomial_bound(
    n_rest: ArrayLike, n_errors: ArrayLike, log_ratio: ArrayLike, kappa: ArrayLike, delta: ArrayLike
) -> Any:
    """Theorem 5, the tightest of the three: the largest R with P{Bin(r, R) ≤ j} ≥ exp(−A).

    >>> round(hammer_binomial_bound(498, 63, 15.0, 499, 1e-4), 4)
    0.2637
    """
    return binomial_tail_inverse(n_rest, n_errors, -hammer_cost(log_ratio, kappa, delta))


def hammer_explicit_bound(
    n_rest: ArrayLike, n_errors: ArrayLike, log_ratio: ArrayLike, kappa: ArrayLike, delta: ArrayLike
) -> Any:
    """Corollary 6: 1 − exp(−(ln C(r, j) + A) / (r − j)).

    >>> round(hammer_explicit_bound(498, 63, 15.0, 499, 1e-4), 4)
    0.3922
    """
    rest, errors = error_counts(n_rest, n_errors)
    nats = log_choose(rest, errors) + hammer_cost(log_ratio, kappa, delta)
    return float_or_array(
        np.where(errors < rest, -np.expm1(-nats / np.maximum(rest - errors, 1)), 1.0)
    )


@dataclass(frozen=True)
class ShahBounds:
    """Upper bounds on a risk. Each holds at its own 1 − δ, so the smallest of them does not."""

    # On the classifier that was drawn.
    theorem_4: float
    theorem_5: float
    corollary_6: float
    classical: float
    # On the Gibbs classifier: the risk averaged over draws from Q.
    theorem_8: float
    laviolette_marchand: float


@dataclass(frozen=True)
class Draw:
    """The plain numbers from which the bounds follow, for one draw and for its posterior."""

    n: int
    size: int
    errors: int  # among the n − size examples outside the compression set
    log_message: float  # ln P(σ | i)
    log_weight: float  # ln Q̄(i, σ)
    gibbs_error: float  # R_S(G_Q)
    divergence: float  # KL(Q̄ ‖ P)
    mean_size: float  # d̄

    def __post_init__(self) -> None:
        whole_numbers("n", self.n, least=2)
        whole_numbers("size", self.size)
        numbers_between("size", self.size, 0, self.n - 1)
        error_counts(self.n - self.size, self.errors)
        for name in ("log_message", "log_weight"):
            numbers_between(name, getattr(self, name), -1e300, 0)
        numbers_between("gibbs_error", self.gibbs_error, 0, 1)
        numbers_between("divergence", self.divergence, 0, 1e300)
        numbers_between("mean_size", self.mean_size, 0, self.n - 1)

    @property
    def n_rest(self) -> int:
        return self.n - self.size

    @property
    def log_prior(self) -> float:
        return float(log_prior(self.n, self.size, self.log_message))

    @property
    def log_ratio(self) -> float:
        return self.log_weight - self.log_prior

    def bounds(self, kappa: float, delta: float) -> ShahBounds:
        hammer = (self.n_rest, self.errors, self.log_ratio, kappa, delta)
        m, level = self.n, float(log_delta(delta))
        theorem_8 = (1 + 1 / (m - 1)) * self.divergence + 1 / (2 * (m - 1)) + np.log(m) + 3.5
        nats = np.array([theorem_8, self.divergence + np.log(m + 1)]) - level
        return ShahBounds(
            hammer_kl_bound(*hammer),
            hammer_binomial_bound(*hammer),
            hammer_explicit_bound(*hammer),
            binomial_tail_inverse(self.n_rest, self.errors, level + self.log_prior),
            *kl_inverse(self.gibbs_error, nats / (m - self.mean_size)).tolist(),
        )


@dataclass(frozen=True, eq=False)
class Posterior:
    """Weights Q on candidates (i, σ), all different, built from one sample of `n` examples.

    >>> posterior = Posterior.of(
    ...     500, sizes=[2, 2, 4], errors=[60, 62, 55], log_messages=-4.0, weights=[2, 1, 1]
    ... )
    >>> chosen = posterior.choose(np.random.default_rng(1))
    >>> chosen, round(posterior.drawn(chosen).bounds(kappa=30, delta=1e-4).theorem_5, 3)
    (1, 0.261)
    """

    n: int
    sizes: Ints
    errors: Ints
    log_messages: Floats
    log_weights: Floats  # ln Q

    @classmethod
    def of(
        cls,
        n: int,
        sizes: ArrayLike,
        errors: ArrayLike,
        log_messages: ArrayLike,
        weights: ArrayLike,
    ) -> "Posterior":
        """For each candidate: the size of its compression set, its errors on the other examples,
        ln P(σ | i), and a weight on any scale, which may depend on the data in any way.

        The message probabilities may depend on the compression set but on no other example, and
        for each compression set must add up to at most 1.
        """
        whole_numbers("n", n, least=2)
        columns = (
            np.atleast_1d(whole_numbers("sizes", sizes)),
            whole_numbers("errors", errors),
            numbers_between("log_messages", log_messages, -1e300, 0, "finite and at most 0"),
            numbers_between("weights", weights, 0, np.finfo(float).max, "finite and at least 0"),
        )
        try:
            counts, wrong, messages, shares = np.broadcast_arrays(*columns)
        except ValueError:
            raise InputError("sizes, errors, log_messages and weights differ in length.") from None
        if counts.ndim != 1 or not shares.any():
            raise InputError("A posterior needs a flat list of candidates, one with some weight.")
        if (counts >= n).any():
            raise InputError("A compression set must leave some example to count errors on.")
        error_counts(n - counts, wrong)
        with np.errstate(divide="ignore"):
            log_weights = log_softmax(np.log(shares))
        return cls(int(n), counts.astype(np.intp), wrong.astype(np.intp), messages, log_weights)

    @property
    def weights(self) -> Floats:
        """Q, which defines the Gibbs classifier."""
        return np.exp(self.log_weights)

    @cached_property
    def log_rescaled(self) -> Floats:
        """ln Q̄, where Q̄ ∝ Q / (n − size) (Definition 2). Draws come from this."""
        return np.asarray(log_softmax(self.log_weights - np.log(self.n - self.sizes)))

    @property
    def rescaled(self) -> Floats:
        return np.exp(self.log_rescaled)

    @cached_property
    def log_priors(self) -> Floats:
        """ln P (equation 1)."""
        return np.asarray(log_prior(self.n, self.sizes, self.log_messages))

    @property
    def divergence(self) -> float:
        """KL(Q̄ ‖ P)."""
        possible = np.isfinite(self.log_rescaled)
        ratios = (self.log_rescaled - self.log_priors)[possible]
        return max(float(self.rescaled[possible] @ ratios), 0.0)

    @property
    def effective_count(self) -> float:
        """The number of equally likely candidates that would be as widely spread as Q̄."""
        possible = np.isfinite(self.log_rescaled)
        return float(np.exp(-self.rescaled[possible] @ self.log_rescaled[possible]))

    def choose(self, rng: np.random.Generator) -> int:
        """The number of a candidate drawn from Q̄. Nothing else may have used `rng`'s stream."""
        return int(rng.choice(len(self.sizes), p=self.rescaled))

    def drawn(self, chosen: int) -> Draw:
        """The numbers behind the bounds, given that `choose` gave `chosen`."""
        return Draw(
            n=self.n,
            size=int(self.sizes[chosen]),
            errors=int(self.errors[chosen]),
            log_message=float(self.log_messages[chosen]),
            log_weight=float(self.log_rescaled[chosen]),
            gibbs_error=min(float(self.weights @ (self.errors / (self.n - self.sizes))), 1.0),
            divergence=self.divergence,
            mean_size=min(float(self.rescaled @ self.sizes), self.n - 1.0),
        )
