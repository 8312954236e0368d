"""The lessons. Each is a TOML file in this folder; docs/architecture.md has the format.

A file named 30-guarantee.toml has the URL /lessons?lesson=guarantee, and the number sets its place.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Lesson:
    """`text`, `question` and `reveal` are Markdown. A {name} in them is a fact from the figure."""

    title: str
    figure: str
    page: str  # the route that the lesson's link opens
    text: str
    question: str
    choices: list[str]
    answer: int  # the right choice, from 1
    reveal: str
    settings: Mapping[str, Any] = field(default_factory=dict)  # as in a link
    controls: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # and their limits
    current_sample: bool = False  # follow the sidebar's settings instead of the lesson's own


@cache
def lessons() -> dict[str, Lesson]:
    return {
        path.stem.partition("-")[2]: Lesson(**tomllib.loads(path.read_text(encoding="utf-8")))
        for path in sorted(Path(__file__).parent.glob("*.toml"))
    }
