"""The randomised ball list as a scikit-learn classifier."""

from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gemviz.kernels.catalogue import KernelLike, KernelParameters, as_kernel
from gemviz.learners.ball_list.candidates import KAPPA, TEMPERATURE
from gemviz.learners.ball_list.certificate import BallListCertificate
from gemviz.learners.ball_list.learner import BallList, BallListFit
from gemviz.learners.estimator import CertifiedClassifier
from gemviz.learners.transformer import SET_ASIDE


class BallListClassifier(KernelParameters, CertifiedClassifier):
    """A short list of balls that may make training errors, certified by Shah's Theorem 5.

    `fit` searches for good lists, gives them Gibbs weights and draws one. The first ball that
    contains a point labels it, and a default label covers the rest, so it never abstains.

    Parameters
    ----------
    kernel : a name, an object from `gemviz.kernels`, or a function K(X, Y).
    temperature : how widely the weights are spread; near 0 the best list found is always drawn.
    kappa : κ in the bound (Shah's k). Fix it before seeing the data.
    random_state : seeds the search and the draw. The certificate holds for one draw: trying
        several seeds or temperatures and keeping the best voids it.
    transformer, set_aside : as for GEMClassifier, with `transformer_` and `set_aside_rows_`.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    compression_ : array of shape (k,), the rows of X that the drawn list is built from.
    n_balls_ : the length of the drawn list.
    posterior_ : the `gemviz.bounds.Posterior` that it was drawn from.

    Examples
    --------
    >>> X = np.linspace(-2, 2, 200)[:, None]
    >>> model = BallListClassifier().fit(X, np.where(abs(X[:, 0]) < 1, "in", "out"))
    >>> model.n_balls_, model.predict([[0.2], [1.7]]).tolist()
    (1, ['in', 'out'])
    """

    _fit: BallListFit

    def __init__(
        self,
        kernel: KernelLike = "linear",
        temperature: float = TEMPERATURE.default,
        kappa: float = KAPPA.default,
        random_state: int | np.random.RandomState | None = 0,
        *,
        transformer: Any = None,
        set_aside: float = SET_ASIDE,
    ) -> None:
        self.kernel = kernel
        self.temperature = temperature
        self.kappa = kappa
        self.random_state = random_state
        self.transformer = transformer
        self.set_aside = set_aside

    def _make_learner(self) -> BallList:
        return BallList(self.temperature, self.kappa, kernel=as_kernel(self.kernel))

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit X, shape (n, features), and y, shape (n,)."""
        self._fit_inputs(X, y)
        return self

    def _describe_fit(self, classes: NDArray[Any]) -> None:
        self.n_balls_, self.posterior_ = len(self._fit.classifier.edges), self._fit.run.posterior

    def certificate(
        self, beta: float = 1e-4, *, assume_independent: bool = False
    ) -> BallListCertificate:
        """What holds with confidence 1 − `beta` over the draw and independently drawn rows."""
        certificate = super().certificate(beta, assume_independent=assume_independent)
        return cast(BallListCertificate, certificate)
