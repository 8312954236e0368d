"""The datasets that have names."""

from gemviz.data.generators import GENERATORS
from gemviz.data.measured import BUNDLED
from gemviz.data.sample import Sample, generate
from gemviz.errors import InputError


def load_sample(
    dataset: str,
    *,
    seed: int = 0,
    n: int = 500,
    noise: float = 0.0,
    features: tuple[int, int] | None = None,
    standardise: bool = False,
) -> Sample:
    """The sample that the app shows for these settings.

    `n` and `noise` apply to generated datasets; `features` (two column numbers from 0) and
    `standardise` to real ones.

    >>> sample = load_sample("moons", n=100)
    >>> sample.X.shape, sample.classes
    ((100, 2), ('A', 'B'))
    """
    if dataset in GENERATORS:
        if n < 1 or not 0 <= noise <= 0.5:
            raise InputError(f"n must be at least 1 and noise from 0 to 0.5; got {n} and {noise}.")
        return generate(dataset, n, noise, seed)
    if dataset in BUNDLED:
        table = BUNDLED[dataset].load()
        pair = features or table.first_pair
        if len(pair) != 2 or not all(0 <= column < len(table.features) for column in pair):
            raise InputError(f"features must be two numbers from 0 to {len(table.features) - 1}.")
        return table.sample(pair, seed, standardise)
    raise InputError(
        f"dataset must be one of {', '.join([*GENERATORS, *BUNDLED])}, not {dataset!r}."
    )
