"""The maximal margin: a sweep as one would do it by hand, the solver's own steps, and the soft margin."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from engine.analysis.best_scale import soft_objective_at_best_scale
from engine.analysis.margin import ON_EDGE, KuhnTucker, band_about, hulls_only_touch, kuhn_tucker
from engine.classifier import signs
from engine.methods.margin import Band, fit_max_margin
from engine.methods.soft_margin import fit_soft_margin
from engine.plane.geometry import convex_hull, line_through
from engine.run import Array, Outcome, Run

from ..scene.options import Choice, Number, Switch
from .classifier import ClassifierView, Row
from .classifier_options import MINUS, PLUS, QUADRATIC, SHARED, STANDARDISE
from .ink import ACCENT, Trace, area, line
from .margin_films import Approach, Film, InteriorPoint, Sweep, band_area
from .panels import Panel
from .view import Call, Contender, Marks, Table, panel_option, per_fit, per_view
from .words import Card, Grid, Offer, Verdict, card, count, formula, num, success, trouble, vec

SOFT = Switch("soft", "Soft margin", "Lets points enter the band, at a cost. It works on overlap too.", False)
COST = Number(
    "cost",
    "Cost",
    "The price of each unit of slack. A low cost buys a wider band.",
    1.0,
    1e-3,
    1e4,
    stops=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0),
    shown=lambda values, points: values["soft"],
)
ANIMATION = Choice(
    "animation",
    "Animation",
    "By hand tries one direction after another. The solver walks two hull points towards each other.",
    "sweep",
    {"sweep": "By hand", "solver": "Solver"},
    shown=lambda values, points: not values["soft"] and not values["quadratic"],
)
HARD = Call(
    fit_max_margin,
    {},
    ("sklearn.svm", 'SVC(kernel="linear", C=1e6, max_iter=1_000_000)'),
    "It has no hard margin: a huge cost only imitates one. Its positive side is class 1, not class 0.",
)
LISTED, HANDFUL = 5, 8


def soft_call(cost: float) -> Call[Run[Band]]:
    peer = "sklearn.svm", f'SVC(kernel="linear", C={cost!r}, tol=1e-8)'
    return Call(
        fit_soft_margin, {"cost": cost}, peer, "Its C is the cost. Its positive side is class 1, not 0."
    )


class MarginView(ClassifierView[Run[Band]]):
    DATA = "gap"
    RIGHT_ANGLES = True
    OPTIONS = (PLUS, MINUS, ANIMATION, SOFT, COST, QUADRATIC, STANDARDISE, *SHARED)
    PANEL = panel_option(search="Search", conditions="Kuhn-Tucker", probe="Probe", own="Try it")
    CONTENDERS = (
        Contender("margin", "Max margin", HARD, two_class=True),
        Contender("soft", "Soft margin", soft_call(1.0), two_class=True),
    )

    @property
    def cost(self) -> float | None:
        return self.values["cost"] if self.values["soft"] else None

    def call(self) -> Call[Run[Band]]:
        return HARD if self.cost is None else soft_call(self.cost)

    @per_view
    def film(self) -> Film:
        if self.cost is not None:
            return InteriorPoint(self.twin())
        by_hand = self.values["animation"] == "sweep" and not self.quadratic and self.model is not None
        return (Sweep if by_hand else Approach)(self.twin())

    @per_fit
    def conditions(self) -> KuhnTucker:
        return kuhn_tucker(self.model, self.x, self.y, self.cost)

    @per_fit
    def support(self) -> Array:
        """The fit's rows with λ > 0, the largest first."""
        if self.model is None:
            return np.empty(0, dtype=np.intp)
        rows = np.flatnonzero(self.model.multipliers > 0)
        return np.asarray(rows[np.argsort(-self.model.multipliers[rows], kind="stable")])

    @per_fit
    def touching(self) -> bool:
        return hulls_only_touch(self.x, self.y)

    def verdict(self) -> Verdict:
        if self.run.outcome is Outcome.not_separable:
            hulls = "convex hulls" + " in the five features" * self.quadratic
            text = f"The classes' {hulls} {'touch' if self.touching else 'overlap'}, so no empty band fits."
            return trouble(text, Offer("Use the soft margin", {"soft": True}))
        if self.run.outcome is Outcome.step_limit:
            return trouble("The solver ran out of steps, so this band is not yet the best. Try fewer points.")
        if self.run.outcome is not Outcome.converged:
            text = "Rounding hides the exact optimum, so this band is only close to it. Try another cost."
            return trouble(text, Offer("Standardise", {"standardise": True}))
        width = num(self.model.width) + " wide" + " in the five features" * self.quadratic
        if self.cost is None:
            return success(
                f"The widest empty band is {width}, and {count(len(self.support), 'point')} hold it."
            )
        if not self.model.coef[1:].any():
            return trouble(
                "No band is worth its slack here, so β = 0. Raise the cost, or move the classes apart."
            )
        _, edge, inside = np.bincount(self.conditions.kinds, minlength=3).tolist()
        return success(
            f"The soft band is {width}, with {count(edge, 'point')} on its edges. "
            + (
                f"It pays for {count(inside, 'point')} in it or on the wrong side."
                if inside
                else "It is empty."
            )
        )

    def frame_steps(self) -> list[int]:
        return self.film.steps()

    def step_name(self, step: int) -> str:
        return self.film.name(step) or super().step_name(step)

    def plane(self, step: int) -> list[Trace]:
        return self.film.plane(step)

    def card(self, step: int) -> Card:
        return self.film.card(step)

    @per_fit
    def hulls(self) -> list[Array]:
        return [convex_hull(self.raw[self.y == code]) for code in (0, 1)]

    def backdrop(self) -> list[Trace]:
        if self.quadratic or self.cost is not None:
            return super().backdrop()
        traces = super().backdrop()
        for hull, name, colour in zip(self.hulls, ["Convex hulls", ""], self.colours, strict=True):
            traces += [area(hull, "", colour, 0.16)] * (self.model is None) + [
                line(hull, name, colour, 1.3, "dot")
            ]
        return traces

    def marks(self, step: int) -> Marks:
        done = step == self.steps[-1] and self.model is not None
        rings = None if self.cost is None else self.ringed_by(self.run.steps[step]).rings
        if not (done and len(self.support) and self.cost is None):
            return Marks(rings)
        sizes = np.zeros(len(self.points))
        sizes[self.rows] = 220 * np.sqrt(self.model.multipliers / self.model.multipliers.max())
        return Marks(rings, sizes[self.drawn])

    def highlighted(self) -> Array:
        on_edge = (
            self.support[self.conditions.kinds[self.support] == ON_EDGE]
            if len(self.support)
            else self.support
        )
        return np.asarray(self.rows[on_edge])

    def panels(self) -> dict[str, Callable[[], Panel]]:
        fitted = {"conditions": self._conditions_panel, "probe": self.probe_panel} if self.model else {}
        return {"search": self.film.panel, **fitted, "own": self._own_panel}

    def _conditions_panel(self) -> Panel:
        terms, multipliers = self.conditions, self.model.multipliers
        listed = self.used if self.used <= HANDFUL else LISTED
        nearest = np.argsort(np.abs(terms.margins - 1), kind="stable")[:listed]
        kinds, largest = ["outside", "on the edge", "inside"], multipliers.max()
        rows = [
            [
                f"{self.rows[i] + 1:,}",
                vec(self.raw[i], self.spot_digits - 1),
                num(terms.margins[i], beside=1),
                num(multipliers[i], beside=largest),
                "wrong side" if terms.margins[i] < 0 else kinds[terms.kinds[i]],
            ]
            for i in nearest
        ]
        colours = [self.colours[code] for code in self.y[nearest]]
        total = multipliers.sum()
        return Panel(
            card=card(
                f"All {listed} points" if listed == self.used else f"The {listed} points nearest the edge",
                Grid(["i", "xᵢ", "yᵢf(xᵢ)", "λᵢ", "Lies"], rows, colours),
                formula(
                    r"\|\beta - \sum \lambda_i y_i x_i\| = @0,\ \allowbreak \sum \lambda_i y_i = @1",
                    num(terms.stationarity, 1, total * max(np.ptp(column) for column in self.x.T)),
                    num(terms.balance, 1, total),
                ),
            ),
            caption="Outside the band, λᵢ is always 0. On the edge it may be.",
        )

    def _own_panel(self) -> Panel:
        coef = self.in_features(line_through(self.own_spots))
        if self.cost is not None:
            return self.own_panel(caption="Your line is scored with the band that suits it best.")
        width = max(band_about(side * coef, self.x, self.y) for side in (1, -1))
        band = band_area(self, coef / np.linalg.norm(coef[1:]), max(width, 0) / 2)
        caption = "Your band grows from your line until it meets a point. A mistake makes its width negative."
        return self.own_panel(area(band, "Your band", ACCENT, 0.2), caption=caption)

    def objective(self, coef: Array) -> tuple[str, float, float]:
        if self.cost is None:
            return "Width", max(band_about(side * coef, self.x, self.y) for side in (1, -1)), self.model.width
        yours = min(soft_objective_at_best_scale(side * coef, self.x, self.y, self.cost) for side in (1, -1))
        return "Objective", yours, self.conditions.primal

    def probe_rows(self, features: Array) -> Sequence[Row]:
        return self.hyperplane_rows(features)

    def coefficient_rows(self) -> dict[str, Array]:
        return {"f": self.model.coef}

    def tables(self) -> dict[str, Table]:
        if self.model is None:
            return {}
        rows, terms = self.support, self.conditions
        support = {
            "point": self.rows[rows] + 1,
            **dict(zip(self.features.names, self.x[rows].T, strict=True)),
            "y": signs(self.y[rows]).astype(int),
            "λ": self.model.multipliers[rows],
            "y·f(x)": terms.margins[rows],
        }
        return super().tables() | {"Support points": support}

    def step_table(self) -> Table:
        return self.film.table()

    def point_columns(self) -> Table:
        if self.model is None:
            return {}
        multipliers: Any = np.zeros(len(self.points))
        multipliers[self.rows] = self.model.multipliers
        return {**super().point_columns(), "λ": multipliers}

    def facts(self) -> dict[str, str]:
        if self.model is None:  # there are no bands, but the hull points took steps to meet
            return super().facts() | {"steps": f"{max(self.steps, default=0):,}"}
        return super().facts() | {"width": num(self.model.width), "support": str(len(self.support))}
