"""The special functions that GEM's pictures need. In the browser, live/special.py replaces this."""

from scipy.special import (
    betainc,
    betaincc,
    expit,
    gammaln,
    log_expit,
    log_softmax,
    logit,
    ndtri,
    rel_entr,
    softmax,
    xlog1py,
    xlogy,
)

__all__ = [
    "betainc",
    "betaincc",
    "expit",
    "gammaln",
    "log_expit",
    "log_softmax",
    "logit",
    "ndtri",
    "rel_entr",
    "softmax",
    "xlog1py",
    "xlogy",
]
