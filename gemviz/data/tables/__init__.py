"""Reading tables as people save them: delimited text, xlsx and Parquet."""

from gemviz.data.tables.options import ReadOptions
from gemviz.data.tables.table import Table, parse_table, read_table

__all__ = ["ReadOptions", "Table", "parse_table", "read_table"]
