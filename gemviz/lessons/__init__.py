"""The lessons, read from the TOML files in this folder. docs/architecture.md has the format.

A file named 30-guarantee.toml has the URL /lessons?lesson=guarantee, and the number sets its place.
A mistake in one file is reported by name, and spares the others.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from gemviz.errors import InputError
from gemviz.fields import ChoiceField
from gemviz.lessons.figures import FIELDS, FIGURES
from gemviz.lessons.lesson import Lesson

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Course:
    """The lessons in order, by their names in links, and a notice for each file left out."""

    lessons: dict[str, Lesson]
    mistakes: list[str]

    @property
    def field(self) -> ChoiceField:
        if not self.lessons:
            raise InputError(" ".join(["There are no lessons.", *self.mistakes]))
        numbered = enumerate(self.lessons.items(), 1)
        titles = {name: f"{number}. {lesson.title}" for number, (name, lesson) in numbered}
        first = next(iter(titles))
        return ChoiceField("lesson", "Lesson", "Each takes a few minutes.", first, titles)


@cache
def read_course(folder: Path = FOLDER) -> Course:
    found: list[tuple[int, str, Lesson]] = []
    mistakes = []
    for path in sorted(folder.glob("*.toml")):
        try:
            if not (named := re.fullmatch(r"(\d+)-([\w-]+)", path.stem)):
                raise ValueError("its name must be a number, a hyphen and a word")
            if any(name == named[2] for _, name, _ in found):
                raise ValueError(f"another lesson is named “{named[2]}”")
            content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            lesson = Lesson.model_validate(content | {"file": path.name})
            _check_names(lesson)
            found.append((int(named[1]), named[2], lesson))
        except ValueError as error:
            mistakes.append(f"{path.name} is left out: {_cause(error).rstrip('.')}.")
    found.sort(key=lambda entry: entry[:2])
    return Course({name: lesson for _, name, lesson in found}, mistakes)


def _check_names(lesson: Lesson) -> None:
    """Refuse a figure or a control that does not exist, or a value that a setting cannot take."""
    if lesson.figure not in FIGURES:
        raise ValueError(f"figure must be one of {', '.join(FIGURES)}")
    for name, limits in lesson.controls.items():
        if name not in FIELDS:
            raise ValueError(f"there is no control “{name}”")
        offered = (limits.low, limits.high, *(limits.options or ()), *(limits.few or ()))
        for value in (value for value in offered if value is not None):
            FIELDS[name].parse(str(value))
    for name in lesson.settings.keys() & FIELDS.keys():
        FIELDS[name].parse(str(lesson.settings[name]))


def _cause(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    plainer = {"extra_forbidden": "is not a key of a lesson", "missing": "is missing"}
    return "; ".join(
        f"“{'.'.join(map(str, each['loc']))}” {plainer.get(each['type'], each['msg'].lower())}"
        if each["loc"]
        else each["msg"].removeprefix("Value error, ")
        for each in error.errors()
    )
