"""Risk bounds, as functions of plain numbers."""

from gemviz.bounds.inversion import (
    binomial_tail_inverse,
    compression_bound,
    holdout_bound,
    kl_inverse,
)
from gemviz.bounds.posterior import (
    Posterior,
    hammer_binomial_bound,
    hammer_explicit_bound,
    hammer_kl_bound,
)
from gemviz.bounds.scenario import examples_needed, largest_d, risk_interval, risk_upper_bound

__all__ = [
    "Posterior",
    "binomial_tail_inverse",
    "compression_bound",
    "examples_needed",
    "hammer_binomial_bound",
    "hammer_explicit_bound",
    "hammer_kl_bound",
    "holdout_bound",
    "kl_inverse",
    "largest_d",
    "risk_interval",
    "risk_upper_bound",
]
