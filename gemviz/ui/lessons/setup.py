"""A lesson's settings. They are its own, so that a lesson never disturbs the other pages."""

from dataclasses import dataclass, field, replace
from typing import Any

from gemviz.fields import ChoiceField, Field, T
from gemviz.lessons import Lesson
from gemviz.ui import state
from gemviz.ui.controls import control

PREFIX = "try_"


@dataclass
class Setup:
    """A reader of settings. It notes which ones a figure asks for: they make the link."""

    lesson: Lesson
    texts: dict[str, str] = field(default_factory=dict)
    _controls: dict[str, Field[Any]] = field(default_factory=dict)

    def __call__(self, setting: Field[T], /) -> T:
        name, lesson = setting.name, self.lesson
        value = state.read(setting) if lesson.current_sample else setting.default
        if name in lesson.settings:
            value = setting.parse(str(lesson.settings[name]))
        if name in lesson.controls:
            limits = dict(lesson.controls[name])
            if isinstance(setting, ChoiceField) and "options" in limits:
                limits["options"] = {key: setting.options[key] for key in limits["options"]}
            self._controls[name] = replace(setting, name=PREFIX + name, default=value, **limits)
            value = state.read(self._controls[name])
        self.texts[name] = setting.spell(value)
        return value

    def link(self) -> dict[str, str]:
        return {name: str(value) for name, value in self.lesson.settings.items()} | self.texts

    def show_controls(self) -> None:
        """Those that the figure has asked for, in the lesson's order."""
        for name in self.lesson.controls:
            if name in self._controls:
                control(self._controls[name], buttons=True, always=True)
