"""Where the ball list certifies less risk than GEM: `python -m benchmarks.ball_list`."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.hardware import describe_hardware
from benchmarks.timing import timed
from gemviz import BallListClassifier, GEMClassifier
from gemviz.data import load_sample
from gemviz.data.planar import PLANAR
from gemviz.data.tables import BUNDLED
from gemviz.experiments.noise import Duel
from gemviz.kernels.catalogue import as_kernel
from gemviz.learners import GEM

_BETA, _SAMPLES = 1e-4, 20
_NOISES = (0.0, 0.05, 0.1, 0.2)

# GEM's bound, Theorem 5 and the classical bound of the drawn list, for one seed.
Trial = Callable[[int], tuple[float, ...]]


def _generated(name: str, n: int, noise: float, kernel: str, seed: int) -> tuple[float, ...]:
    sample = load_sample(name, n=n, noise=noise, seed=seed)
    both = Duel.of(sample, GEM(kernel=as_kernel(kernel)), _BETA, seed)
    return both.rival.certificate.upper, both.certificate.upper, both.certificate.bounds.classical


def _real(name: str, seed: int) -> tuple[float, ...]:
    """All features, unscaled. Only the initial example, the search and the draw vary."""
    table = BUNDLED[name]
    gem = GEMClassifier(random_state=seed).fit(table.X, table.y).certificate(_BETA)
    drawn = BallListClassifier(random_state=seed).fit(table.X, table.y).certificate(_BETA)
    return gem.upper, drawn.upper, drawn.bounds.classical


def _bounds(trial: Trial) -> np.ndarray:
    return np.array([trial(seed) for seed in range(_SAMPLES)]).T


def _cell(bounds: np.ndarray) -> str:
    gem, drawn, _ = bounds
    medians = [f"{100 * np.median(row):.1f}" for row in (gem, drawn)]
    lower = int(np.median(drawn) < np.median(gem))
    medians[lower] = f"**{medians[lower]}**"
    return f"{medians[0]} / {medians[1]} ({np.sum(drawn < gem)})"


def _line(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def _heading(*cells: str) -> None:
    print()
    _line(*cells)
    print("|---" * len(cells) + "|")


def _other_cases() -> Iterator[tuple[str, Trial]]:
    for n, noise, kernel in ((500, 0.0, "lifted"), (500, 0.1, "lifted"), (100, 0.1, "linear")):
        label = f"Disc, N = {n}, {noise:.0%} flipped, {kernel} kernel"
        yield label, partial(_generated, "disc", n, noise, kernel)
    for name in ("disc", "moons", "checkerboard"):
        label = f"{name.capitalize()}, N = 5,000, 10% flipped"
        yield label, partial(_generated, name, 5000, 0.1, "linear")
    for name, entry in BUNDLED.items():
        yield f"{entry.title}, all features", partial(_real, name)


def _growth() -> None:
    _heading("Disc, 10% flipped", "Time, against GEM's", "Peak memory of the fit")
    for n in (500, 20_000, 200_000):
        sample = load_sample("disc", n=n, noise=0.1, seed=0)
        fit = partial(BallListClassifier().fit, sample.X, sample.y)
        ours = timed(fit).seconds
        gem = timed(partial(GEMClassifier().fit, sample.X, sample.y), repeats=1).seconds
        tracemalloc.start()
        fit()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        times = f"{ours / gem:.2g}× ({ours:.2g} s against {gem:.2g} s)"
        _line(f"N = {n:,}", times, f"{peak / 1e6:.0f} MB")


def main() -> None:
    print(f"Hardware: {describe_hardware()}.")
    print(f"Median bound in % over {_SAMPLES} seeds: GEM / ball list (seeds the ball list wins).")
    gains = []
    _heading("N = 500, linear kernel", *(f"{noise:.0%} flipped" for noise in _NOISES))
    for dataset in PLANAR:
        trials = (partial(_generated, dataset.name, 500, noise, "linear") for noise in _NOISES)
        results = [*map(_bounds, trials)]
        gains += [classical - drawn for _, drawn, classical in results]
        _line(dataset.title, *map(_cell, results))
    _heading("Other cases", "GEM / ball list")
    for label, trial in _other_cases():
        _line(label, _cell(_bounds(trial)))
    points = 100 * np.ravel(gains)
    print(
        f"\nIn the first table, Theorem 5 is below the same list's classical bound in "
        f"{np.sum(points > 0)} of {len(points)} fits. Its gain runs from {points.min():.1f} to "
        f"{points.max():.1f} points, with a median of {np.median(points):.1f}."
    )
    _growth()


if __name__ == "__main__":
    main()
