"""Kinds of option. One entry drives its widget, its link parameter and its bounds."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import Enum, auto
from itertools import batched
from typing import Any, Self

from .numbers import typed_line, typed_number, typed_numbers
from .points import LARGEST_VALUE, Points, SceneError, excerpt

type Values = Mapping[str, Any]


class Place(Enum):
    """Where an option is set. Those of the stage only change what is shown: no refit, and no undo."""

    sidebar = auto()
    folded = auto()
    stage = auto()


@dataclass(frozen=True, eq=False)
class Option(ABC):
    """`default` is a value, or a function of the values and the points, as `shown` is.

    It sees the options before it as they are in effect, and the later ones as chosen, or else None.
    `of_data` options are dropped with their data.
    """

    key: str
    label: str
    help: str
    default: Any
    _: KW_ONLY
    place: Place = Place.sidebar
    of_data: bool = False
    # The keys of options whose values a change of this one makes meaningless.
    drops: tuple[str, ...] = ()
    shown: Callable[[Values, Points], bool] = lambda values, points: True

    def in_effect(self, chosen: Any, values: Values, points: Points) -> Any:
        if chosen is not None:
            return chosen
        return self.default(values, points) if callable(self.default) else self.default

    @abstractmethod
    def clean(self, value: object) -> Any:
        """The value in its stored form, from a widget, a file or the text of a link."""

    def text(self, value: Any) -> str:
        return str(value)

    def from_typed(self, text: str) -> Any:
        """The value in its stored form, from what a user typed. Numbers may be `1,5` or `1/2` there."""
        return self.clean(text)

    def as_typed(self, value: Any) -> str:
        """What a text field shows, which `from_typed` reads back as the same value."""
        return self.text(value)

    def folded(self) -> Self:
        return replace(self, place=Place.folded)

    def refuse(self, value: object, wanted: str) -> SceneError:
        return SceneError(f"{self.label} must be {wanted}, not {excerpt(value)}.")

    def _parsed[Value](self, parse: Callable[[str], Value], text: str) -> Value:
        try:
            return parse(text)
        except SceneError as error:
            raise SceneError(f"{self.label}: {error}.") from None


class Switch(Option):
    def clean(self, value: object) -> bool:
        if value not in (True, False, "1", "0"):
            raise self.refuse(value, "1 or 0")
        return value in (True, "1")

    def text(self, value: Any) -> str:
        return "1" if value else "0"


@dataclass(frozen=True, eq=False)
class Choice(Option):
    """`choices` maps lasting slugs to labels. `offered` narrows or relabels them for the data at hand."""

    choices: Mapping[str, str]
    offered: Callable[[Points], Mapping[str, str]] | None = None

    def clean(self, value: object) -> Any:
        if not isinstance(value, str) or value not in self.choices:
            raise self.refuse(value, "one of " + ", ".join(self.choices))
        return value

    def in_effect(self, chosen: Any, values: Values, points: Points) -> Any:
        withdrawn = self.offered is not None and chosen not in self.offered(points)
        return super().in_effect(None if withdrawn else chosen, values, points)

    def labels(self, points: Points) -> Mapping[str, str]:
        return self.offered(points) if self.offered else self.choices


class Several(Choice):
    def clean(self, value: object) -> tuple[str, ...]:
        parts = value.replace(",", " ").split() if isinstance(value, str) else value
        if not isinstance(parts, list | tuple):
            raise self.refuse(value, "a list")
        picked = {Choice.clean(self, part) for part in parts}
        return tuple(slug for slug in self.choices if slug in picked)

    def text(self, value: Any) -> str:
        return ",".join(value)


@dataclass(frozen=True, eq=False)
class Number(Option):
    """Whole if `low` is an int. The widget offers `stops`, or goes by `step`, or else is typed."""

    low: float
    high: float
    step: float | None = None
    stops: Sequence[float] = ()

    def clean(self, value: object) -> float:
        return self._bounded(_as_number(value), value)

    def from_typed(self, text: str) -> float:
        return self._bounded(self._parsed(typed_number, text), text)

    def _bounded(self, number: float, given: object) -> float:
        whole = isinstance(self.low, int)
        if not self.low <= number <= self.high or (whole and number % 1):
            kind = "a whole number" if whole else "a number"
            raise self.refuse(given, f"{kind} from {self.low:,} to {self.high:,}")
        return int(number) if whole else number

    def text(self, value: Any) -> str:
        return _number_text(value)


@dataclass(frozen=True, eq=False)
class Numbers(Option):
    """A short vector. Empty means that the view picks one."""

    most: int
    low: float = -LARGEST_VALUE
    example: str = ""

    def clean(self, value: object) -> tuple[float, ...]:
        parts = value
        if isinstance(value, str) and len(value) <= 100 * self.most:
            parts = re.findall(r"[^\s,;()\[\]]+", value.replace("−", "-"))
        return self._bounded(parts, value)

    def from_typed(self, text: str) -> tuple[float, ...]:
        return self._bounded(
            self._parsed(typed_numbers, text) if len(text) <= 100 * self.most else text, text
        )

    def _bounded(self, parts: object, given: object) -> tuple[float, ...]:
        if not isinstance(parts, list | tuple) or len(parts) > self.most:
            raise self.refuse(given, f"at most {self.most} numbers")
        numbers = tuple(_as_number(part) for part in parts)
        if not all(self.low <= number <= LARGEST_VALUE for number in numbers):
            raise self.refuse(given, f"{'positive ' * (self.low > 0)}numbers with commas between them")
        return numbers

    def text(self, value: Any) -> str:
        return ",".join(map(_number_text, value))

    def as_typed(self, value: Any) -> str:
        return ", ".join(map(_number_text, value))


@dataclass(frozen=True, eq=False)
class Groups(Numbers):
    """Vectors or matrices of `size` numbers each, which a text field shows in brackets."""

    size: int = 2

    def as_typed(self, value: Any) -> str:
        return " ".join(
            f"({Numbers.as_typed(self, group)})" for group in batched(value, self.size, strict=False)
        )


class Line(Numbers):
    """(β₀, β₁, β₂) of the line β₀ + β₁x₁ + β₂x₂ = 0, typed as these or as an equation."""

    def from_typed(self, text: str) -> tuple[float, ...]:
        return self._bounded(self._parsed(typed_line, text) if len(text) <= 100 * self.most else text, text)

    def _bounded(self, parts: object, given: object) -> tuple[float, ...]:
        coef = super()._bounded(parts, given)
        if coef and len(coef) != self.most:
            raise self.refuse(given, f"an equation such as {self.example}, or the 3 numbers β₀, β₁, β₂")
        if coef and not any(coef[1:]):
            raise self.refuse(given, "a line, with x₁ or x₂ in it")
        return coef

    def as_typed(self, value: Any) -> str:
        match value:
            case (intercept, slope, -1):
                sign = "-" if slope < 0 else "+"
                return f"x₂ = {_number_text(intercept)} {sign} {_number_text(abs(slope))}·x₁"
            case (place, -1, 0):
                return f"x₁ = {_number_text(place)}"
        return super().as_typed(value)


def _as_number(value: Any) -> float:
    """NaN for what is no number, since it fails every bound."""
    try:
        return float("nan" if isinstance(value, bool) else value)
    except TypeError, ValueError, OverflowError:
        return float("nan")


def _number_text(number: float) -> str:
    return repr(number).removesuffix(".0").replace("e+", "e")
