"""Numbers and equations as people write them."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from engine.plane.geometry import Box, slope_intercept
from engine.run import Array

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def num(value: float, digits: int = 4, beside: float = 0.0) -> str:
    """`beside` is the size of the terms that the value came from. What is only their rounding reads 0."""
    value = float(_unless_rounding(value, beside) if beside else value) + 0.0
    text = f"{value:.{digits}g}"
    if "e" in text:
        mantissa, exponent = text.split("e")
        power = str(int(exponent)).translate(SUPERSCRIPTS)
        text = f"{value:.0f}" if 1 <= abs(value) < 1e7 else f"{mantissa}×10{power}"
    return text.replace("-", "−").replace("inf", "∞")


def nums(values: Iterable[float], digits: int = 4, beside: float = 0.0) -> str:
    plain = values.tolist() if isinstance(values, np.ndarray) else values
    return ", ".join([num(value, digits, beside) for value in plain])


def vec(values: Iterable[float], digits: int = 4, beside: float = 0.0) -> str:
    return f"({nums(values, digits, beside)})"


def spread_entries(covariance: Array, digits: int = 4) -> list[str]:
    """σ² on a line, and σ₁², σ₁₂, σ₂² in the plane."""
    first, *others = covariance.diagonal()[:2].tolist()
    entries = [num(first, digits)]
    for second in others:
        entries += [num(covariance[0, 1], digits, math.sqrt(abs(first * second))), num(second, digits)]
    return entries


def percent(share: float) -> str:
    return f"{100 * share:.1f}%" if share >= 0.001 or share == 0 else f"{num(100 * share, 2)}%"


def sub(index: int) -> str:
    return str(index).translate(SUBSCRIPTS)


def polynomial(coef: Iterable[float], names: Sequence[str], digits: int = 4) -> str:
    """Such as 1 − 2·x₁, from an intercept and one coefficient for each name."""
    constant, *slopes = coef
    terms = zip(slopes, names, strict=True)
    return num(constant, digits) + "".join(
        f" {'−' if slope < 0 else '+'} {num(abs(slope), digits)}·{name}" for slope, name in terms
    )


def extra_digits(box: Box) -> int:
    """How many leading digits all spots in the box share, as timestamps do. They tell no two spots apart."""
    remoteness = max(abs(middle) / size for middle, size in zip(box.centre, box.size, strict=True))
    return int(math.log10(max(remoteness, 1)))


def equation(coef: Array, box: Box, digits: int = 4) -> str:
    """The line β₀ + β₁x₁ + β₂x₂ = 0, solved for x₂, or for x₁ if it is vertical. Zero terms are left out."""
    if not coef[1:].any():
        return "no line"
    digits += extra_digits(box)
    width, height = box.size
    line = slope_intercept(coef, box)
    if line is None:
        return f"x₁ = {num(_unless_rounding(-coef[0] / coef[1], width), digits)}"
    intercept, slope = _unless_rounding(line[0], height), _unless_rounding(line[1], height / width)
    if not slope:
        return f"x₂ = {num(intercept, digits)}"
    return (
        f"x₂ = {polynomial((intercept, slope), ['x₁'], digits) if intercept else num(slope, digits) + '·x₁'}"
    )


def rounded(values: Array, finest: Array | float) -> Array:
    """To the last decimal place that is no coarser than `finest`."""
    places = (np.zeros(np.shape(values)) - np.floor(np.log10(finest))).ravel()
    short = [round(float(value), int(place)) for value, place in zip(np.ravel(values), places, strict=True)]
    return np.reshape(short, np.shape(values))


def _unless_rounding(value: float, scale: float) -> float:
    return 0.0 if abs(value) <= 1e-11 * scale else value
