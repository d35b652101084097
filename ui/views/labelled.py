"""What views of labelled points share: the classes in use, the features, and the known truth."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.analysis.comparison import Dataset
from engine.analysis.evaluate import confusion, error_rate
from engine.classifier import Classifier, Hyperplane
from engine.features import Features, awkwardness
from engine.numerics.affine import without_rounding
from engine.plane.geometry import Box
from engine.plane.regions import Regions, halves, nested_regions, regions
from engine.run import Array, Run
from engine.simulate import Truth, fresh_points, truth

from ..scene.points import MOST_CLASSES
from ..scene.sources import dials_of, has_truth
from .classifier_options import REST
from .ink import CLASS_COLOURS, MUTED, Trace, line
from .view import Table, View, per_fit
from .words import Offer, Verdict, equation, polynomial, prompt, trouble

TEST_POINTS = 20_000
# Together these keep the features of any spot in reach within what the engine takes.
LARGEST_FEATURE = 1e40
REACH_IN_PICTURES = 1e6


class LabelledView[AnyRun: Run[Any]](View[AnyRun]):
    """`raw` are the points that the fit uses, `x` their features, and `y` their codes from 0."""

    @property
    def two_class(self) -> bool:
        return "plus" in self.values

    @property
    def quadratic(self) -> bool:
        return bool(self.values["quadratic"])

    def in_reach(self, spots: Array) -> bool:
        return bool((np.abs(spots - self.home.centre) <= REACH_IN_PICTURES * np.array(self.home.size)).all())

    @property
    def on_screen(self) -> Box:
        box = super().on_screen
        return box if self.in_reach(np.reshape(box, (2, 2)).T) else self.home

    @per_fit
    def groups(self) -> list[tuple[int, ...]]:
        """The scene's classes that make up each class of the fit."""
        present = self.points.present
        if not self.two_class or len(present) <= 2:
            return [(code,) for code in present]
        plus, minus = int(self.values["plus"]), self.values["minus"]
        return [(plus,), tuple(code for code in present if code != plus and minus in (REST, str(code)))]

    @per_fit
    def recode(self) -> Array:
        """The fit's code for each of the scene's, or −1 for a class that is left out."""
        codes = np.full(MOST_CLASSES, -1)
        for code, group in enumerate(self.groups):
            codes[list(group)] = code
        return codes

    @per_fit
    def rows(self) -> Array:
        return np.flatnonzero(self.recode[self.points.y] >= 0)

    @per_fit
    def raw(self) -> Array:
        return self.points.x if len(self.rows) == len(self.points) else self.points.x[self.rows]

    @per_fit
    def y(self) -> Array:
        return np.asarray(self.recode[self.points.y[self.rows]])

    @per_fit
    def features(self) -> Features:
        return Features.of(
            self.raw, quadratic=self.quadratic, standardise=self.values.get("standardise", False)
        )

    @per_fit
    def x(self) -> Array:
        return self.features(self.raw)

    @per_fit
    def names(self) -> list[str]:
        return [self.points.names[group[0]] if len(group) == 1 else "the rest" for group in self.groups]

    @property
    def contest(self) -> str:
        return " against ".join(self.names)

    @per_fit
    def colours(self) -> list[str]:
        return [CLASS_COLOURS[group[0]] if len(group) == 1 else MUTED for group in self.groups]

    @property
    def used(self) -> int:
        return len(self.rows)

    def visited(self, rows: Array) -> Array:
        """The scene's rows that the played steps follow, from the fit's row for every step."""
        return np.asarray(self.rows[rows[[step for step in self.steps if step < len(rows)]]])

    def some_rows(self, most: int) -> Array:
        """Evenly from each class in turn. A plain stride would miss one, since simulated rows alternate."""
        return np.argsort(self.y, kind="stable")[:: (self.used - 1) // most + 1]

    def arguments(self) -> tuple[Any, ...]:
        return self.x, self.y

    def preparation(self) -> list[str]:
        lines = []
        if any(group != (code,) for code, group in enumerate(self.groups)) or self.used < len(self.points):
            codes = self.recode[: max(self.points.present) + 1].tolist()
            lines += [
                f"y = np.array({codes})[y]  # the classes in use, from 0",
                "x, y = x[y >= 0], y[y >= 0]",
            ]
        features = self.features
        if features.quadratic or features.standardise:
            keywords = f"quadratic={features.quadratic}, standardise={features.standardise}"
            lines.append(f"x = engine.Features.of(x, {keywords})(x)")
        return lines

    def obstacle(self) -> Verdict | None:
        points = self.points
        if not len(points):
            return prompt("Click in the plane to place points, then pick the next class above it for more.")
        if len(points.columns) == 1:
            return prompt(
                "This data has one column, and a classifier here needs two. The EM page can use it."
            )
        if len(points.present) == 1:
            other = points.names[points.present[0] == 0]
            return prompt(f"All points are in one class. Pick class {other} above the plane, and place some.")
        if not self.groups[1]:
            return prompt("Class +1 and class −1 are the same class. Pick another for one of them.")
        corners = np.reshape(self.home, (2, 2)).T
        if (self.quadratic or self.features.standardise) and np.abs(
            self.features(corners)
        ).max() > LARGEST_FEATURE:
            plain = {key: False for key in ("quadratic", "standardise") if key in self.values}
            text = "These values are too large to square or to standardise. Use other units."
            return trouble(text, Offer("Use the plain columns", plain))
        return None

    def class_legend(self) -> dict[int, str]:
        if self.blocked:
            return super().class_legend()
        signs = [" (+1)", " (−1)"] if self.two_class else [""] * len(self.groups)
        pairs = zip(self.groups, signs, strict=True)
        return {code: self.points.names[code] + sign for group, sign in pairs for code in group}

    def notes(self) -> list[str]:
        notes = super().notes()
        if self.used < len(self.points):
            share = f"{self.used:,} of {len(self.points):,} points"
            notes.append(f"{self.contest}, on {share}. Faint ones are unused.")
        if self.features.standardise:
            notes.append("The numbers are for the standardised columns z₁ and z₂.")
        return notes

    def regions_of(
        self, model: Classifier, leads: Sequence[float] = (0.0,), degree: int = 1
    ) -> list[Regions]:
        """Where each class is ahead by each of the leads."""
        degree = max(degree, self.features.degree)
        if degree == 1 and isinstance(model, Hyperplane):
            coef = self.features.to_plane(model.coef).tolist()
            return [halves(coef, self.cut, lead) for lead in leads]
        return nested_regions(lambda spots: model.scores(self.features(spots)), self.cut, degree, leads)

    def tidy(self, coef: Array) -> Array:
        """Coefficients of the features for reading: 0, and not 1e−16."""
        return without_rounding(coef, self.term_sizes)

    def tidy_gradient(self, gradient: Array) -> Array:
        """As `tidy`, for a sum over the points, whose entries grow with their features."""
        return without_rounding(gradient, 1 / np.where(self.term_sizes > 0, self.term_sizes, 1.0))

    def rise(self, coef: Array) -> float:
        """About how much a function of the features changes across the picture."""
        return float(np.abs(coef[1:3]) @ np.divide(self.points.frame.size, self.features.scale))

    @per_fit
    def hindrance(self) -> str:
        """What about the raw columns slows a method that takes plain steps. Empty if nothing does."""
        if self.features.standardise:
            return ""
        unequal, remote = awkwardness(self.raw)
        faults = ["differ widely in scale"] * unequal + ["lie far from the origin"] * remote
        return "The columns " + " and ".join(faults) if faults else ""

    @per_fit
    def term_sizes(self) -> Array:
        return np.array([1.0, *(np.abs(column).max() for column in self.x.T)])

    def equation_of(self, coef: Array, digits: int = 4) -> str:
        """Where a hyperplane in the features is zero."""
        if self.quadratic:
            return f"{polynomial(self.tidy(coef), self.features.names, digits)} = 0"
        return equation(self.features.to_plane(coef), self.home, digits)

    def confusion_table(self, predicted: Array) -> Table:
        counts = confusion(self.y, predicted, len(self.groups))
        columns = {f"predicted {name}": column for name, column in zip(self.names, counts.T, strict=True)}
        return {"true class": self.names, **columns}

    def coefficient_names(self) -> Sequence[str]:
        return ("1", *self.features.names)

    @per_fit
    def truth(self) -> Truth | None:
        """The distribution behind the points, if it is known and the fit uses just its classes."""
        source = self.points.source
        if not has_truth(self.points):
            return None
        known = truth(source.slug, **dials_of(source))
        classes = known.rule.scores(self.raw[:1]).shape[1]
        return known if self.groups == [(code,) for code in range(classes)] else None

    @per_fit
    def test_set(self) -> Dataset:
        source = self.points.source
        x, y = fresh_points(source.slug, TEST_POINTS, source.settings["seed"], **dials_of(source))
        return Dataset(self.features(x), y)

    def test_error(self, model: Classifier) -> float:
        return error_rate(model, *self.test_set)

    def true_boundary(self) -> list[Trace]:
        if self.truth is None:
            return []
        scores, degree = self.truth.rule.scores, self.truth.degree
        xy = regions(scores, self.cut, degree).boundary
        return [line(xy, "Bayes boundary", MUTED, 7).faded(0.4)]
