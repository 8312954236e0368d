"""How a ball list is written down, and rebuilt from its compression set and message alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gemviz.arrays import Floats, Ints
from gemviz.bounds.inversion import log_size_prior
from gemviz.kernels import Kernel
from gemviz.learners.balls import Balls


@dataclass(frozen=True)
class Message:
    """Places in the compression set: each ball's centre and edge, in order.

    `default` is the first example there that bears the default label. Naming the label by an
    example, and not among the classes, keeps the rest of the sample out of the reconstruction:
    the list of classes is itself read from the sample.
    """

    centres: tuple[int, ...]
    edges: tuple[int, ...]
    default: int


def log_message_prior(n_balls: ArrayLike, size: ArrayLike, n_labels: ArrayLike) -> Floats:
    """ln P(σ | i) = ln[p(L) · c^(−2L) / labels], for L balls named among c ≥ 1 examples.

    `n_labels` counts the different labels in the compression set.
    """
    return np.asarray(
        log_size_prior(n_balls) - 2 * np.multiply(n_balls, np.log(size)) - np.log(n_labels)
    )


def rebuild(kernel: Kernel, X: Floats, y: Ints, message: Message) -> Balls:
    """The reconstruction function. X and y hold the compression set and nothing else."""
    centres = [*message.centres, message.default]
    return Balls(kernel, X[centres], X[list(message.edges)], y[centres])
