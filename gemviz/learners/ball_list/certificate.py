"""What a drawn ball list guarantees."""

from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from gemviz.arrays import Floats
from gemviz.bounds.arguments import probabilities
from gemviz.bounds.posterior import Draw, ShahBounds, checked_kappa, hammer_binomial_bound
from gemviz.formatting import confidence, percent
from gemviz.learners.certificate import Bound, Certificate


@dataclass(frozen=True, kw_only=True)
class BallListCertificate(Certificate):
    """With confidence 1 − β over the sample and the draw, the risk is at most `upper`.

    Attributes
    ----------
    k : the size of the compression set.
    lower : always None.
    upper : Shah's Theorem 5.
    errors : the wrong labels among the n − k examples outside the compression set.
    bounds : his other bounds and the baselines, each at its own 1 − β.
    """

    errors: int
    kappa: float
    bounds: ShahBounds

    @property
    def claim(self) -> str:
        return (
            f"With confidence {confidence(self.beta)} over the sample and the draw, this "
            f"classifier gives a wrong label to at most {percent(self.upper)} of new examples."
        )


@dataclass(frozen=True)
class BallListEvidence(Draw):
    """The plain numbers from which a certificate follows, at any β."""

    kappa: float

    withheld = "Shah's theorems bound the risk from above only."
    may_abstain = False

    def __post_init__(self) -> None:
        super().__post_init__()
        checked_kappa(self.kappa)

    @classmethod
    def of(cls, draw: Draw, kappa: float) -> "BallListEvidence":
        return cls(**asdict(draw), kappa=float(checked_kappa(kappa)))

    @classmethod
    def solve_together(cls, many: Sequence[Self], beta: float, statement: int) -> Floats:
        """A quick `bounds_of_each`. A list never abstains, and has no bounds by class."""
        size, n, errors, log_ratio, kappa = np.transpose(
            [(each.size, each.n, each.errors, each.log_ratio, each.kappa) for each in many]
        )
        upper = hammer_binomial_bound(n - size, errors, log_ratio, kappa, beta)
        return np.array([size, n, np.full(len(n), np.nan), upper])

    def certificate(self, beta: float, classes: Sequence[Hashable] = ()) -> BallListCertificate:
        probabilities("beta", beta)
        bounds = self.bounds(self.kappa, beta)
        risk = Bound(self.size, self.n, None, bounds.theorem_5)
        return BallListCertificate(
            **vars(risk),
            beta=float(beta),
            withheld=self.withheld,
            d=None,
            a_priori=None,
            wrong_or_abstains=risk,
            per_class={},
            per_class_wrong_or_abstains={},
            errors=self.errors,
            kappa=self.kappa,
            bounds=bounds,
        )
