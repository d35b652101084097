"""What a view says: cards beside the plane, and the verdict above them."""

from collections.abc import Sequence
from enum import StrEnum
from string.templatelib import Template
from typing import Any, NamedTuple

from .text import Text, say


class Formula(NamedTuple):
    """Our own TeX, in which @0, @1… stand for `slots`. Slots are filled in as text."""

    tex: str
    slots: Sequence[str] = ()


class CardTable(NamedTuple):
    """`colours` puts a swatch before each row, and row `marked` stands out."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    colours: Sequence[str] = ()
    marked: int | None = None


type Row = Formula | CardTable | Text | None


class Card(NamedTuple):
    title: str
    rows: Sequence[Formula | CardTable | str]


def formula(tex: str, *slots: str) -> Formula:
    return Formula(tex, slots)


def symbol(tex: str, *parts: str) -> str:
    """TeX that has the colour of the first of these parts of the plane, and lights them when pointed at."""
    return rf"\htmlData{{part={' '.join(parts)}}}{{{tex}}}"


def card(title: Text, *rows: Row) -> Card:
    """Rows that are None are left out."""
    return Card(say(title), [say(row) if isinstance(row, Template) else row for row in rows if row])


class Tone(StrEnum):
    good = "good"
    trouble = "trouble"
    neutral = "neutral"


class Offer(NamedTuple):
    """A button under the verdict that sets options."""

    label: str
    options: dict[str, Any]


class Verdict(NamedTuple):
    text: str
    tone: Tone
    offers: Sequence[Offer]


def success(text: Text, *offers: Offer) -> Verdict:
    return Verdict(say(text), Tone.good, offers)


def prompt(text: Text, *offers: Offer) -> Verdict:
    return Verdict(say(text), Tone.neutral, offers)


def trouble(text: Text, *offers: Offer) -> Verdict:
    return Verdict(say(text), Tone.trouble, offers)
