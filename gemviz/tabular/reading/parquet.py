"""Parquet files: from bytes to named columns of text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gemviz.errors import InputError
from gemviz.tabular.reading.body import Body
from gemviz.tabular.reading.grid import check_bytes, check_shape, trimmed
from gemviz.tabular.reading.names import listed
from gemviz.tabular.reading.numbers import spell_numbers

_UNPACKED = "Unpacked, the table"
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def read_parquet(content: bytes) -> Body:
    """Columns of lists, records or binary data come back empty."""
    try:
        metadata = pq.read_metadata(pa.BufferReader(content))
        schema, rows = metadata.schema.to_arrow_schema(), metadata.num_rows
        check_shape(rows, len(schema))
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), _UNPACKED)
        flat = [field for field in schema if not pa.types.is_nested(field.type)]
        size = rows * sum(_bytes_per_value(field.type) for field in flat)
        check_bytes(size, _UNPACKED)
        # Text stays in its dictionary until its size is known: one long value may fill every row.
        names = [field.name for field in flat]
        table = pq.ParquetFile(pa.BufferReader(content), read_dictionary=names).read(names)
        chunks = (chunk for column in table.columns for chunk in column.chunks)
        check_bytes(size + sum(map(_text_bytes, chunks)), _UNPACKED)
        texts = {name: _as_text(table[name]) for name in names}
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        header: list[str] = schema.names
    except InputError:
        raise
    except (pa.ArrowException, OSError, KeyError, ValueError) as error:
        raise InputError(f"The Parquet file cannot be read: {error}") from error
    if not (rows > 0 and header):
        raise InputError("The table has no rows of data.")
    if table.num_rows != rows:
        raise InputError("The Parquet file is damaged: some of its rows are not there.")
    unread = [name for name in header if texts.get(name) is None]
    note = f"Columns of lists, records or binary data count as empty: {listed(unread)}."
    return Body(
        header=header,
        columns=[pa.repeat("", rows) if name in unread else texts[name] for name in header],
        lines=np.arange(1, rows + 1),
        notes=(note,) if unread else (),
        index=[j for j, name in enumerate(header) if name in index or "__index_level_" in name],
    )


def _bytes_per_value(kind: pa.DataType) -> int:
    fixed = pa.types.is_primitive(kind) or pa.types.is_fixed_size_binary(kind)
    return int(kind.bit_width // 8) if fixed or pa.types.is_decimal(kind) else 0


def _text_bytes(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type) or pa.types.is_primitive(chunk.type.value_type):
        return 0
    return int(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0)


def _as_text(column: pa.ChunkedArray) -> pa.Array | None:
    """Spelt the same whatever unit or precision stores the values; None if they are no text."""
    kind = column.type
    if pa.types.is_duration(kind):
        counts = column.cast(pa.int64()).cast(pa.float64(), safe=False)
        seconds = _as_text(pc.divide(counts, _PER_SECOND[kind.unit]))
        return pc.replace_substring_regex(seconds, "^(.+)$", r"\1 s")
    try:
        cells = column.cast(pa.string()).combine_chunks().fill_null("")
        cells.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return spell_numbers(cells)
    if pa.types.is_temporal(kind):
        cells = pc.replace_substring_regex(cells, r"(\.\d*[1-9])0+(\D|$)|\.0+(\D|$)", r"\1\2\3")
        return pc.replace_substring_regex(cells, " 00:00:00$", "")
    return trimmed(cells)
