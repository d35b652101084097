"""Least squares on an indicator matrix. It plays as its construction: Y, each fitted column, the regions."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.analysis.best_scale import squared_error_at_best_scale
from engine.analysis.evaluate import weakest_class
from engine.analysis.least_squares import masked_classes
from engine.classifier import Hyperplane
from engine.methods.least_squares import LeastSquares, fit_least_squares
from engine.plane.geometry import NOTHING, join
from engine.run import Array, Run

from .classifier import MOST_IN_CARD, ClassifierView, Row
from .classifier_options import QUADRATIC, SECTION, SHARED
from .ink import INK, Trace, area, line
from .panels import Panel
from .view import Call, Contender, Marks, Table, panel_option, per_fit
from .words import Card, Grid, Offer, Verdict, card, formula, listed, num, polynomial, trouble, vec

CALL = Call(
    fit_least_squares,
    {},
    ("sklearn.linear_model", "RidgeClassifier(alpha=1e-12)"),
    "It codes the classes as ±1 and not as 1 and 0. That changes the coefficients, and not the predictions.",
)
LEVELS = (0.0, 0.5, 1.0)
ROWS_SHOWN = 2


class LeastSquaresView(ClassifierView[Run[LeastSquares]]):
    DATA = "clusters"
    OPTIONS = (QUADRATIC, SECTION, *SHARED)
    PANEL = panel_option(section="Cross-section", matrices="X, Y and β̂", probe="Probe", own="Try it")
    CONTENDERS = (Contender("least_squares", "Least squares", CALL),)

    def call(self) -> Call[Run[LeastSquares]]:
        return CALL

    def frame_steps(self) -> list[int]:
        return list(range(len(self.groups) + 2)) if self.model else []

    @per_fit
    def masked(self) -> list[int]:
        return masked_classes(self.model, self.x, self.y)

    def verdict(self) -> Verdict:
        if self.model is None:
            return self.undetermined()
        if not self.masked:
            return self.fitted(
                f"Least squares predicts the class with the largest Ŷ, and gets {self.errors_phrase()}."
            )
        names = listed([self.names[code] for code in self.masked])
        text = f"Masking: least squares gives away most of {names}, where other classes' Ŷ stay on top."
        return trouble(
            text, *([] if self.quadratic else [Offer("Add quadratic features", {"quadratic": True})])
        )

    def plane(self, step: int) -> list[Trace]:
        done, code = step == self.steps[-1], step - 1
        levels = []
        if 0 < step < self.steps[-1]:
            coef = self.model.coef[code]
            levels = [
                self.regions_of(Hyperplane(np.array([coef[0] - level, *coef[1:]])))[0] for level in LEVELS
            ]
        shades = [
            area(levels[rung].areas[0] if levels and owner == code else NOTHING, "", colour, 0.11)
            for owner, colour in enumerate(self.colours)
            for rung in range(len(LEVELS))
        ]
        contours = line(join(level.boundary for level in levels), "Ŷₖ = 0, ½ and 1", INK, 1.3, "dash")
        return [*shades, *self.painted(self.model if done else None), contours]

    def marks(self, step: int) -> Marks:
        return self.ringed_by(self.model if step == self.steps[-1] else None)

    def card(self, step: int) -> Card:
        if step == 0:
            rows = [[name, vec(row)] for name, row in zip(self.names, np.eye(len(self.names)), strict=True)]
            return card(
                "Turn each class into a row of Y",
                Grid(["Class", "Row of Y"], rows[:MOST_IN_CARD], self.colours),
                "Each column of Y then gets a regression of its own.",
            )
        if step < self.steps[-1]:
            name, coef = self.names[step - 1], self.tidy(self.model.coef[step - 1])
            return card(
                f"Regress the column of {name}",
                formula(r"\hat\beta_k = (X^T X)^{-1} X^T Y_k"),
                f"Ŷ = {polynomial(coef, self.features.names, self.spot_digits)}",
                f"Ŷ aims at 1 on the points of {name}, and at 0 on all others. Stronger is higher.",
            )
        error = num(self.model.squared_error(self.x, self.y))
        return card(
            "The largest Ŷ wins",
            formula(r"\hat\beta = (X^T X)^{-1} X^T Y, \quad \|Y - X\hat\beta\|^2 = @0", error),
            *self.score_rows("Ŷ"),
        )

    def panels(self) -> dict[str, Callable[[], Panel]]:
        caption = "The Ŷₖ sum to 1 everywhere, but they leave [0, 1]."
        return {
            "section": lambda: self.section_panel("Ŷₖ", self.model.scores, caption),
            "matrices": self._matrices_panel,
            "probe": self.probe_panel,
            "own": self.own_panel,
        }

    def _rows_of(self, rows: Sequence[int], title: str = "Point") -> Grid:
        cells = [
            [
                f"{self.rows[i] + 1:,}",
                vec([1, *self.x[i]], self.spot_digits),
                vec(np.eye(len(self.names))[self.y[i]]),
            ]
            for i in rows
        ]
        return Grid([title, "Row of X", "Row of Y"], cells, [self.colours[self.y[i]] for i in rows])

    def _matrices_panel(self) -> Panel:
        columns = [[name, vec(row)] for name, row in zip(self.names, self.tidy(self.model.coef), strict=True)]
        beta = Grid(["Class", "Column of β̂"], columns, self.colours)
        first = self._rows_of(range(min(ROWS_SHOWN, self.used)))
        return Panel(
            card=card("The first rows, and the fit", first, beta),
            caption="All rows are under “The numbers”, below.",
        )

    def probe_rows(self, features: Array) -> Sequence[Row]:
        # The Ŷₖ sum to 1, so anything past these decimals is rounding.
        fitted = self.model.scores(features)[0].round(12)
        terms = zip(self.names, self.model.coef, fitted, strict=True)
        rows = [
            [name, self.substituted(coef, features) * (not self.quadratic), num(value)]
            for name, coef, value in terms
        ]
        nearest = int((((self.raw - self.probe) / self.points.frame.size) ** 2).sum(axis=1).argmin())
        grid = Grid(
            ["", "(1, x)·β̂ₖ", "Ŷₖ"],
            [*rows, ["Sum", "", num(fitted.sum())]],
            self.colours,
            int(self.model.predict(features)[0]),
        )
        return [grid, self._rows_of([nearest], "Nearest point")]

    def objective(self, coef: Array) -> tuple[str, float, float]:
        yours = squared_error_at_best_scale(Hyperplane(coef).value(self.x), self.y)
        return "‖Y − Ŷ‖²", yours, self.model.squared_error(self.x, self.y)

    def coefficient_rows(self) -> dict[str, Array]:
        return {f"Ŷ of {name}": row for name, row in zip(self.names, self.model.coef, strict=True)}

    def tables(self) -> dict[str, Table]:
        design = dict(zip(self.coefficient_names(), [np.ones(self.used), *self.x.T], strict=True))
        targets = {f"Y of {name}": (self.y == code).astype(int) for code, name in enumerate(self.names)}
        return super().tables() | {"X and Y": {"point": self.rows + 1, **design, **targets}}

    def step_table(self) -> Table:
        if self.model is None:
            return {}
        return {
            "step": self.steps[1:-1],
            "column of": self.names,
            **self.coefficient_columns(self.model.coef),
        }

    def point_columns(self) -> Table:
        fitted = self.model.scores(self.features(self.points.x)).T if self.model else []
        return {
            **super().point_columns(),
            **{f"Ŷ({name})": y for name, y in zip(self.names, fitted, strict=False)},
        }

    def facts(self) -> dict[str, str]:
        weakest, kept, size = weakest_class(self.y, self.predicted)
        return super().facts() | {
            "classes": str(len(self.names)),
            "probe_values": listed(
                [num(value, 3) for value in self.model.scores(self.features(self.probe))[0]]
            ),
            "weakest_class": self.names[weakest],
            "weakest_kept": f"{kept} of {size}",
        }
