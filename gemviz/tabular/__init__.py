"""From a table to a certified classifier that can be saved, loaded and applied to other tables."""

from gemviz.tabular.fitting import certify_table
from gemviz.tabular.model.file import load_model, save_model
from gemviz.tabular.model.table_model import TableModel
from gemviz.tabular.preparing.questions import SampleQuestion
from gemviz.tabular.reading import ReadOptions, read_table
from gemviz.tabular.recipe import Recipe

__all__ = [
    "ReadOptions",
    "Recipe",
    "SampleQuestion",
    "TableModel",
    "certify_table",
    "load_model",
    "read_table",
    "save_model",
]
