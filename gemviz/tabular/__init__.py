"""From a table to a certified classifier that can be saved, loaded and applied to other tables."""

from gemviz.data.tables import ReadOptions, read_table
from gemviz.tabular.fitting import certify_table
from gemviz.tabular.model import TableModel
from gemviz.tabular.model_file import load_model, save_model
from gemviz.tabular.recipe import Recipe

__all__ = [
    "ReadOptions",
    "Recipe",
    "TableModel",
    "certify_table",
    "load_model",
    "read_table",
    "save_model",
]
