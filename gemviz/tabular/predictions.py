"""What a model says of a table's rows, and how often that is right."""

import math
from dataclasses import dataclass

import numpy as np

from gemviz.arrays import Ints
from gemviz.data.tables import Table
from gemviz.data.tables.names import unique_names
from gemviz.gem.balls import ABSTAIN
from gemviz.spreadsheet import to_csv
from gemviz.tabular.target import Target

INCOMPLETE = -2
_STATUS = {ABSTAIN: "abstained", INCOMPLETE: "missing value"}


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table
    target: Target
    codes: Ints
    """For each row a class number, ABSTAIN or INCOMPLETE."""
    notes: tuple[str, ...]

    @property
    def labels(self) -> list[str | None]:
        """Each row's class, or None where `statuses` says why it has none."""
        return [self.target.classes[code] if code >= 0 else None for code in self.codes.tolist()]

    @property
    def statuses(self) -> list[str]:
        """For each row "predicted", "abstained" or "missing value"."""
        return [_STATUS.get(code, "predicted") for code in self.codes.tolist()]

    def to_csv(self) -> str:
        """The table with its predictions, written so that a spreadsheet runs none of its cells."""
        columns = [column.written.to_pylist() for column in self.table.columns]
        header = unique_names([*self.table.names, "prediction", "status"])
        return to_csv(dict(zip(header, [*columns, self.labels, self.statuses], strict=True)))


@dataclass(frozen=True)
class Tally:
    rows: int
    wrong: int
    abstained: int

    @property
    def error_rate(self) -> float:
        return self.wrong / self.rows

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.error_rate * (1 - self.error_rate) / self.rows)


@dataclass(frozen=True)
class Score:
    """Counts on a test set. A label that the model never saw cannot be predicted rightly."""

    table: str
    overall: Tally
    per_class: dict[str, Tally]
    dropped: int
    unknown_labels: int

    @classmethod
    def of(cls, predictions: Predictions, truth: Ints) -> "Score":
        usable = (truth >= 0) & (predictions.codes != INCOMPLETE)
        truth, codes = truth[usable], predictions.codes[usable]
        abstained = codes == ABSTAIN
        outcomes = np.column_stack([np.ones_like(truth), (codes != truth) & ~abstained, abstained])
        classes = predictions.target.classes
        return cls(
            predictions.table.name,
            Tally(*outcomes.sum(axis=0).tolist()),
            {c: Tally(*outcomes[truth == j].sum(axis=0).tolist()) for j, c in enumerate(classes)},
            int((~usable).sum()),
            int((truth == len(classes)).sum()),
        )
