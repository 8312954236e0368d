"""Whether the repeated rows of a sample are copies, or only what coarse features give by chance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gemviz.arrays import Floats, Ints

_TOLERATED_SHARE = 1 / 20
_FAR_BEYOND = 3
_FEWEST = 4
_MOST_ODDS = 4
_MOST_PROBES, _FEWEST_PROBES, _MOST_COMPARISONS = 200, 8, 20_000_000


@dataclass(frozen=True, eq=False)
class Copies:
    """The repeated rows of a sample.

    Attributes
    ----------
    kinds : a number from 0 for each row, equal where the rows are.
    repeats : the number of rows that equal an earlier one.
    by_chance : how many of those chance explains. It is all of them if they are too few to matter.
    """

    kinds: Ints
    repeats: int
    by_chance: int

    @property
    def excessive(self) -> bool:
        """Whether more than one row in twenty is a copy, far beyond chance."""
        beyond = self.repeats - self.by_chance
        return (
            beyond > _TOLERATED_SHARE * len(self.kinds)
            and self.repeats >= _FAR_BEYOND * self.by_chance + _FEWEST
        )


def count_copies(X: ArrayLike, y: ArrayLike | None = None) -> Copies:
    """Count the rows that repeat another in `X`, a 2-D array of numbers or codes, and in `y`.

    `y` holds labels of any sortable kind. Pass it apart from `X`: chance is judged class by class.
    In a single column, copies cannot be told from the values of a coarse scale.
    """
    X = np.asarray(X, dtype=float)
    y = np.zeros(len(X), np.intp) if y is None else np.unique(y, return_inverse=True)[1].ravel()
    _, first, kinds = np.unique(_hashes(X, y), return_index=True, return_inverse=True)
    repeats = len(X) - len(first)
    if repeats <= _TOLERATED_SHARE * len(X):
        return Copies(kinds, repeats, repeats)
    rng = np.random.default_rng(0)
    chance = _repeats_when_shuffled(X, y, rng)
    if _FAR_BEYOND * chance < repeats:
        chance = max(chance, _repeats_from_near_misses(X[first], y[first], np.bincount(kinds), rng))
    return Copies(kinds, repeats, min(repeats, chance))


def _hashes(X: Floats, y: Ints) -> NDArray[np.uint64]:
    """64 bits a row. NaN equals NaN, and 0 equals -0."""
    hashes = y.astype(np.uint64)
    for column in X.T:
        hashes ^= np.where(np.isnan(column), np.nan, column + 0.0).view(np.uint64)
        for _ in range(2):
            hashes *= np.uint64(0x9E3779B97F4A7C15)
            hashes ^= hashes >> np.uint64(32)
    return hashes


def _repeats_when_shuffled(X: Floats, y: Ints, rng: np.random.Generator) -> int:
    """The repeats that are left when each column is shuffled on its own, within each class."""
    classes = (rng.permuted(X[y == label], axis=0) for label in range(y.max() + 1))
    return len(X) - len(np.unique(_hashes(np.concatenate(list(classes)), np.sort(y))))


def _repeats_from_near_misses(X: Floats, y: Ints, counts: Ints, rng: np.random.Generator) -> int:
    """The repeats that rows which differ in a few common values lead one to expect.

    Shuffling underrates chance when coarse columns go together, as one-hot columns do. But where
    rows coincide by chance, others nearly do. `X` and `y` are distinct rows, seen `counts` times.
    """
    # A row of zeros is what many instruments and ledgers record when nothing happens.
    blank = ~X.any(axis=1)
    repeats = np.where(blank, 0, counts - 1)
    explained = int((counts[blank] - 1).sum())
    if not repeats.any():
        return explained
    size = int(np.clip(_MOST_COMPARISONS // X.size, _FEWEST_PROBES, _MOST_PROBES))
    shares = []
    for row in rng.choice(len(X), size, p=repeats / repeats.sum()):
        differs = (X[row] != X) & ~(np.isnan(X[row]) & np.isnan(X))
        others = differs.any(axis=1)
        # The row's own repeats are left out, or they would make its values look common.
        weights = counts * others
        odds = np.minimum((weights @ ~differs + 0.5) / (weights @ differs + 0.5), _MOST_ODDS)
        near = differs[others & (y == y[row])]
        # Rows that differ in the same columns get the same sum, and so are pooled.
        logs, pattern = np.unique((near @ np.log(odds)).round(9), return_inverse=True)
        pooled = np.bincount(pattern, counts[others & (y == y[row])], len(logs))
        expected = np.max(pooled * np.exp(np.minimum(logs, 30)), initial=0)
        shares.append(min(1.0, expected / repeats[row]))
    return explained + round(float(np.mean(shares) * repeats.sum()))
