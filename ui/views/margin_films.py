"""The margin page's three animations."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from engine.analysis.descent import risks
from engine.analysis.margin import INSIDE, ON_EDGE, Walk, band_contacts, empty_bands, sweep, walk_of
from engine.classifier import Hyperplane, signs
from engine.methods.losses import Loss
from engine.methods.margin import MarginRun
from engine.methods.soft_margin import SoftMarginRun
from engine.plane.geometry import NOTHING, foot, join, strip
from engine.run import Array

from .ink import ACCENT, ALERT, GOOD, INK, MUTED, Trace, area, dots, line, path, rings, through
from .panels import Axis, Chart, Panel, now, series
from .view import Table, per_fit, thinned
from .words import Card, card, formula, num, vec

if TYPE_CHECKING:
    from .margin import MarginView

ANGLES = 22
MOST_SLACKS = 400


def band_area(view: MarginView, coef: Array, half: float) -> Array:
    """The strip |f| ≤ half, if it is straight in the plane."""
    return NOTHING if coef[3:].any() else strip(view.plane_line(coef), -half, half, view.cut)


class Film(ABC):
    def __init__(self, view: MarginView) -> None:
        self.view = view
        self.memo = view.memo

    @abstractmethod
    def steps(self) -> list[int]: ...

    @abstractmethod
    def plane(self, step: int) -> list[Trace]: ...

    @abstractmethod
    def card(self, step: int) -> Card: ...

    @abstractmethod
    def panel(self) -> Panel: ...

    @abstractmethod
    def table(self) -> Table: ...

    def name(self, step: int) -> str:
        return ""

    @property
    def extent(self) -> float:
        return 1.0 if self.view.features.standardise else self.view.extent

    def length(self, value: float) -> str:
        return num(value, beside=self.extent)

    def is_answer(self, step: int) -> bool:
        return step == self.view.steps[-1] and self.view.model is not None

    def band(self, coef: Array, half: float) -> list[Trace]:
        """The regions, paler inside the band |f| ≤ half. A negative `half` is drawn as an overlap."""
        view = self.view
        layers = [(0.0, "", 0.04), (abs(half), "Predicted class", 0.13)]
        regions, edges = view.layered(Hyperplane(coef), layers)
        traces = [line(edges, "Band's edge", INK, 1.3, "dash")]
        if view.quadratic:
            return regions + traces
        if view.cost is None:
            traces.append(area(band_area(view, coef, -half) if half < 0 else NOTHING, "Overlap", ALERT, 0.25))
        return regions + [trace.eased() for trace in traces]

    def band_across(self, direction: Array, low: float, high: float) -> list[Trace]:
        return self.band(np.array([-(low + high) / 2, *direction]), (high - low) / 2)

    def support_rings(self, step: int) -> Trace:
        view = self.view
        spots = view.raw[view.support].T if self.is_answer(step) else NOTHING
        return rings(spots, "Support, sized by λ", INK, 33)

    def answer_card(self) -> Card:
        model, terms = self.view.model, self.view.conditions
        coef = self.view.tidy(model.coef)
        return card(
            "The solver's answer",
            formula(r"\min \tfrac12\|\beta\|^2 \ \text{ with every } \ y_i\, f(x_i) \ge 1"),
            formula(r"\beta_0 = @0,\ \allowbreak \beta = @1", num(coef[0]), vec(coef[1:])),
            formula(r"\text{width} = 2 / \|\beta\| = @0", num(model.width)),
            formula(r"\text{primal} = @0, \ \text{dual} = @1", num(terms.primal), num(terms.dual)),
        )


class Sweep(Film):
    """Not the solver: the search as one would do it by hand, which ends on the solver's answer."""

    @per_fit
    def tried(self) -> tuple[Array, Array, Array, Array]:
        """Directions, their angles in degrees, and the ends of the empty band along each."""
        view = self.view
        best = view.model.coef[1:] / np.hypot(*view.model.coef[1:])
        directions = np.vstack([sweep(view.x, view.y, best, ANGLES), best])
        centre = np.degrees(np.arctan2(best[1], best[0]))
        angles = centre + (np.degrees(np.arctan2(*directions.T[::-1])) - centre + 180) % 360 - 180
        return directions, angles, *empty_bands(directions, view.x, view.y)

    def steps(self) -> list[int]:
        return list(range(ANGLES + 1))

    def plane(self, step: int) -> list[Trace]:
        directions, _, low, high = self.tried
        view = self.view
        stops = (
            NOTHING if self.is_answer(step) else view.raw[band_contacts(directions[step], view.x, view.y)].T
        )
        return [
            *self.band_across(directions[step], low[step], high[step]),
            rings(stops, "Stops the band", ACCENT, 20, "square"),
            self.support_rings(step),
        ]

    def card(self, step: int) -> Card:
        if self.is_answer(step):
            return self.answer_card()
        directions, angles, low, high = self.tried
        ends = (self.length(each) for each in (high[step], low[step], high[step] - low[step]))
        return card(
            f"By hand: try the normal u at {num(angles[step], beside=1)}°",
            formula(r"\text{width} = \min_{y_i = +1} x_i^T u - \max_{y_i = -1} x_i^T u"),
            formula(r"= @0 - (@1) = @2", *ends),
            formula(
                r"u = @0",
                vec(directions[step], 3, min(self.view.points.frame.size) / max(self.view.points.frame.size)),
            ),
            "Negative: seen along u, the classes overlap."
            if high[step] <= low[step]
            else "Now turn a little, and measure again.",
        )

    def panel(self) -> Panel:
        _, angles, low, high = self.tried
        widths, order = high - low, np.argsort(angles)
        across, up = (
            Axis.holding("Angle of the normal (°)", angles),
            Axis.holding("Width", widths, [0]),
        )
        below_zero = path([across.low, across.low, across.high, across.high], [up.low, 0, 0, up.low])
        chart = Chart(
            across,
            up,
            [
                area(below_zero, "Overlap: no empty band", ALERT, 0.15),
                line(path(angles[order], widths[order]), "", INK, 2),
            ],
            lambda step: [now(through((angles[step], widths[step])))],
        )
        return Panel(chart, caption="Play shows the search by hand. The solver goes straight to the peak.")

    def table(self) -> Table:
        _, angles, low, high = self.tried
        return {"step": self.steps(), "angle (°)": angles, "width": high - low}


class Approach(Film):
    """The solver's iterates: a point in each convex hull, walking towards each other."""

    @per_fit
    def walk(self) -> Walk:
        return walk_of(cast(MarginRun, self.view.run), self.view.x, self.view.y)

    def steps(self) -> list[int]:
        return thinned(len(self.walk.pairs))

    def plane(self, step: int) -> list[Trace]:
        view = self.view
        pairs, _, directions, low, high = self.walk
        traces = [] if view.model is None else self.band_across(directions[step], low[step], high[step])
        if not view.quadratic:
            spots = (pairs[step] * view.features.scale + view.features.centre).T
            traces += [
                line(spots, "", ACCENT, 2.5).eased(),
                dots(spots, "Hull points u and v", ACCENT, 14, "diamond").eased(),
            ]
        return traces if view.model is None else [*traces, self.support_rings(step)]

    def card(self, step: int) -> Card:
        if self.is_answer(step):
            return self.answer_card()
        pairs, distances, _, low, high = self.walk
        if step == self.view.steps[-1]:
            return card(
                "The hull points meet: that is the proof",
                formula("u = v = @0", vec(pairs[step, 0], beside=self.extent)),
                "This spot lies in both hulls. A separating line would have it on both of its sides.",
            )
        return card(
            f"Solver step {step}: a point in each hull",
            formula(r"\text{width} \le \|u - v\| = @0", self.length(distances[step])),
            formula(r"\text{width} \ge \text{band along } u - v = @0", self.length(high[step] - low[step])),
            "The worst point pulls u or v closer, until the bounds meet.",
        )

    def panel(self) -> Panel:
        _, distances, _, low, high = self.walk
        steps = self.view.steps
        if self.view.model is None:
            return Panel(series("‖u − v‖", steps, distances[steps], include=[0]))
        below = line(path(steps, (high - low)[steps]), "Empty band", GOOD, 2)
        chart = series("Width", steps, distances[steps], below, name="‖u − v‖", include=below.xy[1])
        return Panel(chart, caption="The best width lies between the two. Below 0 is an overlap.")

    def table(self) -> Table:
        _, distances, _, low, high = self.walk
        return {
            "step": np.arange(len(low)),
            "distance of the hull points": distances,
            "empty band": high - low,
        }


class InteriorPoint(Film):
    """The soft margin's iterates, with each point's slack as a segment to its own edge."""

    @property
    def run(self) -> SoftMarginRun:
        return cast(SoftMarginRun, self.view.run)

    def steps(self) -> list[int]:
        return thinned(len(self.run.steps), 15, 25)

    def plane(self, step: int) -> list[Trace]:
        view, model = self.view, self.run.steps[step]
        traces = self.band(model.coef, 1.0)
        if not view.quadratic:
            traces.append(line(self._slack(model), "Slack ξ", MUTED, 1.2))
        inside = rings(self._of_kind(step, INSIDE), "λ = cost", MUTED, 17)
        inside.style["marker"]["line"]["width"] = 1.5
        return [*traces, inside, rings(self._of_kind(step, ON_EDGE), "On the edge", INK, 22)]

    def _of_kind(self, step: int, kind: int) -> Array:
        if not self.is_answer(step):
            return NOTHING
        spots = self.view.raw[self.view.conditions.kinds == kind]
        return np.asarray(spots[:: len(spots) // MOST_SLACKS + 1].T)

    def _slack(self, model: Hyperplane) -> Array:
        view = self.view
        _, x, y = view.seen
        short = np.flatnonzero(signs(y) * model.value(x) < 1)
        # Thousands of segments would be one blot.
        short = short[:: len(short) // MOST_SLACKS + 1]
        pieces = []
        for code, edge in enumerate((1, -1)):
            starts = x[short[y[short] == code]]
            ends = foot(model.coef - np.eye(3)[0] * edge, starts)
            segments: Any = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)
            pieces.append((segments * view.features.scale + view.features.centre).T)
        return join(pieces)

    def card(self, step: int) -> Card:
        view, model = self.view, self.run.steps[step]
        cost = cast(float, view.cost)
        slack = risks(Loss.hinge, [model.coef], view.x, view.y)[0]
        numbers = (
            num(model.coef[1:] @ model.coef[1:] / 2),
            num(cost),
            num(slack, beside=1),
            num(self.run.primals[step], 6),
        )
        return card(
            "The solver's answer" if self.is_answer(step) else f"Interior-point step {step}",
            formula(r"\min\ \tfrac12\|\beta\|^2 + \text{cost} \cdot \sum \xi_i"),
            formula(r"= @0 + @1 \cdot @2 = @3", *numbers),
            formula(r"\text{slack } \xi_i = \max(0,\, 1 - y_i\, f(x_i))"),
            formula(r"\text{dual} = @0", num(self.run.duals[step], 6, self.run.primals[step])),
            None if model.coef[1:].any() else "With β = 0 there is no band to draw.",
        )

    def panel(self) -> Panel:
        steps = self.view.steps
        duals = line(path(steps, self.run.duals[steps]), "Dual", GOOD, 2)
        chart = series("Objective", steps, self.run.primals[steps], duals, name="Primal", include=[0])
        return Panel(chart, caption="The optimum lies between the two. The dual starts far below 0.")

    def table(self) -> Table:
        coefs = np.array([model.coef for model in self.run.steps])
        bounds = {"step": np.arange(len(coefs)), "primal": self.run.primals, "dual": self.run.duals}
        return {**bounds, **self.view.coefficient_columns(coefs)}
