"""One lesson: what its file says, and the settings that its figure reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from string import Formatter
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, PlainValidator, TypeAdapter, model_validator

from gemviz.data.edits import EDITS
from gemviz.data.sample import Sample
from gemviz.errors import InputError
from gemviz.experiments.challenges import Challenge
from gemviz.fields import ChoiceField, Field, NumberField, Reader, T
from gemviz.links import PREFIX
from gemviz.settings import Settings

# From a table of the file, which the strict model below would not make into a dataclass.
_Challenge = Annotated[Challenge, PlainValidator(TypeAdapter(Challenge).validate_python)]


class Limits(BaseModel, frozen=True, extra="forbid"):
    """What a control offers. `few` are the values that a saved page offers of a number."""

    low: int | float | None = None
    high: int | float | None = None
    options: list[str] | None = None
    few: list[int | float] | None = None


class Lesson(BaseModel):
    """`text`, `question` and `reveal` are Markdown. A {name} in them is a fact from the figure."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    file: str
    title: str
    figure: str
    page: Literal["explore", "compare", "coverage", "bounds", "randomized", "data", "lessons"]
    text: str
    question: str
    choices: list[str]
    answer: int  # the right choice, from 1
    reveal: str
    maths: str = ""  # Markdown with $LaTeX$, and no facts
    challenges: dict[str, _Challenge] = {}
    settings: dict[str, Any] = {}  # as in a link
    controls: dict[str, Limits] = {}
    any_setting: bool = False  # a link may give any setting, and not only those of the controls

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 1 <= self.answer <= len(self.choices):
            raise ValueError(f"answer must be from 1 to {len(self.choices)}, not {self.answer}")
        for part in ("text", "question", "reveal"):
            try:
                list(Formatter().parse(getattr(self, part)))
            except ValueError:
                raise ValueError(f"{part} has a lone brace; write {{{{ or }}}} for one") from None
        return self

    def words(self, facts: Mapping[str, str]) -> tuple[str, str, str]:
        """The text, the question and the reveal, with the facts filled in."""
        try:
            text, question, reveal = (
                each.format_map(facts) for each in (self.text, self.question, self.reveal)
            )
        except (LookupError, AttributeError, ValueError) as error:
            known = ", ".join(facts)
            raise InputError(f"{self.file}: {error} is not one of the facts {known}.") from None
        return text, question, reveal


@dataclass
class Setup:
    """A reader of settings. It notes which ones a figure asks for: they make the link.

    `read` gives the values of the lesson's controls, and is asked for no shared setting.
    """

    lesson: Lesson
    read: Reader
    texts: dict[str, str] = field(default_factory=dict)
    _controls: dict[str, Field[Any]] = field(default_factory=dict)

    def __call__(self, setting: Field[T], /) -> T:
        name, lesson = setting.name, self.lesson
        value = setting.default
        if name in lesson.settings:
            value = setting.parse(str(lesson.settings[name]))
        if lesson.any_setting:
            value = self.read(replace(setting, name=PREFIX + name, default=value))
        if name in lesson.controls:
            self._controls[name] = self._limited(setting, value)
            value = self.read(self._controls[name])
        self.texts[name] = setting.spell(value)
        return value

    def _limited(self, setting: Field[T], default: T) -> Field[T]:
        limits = self.lesson.controls[setting.name]
        changes: dict[str, Any] = {"name": PREFIX + setting.name, "default": default}
        if isinstance(setting, ChoiceField) and limits.options:
            changes["options"] = {
                key: setting.options[key] for key in (*limits.options, str(default))
            }
        if isinstance(setting, NumberField):
            changes |= limits.model_dump(include={"low", "high"}, exclude_none=True)
        return replace(setting, **changes)

    def experiment(self) -> tuple[Settings, Sample]:
        settings = Settings.read(self)
        return settings, settings.sample()

    @property
    def controls(self) -> list[Field[Any]]:
        """Those that the figure has asked for, in the lesson's order."""
        return [self._controls[name] for name in self.lesson.controls if name in self._controls]

    def link(self) -> dict[str, str]:
        """It names the hand edits even if there are none, so that the visitor's give way."""
        fixed = {name: str(value) for name, value in self.lesson.settings.items()}
        return {EDITS.name: ""} | fixed | self.texts
