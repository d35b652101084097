"""What the pages of single classifiers share: verdicts, the probe, the user's line, starts and tables."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.analysis.discriminant import axis_of_means
from engine.analysis.evaluate import split_errors
from engine.classifier import Hyperplane
from engine.features import Features
from engine.plane.geometry import grips, line_path, line_through
from engine.plane.regions import line_between
from engine.run import Array, Run

from ..scene.options import Numbers
from .classifier_options import OWN_LINE, PROBE, SECTION
from .ink import ACCENT, GOOD, Trace, line, path
from .painted import PaintedView
from .panels import Axis, Chart, Handle, Panel
from .view import Table, per_fit, per_view
from .words import (
    Formula,
    Grid,
    Offer,
    Verdict,
    card,
    count,
    equation,
    formula,
    num,
    percent,
    polynomial,
    prompt,
    success,
    trouble,
    vec,
)

MOST_IN_CARD = 3
MOST_CHARTED_STEPS, MOST_CHARTED_TERMS = 400, 1_000_000
type Row = Formula | Grid | str
OFF_SCREEN = "The starting line is outside the picture. Set it under “More settings”."
BEND = Offer("Try quadratic features", {"quadratic": True})


class ClassifierView[AnyRun: Run[Any]](PaintedView[AnyRun]):
    @abstractmethod
    def probe_rows(self, features: Array) -> Sequence[Row]:
        """The arithmetic by which the final fit classifies one point, given as (1, p)."""

    @abstractmethod
    def coefficient_rows(self) -> dict[str, Array]:
        """The final fit's coefficients, by the name of the function that they belong to."""

    def objective(self, coef: Array) -> tuple[str, float, float] | None:
        """For two classes: the objective's name, its value for a line at its best, and the fit's."""
        return None

    @per_fit
    def charted(self) -> list[int]:
        """Every step, if a pass over the points for each is cheap. Otherwise those that are played."""
        total = len(self.run.steps)
        cheap = total <= min(MOST_CHARTED_STEPS, MOST_CHARTED_TERMS // self.used)
        return list(range(total)) if cheap else self.steps

    def errors_phrase(self) -> str:
        return f"{self.errors:,} of {count(self.used, 'point')} wrong" if self.errors else "every point right"

    def fitted(self, text: str) -> Verdict:
        """The verdict on a fit that went well, which may still have found nothing in the points."""
        bend = [BEND] * (not self.curved and self.errors > 0.3 * self.used)
        if not self.curved and not any(self.line_of(0, k)[1:].any() for k in range(1, len(self.groups))):
            return trouble(
                "The classes have the same mean, so the best fit is flat and has no boundary.", BEND
            )
        return success(text, *bend)

    @property
    def curved(self) -> bool:
        return self.quadratic

    @property
    def shape(self) -> str:
        """What a linear boundary in the features is in the plane."""
        return "conic" if self.quadratic else "line"

    def line_of(self, first: int, second: int) -> Array:
        """Where the final fit scores two classes the same, if its boundaries are straight."""

        def scores(spots: Array) -> Array:
            return np.asarray(self.model.scores(self.features(spots)))

        pair = first, second
        return self.remembered((line_between, pair), lambda: line_between(scores, *pair, self.home))

    def undetermined(self) -> Verdict:
        """For a design matrix without full rank."""
        needed = self.x.shape[1] + 1
        if self.used < needed:
            return prompt(
                f"{needed} coefficients need at least {needed} points. Place {needed - self.used} more."
            )
        return trouble(
            f"All points lie on one {self.shape}, so many coefficients fit equally well. Add one off it."
        )

    def notes(self) -> list[str]:
        given = {option.label: self.values.get(option.key, ()) for option in (PROBE, OWN_LINE, SECTION)}
        return super().notes() + [
            f"{label} is too far from the points, so it was put back."
            for label, numbers in given.items()
            if numbers and len(numbers) % 2 == 0 and not self.in_reach(np.reshape(numbers, (-1, 2)))
        ]

    def _spots(self, option: Numbers, default: Array) -> Array:
        given = np.array(self.values[option.key])
        usable = given.size == default.size and self.in_reach(given.reshape(-1, 2))
        spots = given.reshape(-1, 2) if usable else default
        return default if len(spots) == 2 and (spots[0] == spots[1]).all() else spots

    def _handle(self, option: Numbers, name: str, spots: Array, colour: str = ACCENT) -> Handle:
        return Handle(option.key, name, spots, lambda moved: {option: moved.ravel().tolist()}, colour)

    def _place(self, *fractions: tuple[float, float]) -> Array:
        """Round spots at fractions of the frame."""
        frame = self.points.frame
        spots = np.array([frame.left, frame.bottom]) + np.array(fractions) * frame.size
        return rounded(spots, np.array(frame.size) / 100)

    @per_view
    def probe(self) -> Array:
        return self._spots(PROBE, self._place((0.56, 0.58)))

    def probe_panel(self) -> Panel:
        features = self.features(self.probe)
        winner = self.names[self.model.predict(features)[0]]
        title = f"The probe at {vec(self.probe[0], self.spot_digits + 2)} goes to {winner}"
        return Panel(
            card=card(title, *self.probe_rows(features)),
            caption="Drag the probe in the plane. It reads the final fit.",
            handles=[self._handle(PROBE, "Probe", self.probe)],
        )

    def substituted(self, coef: Array, features: Array) -> str:
        values = [f"({num(value, self.spot_digits)})" for value in features[0]]
        return polynomial(self.tidy(coef), values, self.spot_digits)

    def hyperplane_rows(self, features: Array) -> list[Row]:
        return [
            formula(r"f(x) = \beta_0 + x^T\beta"),
            f"= {self.substituted(self.model.coef, features)}",
            formula(r"= @0", num(self.model.value(features)[0], beside=self.rise(self.model.coef))),
            f"The sign of f decides: positive is {self.names[0]}, and negative is {self.names[1]}.",
        ]

    @property
    def own_spots(self) -> Array:
        return self._spots(OWN_LINE, self._place((0.25, 0.45), (0.75, 0.55)))

    def in_features(self, coef: Array) -> Array:
        """A line in the plane as coefficients of the features."""
        return np.pad(self.linear.from_plane(coef), (0, self.x.shape[1] - 2))

    def plane_line(self, coef: Array) -> Array:
        """The linear part of coefficients of the features, as a line in the plane."""
        return self.linear.to_plane(coef[:3])

    @per_fit
    def linear(self) -> Features:
        return replace(self.features, quadratic=False)

    def own_scores(self) -> dict[str, tuple[float, float | None]]:
        """Each measure's value for the user's line, and for the fit."""
        coef = self.in_features(line_through(self.own_spots))
        fitted = self.model is not None
        errors = split_errors(Hyperplane(coef).value(self.x), self.y)
        scores: dict[str, tuple[float, float | None]] = {}
        if fitted and len(self.groups) == 2 and (objective := self.objective(coef)):
            scores[objective[0]] = objective[1:]
        return scores | {"Errors": (errors, self.errors if fitted else None)}

    def own_panel(self, *extras: Trace, caption: str = "") -> Panel:
        coef = line_through(self.own_spots)
        rows = [
            [name, num(yours), "hidden" if self.values["hide"] else "none" if best is None else num(best)]
            for name, (yours, best) in self.own_scores().items()
        ]
        if len(self.groups) > 2:
            caption = "One line tells only two classes apart. Each side gets the class that suits it best."
        advice = "Drag the ends to turn your line, and the middle to shift it."
        return Panel(
            card=card(
                f"Your line: {equation(coef, self.home, 3)}", Grid(["", "Yours", "The fit"], rows), caption
            ),
            caption=f"{advice} Hide, at the top, covers the fit while you try.",
            plane=[*extras, line(line_path(coef, self.cut), "", ACCENT, 2, "dash")],
            handles=[self._handle(OWN_LINE, "Your line", self.own_spots)],
        )

    def section_panel(self, title: str, heights: Callable[[Array], Array], caption: str) -> Panel:
        """A curve for each class, along a segment that the user drags."""
        suggested = np.clip(axis_of_means(self.raw, self.y), *self._place((0.06, 0.06), (0.94, 0.94)))
        if (suggested[0] == suggested[1]).all():
            suggested = self._place((0.1, 0.5), (0.9, 0.5))
        ends = self._spots(SECTION, suggested)
        spots = np.linspace(ends[0], ends[1], 81)
        steepest = int(np.argmax(np.abs(ends[1] - ends[0]) / self.points.frame.size))
        along, curves = spots[:, steepest], heights(self.features(spots)).T
        named = zip(curves, self.names, self.colours, strict=True)
        chart = Chart(
            Axis(f"{self.titles[steepest]} along the cut", along.min(), along.max()),
            Axis.holding(title, curves, [0]),
            [line(path(along, curve), name, colour) for curve, name, colour in named],
        )
        cut = self._handle(SECTION, "Cut for the chart", ends)
        return Panel(chart, caption=f"{caption} Drag the cut in the plane.", handles=[cut])

    def start(self, size: int) -> list[float] | None:
        """The start that was set, if it has the right length. `start_notes` speaks up if it has not."""
        return list(self.values["start"]) if len(self.values["start"]) == size else None

    def start_notes(self, size: int) -> list[str]:
        given = len(self.values["start"])
        return (
            [] if given in (0, size) else [f"The start needs {size} numbers, not {given}, so it is not used."]
        )

    def start_handles(
        self, option: Numbers, coef: Array, norm: float, *, intercept: bool = True
    ) -> list[Handle]:
        """Dragging turns and shifts the starting line, and keeps its steepness (or takes `norm`).

        A line that misses the picture has no handle.
        """
        linear = self.linear
        steepness = float(np.hypot(*coef[1:3])) or norm

        def sets(spots: Array) -> dict[Any, object]:
            moved = self.in_features(line_through(spots))
            moved *= steepness / np.hypot(*moved[1:3])
            extent = np.array(self.points.frame.size) / linear.scale
            finest = np.abs(moved[1:3]) @ extent / 1000
            moved[1:3] = rounded(moved[1:3], finest / extent)
            moved[0] = rounded(-linear(spots).mean(axis=0) @ moved[1:3], finest) if intercept else 0.0
            return {option: moved.tolist()}

        spots = grips(self.plane_line(coef), self.on_screen, self.grips.get(option.key))
        name = "Starting line" if coef[1:3].any() else "Drag to set a start"
        return [] if spots is None else [Handle(option.key, name, spots, sets, GOOD)]

    def score_rows(self, letter: str) -> list[Row]:
        """For a final card: each class's score with today's numbers, as far as they fit, and the boundary."""
        scores = [
            [f"{letter} of {name}", polynomial(coef, self.features.names, self.spot_digits)]
            for name, coef in zip(self.names, self.tidy(self.model.coef), strict=True)
        ]
        rows: list[Row] = [] if self.quadratic else [Grid([], scores[:MOST_IN_CARD], self.colours)]
        if len(scores) > MOST_IN_CARD:
            return [*rows, f"The {'other classes' if rows else 'scores'} are under “The numbers”, below."]
        if (boundary := self.boundary_equation()) is None:
            return [*rows, "A boundary lies where the two largest are equal."]
        return [
            *rows,
            "Neither depends on x." if boundary == "no line" else f"The two are equal on {boundary}.",
        ]

    def boundary_equation(self, digits: int = 4) -> str | None:
        return (
            self.boundary_table(digits)["equation"][0]
            if len(self.groups) == 2 and self.coefficient_rows()
            else None
        )

    def tables(self) -> dict[str, Table]:
        if self.model is None:
            return {}
        tables: dict[str, Table] = {}
        if rows := self.coefficient_rows():
            by_term = self.tidy(np.array(list(rows.values()))).T
            tables["Coefficients"] = {
                "": list(rows),
                **dict(zip(self.coefficient_names(), by_term, strict=True)),
            }
        if boundaries := self.boundary_table():
            tables["Boundaries"] = boundaries
        return tables | {"Confusion matrix": self.confusion_table(self.predicted)}

    def boundary_table(self, digits: int = 6) -> Table:
        rows = list(self.coefficient_rows().values())
        if not rows:
            return {}
        rows += [np.zeros_like(rows[0])] * (len(self.groups) - len(rows))
        pairs = [(k, j) for k in range(len(rows)) for j in range(k + 1, len(rows))]
        shapes = [
            self.equation_of(rows[k] - rows[j], digits)
            if self.quadratic
            else equation(self.line_of(k, j), self.home, digits)
            for k, j in pairs
        ]
        return {"between": [f"{self.names[k]} and {self.names[j]}" for k, j in pairs], "equation": shapes}

    def coefficient_columns(self, coefs: Array, letter: str = "β") -> Table:
        return {
            f"{letter}[{name}]": column
            for name, column in zip(self.coefficient_names(), coefs.T, strict=True)
        }

    def point_columns(self) -> Table:
        if self.model is None:
            return {}
        x = self.features(self.points.x)
        columns: dict[str, Any] = {"predicted": np.array(self.names, dtype=object)[self.model.predict(x)]}
        if hasattr(self.model, "posterior"):
            columns |= {
                f"P({name})": p for name, p in zip(self.names, self.model.posterior(x).T, strict=True)
            }
        return columns

    def facts(self) -> dict[str, str]:
        facts = super().facts()
        if self.model is None:
            return facts
        yours, best = next(iter(self.own_scores().values()))
        facts |= {"errors": f"{self.errors:,}", "yours": num(yours), "best": num(best or 0)}
        facts["probe"] = vec(self.probe[0])
        facts["probe_class"] = self.names[self.model.predict(self.features(self.probe))[0]]
        if boundary := self.boundary_equation(3):
            facts["boundary"] = boundary
        if self.truth:
            facts |= {
                "test_error": percent(self.test_error(self.model)),
                "bayes_error": percent(self.truth.error),
            }
        return facts


def rounded(values: Array, finest: Array | float) -> Array:
    """To the last decimal place that is no coarser than `finest`."""
    places = (np.zeros(np.shape(values)) - np.floor(np.log10(finest))).ravel()
    short = [round(float(value), int(place)) for value, place in zip(np.ravel(values), places, strict=True)]
    return np.reshape(short, np.shape(values))
