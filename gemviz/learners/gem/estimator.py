"""GEM as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gemviz.arrays import Floats
from gemviz.kernels.catalogue import KernelLike, KernelParameters, as_kernel
from gemviz.kernels.inputs import values_of
from gemviz.learners.estimator import GIVEN, CertifiedClassifier
from gemviz.learners.gem.learner import GEM, GEMFit
from gemviz.learners.labels import abstain_label_for, with_abstention
from gemviz.learners.transformer import SET_ASIDE


class GEMClassifier(KernelParameters, CertifiedClassifier):
    """The Guaranteed Error Machine of Garatti and Campi, section III.

    Parameters
    ----------
    kernel : a name, an object from `gemviz.kernels`, or a function K(X, Y). With a function or a
        text kernel, X may be a list of anything, and a function then gets two lists.
    d : the most steps to take, or None for no limit. Where its balls end, GEM abstains.
    abstain_label : what `predict` gives for an abstention; it cannot be a class. The default is
        "abstain" for text labels, 0 for the labels −1 and 1, and otherwise −999,999,999.
    random_state : picks the initial example, and any rows to set aside.
    transformer : a scaler, a projection or a `Pipeline` of them, which gets X as it came. It is
        fitted on rows set aside at random, which N does not count.
    set_aside : the share of the rows to fit `transformer` on, if there is one.

    Attributes
    ----------
    classes_ : array of shape (n_classes,)
    compression_ : array of shape (k,), the compression set's row numbers in X, in order.
    initial_row_ : the row taken as the initial example, or None if the caller gave one.
    set_aside_rows_ : the rows of X that are outside N.
    transformer_ : the fitted copy of `transformer`, or None. The balls lie in its output space.
    abstain_label_ : the label in use for abstentions.
    centres_ : a row or an object for each ball. The first ball that holds a point labels it.
    radii_ : array of shape (n_balls,), in the kernel's feature space. The last may be infinite.
    ball_labels_ : array of shape (n_balls,)

    Examples
    --------
    >>> gem = GEMClassifier().fit([[1.0], [2.5], [7.0]], ["a", "b", "b"], initial=([0.0], "a"))
    >>> gem.compression_.tolist(), gem.predict([[-1.0], [4.0]]).tolist()
    ([1], ['a', 'b'])
    >>> gem.centres_.tolist(), gem.radii_.tolist(), gem.ball_labels_.tolist()
    ([[0.0], [2.5]], [2.5, inf], ['a', 'b'])
    """

    _fit: GEMFit
    centres_: Floats
    radii_: Floats

    def __init__(
        self,
        kernel: KernelLike = "linear",
        d: int | None = None,
        abstain_label: object = None,
        random_state: int | np.random.RandomState | None = 0,
        *,
        transformer: Any = None,
        set_aside: float = SET_ASIDE,
    ) -> None:
        self.kernel = kernel
        self.d = d
        self.abstain_label = abstain_label
        self.random_state = random_state
        self.transformer = transformer
        self.set_aside = set_aside

    def _make_learner(self) -> GEM:
        return GEM(kernel=as_kernel(self.kernel), d=self.d)

    def fit(self, X: ArrayLike, y: ArrayLike, initial: tuple[ArrayLike, Any] | None = None) -> Self:
        """Fit X, shape (n, features) or a list of n objects, and y, shape (n,).

        `initial` is an extra observation (x, label) to start from. It must be chosen without
        looking at X. Without it a random row is set aside, and the certificate counts n − 1.
        """
        self._fit_inputs(X, y, initial)
        return self

    def _describe_fit(self, classes: NDArray[Any]) -> None:
        balls = self._fit.classifier
        self.abstain_label_ = abstain_label_for(classes, self.abstain_label)
        self.initial_row_ = None if self._rows[0] == GIVEN else int(self._rows[0])
        self.centres_, self.radii_ = balls.centres.copy(), balls.radii
        if self._on_objects:
            self.centres_ = np.fromiter(values_of(balls.centres), object)
        self.ball_labels_ = classes[balls.labels]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of the first ball that contains each row, or `abstain_label_`."""
        numbers = self._class_numbers(X)
        if self._fit.classifier.covers_everything:
            return np.asarray(self.classes_[numbers])
        return np.asarray(with_abstention(self.classes_, self.abstain_label_)[numbers])
