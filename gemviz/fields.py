"""Named, bounded settings. A link, a control and a command-line option all derive from one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from gemviz.errors import InputError

T = TypeVar("T")
Number = TypeVar("Number", int, float)


@dataclass(frozen=True, eq=False)
class Field(ABC, Generic[T]):
    """`name` appears in saved links, so it never changes; `label` and `help` may be reworded."""

    name: str
    label: str
    help: str
    default: T

    @abstractmethod
    def parse(self, text: str) -> T:
        """The value that `text` spells, or an InputError that says what is allowed."""

    def spell(self, value: T) -> str:
        return str(value)

    def checked(self, value: T) -> T:
        return self.parse(self.spell(value))

    def refusal(self, text: str, allowed: str) -> InputError:
        shown = text if len(text) <= 40 else text[:40] + "…"
        return InputError(f"{self.name} must be {allowed}, not “{shown}”.")


@dataclass(frozen=True, eq=False)
class NumberField(Field[Number]):
    """A number of the default's type. A slider offers `stops`; any value in range can be typed."""

    low: Number
    high: Number
    stops: tuple[Number, ...] = ()
    show: Callable[[Number], str] = "{:,.10g}".format

    def parse(self, text: str) -> Number:
        whole = isinstance(self.default, int)
        allowed = f"a {'whole ' * whole}number from {self.low:,.10g} to {self.high:,.10g}"
        in_per_cent = self.high <= 1 and text.endswith("%")
        if self.show(self.default).endswith("%"):
            allowed += f" ({self.show(self.low)} to {self.show(self.high)})"
        try:
            value = float(f"{text[:-1].strip()}e-2" if in_per_cent else text)
        except ValueError:
            raise self.refusal(text, allowed) from None
        if not self.low <= value <= self.high or (whole and not value.is_integer()):
            raise self.refusal(text, allowed)
        return type(self.default)(value)

    def spell(self, value: Number) -> str:
        return str(value).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class ChoiceField(Field[str]):
    """One of `options`, which maps stable names to the titles that people see."""

    options: Mapping[str, str]

    def title(self, name: str) -> str:
        return self.options[name]

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise self.refusal(text, "one of " + ", ".join(self.options))
        return text


@dataclass(frozen=True, eq=False)
class ChoicesField(Field[tuple[str, ...]]):
    """Several different `options`, separated by commas."""

    options: Mapping[str, str]
    fewest: int
    most: int

    def title(self, name: str) -> str:
        return self.options[name]

    def parse(self, text: str) -> tuple[str, ...]:
        names = tuple(dict.fromkeys(name.strip() for name in text.split(",") if name.strip()))
        if not self.fewest <= len(names) <= self.most or not set(names) <= set(self.options):
            raise self.refusal(text, f"{self.fewest} to {self.most} of " + ", ".join(self.options))
        return names

    def spell(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


@dataclass(frozen=True, eq=False)
class FlagField(Field[bool]):
    def parse(self, text: str) -> bool:
        if text.lower() not in ("0", "1", "false", "true"):
            raise self.refusal(text, "0 or 1")
        return text.lower() in ("1", "true")

    def spell(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True, eq=False)
class TextField(Field[str]):
    """Free text; `check` raises an InputError for text that it cannot accept."""

    check: Callable[[str], object]

    def parse(self, text: str) -> str:
        self.check(text)
        return text


class Reader(Protocol):
    """Gives a field's value from some source: a link, a command line, a lesson."""

    def __call__(self, field: Field[T], /) -> T: ...


def reader(texts: Mapping[str, str]) -> Reader:
    """Read fields from `texts` by name. A missing one has its default; a bad one raises."""

    def read(field: Field[T], /) -> T:
        return field.parse(texts[field.name]) if field.name in texts else field.default

    return read
