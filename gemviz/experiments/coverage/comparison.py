"""The same trials with and without a broken assumption, side by side and at many β."""

from dataclasses import dataclass

from gemviz.experiments.coverage.flaws import BestOf
from gemviz.experiments.coverage.results import Results
from gemviz.experiments.coverage.tally import Tally

_BETAS = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)


@dataclass(frozen=True, eq=False)
class Case:
    """One way of getting certificates, and its name for people."""

    title: str
    results: Results
    corrected: bool = False

    def tally(self, beta: float, quantity: str = "risk") -> Tally:
        return self.results.judged(beta, quantity, corrected=self.corrected).tally()


def cases(*studies: Results) -> list[Case]:
    """A case for each study that has trials. The best of M is two: as it is, and at β/M."""
    found = []
    for results in studies:
        if results.trials:
            flaw = results.study.flaw
            found.append(Case(flaw.title if flaw else "Assumptions hold", results))
            if isinstance(flaw, BestOf):
                found.append(Case(f"{flaw.title}, at β/{flaw.tries:,}", results, corrected=True))
    return found


def misses_by_beta(
    compared: list[Case], beta: float, quantity: str = "risk"
) -> dict[str, list[Tally]]:
    """For each case's title, its misses at `beta` and at values from 0.01 to 0.9, in order."""
    betas = sorted({beta, *_BETAS})
    return {case.title: [case.tally(each, quantity) for each in betas] for case in compared}
