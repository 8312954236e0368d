"""The model file: plain JSON, with a version and a checksum. docs/formats.md describes it."""

import hashlib
import json
from os import PathLike
from typing import Any

from pydantic import ValidationError

from gemviz.errors import InputError
from gemviz.files import read_bytes, write_file
from gemviz.tabular.model.migration import migrated
from gemviz.tabular.model.schema import model_from_dict, model_to_dict
from gemviz.tabular.model.table_model import TableModel

FORMAT = "gemviz-model"
VERSION = 3
MAX_MEGABYTES = 250
_ENVELOPE = ("format", "version", "checksum")


def save_model(model: TableModel, path: str | PathLike[str]) -> None:
    write_file(path, model_to_json(model))


def load_model(path: str | PathLike[str]) -> TableModel:
    return model_from_json(read_bytes(path, MAX_MEGABYTES * 2**20))


def model_to_json(model: TableModel) -> str:
    contents = {"format": FORMAT, "version": VERSION, **model_to_dict(model)}
    contents["checksum"] = checksum(contents)
    # One line for each part: readable, without a line for every number.
    parts = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in contents.items())
    return "{\n" + ",\n".join(parts) + "\n}\n"


def model_from_json(content: str | bytes) -> TableModel:
    if len(content) > MAX_MEGABYTES * 2**20:
        raise InputError(f"The model file is larger than the limit of {MAX_MEGABYTES} MB.")
    try:
        contents = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"This is not a model file, or it is damaged: not JSON ({error})."
        ) from error
    if not isinstance(contents, dict) or contents.get("format") != FORMAT:
        raise InputError("This JSON file is not a model saved by gemviz.")
    version = contents.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"The model was saved by a newer gemviz, in version {version} of the format; "
            f"this one reads up to version {VERSION}. Upgrade gemviz to open it."
        )
    if contents.get("checksum") != checksum(contents):
        raise InputError(
            "The model file is damaged or was edited: its checksum does not match, "
            "so its certificate cannot be trusted. Save the model again."
        )
    parts = {key: value for key, value in contents.items() if key not in _ENVELOPE}
    try:
        if not isinstance(version, int) or version < 1:
            raise ValueError("it names no version of the format")
        return model_from_dict(migrated(parts, version))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"The model file is damaged: {_cause(error).rstrip('.')}.") from error


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"at {'.'.join(map(str, first['loc']))[:80]}: {first['msg']}"
    return f"it lacks {error}" if isinstance(error, KeyError) else str(error)


def checksum(contents: dict[str, Any]) -> str:
    """Of the contents and not their layout, so that reformatting a file does no harm."""
    rest = {key: value for key, value in contents.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(rest, sort_keys=True).encode()).hexdigest()
