"""From a table to a certified classifier that can be saved, loaded and applied to other tables."""

from importlib import import_module
from typing import TYPE_CHECKING

from gemviz.tabular.options import ReadOptions
from gemviz.tabular.recipe import Recipe

if TYPE_CHECKING:
    from gemviz.tabular.fitting import certify_table
    from gemviz.tabular.model.file import load_model, save_model
    from gemviz.tabular.model.table_model import TableModel
    from gemviz.tabular.preparing.questions import SampleQuestion
    from gemviz.tabular.reading import read_table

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

# Every command lists its options from this package, and most need none of the libraries behind it.
_HOMES = {
    "SampleQuestion": "preparing.questions",
    "TableModel": "model.table_model",
    "certify_table": "fitting",
    "load_model": "model.file",
    "read_table": "reading",
    "save_model": "model.file",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
