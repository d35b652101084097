"""The points as a classifier is given them: the classes in use, their codes, and the features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.features import Features
from engine.numerics.affine import without_rounding
from engine.run import Array

from ....scene.options import Values
from ....scene.points import MOST_CLASSES, Points
from ...view import View
from ..calls import Inputs, plain_legend, without_points
from ..cards import CardTable, Offer, Verdict, prompt, trouble
from ..text import Name, say, shown
from ..traces import CLASS_COLOURS, MUTED
from .options import REST

type ClassifierView[Result = Any] = View[Result, Labelled]

# This keeps the features of any spot in a view's reach within what the engine takes.
LARGEST_FEATURE = 1e40


@dataclass(frozen=True, eq=False, kw_only=True)
class Labelled(Inputs):
    """`raw` are the points that the fit uses, `x` their features, and `y` their codes from 0."""

    groups: list[tuple[int, ...]]  # the scene's classes that make up each class of the fit
    recode: Array  # the fit's code for each of the scene's, or −1 for a class that is left out
    rows: Array  # the scene's row for each of the fit's
    raw: Array
    y: Array
    features: Features
    term_sizes: Array  # the largest size of each of (1, x)
    names: list[Name]
    colours: list[str]

    @property
    def classes(self) -> int:
        return len(self.groups)

    @property
    def quadratic(self) -> bool:
        return self.features.quadratic

    @property
    def terms(self) -> tuple[str, ...]:
        """What each coefficient multiplies."""
        return "1", *self.features.names

    def number(self, row: int) -> int:
        """The number by which the user knows one of the fit's rows."""
        return int(self.rows[row]) + 1

    def some_rows(self, most: int) -> Array:
        """Evenly from each class in turn. A plain stride would miss one, since simulated rows alternate."""
        return np.argsort(self.y, kind="stable")[:: (self.used - 1) // most + 1]

    def tidy(self, coef: Array) -> Array:
        """Coefficients of the features for reading: 0, and not 1e−16."""
        return without_rounding(coef, self.term_sizes)

    def tidy_gradient(self, gradient: Array) -> Array:
        """As `tidy`, for a sum over the points, whose entries grow with their features."""
        return without_rounding(gradient, 1 / np.where(self.term_sizes > 0, self.term_sizes, 1.0))

    @property
    def linear(self) -> Features:
        return replace(self.features, quadratic=False) if self.quadratic else self.features

    def in_features(self, line: Array) -> Array:
        """A line in the plane as coefficients of the features."""
        return np.append(self.linear.from_plane(line), np.zeros(self.x.shape[1] - 2))

    def in_plane(self, coef: Array) -> Array:
        """The linear part of coefficients of the features, as a line in the plane."""
        return self.linear.to_plane(coef[:3])

    def by_class(self, head: Sequence[str], *columns: Sequence[str], marked: int | None = None) -> CardTable:
        """A row for each class, which starts with its name."""
        return CardTable(head, list(zip(map(shown, self.names), *columns, strict=True)), self.colours, marked)


def labelled(points: Points, values: Values) -> Labelled:
    """It heeds the options for the pair of classes and for the features, on a page that has them."""
    groups = _groups(points.present, values)
    recode = np.full(MOST_CLASSES, -1)
    for code, group in enumerate(groups):
        recode[list(group)] = code
    codes = recode[points.y]
    rows = np.flatnonzero(codes >= 0)
    raw, y = (points.x, codes) if len(rows) == len(points) else (points.x[rows], codes[rows])
    chosen = {key: values[key] for key in ("quadratic", "standardise") if key in values}
    features = Features.of(raw, **chosen)
    x = features(raw)
    names = [Name(points.names[group[0]] if len(group) == 1 else "the rest") for group in groups]
    obstacle = _too_few_classes(points, groups) or _too_large(points, features, list(chosen))
    return Labelled(
        x=x,
        arguments=(x, y),
        preparation=_preparation(points, recode, features),
        obstacle=obstacle,
        legend=_signed_legend(points, groups) if "plus" in values and not obstacle else plain_legend(points),
        notes=[] if obstacle else _notes(points, names, len(rows), features),
        groups=groups,
        recode=recode,
        rows=rows,
        raw=raw,
        y=y,
        features=features,
        term_sizes=np.array([1.0, *(np.abs(column).max(initial=0) for column in x.T)]),
        names=names,
        colours=[CLASS_COLOURS[group[0]] if len(group) == 1 else MUTED for group in groups],
    )


def _groups(present: tuple[int, ...], values: Values) -> list[tuple[int, ...]]:
    if len(present) <= 2 or "plus" not in values:
        return [(code,) for code in present]
    plus, minus = int(values["plus"]), values["minus"]
    return [(plus,), tuple(code for code in present if code != plus and minus in (REST, str(code)))]


def _too_few_classes(points: Points, groups: list[tuple[int, ...]]) -> Verdict | None:
    if not len(points):
        return without_points(
            points, "Click in the plane to place points, then pick the next class above it for more."
        )
    if len(points.columns) == 1:
        return prompt("This data has one column, and a classifier here needs two. The EM page can use it.")
    if len(points.present) == 1:
        other = Name(points.names[points.present[0] == 0])
        return prompt(t"All points are in one class. Pick class {other} above the plane, and place some.")
    if not groups[1]:
        return prompt("Class +1 and class −1 are the same class. Pick another for one of them.")
    return None


def _too_large(points: Points, features: Features, keys: list[str]) -> Verdict | None:
    if not (features.quadratic or features.standardise):
        return None
    if np.abs(features(np.reshape(points.whole_picture, (2, 2)).T)).max() <= LARGEST_FEATURE:
        return None
    text = "These values are too large to square or to standardise. Use other units."
    return trouble(text, Offer("Use the plain columns", dict.fromkeys(keys, False)))


def _signed_legend(points: Points, groups: list[tuple[int, ...]]) -> dict[int, str]:
    legend = {}
    for group, sign in zip(groups, ("+1", "−1"), strict=True):
        for code in group:
            name = Name(points.names[code])
            legend[code] = say(t"{name} ({sign})")
    return legend


def _notes(points: Points, names: list[Name], used: int, features: Features) -> list[str]:
    notes, total = [], len(points)
    if used < total:
        plus, minus = names
        notes.append(say(t"{plus} against {minus}, on {used} of {total} points. Faint ones are unused."))
    if features.standardise:
        notes.append("The numbers are for the standardised columns z₁ and z₂.")
    return notes


def _preparation(points: Points, recode: Array, features: Features) -> list[str]:
    lines = []
    if any(recode[code] != code for code in points.present):
        codes = recode[: max(points.present) + 1].tolist()
        lines += [f"y = np.array({codes})[y]  # the classes in use, from 0", "x, y = x[y >= 0], y[y >= 0]"]
    if features.quadratic or features.standardise:
        keywords = f"quadratic={features.quadratic}, standardise={features.standardise}"
        lines.append(f"x = engine.Features.of(x, {keywords})(x)")
    return lines
