"""Reading tables as people save them: delimited text, workbooks, Parquet, ARFF and LIBSVM."""

from gemviz.tabular.options import Conventions, ReadOptions
from gemviz.tabular.reading.table import Table, parse_table, read_table

__all__ = ["Conventions", "ReadOptions", "Table", "parse_table", "read_table"]
