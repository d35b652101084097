"""Several classifiers on the same points. Each step of the player adds one."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from engine.evaluate import (
    HeldOut,
    angle_deviation,
    bootstrap_rows,
    cross_validated_error,
    error_rate,
    spread,
)
from engine.geometry import join
from engine.regions import regions
from engine.rules import Classifier, Hyperplane
from engine.run import Array, Outcome, Run
from engine.simulate import SIMULATORS, simulate

from ..scene.options import Number, Several, Values
from ..scene.points import Points
from ..scene.sources import LARGEST_SEED, dials_of
from .classifier_options import MINUS, PLUS, QUADRATIC
from .ink import ACCENT, ALERT, GOOD, INK, NOTHING, Trace, line, path
from .labelled import TEST_POINTS, LabelledView
from .methods import METHODS
from .panels import Axis, Chart, Panel
from .view import Call, Contender, Table, panel_option, per_fit
from .words import Card, Grid, Offer, Verdict, card, count, equation, num, percent, prompt, success, trouble

CONTENDERS = {contender.slug: contender for method in METHODS for contender in method.view.CONTENDERS}
# Lines often coincide, so each lets the ones under it show through.
PENS = [(INK, 2.5, "solid"), (ALERT, 4, "dash"), (ACCENT, 4, "dot"), (GOOD, 3, "dashdot")]
PENS += [(ACCENT, 2, "solid"), (ALERT, 2, "solid"), (GOOD, 2, "solid"), (INK, 4, "dot")]
REASONS = {
    Outcome.separable: "separable: no maximum",
    Outcome.quasi_separable: "partly separable: no maximum",
    Outcome.not_separable: "overlap: none separates",
    Outcome.cycle: "overlap: it cycles",
    Outcome.singular: "a singular matrix",
    Outcome.too_few_points: "too few points",
}
MOST_SAMPLES = 200
MOST_CURVED = 40
FIRST_SECONDS, LATER_SECONDS = 0.03, 0.25


def _needs_pair(values: Values, points: Points) -> bool:
    return len(points.present) > 2 and any(CONTENDERS[slug].two_class for slug in values["methods"])


PICKED = Several(
    "methods",
    "Methods",
    "The classifiers to overlay, each with its default settings.",
    ("least_squares", "lda", "logistic"),
    {slug: contender.name for slug, contender in CONTENDERS.items()},
)
SAMPLES = Number(
    "samples",
    "Resamples",
    "Fits every method again on this many new samples, or bootstrap samples if the distribution is unknown.",
    0,
    0,
    MOST_SAMPLES,
    stops=(0, 20, 50, 100, MOST_SAMPLES),
)


@dataclass
class Entry:
    """One method's results. The slow ones fill in as the chores are done."""

    contender: Contender
    pen: tuple[str, float, str]
    run: Run[Any]
    held_out: HeldOut | None = None
    resampled: list[Classifier] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)
    unanswered: int = 0

    @property
    def model(self) -> Any:
        return _answer(self.run)


def _answer(run: Run[Any]) -> Any:
    return run.model if run.outcome is Outcome.converged else None


class CompareView(LabelledView[Run[Any]]):
    DATA = "blobs"
    OPTIONS = (
        PICKED,
        replace(PLUS, shown=_needs_pair),
        replace(MINUS, shown=_needs_pair),
        SAMPLES,
        QUADRATIC,
    )
    PANEL = panel_option(errors="Errors", spread="Resamples", coefficients="α and β")

    @property
    def two_class(self) -> bool:
        return any(CONTENDERS[slug].two_class for slug in self.values["methods"])

    @per_fit
    def entries(self) -> list[Entry]:
        picked = [CONTENDERS[slug] for slug in self.values["methods"]]
        return [
            Entry(each, PENS[index % len(PENS)], each.call(self._for(each, self.x), self.y))
            for index, each in enumerate(picked)
        ]

    def _for(self, contender: Contender, x: Array) -> Array:
        """A method that is quadratic by itself takes the plain columns."""
        return x if contender.degree == 1 else x[:, :2]

    def call(self) -> Call[Run[Any]]:
        return self.entries[0].contender.call

    def calls(self) -> Mapping[str, Call[Any]]:
        return {
            entry.contender.slug: replace(
                entry.contender.call, plain=entry.contender.degree == 2 and self.quadratic
            )
            for entry in self.entries
        }

    @property
    def outcome(self) -> str:
        if self.blocked:
            return super().outcome
        return "converged" if any(entry.model for entry in self.entries) else str(self.entries[0].run.outcome)

    def obstacle(self) -> Verdict | None:
        return super().obstacle() or (
            None if self.values["methods"] else prompt("Pick methods in the sidebar.")
        )

    def frame_steps(self) -> list[int]:
        return list(range(len(self.entries) + 1))

    def chores(self) -> Iterator[float]:
        """Works for a moment, then lets the page answer."""
        total = len(self.entries) * (1 + self.values["samples"])
        deadline = time.monotonic() + FIRST_SECONDS
        for done, _ in enumerate(self._jobs(), 1):
            if done < total and time.monotonic() > deadline:
                yield done / total
                deadline = time.monotonic() + LATER_SECONDS

    def _jobs(self) -> Iterator[None]:
        for entry in self.entries:
            entry.held_out = self._held_out(entry)
            yield
        for index in range(self.values["samples"]):
            (x, y), (test_x, test_y) = self._sample(index)
            for entry in self.entries:
                each = entry.contender
                model = _answer(each.call(self._for(each, x), y))
                entry.unanswered += model is None
                if model is not None:
                    entry.resampled.append(_lightened(model))
                    entry.errors += [error_rate(model, self._for(each, test_x), test_y)] * (len(test_y) > 0)
                yield

    def _held_out(self, entry: Entry) -> HeldOut:
        each = entry.contender
        if self.truth is None:
            return cross_validated_error(
                lambda x, y: _answer(each.call(x, y)), self._for(each, self.x), self.y
            )
        x, y = self.test_set
        return HeldOut(entry.model and error_rate(entry.model, self._for(each, x), y), 0, 0)

    def _sample(self, index: int) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
        """Points to fit on, and points to test on."""
        if self.truth is None:
            rows, left_out = bootstrap_rows(self.y, index)
            return (self.x[rows], self.y[rows]), (self.x[left_out], self.y[left_out])
        source = self.points.source
        seed = (MOST_SAMPLES * source.settings["seed"] + index) % LARGEST_SEED + LARGEST_SEED + 1
        x, y = simulate(source.slug, len(self.points), seed, **dials_of(source))
        return (self.features(x), y), self.test_set

    def verdict(self) -> Verdict:
        offers = (
            []
            if self.values["samples"]
            else [Offer("Resample", {"samples": MOST_SAMPLES, "panel": "spread"})]
        )
        if any(entry.held_out is None for entry in self.entries):
            return prompt("Measuring the test errors…")
        errors = {
            entry.contender.name: error for entry in self.entries if (error := _test_error(entry)) is not None
        }
        if not errors:
            return trouble(
                "None of these methods has an answer that can be tested here. Add points, or methods."
            )
        low, high = min(errors.values()), max(errors.values())
        span = (
            f"is {percent(low)}"
            if percent(low) == percent(high)
            else f"runs from {percent(low)} to {percent(high)}"
        )
        if self.truth:
            text = f"On fresh points the error {span}. The Bayes error is {percent(self.truth.error)}."
        else:
            text = f"By cross-validation the error {span}."
        return replace(success(text), offers=offers)

    def notes(self) -> list[str]:
        edited = self.points.edited and self.points.source.slug in SIMULATORS
        return (
            super().notes()
            + ["You edited the points, so the true distribution no longer describes them."] * edited
        )

    def _boundary(self, entry: Entry, model: Classifier) -> Array:
        each = entry.contender
        degree = max(each.degree, self.features.degree)
        return regions(
            lambda spots: model.scores(self._for(each, self.features(spots))), self.cut, degree
        ).boundary

    def backdrop(self) -> list[Trace]:
        fans = []
        for entry in self.entries:
            curved = self.quadratic or entry.contender.degree == 2
            models = entry.resampled[: MOST_CURVED // len(self.groups) * 2 if curved else None]
            fan = line(join(self._boundary(entry, model) for model in models), "", entry.pen[0], 0.6)
            fan.style.update(opacity=0.3, name=f"{entry.contender.name}: {count(len(models), 'resample')}")
            fans += [fan] * bool(models)
        return fans + self.true_boundary()

    def plane(self, step: int) -> list[Trace]:
        return [
            line(
                self._boundary(entry, entry.model) if entry.model and index < step else NOTHING,
                entry.contender.name + " (no answer)" * (entry.model is None),
                *entry.pen,
            ).keepable()
            for index, entry in enumerate(self.entries)
        ]

    def _coef(self, model: Any) -> Array | None:
        """The boundary's coefficients, if it is one hyperplane."""
        coef = getattr(model, "coef", None) if len(self.groups) == 2 else None
        if coef is None:
            return None
        rows = np.atleast_2d(coef)
        return np.asarray(rows[0] - rows[1] if len(rows) == 2 else rows[0])

    def _equation(self, entry: Entry, digits: int) -> str:
        if entry.model is None:
            return REASONS.get(entry.run.outcome, "did not finish")
        coef = self._coef(entry.model)
        if coef is None or (self.quadratic and digits < 6):
            return "curved" if self.quadratic or entry.contender.degree == 2 else "straight pieces"
        return self.equation_of(coef, digits)

    def _true_equation(self, digits: int) -> list[list[str]]:
        if self.truth is None or self.truth.degree != 1 or len(self.groups) > 2:
            return []
        values = np.subtract(*self.truth.rule.scores([[0, 0], [1, 0], [0, 1]]).T)
        return [["Bayes", equation(np.array([values[0], *(values[1:] - values[0])]), self.home, digits)]]

    def card(self, step: int) -> Card:
        rows = [[entry.contender.name, self._equation(entry, 4)] for entry in self.entries[:step]]
        colours = [entry.pen[0] for entry in self.entries[:step]]
        marked = step - 1 if 0 < step < self.steps[-1] else None
        return card("Boundaries", Grid([], rows + self._true_equation(4), colours, marked))

    def panels(self) -> dict[str, Callable[[], Panel]]:
        both = {"lda", "logistic"} <= set(self.values["methods"])
        coefficients = {"coefficients": self._coefficients_panel} if both else {}
        return {"errors": self._errors_panel, "spread": self._spread_panel, **coefficients}

    def _grid(self, head: list[str], cells: Callable[[Entry], list[str]]) -> Grid:
        rows = [[entry.contender.name, *cells(entry)] for entry in self.entries]
        return Grid(["", *head], rows, [entry.pen[0] for entry in self.entries])

    def _training_error(self, entry: Entry) -> float | None:
        return entry.model and error_rate(entry.model, self._for(entry.contender, self.x), self.y)

    def _errors_panel(self) -> Panel:
        def cells(entry: Entry) -> list[str]:
            held_out = entry.held_out
            test = "…" if held_out is None else _percent(held_out.error)
            if held_out and held_out.unanswered:
                test += f" (no answer on {held_out.unanswered} of {held_out.folds})"
            return [_percent(self._training_error(entry)), test]

        grid = self._grid(["Training", "Test"], cells)
        if self.truth is None:
            return Panel(
                card=card("Errors", grid), caption="Test: 5-fold cross-validation, stratified and seeded."
            )
        grid = replace(grid, rows=[*grid.rows, ["Bayes", "", percent(self.truth.error)]])
        return Panel(
            card=card("Errors", grid), caption=f"Test: {TEST_POINTS:,} fresh points from the distribution."
        )

    def _angle(self, entry: Entry) -> str:
        coefs = [] if self.quadratic else [self._coef(model) for model in entry.resampled]
        normals = [coef[1:] for coef in coefs if coef is not None and coef[1:].any()]
        return f"{angle_deviation(np.array(normals)):.1f}°" if len(normals) > 1 else "–"

    def _spread_panel(self) -> Panel:
        kind = "bootstrap samples" if self.truth is None else "new samples"
        if not self.values["samples"]:
            return Panel(card=card("How much is luck?", f"Press Resample to fit every method on 200 {kind}."))

        def cells(entry: Entry) -> list[str]:
            errors = spread(entry.errors) if entry.errors else None
            error = f"{percent(errors.mean)} ± {num(100 * errors.deviation, 2)}" if errors else "–"
            return [error, self._angle(entry), str(entry.unanswered)]

        curves = [
            line(
                path(100 * np.sort(entry.errors), np.linspace(0, 1, len(entry.errors))),
                "",
                entry.pen[0],
                2,
                entry.pen[2],
            )
            for entry in self.entries
        ]
        title = "Out-of-bag error (%)" if self.truth is None else "Test error (%)"
        chart = Chart(
            Axis.holding(title, *(curve.xy[0] for curve in curves)), Axis("Share below", 0, 1), curves
        )
        grid = self._grid(["Error", "Angle ±", "No answer"], cells)
        return Panel(chart if len(curves) <= 4 else None, card(f"Over {self.values['samples']} {kind}", grid))

    def _coefficients_panel(self) -> Panel:
        lda, logistic = (
            next(e.model for e in self.entries if e.contender.slug == slug) for slug in ("lda", "logistic")
        )
        rows = [
            [
                name,
                num(lda.coef[0, j] - lda.coef[-1, j]) if lda else "–",
                num(logistic.coef[0, j]) if logistic else "–",
            ]
            for j, name in enumerate(self.coefficient_names())
        ]
        title = f"Log-odds of {self.names[0]} against {self.names[-1]}"
        caption = (
            "The same linear form. LDA gets it from Gaussians, and logistic regression fits it directly."
        )
        return Panel(card=card(title, Grid(["", "LDA's α", "Logistic β"], rows)), caption=caption)

    def step_table(self) -> Table:
        return {
            "method": [entry.contender.name for entry in self.entries],
            "outcome": [str(entry.run.outcome) for entry in self.entries],
            "boundary": [self._equation(entry, 6) for entry in self.entries],
            "training error": [self._training_error(entry) for entry in self.entries],
            "test error": [_test_error(entry) for entry in self.entries],
        }

    def tables(self) -> dict[str, Table]:
        return {
            f"Confusion matrix of {entry.contender.name}": self.confusion_table(predicted[self.rows])
            for entry, predicted in self._predictions()
        }

    def _predictions(self) -> list[tuple[Entry, Array]]:
        x = self.features(self.points.x)
        return [
            (entry, entry.model.predict(self._for(entry.contender, x)))
            for entry in self.entries
            if entry.model
        ]

    def point_columns(self) -> Table:
        names = np.array(self.names, dtype=object)
        return {f"predicted by {entry.contender.name}": names[codes] for entry, codes in self._predictions()}

    def facts(self) -> dict[str, str]:
        facts = {"n": f"{len(self.points):,}"} | (
            {"bayes_error": percent(self.truth.error)} if self.truth else {}
        )
        for entry in self.entries:
            slug = entry.contender.slug
            facts[f"{slug}_boundary"] = self._equation(entry, 3)
            if entry.model:
                facts[f"{slug}_errors"] = f"{(self._training_error(entry) or 0) * self.used:.0f}"
                facts[f"{slug}_test_error"] = _percent(_test_error(entry))
            if entry.errors:
                facts[f"{slug}_mean_error"] = percent(spread(entry.errors).mean)
                facts[f"{slug}_angle_spread"] = self._angle(entry)
        return facts


def _test_error(entry: Entry) -> float | None:
    return entry.held_out.error if entry.held_out else None


def _percent(share: float | None) -> str:
    return "–" if share is None else percent(share)


def _lightened(model: Any) -> Classifier:
    """A band holds on to its whole sample, for the multipliers. Its line is all that is needed here."""
    return Hyperplane(model.coef.copy()) if isinstance(model, Hyperplane) else model
