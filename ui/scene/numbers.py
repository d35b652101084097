"""Numbers as people write them: one grammar for a file's cells, typed points, starts and priors.

Typed text may also be a fraction, and a file's cell may also have a unit.
"""

import re
import unicodedata
from typing import Literal

from .points import LARGEST_VALUE, SceneError

type DecimalMark = Literal[".", ","]

LONGEST_NUMBER = 40
SPACES = " \xa0\u2009\u202f"
MINUS = "−–"
POWER_OF_TEN = re.compile("×10(⁻?[⁰¹²³⁴-⁹]+)")  # as the pages write it
# The place in (β₀, β₁, β₂) of what a term multiplies.
VARIABLES = {None: 0, "x₁": 1, "x1": 1, "x_1": 1, "x": 1, "x₂": 2, "x2": 2, "x_2": 2, "y": 2}
TERM = re.compile(rf"([-+{MINUS}\s]*)(.*?)(?:[·*×]?\s*({'|'.join(filter(None, VARIABLES))}))?", re.DOTALL)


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
    text = POWER_OF_TEN.sub(lambda power: "e" + unicodedata.normalize("NFKC", power[1]), text.strip())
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


def typed_line(text: str) -> tuple[float, ...]:
    """(β₀, β₁, β₂) from an equation such as x₂ = 1 − 2·x₁, or else the numbers that are listed."""
    left, equals, right = text.lower().partition("=")
    if not equals or left.strip() in ("β", "beta"):
        if re.search("[xy]", right or left):
            raise SceneError("an equation needs both sides, as in x₂ = 1 + 2·x₁")
        return typed_numbers(right or left)
    return tuple(b - a for a, b in zip(_linear_side(left), _linear_side(right), strict=True))


def _linear_side(text: str) -> list[float]:
    coef = [0.0, 0.0, 0.0]
    # A sign starts a term, unless it follows another sign or a bracket, or is an exponent's.
    for part in re.split(rf"(?<=[^-+{MINUS}e(\s])\s*(?=[-+{MINUS}])", text.strip()):
        term = TERM.fullmatch(part)
        assert term is not None  # each of its parts may be empty
        signs, factor, variable = term.groups()
        if not (factor or variable):
            raise SceneError("a term of the equation is missing")
        value = typed_number(factor.strip("() ")) if factor else 1.0
        coef[VARIABLES[variable]] += value * (-1) ** len(re.findall(f"[-{MINUS}]", signs))
    return coef


def _read(text: str, mark: DecimalMark) -> float | None:
    if not re.fullmatch(PATTERNS[mark], text):
        return None
    return float(text.translate(str.maketrans(REWRITES[mark])))
