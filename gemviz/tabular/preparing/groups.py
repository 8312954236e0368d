"""Rows that belong together, such as the visits of one patient."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from gemviz.arrays import Ints
from gemviz.tabular.reading.columns import Column
from gemviz.tabular.reading.numbers import matches

_REPLICATE = r"^(.+)[_./ -][[:alpha:]]{0,5}[[:alnum:]]\d?$"


def has_replicate_marks(column: Column) -> bool:
    """Whether no cell repeats, and each ends in something like _1, -b or .rep2."""
    present = column.cells.drop_null()
    return column.distinct == len(present) > 0 and bool(matches(present, _REPLICATE).all())


@dataclass(frozen=True, eq=False)
class Groups:
    """Each row's group, numbered from 0, or -1 where the column is missing.

    `stem` is an ID and the part of it that counts, if IDs such as 309_1 end in a replicate's mark.
    """

    column: str
    codes: Ints
    stem: tuple[str, str] | None = None

    @classmethod
    def of(cls, column: Column) -> "Groups":
        by_stem = cls.by_stem(column) if has_replicate_marks(column) else None
        return by_stem or cls(column.name, column.categories.codes)

    @classmethod
    def by_stem(cls, column: Column) -> "Groups | None":
        """For a column that `has_replicate_marks`. None unless the rest of a cell makes groups."""
        present = column.cells.drop_null()
        stems = pc.replace_substring_regex(column.cells, _REPLICATE, r"\1").dictionary_encode()
        if not 1 < len(stems.dictionary) < len(present):
            return None
        codes = np.asarray(stems.indices.fill_null(-1).to_numpy(), dtype=np.intp)
        return cls(column.name, codes, (present[0].as_py(), stems.dictionary[0].as_py()))
