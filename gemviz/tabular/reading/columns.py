"""One column of a table: numbers or categories, with gaps."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gemviz.arrays import Flags, Floats, Ints
from gemviz.tabular.options import Question

MISSING = frozenset(
    {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "nat"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#spill!", "#calc!"}
    | {"#field!", "#blocked!", "#connect!", "#busy!", "#unknown!", "#getting_data"}
)
# In a column of text these may well be categories.
GAPS_AMONG_NUMBERS = frozenset({"-", "--", "–", "—", ".", "none", "missing"})
# A comma before three digits may mark thousands, and 2E3 may be a code.
_CODE = re.compile(r"-?[0-9]{1,40}(?:\.[0-9]{1,40}|,(?![0-9]{3}$)[0-9]{1,40})?(?:e[+-][0-9]{1,2})?")
_EXACT_INTEGERS = 2**53


def category_key(text: str, keep_case: bool = False) -> str:
    """What two spellings of one category have in common. It depends on the cell alone."""
    key = _spelling_key(text, keep_case)
    if not _CODE.fullmatch(key):
        return key
    if keep_case:
        return re.sub(r"[.,]0+$", "", key)
    value = Decimal(key.replace(",", "."))
    return str(int(value)) if value == int(value) else number_key(float(value))


def _spelling_key(text: str, keep_case: bool) -> str:
    key = " ".join(unicodedata.normalize("NFKC", text).split())
    key = key.rstrip(".") or key
    return key if keep_case else key.casefold()


def number_key(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Categories:
    """The different values of a column, in an order that depends on the values alone."""

    keys: tuple[str, ...]
    names: tuple[str, ...]
    """The commonest spelling of each."""
    merged: tuple[tuple[str, str], ...]
    """Other spellings, each with the name it was merged into."""
    spelling_keys: tuple[tuple[str, str], ...]
    """For each spelling its key in model files of version 1, and its key by value."""
    row_spellings: Ints
    """For each row its place in `spelling_keys`, or -1 if the cell is missing."""

    @cached_property
    def codes(self) -> Ints:
        """For each row its place in `keys`, or -1 if the cell is missing."""
        places = {key: place for place, key in enumerate(self.keys)}
        return np.array([*(places[key] for _, key in self.spelling_keys), -1])[self.row_spellings]

    def recoded(self, keys: Sequence[str], other: int) -> Ints:
        """Each row's place in another list of keys: `other` if it has none, -1 if it is missing."""
        places = {key: place for place, key in enumerate(keys)}
        found = (places.get(old, places.get(key, other)) for old, key in self.spelling_keys)
        return np.array([*found, -1])[self.row_spellings]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    written: pa.Array
    """The text of each cell."""
    cells: pa.Array
    """The same, but null where it is missing."""
    numbers: Floats | None = None
    """The values, NaN where missing; None for a column of text."""
    unit: str = ""
    doubt: Question | None = None
    """Why the column cannot be used until the user says how to read it."""
    keep_case: bool = False
    notes: tuple[str, ...] = ()
    """What the user should know about how it was read."""
    is_index: bool = False
    """Whether it holds the row labels that pandas or R saved with the table."""
    hidden: bool = False
    """Whether the workbook hides it."""
    fault: Question | None = None
    """A doubt that rules the column out as a label too."""

    @property
    def kind(self) -> Literal["number", "text", "empty"]:
        if self.cells.null_count == len(self.cells):
            return "empty"
        return "text" if self.numbers is None else "number"

    @property
    def missing(self) -> Flags:
        return np.asarray(self.cells.is_null().to_numpy(zero_copy_only=False), dtype=bool)

    @cached_property
    def strays(self) -> pa.Array:
        """The different texts that stand among a column's numbers."""
        unread = np.isnan(self.numbers) if self.numbers is not None else self.missing
        return self.cells.filter(unread).drop_null().unique()

    @cached_property
    def distinct(self) -> int:
        """How many different cells there are, before spellings are merged."""
        return int(pc.count_distinct(self.cells).as_py())

    @cached_property
    def categories(self) -> Categories:
        encoded = self.cells.dictionary_encode()
        spellings: list[str] = encoded.dictionary.to_pylist()
        places = encoded.indices.fill_null(-1).to_numpy().astype(np.intp)
        counts = np.bincount(places[places >= 0], minlength=len(spellings))
        values = np.full(len(spellings) + 1, np.nan)
        if self.numbers is not None:
            values[places] = self.numbers
        pairs = tuple(map(self._keys_of, spellings, values.tolist()))
        keys = [key for _, key in pairs]
        plain_number = self.numbers is not None and not self.unit
        names: dict[str, str] = {}
        for i in sorted(range(len(keys)), key=lambda i: (-counts[i], spellings[i])):
            names.setdefault(keys[i], keys[i] if plain_number else spellings[i])
        order = sorted(names, key=_rank)
        spelt = Counter(keys)
        merged = tuple(
            (spelling, names[key])
            for spelling, key in zip(spellings, keys, strict=True)
            if spelt[key] > 1 and spelling != names[key]
        )
        return Categories(tuple(order), tuple(names[key] for key in order), merged, pairs, places)

    def _keys_of(self, spelling: str, value: float) -> tuple[str, str]:
        if np.isnan(value):
            return _spelling_key(spelling, self.keep_case), category_key(spelling, self.keep_case)
        # Beyond 16 digits, different whole numbers round to the same float.
        exact = abs(value) >= _EXACT_INTEGERS and _CODE.fullmatch(spelling)
        return number_key(value), category_key(spelling) if exact else number_key(value)


def _rank(key: str) -> tuple[float, str]:
    """Numbers by value, then words by their characters."""
    try:
        value = float(key)
    except ValueError:
        return np.inf, key
    return (value if np.isfinite(value) else np.inf), key
