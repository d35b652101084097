"""Gradient descent on a loss."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from engine.analysis.best_scale import best_scale_risk
from engine.analysis.descent import Trend, gradient, risk_trend, risks
from engine.analysis.step_size import brisk_rate, safe_rate
from engine.classifier import signs
from engine.methods.descent import DescentRun, default_start, fit_descent
from engine.methods.losses import Loss, loss_values
from engine.numerics.budget import descent_cost
from engine.numerics.inputs import LARGEST
from engine.plane.geometry import NOTHING
from engine.run import Array, Outcome

from ..scene.options import Choice, Number, Place, Switch
from .classifier import OFF_SCREEN, ClassifierView, Row
from .classifier_options import MINUS, PLUS, QUADRATIC, SHARED, STANDARDISE, start_option
from .ink import ACCENT, ALERT, GOOD, INK, MUTED, Trace, dots, line, path, rings, through
from .panels import Axis, Chart, Panel, jagged_series
from .risk_surface import surface_panel
from .view import Call, Contender, Marks, Table, budget_option, panel_option, per_fit, thinned
from .words import Card, Offer, Verdict, card, count, formula, num, success, trouble, vec

TITLES = {
    "zero_one": "0-1",
    "perceptron": "Perceptron",
    "hinge": "Hinge",
    "logistic": "Logistic",
    "squared": "Squared",
}
FORMULAS = {
    "zero_one": r"[\,y_i\, w^T x_i \le 0\,]",
    "perceptron": r"\max(0, -y_i\, w^T x_i)",
    "hinge": r"\max(0, 1 - y_i\, w^T x_i)",
    "logistic": r"\log(1 + e^{-y_i w^T x_i})",
    "squared": r"(1 - y_i\, w^T x_i)^2",
}
STYLES = {
    "zero_one": (INK, "dot"),
    "perceptron": (ALERT, "dash"),
    "hinge": (GOOD, "dashdot"),
    "logistic": (ACCENT, "dash"),
    "squared": (MUTED, "solid"),
}
TRENDS = {
    Trend.falling: "the risk is still falling.",
    Trend.level: "the risk hardly changes.",
    Trend.hopping: "a fixed step keeps the risk hopping up and down.",
}
LOSS = Choice(
    "loss", "Loss", "What one point costs. The risk is the sum over all points.", "logistic", TITLES
)
INTERCEPT = Switch(
    "intercept", "Extend x to (1, x)", "Adds w₀, so that the line can leave the origin.", False
)
SINGLE = Switch(
    "single", "One point at a time", "Each step follows one point's gradient, not the sum.", False
)
SEARCH = Switch("search", "Line search", "Each step goes as far as the risk keeps falling.", False)
RATE = Number(
    "rate",
    "Step size η",
    "0 picks a size that suits the data. A size that is too large overshoots.",
    0.0,
    0.0,
    1e6,
    place=Place.folded,
    shown=lambda values, points: not values["search"],
)
START = start_option("w₀ and then w. Without (1, x), w₀ stays 0. Empty starts from (0, 1, −1).")
STEPS = budget_option(20_000)
CURVE = np.linspace(-3, 3, 121)
MOST_ON_CURVE = 100
LEAST_RATE = 1 / LARGEST


def _peer(loss: str, intercept: bool) -> tuple[str, str]:
    names = {"zero_one": "perceptron", "logistic": "log_loss", "squared": "squared_error"}
    return (
        "sklearn.linear_model",
        f'SGDClassifier("{names.get(loss, loss)}", penalty=None, fit_intercept={intercept})',
    )


DIFFERS = "It always takes one shuffled point at a time, with a shrinking step. It has no 0-1 loss."
BY_HINGE = Call(fit_descent, {"loss": Loss.hinge, "rate": None}, _peer("hinge", True), DIFFERS)


class DescentView(ClassifierView[DescentRun]):
    DATA = "blobs"
    OPTIONS = (
        PLUS,
        MINUS,
        LOSS,
        INTERCEPT,
        SINGLE,
        SEARCH,
        RATE,
        QUADRATIC.folded(),
        STANDARDISE,
        START,
        STEPS,
        *SHARED,
    )
    PANEL = panel_option(
        surface="Risk surface", losses="Losses", risk="Risk", start="Start", probe="Probe", own="Try it"
    )
    SERVER_TABS = ClassifierView.SERVER_TABS | {"start"}
    CONTENDERS = (Contender("descent", "Hinge descent", BY_HINGE, two_class=True),)

    @property
    def loss(self) -> Loss:
        return Loss(self.values["loss"])

    def call(self) -> Call[DescentRun]:
        intercept, batch = self.values["intercept"], not self.values["single"]
        given = self.start(self.x.shape[1] + 1) or default_start(self.x.shape[1]).tolist()
        start = [given[0] * intercept, *given[1:]]
        suited = partial(brisk_rate, self.loss, self.x, self.y, np.array(start), intercept, batch)
        keywords = {
            "loss": self.loss,
            "intercept": intercept,
            "batch": batch,
            "rate": None if self.values["search"] else max(self.values["rate"] or suited(), LEAST_RATE),
            "start": start,
            "max_steps": self.budget,
        }
        return Call(fit_descent, keywords, _peer(self.loss, intercept), DIFFERS)

    def step_cost(self) -> float:
        return descent_cost(
            self.used, self.x.shape[1], self.loss, not self.values["single"], self.values["search"]
        )

    def notes(self) -> list[str]:
        notes = super().notes() + self.start_notes(self.x.shape[1] + 1)
        if 0 < self.values["rate"] < LEAST_RATE and not self.values["search"]:
            notes.append(f"The step size is raised to {num(LEAST_RATE)}, the least there can be.")
        return notes

    def frame_steps(self) -> list[int]:
        return thinned(len(self.run.steps), 26, 40)

    def verdict(self) -> Verdict:
        taken = count(len(self.run.steps) - 1, "step")
        pinned = not self.values["intercept"] and self.errors > self.used / 5
        free = [Offer("Extend x to (1, x)", {"intercept": True})] * pinned
        if hindered := self._hindered(pinned):
            return hindered
        match self.run.outcome:
            case Outcome.converged if pinned:
                return trouble(
                    f"Through the origin, the least risk still leaves {self.errors_phrase()}.", *free
                )
            case Outcome.converged:
                return success(f"Descent reaches the least risk in {taken}, and gets {self.errors_phrase()}.")
            case Outcome.stalled if self.loss is Loss.zero_one:
                text = "The 0-1 loss is flat wherever it has a gradient, so nothing moves."
                return trouble(text, Offer("Use the perceptron loss", {"loss": "perceptron"}))
            case Outcome.stalled if self.run.vanished:
                text = "Descent slides to w = 0, where the perceptron loss is least but there is no line."
                return trouble(text, Offer("Use the hinge loss", {"loss": "hinge"}), *free)
            case Outcome.stalled:
                text = "Descent is jammed: no step in its direction lowers the risk. Try another start."
                fixed = [Offer("Use a fixed step", {"search": False})] * self.values["search"]
                return trouble(text, *fixed)
            case Outcome.diverged:
                text = "The step size is too large: each step overshoots further than the last."
                return trouble(
                    text, Offer("Pick a safe size", {"rate": None}), Offer("Line search", {"search": True})
                )
            case Outcome.separable | Outcome.quasi_separable:
                meeting = f"only meet on one {self.shape}"
                cause = "are separable" if self.run.outcome is Outcome.separable else meeting
                text = f"The classes {cause}, so the logistic risk has no minimum and ‖w‖ runs away."
                return trouble(text, Offer("Use the hinge loss", {"loss": "hinge", "search": True}))
            case Outcome.cycle | Outcome.not_separable:
                smooth = Offer("Use the logistic loss", {"loss": "logistic"})
                where = "" if self.values["intercept"] else " through the origin"
                ending = "goes round in a cycle" if self.run.outcome is Outcome.cycle else "never settles"
                text = f"No {self.shape}{where} separates these classes, so this descent {ending}."
                return trouble(text, *(free or [smooth]))
        return self._unfinished()

    def _hindered(self, pinned: bool) -> Verdict | None:
        """The verdict on a run that the units of the columns have spoilt."""
        outcome = self.run.outcome
        slow = outcome is Outcome.step_limit and (self.trend is not Trend.risen or not self.values["rate"])
        slow |= outcome is Outcome.separable and self.errors > 0
        stuck = outcome is Outcome.stalled and self.loss is not Loss.zero_one
        askew = pinned and outcome in (Outcome.converged, Outcome.cycle, Outcome.not_separable)
        if not (slow or stuck or askew) or not self.hindrance:
            return None
        label = "Standardise" if self.values["intercept"] else "Standardise, with (1, x)"
        cure = Offer(label, {"standardise": True, "intercept": True})
        if askew:
            text = f"The line through the origin gets {self.errors_phrase()}. {self.hindrance}."
            return trouble(text, cure)
        if stuck:
            return trouble(f"{self.hindrance}, and descent gets stuck.", cure)
        text = f"{self.hindrance}, so descent is not finished after {count(len(self.run.rates), 'step')}."
        return trouble(text, cure, *self.run_longer(STEPS))

    @per_fit
    def trend(self) -> Trend:
        return risk_trend(self.loss, self.run.coefs, self.x, self.y)

    def _unfinished(self) -> Verdict:
        search = [] if self.values["search"] else [Offer("Line search", {"search": True})]
        if self.trend is not Trend.risen:
            return self.out_of_steps(STEPS, TRENDS[self.trend], *search)
        first, last = (num(self.risk[step]) for step in (0, self.steps[-1]))
        safe = safe_rate(self.loss, self.x, self.values["intercept"], not self.values["single"])
        smaller = min(float(f"{self.run.rates[-1] / 10:.2g}"), safe)
        text = f"After {count(len(self.run.rates), 'step')} the risk has risen from {first} to {last}."
        return trouble(text, Offer("Take smaller steps", {"rate": smaller, "search": False}), *search)

    def plane(self, step: int) -> list[Trace]:
        traces = self.painted(self.run.steps[step])
        following = self.run.coefs[step + 1] if step < len(self.run.rates) else None
        traces.append(line(self.curve_of(following), "Next line", MUTED, 1.8, "dash"))
        if self.values["single"]:
            visited = through(self.raw[self.run.rows[step]]) if step < len(self.run.rows) else NOTHING
            traces.append(rings(visited, "Point to follow", ACCENT, 24, "square"))
        return traces

    def marks(self, step: int) -> Marks:
        return self.ringed_mistakes(self.run.coefs[step])

    def highlighted(self) -> Array:
        return self.visited(self.run.rows)

    @per_fit
    def risk(self) -> dict[int, float]:
        return dict(
            zip(self.steps, risks(self.loss, self.run.coefs[self.steps], self.x, self.y), strict=True)
        )

    def card(self, step: int) -> Card:
        run, shown = self.run, slice(0 if self.values["intercept"] else 1, None)
        risk = formula(rf"L(w) = \sum {FORMULAS[self.loss]} = @0", num(self.risk[step], 5))
        old = vec(self.tidy(run.coefs[step])[shown])
        if step == len(run.rates):
            slope = gradient(self.loss, run.coefs[step], self.x, self.y, self.values["intercept"])
            title = "At the minimum" if run.outcome is Outcome.converged else "The last iterate"
            return card(
                title,
                risk,
                formula(
                    r"w = @0,\ \allowbreak \nabla L = @1", old, vec(slope[shown], 2, min(self.extent, 1.0))
                ),
                f"The risk was {num(self.risk[0], 5)} at the start." if step else "No step was taken.",
                None if self.quadratic else f"Boundary: {self.boundary_equation()}.",
            )
        single = self.values["single"]
        return card(
            f"Next: step {step + 1:,}, "
            + (f"follow point {self.rows[run.rows[step]] + 1:,}" if single else "against the gradient"),
            risk,
            formula(r"w \leftarrow w - \eta\, \nabla " + ("l_i" if single else "L")),
            formula(
                r"{= @0} \allowbreak {{} - @1 \cdot @2}",
                old,
                num(run.rates[step]),
                vec(self.tidy_gradient(self.gradients[step])[shown]),
            ),
            formula("= @0", vec(self.tidy(run.coefs[step + 1])[shown])),
        )

    @per_fit
    def gradients(self) -> Array:
        return self.run.gradients

    def panels(self) -> dict[str, Callable[[], Panel]]:
        return {
            "surface": lambda: surface_panel(self, START),
            "losses": self._losses_panel,
            "risk": lambda: Panel(jagged_series("Risk L(w)", self.charted, self.charted_risks)),
            "start": self._start_panel,
            "probe": self.probe_panel,
            "own": lambda: self.own_panel(
                caption="A line does not fix ‖w‖, so yours is scored at its best one."
            ),
        }

    @per_fit
    def charted_risks(self) -> Array:
        if self.charted == self.steps:
            return np.array(list(self.risk.values()))
        return risks(self.loss, self.run.coefs[self.charted], self.x, self.y)

    def _start_panel(self) -> Panel:
        coef, intercept = self.run.coefs[0], self.values["intercept"]
        handles = self.start_handles(START, coef, 1.0, intercept=intercept)
        advice = "Drag the green line in the plane to start elsewhere." if handles else OFF_SCREEN
        return Panel(
            card=card("Where descent starts", formula("w = @0", vec(coef[0 if intercept else 1 :])), advice),
            handles=handles,
        )

    def _losses_panel(self) -> Panel:
        sample = self.some_rows(MOST_ON_CURVE)
        x, y = self.x[sample], self.y[sample]

        def on_curve(step: int) -> list[Trace]:
            margins = signs(y) * self.run.steps[step].value(x)
            spots = path(-margins, loss_values(self.loss, margins))
            return [dots(spots[:, y == code], "", colour, 8) for code, colour in enumerate(self.colours)]

        curves = [
            line(path(CURVE, loss_values(loss, -CURVE)), TITLES[loss], STYLES[loss][0], *look)
            for loss in Loss
            for look in [(3, "solid") if loss is self.loss else (1.2, STYLES[loss][1])]
        ]
        chart = Chart(
            Axis("−y·wᵀx (mistakes lie right of 0)", -3, 3), Axis("Loss", -0.2, 4), curves, on_curve
        )
        return Panel(chart, caption="The dots are the points, on the loss in use.")

    def probe_rows(self, features: Array) -> Sequence[Row]:
        return [formula(r"f(x) = w_0 + w^T x"), *self.hyperplane_rows(features)[1:]]

    def objective(self, coef: Array) -> tuple[str, float, float]:
        yours = min(best_scale_risk(self.loss, side * coef, self.x, self.y) for side in (1, -1))
        rescaled = self.loss is Loss.perceptron
        fit = (
            best_scale_risk(self.loss, self.model.coef, self.x, self.y)
            if rescaled
            else self.risk[self.steps[-1]]
        )
        return "Risk", yours, fit

    def coefficient_rows(self) -> dict[str, Array]:
        return {"f": self.model.coef}

    def step_table(self) -> Table:
        run = self.run
        table = {"step": np.arange(len(run.coefs)), **self.coefficient_columns(run.coefs, "w")}
        return table | {"η": [None, *run.rates.tolist()]}

    def facts(self) -> dict[str, str]:
        return super().facts() | {"risk": num(self.risk[self.steps[-1]]), "first_risk": num(self.risk[0])}
