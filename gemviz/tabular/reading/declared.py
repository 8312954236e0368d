"""ARFF and LIBSVM: text formats that say themselves what their columns are."""

import io
import re
from itertools import chain, filterfalse

import arff
import numpy as np
import pyarrow as pa

from gemviz.errors import InputError
from gemviz.progress import Progress
from gemviz.tabular.options import Question
from gemviz.tabular.reading.body import Body
from gemviz.tabular.reading.columns import MISSING, category_key
from gemviz.tabular.reading.grid import check_shape, trimmed
from gemviz.tabular.reading.numbers import spell_number, spell_numbers

LIBSVM_FEATURE = "feature "

_QUOTED = r"""'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?"""
# The % of 50% begins no comment.
_COMMENT = re.compile(rf"({_QUOTED})|(?<!\S)%.*|%[^,}}\n].*")
_GAP = re.compile(rf"({_QUOTED})|\s+(?:,\s*)?|,\s+")
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}$|(\S+))")
# liac-arff knows no dates, and would cut an “integer” 1.5 to 1.
_TYPES = {"date": "string", "integer": "real"}
_NUMBER = r"[-+]?(?:[\d.]+(?:e[-+]?\d+)?|nan|inf)"
# Times of day, such as 08:30, are no pairs.
_PAIR = rf"\s+(?:0|[1-9]\d*|qid):(?:{_NUMBER}|[-+]?[a-z?/]+)"
_LIBSVM = re.compile(rf"(?i)(?:{_NUMBER}|\S+{_PAIR})(?:{_PAIR})+")


def is_arff(text: str) -> bool:
    lines = (line.partition("%")[0].strip() for line in io.StringIO(text, newline=None))
    return bool(re.match(r"(?i)@relation\s", next(filter(None, lines), "")))


def is_libsvm(text: str) -> bool:
    lines = (line.partition("#")[0].strip() for line in io.StringIO(text, newline=None))
    # Rows that are all 0 have a label alone.
    telling = filterfalse(re.compile(rf"(?i)(?:{_NUMBER})?").fullmatch, lines)
    return bool(_LIBSVM.fullmatch(next(telling, "")))


def read_arff(text: str, progress: Progress) -> Body:
    lines = [_COMMENT.sub(r"\1", line).strip() for line in io.StringIO(text, newline=None)]
    start = next((n for n, line in enumerate(lines, 1) if line.lower().startswith("@data")), 0)
    numbers = [n for n, line in enumerate(lines[start:], start + 1) if line]
    if not (start and numbers):
        raise InputError("The ARFF file has no rows of data after a line that says @data.")
    declared = [_declaration(line) for line in lines[:start] if line.lower().startswith("@attr")]
    if not declared:
        raise InputError("The ARFF file declares no attributes.")
    check_shape(len(numbers), len(declared))
    data = (line if line.startswith("{") else _with_commas(line) for line in lines[start:])
    attributes, rows = [], list[list[str | float | None]]()
    try:
        plain = chain(["@relation r", *declared, "@data"], data)
        found = arff.load(plain, return_type=arff.DENSE_GEN)
        attributes = found["attributes"]
        for row in found["data"]:
            progress(len(rows) / len(numbers))
            rows.append(row)
    except (arff.ArffException, ValueError, LookupError, OverflowError) as error:
        place = f"Line {numbers[len(rows)]:,}" if attributes else "The preamble"
        raise Question(
            f"{place} is not valid ARFF. Correct it, or skip the {start} lines up to @data to "
            "read the rows as plain text.",
            "skip-lines",
            answers={"Read the rows as plain text": {"skip_lines": start}},
        ) from error
    columns = [_as_text(cells) for cells in zip(*rows, strict=True)]
    nominal = {
        j: set(kind) - {None} for j, (_, kind) in enumerate(attributes) if type(kind) is list
    }
    strings = (columns[j].to_pylist() for j, (_, kind) in enumerate(attributes) if kind == "STRING")
    words = {word.lower() for word in chain(*nominal.values(), *strings)}
    return Body(
        header=[name for name, _ in attributes],
        columns=columns,
        lines=np.array(numbers),
        categorical=nominal,
        not_missing=tuple(sorted(words & MISSING - {"", "?"})),
        keep_case=any(len({*map(category_key, each)}) < len(each) for each in nominal.values()),
    )


def _declaration(line: str) -> str:
    """An @attribute line in the one spelling that liac-arff takes."""
    if not (found := _ATTRIBUTE.match(line)):
        return line
    name, listed, kind = found.groups()
    kind = _TYPES.get(kind.lower(), kind) if kind else f"{{{_with_commas(listed.strip())}}}"
    return f"@attribute {name} {kind}"


def _with_commas(values: str) -> str:
    """Weka also takes tabs and spaces between values."""
    return _GAP.sub(lambda gap: gap[1] or ",", values)


def _as_text(values: tuple[str | float | None, ...]) -> pa.Array:
    spelt = (spell_number(v) if isinstance(v, float) else "?" if v is None else v for v in values)
    return trimmed(pa.array(spelt, pa.string()))


def read_libsvm(text: str, progress: Progress) -> Body:
    """The label, then a column for every index up to the largest, with 0 where it is absent."""
    from sklearn.datasets import load_svmlight_file  # slow to import

    lines = io.StringIO(text, newline=None).readlines()
    numbers = [n for n, line in enumerate(lines, 1) if line.partition("#")[0].strip()]
    check_shape(len(numbers), 0)
    try:
        matrix, labels = load_svmlight_file(io.BytesIO("".join(lines).encode()), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise Question(
            f"The file begins as LIBSVM, but cannot be read as that ({str(error)[:100]}). "
            "Correct it, or name its separator if it is a plain table.",
            "separator",
        ) from error
    if len(labels) != len(numbers):
        raise InputError("The LIBSVM file has lines that hold only control characters.")
    indices = range(0 if (matrix.indices == 0).any() else 1, matrix.shape[1])
    check_shape(len(numbers), 1 + len(indices))
    dense, columns = matrix.toarray(order="F"), [labels]
    columns += [dense[:, j] for j in indices]
    spelt: list[pa.Array] = []
    for values in columns:
        progress(len(spelt) / len(columns))
        spelt.append(spell_numbers(pa.array(values).cast(pa.string())))
    return Body(["label", *(f"{LIBSVM_FEATURE}{j}" for j in indices)], spelt, np.array(numbers))
