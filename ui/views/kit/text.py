"""The one place that fills templates. A sentence is one whole template, whose values are named.

    t"{width} wide"                 a float to 4 digits; {width:6} to 6, and {share:%} as a percentage
    t"{taken:step|steps}"           a count with its noun, as in "1 step" and "1,200 steps"
    t"one {quadratic:line|conic}"   a choice by a bool, with the words for False first
    t"most of {names}"              a list, as in "A, B and C"

The result is plain text, and the stage shows it as such.
"""

import unicodedata
from string.templatelib import Template

import numpy as np

from .numbers import num, percent

type Text = str | Template

LONGEST_SHOWN = 40
RIGHT_TO_LEFT = {"R", "AL", "AN"}
# Unicode's controls of direction. One inside a name would reach past the name's end.
CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


class Name(str):
    """The name of a class or a column, which a user may have written."""


def say(*sentences: Text | None) -> str:
    """Whole sentences, one after another. None is left out."""
    return " ".join([each if isinstance(each, str) else _filled(each) for each in sentences if each])


def _filled(template: Template) -> str:
    return "".join(
        [part if isinstance(part, str) else shown(part.value, part.format_spec) for part in template]
    )


def shown(value: object, spec: str = "") -> str:
    """A value as it stands in a sentence or a card."""
    match value:
        case Name():
            return _contained(value)
        case str():
            return value
        case bool():
            return spec.split("|")[value]
        case int():
            return f"{value:,} {spec.split('|')[value != 1]}" if spec else f"{value:,}"
        case float():
            return percent(value) if spec == "%" else num(value, int(spec or 4))
        case np.generic():
            return shown(value.item(), spec)
        case [*others, final]:
            first, last = ", ".join([shown(each, spec) for each in others]), shown(final, spec)
            return say(t"{first} and {last}") if others else last
    raise TypeError(f"a template cannot show {value!r}")


def _contained(name: str) -> str:
    """Short, and isolated if it runs right to left, so that it cannot reorder what stands around it."""
    text = "".join([char for char in name if unicodedata.bidirectional(char) not in CONTROLS])
    text = " ".join(text.splitlines())  # the end of a paragraph would end the isolation
    if len(text) > LONGEST_SHOWN:
        # Long names often differ only at their ends.
        text = f"{text[: LONGEST_SHOWN - 11]}…{text[-10:]}"
    if RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
