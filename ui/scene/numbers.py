"""Numbers as people write them: one grammar for a file's cells, typed points, starts and priors.

Typed text may also be a fraction, and a file's cell may also have a unit.
"""

import re
from typing import Literal

from .points import LARGEST_VALUE, SceneError

type DecimalMark = Literal[".", ","]

LONGEST_NUMBER = 40
SPACES = " \xa0\u2009\u202f"
MINUS = "−–"


def _pattern(mark: DecimalMark, thousands: str) -> str:
    """In the syntax that both `re` and Arrow understand."""
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}'’{SPACES}][0-9]{{3}})+)"
    # "3." is how NumPy prints 3; "3," is a number with a separator after it.
    fraction = r"\.[0-9]*" if mark == "." else ",[0-9]+"
    scale = f"[eE][-+{MINUS}]?[0-9]+|[{SPACES}]?%"
    return f"[-+{MINUS}]?(?:{whole}(?:{fraction})?|[{mark}][0-9]+)(?:{scale})?"


PATTERNS: dict[DecimalMark, str] = {".": _pattern(".", ","), ",": _pattern(",", ".")}
# The characters to replace in a match, in order, so that `float` reads it.
REWRITES: dict[DecimalMark, dict[str, str]] = {
    mark: dict.fromkeys(f"{thousands}'’{SPACES}", "") | dict.fromkeys(MINUS, "-") | {"%": "e-2", mark: "."}
    for mark, thousands in zip(PATTERNS, ",.", strict=True)
}


def typed_number(text: str) -> float:
    """Raises a `SceneError` with the cause, as a clause for the caller's sentence."""
    text = text.strip()
    above, slash, below = (part.strip() for part in text.partition("/"))
    point, comma = _read(above, "."), _read(above, ",")
    value = comma if point is None else point
    if value is None or len(text) > LONGEST_NUMBER or (slash and not re.fullmatch("[1-9][0-9]*", below)):
        raise SceneError(f"“{text[:LONGEST_NUMBER]}” is not a number")
    if "," in above and comma not in (None, value):
        raise SceneError(f"“{text}” reads two ways: type {text.replace(',', '.')} or {text.replace(',', '')}")
    value /= float(below or 1)
    if abs(value) > LARGEST_VALUE:
        raise SceneError(f"“{text}” is beyond the limit of ±{LARGEST_VALUE:g}")
    return value


def typed_numbers(text: str) -> tuple[float, ...]:
    """A comma is a decimal mark only when semicolons separate."""
    separator = r"[;()\[\]]|,\s" if ";" in text else r"[\s,()\[\]]"
    parts = re.split(separator, "/".join(part.strip() for part in text.split("/")))
    return tuple(typed_number(part) for part in parts if part.strip())


def _read(text: str, mark: DecimalMark) -> float | None:
    if not re.fullmatch(PATTERNS[mark], text):
        return None
    return float(text.translate(str.maketrans(REWRITES[mark])))
