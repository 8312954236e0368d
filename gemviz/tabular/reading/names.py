"""Column names: making them unique, and finding one as a person would type it."""

import re
import unicodedata
from collections.abc import Sequence

from gemviz.errors import InputError


def match_name(wanted: str, names: Sequence[str]) -> int | None:
    """The place of a name. Letter case, spaces and underscores matter only to tell two apart."""
    if wanted in names:
        return names.index(wanted)
    alike = [place for place, name in enumerate(names) if _loose(name) == _loose(wanted)]
    return alike[0] if len(alike) == 1 else None


def find_column(wanted: str, names: Sequence[str]) -> int:
    """The place of the column with this name or, failing that, this number counted from 1."""
    place = match_name(wanted, names)
    if place is not None:
        return place
    if re.fullmatch(r"[0-9]{1,4}", wanted.strip()) and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(f"There is no column “{wanted}”. The columns are {listed(names, 30)}.")


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = ", ".join(f"“{name[:60]}”" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def _loose(name: str) -> str:
    return re.sub(r"[\s_.]+", "", unicodedata.normalize("NFKC", name).casefold())
