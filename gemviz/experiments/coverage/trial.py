"""One trial: draw a training set, learn from it, and measure what the certificate speaks of."""

from dataclasses import dataclass, replace

import numpy as np

from gemviz.certificate import Evidence
from gemviz.data.generators import GENERATORS
from gemviz.data.sample import GENERATED_CLASSES, Sample
from gemviz.experiments.coverage.flaws import Grouped
from gemviz.experiments.coverage.study import Study
from gemviz.experiments.truth import Estimate, Truth
from gemviz.fields import ChoiceField
from gemviz.gem.construction import Construction, grow_balls
from gemviz.kernels import Kernel

QUANTITY = ChoiceField(
    "quantity", "Certificate to test",
    "Each is a separate statement, which may fail on its own share β of training sets.",
    "risk",
    {
        "risk": "Risk",
        "wrong_or_abstains": "Wrong or abstains",
        "class_a": "Risk on class A",
        "class_b": "Risk on class B",
    },
)  # fmt: skip


@dataclass(frozen=True)
class Trial:
    """`truths` follow the order of QUANTITY's options.

    If `rebuildable`, the dataset's sample for `seed` gives this trial's classifier again.
    """

    number: int
    seed: int
    evidence: Evidence
    truths: tuple[Estimate, ...]
    rebuildable: bool


def run_trial(study: Study, number: int) -> Trial:
    seed, kernel = study.seed_of(number), study.kernel_of(number)
    sample = study.sample(seed)
    first = grow_balls(sample.X, sample.y, sample.initial, kernel, study.d)
    run = _best_start(study, sample, kernel, first, seed) if study.tries > 1 else first
    truth = Truth.of(run.balls, study.population)
    return Trial(
        number,
        seed,
        Evidence.of(run, len(GENERATED_CLASSES)),
        (truth.risk, truth.wrong_or_abstains, truth.risk_given(0), truth.risk_given(1)),
        rebuildable=run is first and not isinstance(study.flaw, Grouped),
    )


def _best_start(
    study: Study, sample: Sample, kernel: Kernel, best: Construction, seed: int
) -> Construction:
    """The run with the smallest k, among `best` and those from further initial centres."""
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(0,)))
    starts, labels = GENERATORS[study.dataset].draw(study.tries - 1, study.noise, rng)
    for start, label in zip(starts, labels.tolist(), strict=True):
        if best.k == 0:
            break
        # A rival that reaches the best k has lost, so it need go no further.
        rival = grow_balls(sample.X, sample.y, (start, label), kernel, best.k)
        if rival.k < best.k:
            best = replace(rival, d=study.d)
    return best
