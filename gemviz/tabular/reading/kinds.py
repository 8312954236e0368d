"""Deciding which columns hold numbers, and what their commas and points mean."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gemviz.arrays import Floats, Ints
from gemviz.tabular.options import Question, ReadOptions
from gemviz.tabular.reading.columns import GAPS_AMONG_NUMBERS, MISSING, Column
from gemviz.tabular.reading.grid import UNSAVED
from gemviz.tabular.reading.numbers import Numerals, matches, read_numerals


@dataclass(frozen=True, eq=False)
class Draft:
    """A column before the table's decimal mark is settled."""

    name: str
    written: pa.Array
    cells: pa.Array
    numerals: Numerals | None


def draft_column(name: str, cells: pa.Array, options: ReadOptions, as_text: bool) -> Draft:
    """A column is numeric if most of its cells are; the others then become a doubt."""
    lower = pc.utf8_lower(cells)
    missing = set(MISSING)
    if options.missing:
        lower = _without_zero_fraction(lower)
        marks = pa.array([text.strip().lower() for text in options.missing])
        missing.update(_without_zero_fraction(marks).to_pylist())
    kept = {text.strip().lower() for text in options.not_missing} - {""}
    text = _blanked(cells, pc.is_in(lower, pa.array(missing - kept, pa.string())))
    gaps = pa.array(missing | GAPS_AMONG_NUMBERS, pa.string())
    numeric = _blanked(cells, pc.is_in(lower, gaps))
    present = len(numeric) - numeric.null_count
    if as_text or 2 * matches(numeric, "[0-9０-９]").sum() <= present:
        return Draft(name, cells, text, None)
    numerals = read_numerals(numeric)
    read = np.isfinite(numerals.values("point")).sum()
    # 1st, 2nd and 3rd are categories, not measurements in mixed units.
    ordinals = numerals.unit and read < present and pc.count_distinct(text).as_py() <= 10
    if 2 * read <= present or ordinals:
        return Draft(name, cells, text, None)
    return Draft(name, cells, numeric, numerals)


def _without_zero_fraction(cells: pa.Array) -> pa.Array:
    """-999,00 becomes -999. Three zeros stay, as they may be thousands."""
    return pc.replace_substring_regex(cells, r"^(-?\d+)[.,](?:00?|0{4,})$", r"\1")


def _blanked(cells: pa.Array, where: pa.Array) -> pa.Array:
    return pc.if_else(where, pa.scalar(None, pa.string()), cells)


def proven_mark(drafts: list[Draft]) -> str | None:
    """The decimal mark, if some cells leave no doubt about it and none contradicts them."""
    marks = {mark for d in drafts if d.numerals for mark in d.numerals.marks()}
    return marks.pop() if len(marks) == 1 else None


def likely_mark(drafts: list[Draft], separator: str | None) -> str | None:
    """1.234 is a fraction unless something hints at a country that writes it for thousands."""
    has_commas = any(matches(d.cells, ",").any() for d in drafts if d.numerals)
    return None if has_commas or separator == "semicolon" else "point"


def finish_column(draft: Draft, mark: str | None, lines: Ints, options: ReadOptions) -> Column:
    name, cells, numerals = draft.name, draft.cells, draft.numerals
    if (row := pc.index(cells, pa.scalar(UNSAVED, pa.string())).as_py()) >= 0:
        fault = Question(
            f"In column “{name}”, line {lines[row]:,} is a formula with no saved value. Open the "
            f"workbook in Excel or LibreOffice and save it, name {UNSAVED} as a missing value, "
            "or leave the column out.",
            "missing",
            "features",
        )
        unsaved = np.full(len(cells), np.nan) if numerals is None else numerals.values("point")
        return Column(name, draft.written, cells, unsaved, doubt=fault, fault=fault)
    if numerals is None:
        return Column(name, draft.written, cells, keep_case=options.keep_case)
    own = numerals.marks()
    borrowed = not (own or options.decimal)
    mark = options.decimal or (own.pop() if len(own) == 1 else None if own else mark)
    values = numerals.values(mark or "point")
    if options.missing:
        marks = read_numerals(pa.array([text.strip() for text in options.missing]))
        gaps = np.isin(values, marks.values(mark or "point"))
        cells, values = _blanked(cells, pa.array(gaps)), np.where(gaps, np.nan, values)
    doubt = _ask_about_strays(name, cells, values, lines)
    ambiguous = np.flatnonzero(numerals.ambiguous & ~np.isnan(values))
    notes = []
    if len(ambiguous) and not doubt:
        row = ambiguous[0]
        low, high = sorted((numerals.with_point[row], numerals.with_comma[row]), key=abs)
        if mark is None:
            doubt = Question(
                f"In column “{name}”, line {lines[row]:,}, “{cells[row].as_py()}” could be "
                f"{low:g} or {high:g}. Say whether the decimal mark is a point or a comma.",
                "decimal",
                answers={
                    "Point: 1,234.5": {"decimal": "point"},
                    "Comma: 1.234,5": {"decimal": "comma"},
                },
            )
        elif values[row] == high:
            notes.append(f"In column “{name}”, “{cells[row].as_py()}” is read as {high:g}.")
        elif borrowed and (mark == "comma" or len(ambiguous) < len(cells) - cells.null_count):
            notes.append(
                f"In column “{name}”, “{cells[row].as_py()}” is read as {low:g}, not {high:g}, "
                "though nothing in that column says which. Check the decimal mark."
            )
    if numerals.unit:
        notes.append(f"Column “{name}” is read as numbers, in the unit “{numerals.unit}”.")
    return Column(
        name, draft.written, cells, values, numerals.unit, doubt, options.keep_case, tuple(notes)
    )


def _ask_about_strays(name: str, cells: pa.Array, values: Floats, lines: Ints) -> Question | None:
    stray = np.flatnonzero(np.isnan(values) & cells.is_valid().to_numpy(zero_copy_only=False))
    if not len(stray):
        return None
    others = f" (and {len(stray) - 1:,} more)" if len(stray) > 1 else ""
    problem = (
        f"Column “{name}” holds numbers, but line {lines[stray[0]]:,} has "
        f"“{cells[stray[0]].as_py()[:40]}”{others}. Correct the cell, name that text as a "
        "missing value, read the column as text, or leave the column out."
    )
    options = ["missing", "as-text", "features"]
    if np.isnan(values[stray[0] :]).all():
        problem += " If the line is a footnote, skip it."
        options.append("skip-footer")
    elif np.isnan(values[: stray[-1]]).all():
        problem += " If the line is a title, skip it."
        options.append("skip-lines")
    return Question(problem, *options)
