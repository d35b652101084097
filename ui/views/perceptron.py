"""Rosenblatt's perceptron: one mistake, one update."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from engine.analysis.best_scale import best_scale_risk
from engine.analysis.perceptron import Novikoff, fan_of_starts, mistake_trace, novikoff_bound
from engine.methods.losses import Loss
from engine.methods.perceptron import PerceptronRun, fit_perceptron
from engine.numerics.budget import perceptron_cost
from engine.plane.geometry import NOTHING, crosses, join
from engine.run import Array, Outcome

from ..scene.options import Number, Place, Switch
from ..scene.sources import LARGEST_SEED
from .classifier import BEND, OFF_SCREEN, ClassifierView, Row
from .classifier_options import MINUS, PLUS, QUADRATIC, SHARED, STANDARDISE, start_option
from .ink import ACCENT, GOOD, MUTED, Trace, arrow, line, rings, through
from .panels import Panel, jagged_series
from .view import Call, Contender, Marks, Table, budget_option, panel_option, per_fit, thinned
from .words import Card, Grid, Offer, Verdict, card, count, formula, num, success, trouble, vec

BATCH = Switch(
    "batch", "All mistakes at once", "Batch mode: each update adds the sum over all mistakes.", False
)
RATE = Number(
    "rate",
    "Learning rate ρ",
    "How much of a mistake is added. From a zero start it only rescales β, and the lines stay the same.",
    1.0,
    1e-6,
    1e6,
    stops=(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0),
)
SHUFFLE = Number(
    "shuffle",
    "Shuffle seed",
    "0 visits the points in the data's order. Any other number shuffles them once.",
    0,
    0,
    LARGEST_SEED,
    place=Place.folded,
)
START = start_option("β₀ and then β, with commas between them. Empty starts from zero.")
STEPS = budget_option(500_000)
OTHER_STARTS = 5
MANY_UPDATES = 200
RULE = r"(\beta_0, \beta) \leftarrow (\beta_0, \beta) + \rho\, y_i\,(1, x_i)"
BATCH_RULE = r"(\beta_0, \beta) \leftarrow (\beta_0, \beta) + \rho \sum_{i \in M} y_i\,(1, x_i)"
PEER = "sklearn.linear_model", "Perceptron(shuffle=False, tol=None)"
DIFFERS = "It runs a fixed number of passes, has no batch mode, and does not say if the data is separable."


class PerceptronView(ClassifierView[PerceptronRun]):
    DATA = "gap"
    RIGHT_ANGLES = True
    OPTIONS = (PLUS, MINUS, RATE, BATCH, QUADRATIC, STANDARDISE, START, SHUFFLE, STEPS, *SHARED)
    PANEL = panel_option(
        mistakes="Mistakes", criterion="Loss D", bound="Bound", starts="Starts", probe="Probe", own="Try it"
    )
    CONTENDERS = (Contender("perceptron", "Perceptron", Call(fit_perceptron, {}, PEER, DIFFERS), True),)

    def call(self) -> Call[PerceptronRun]:
        keywords = {
            "start": self.start(self.x.shape[1] + 1),
            "rate": self.values["rate"],
            "batch": self.values["batch"],
            "shuffle_seed": self.values["shuffle"] or None,
            "max_steps": self.budget,
        }
        return Call(fit_perceptron, keywords, PEER, DIFFERS)

    def step_cost(self) -> float:
        return perceptron_cost(self.used, self.x.shape[1], self.values["batch"])

    def frame_steps(self) -> list[int]:
        return thinned(len(self.run.steps), 24, 40) if self.quadratic else super().frame_steps()

    def verdict(self) -> Verdict:
        run, updates = self.run, count(len(self.run.steps) - 1, "update")
        easier = [] if self.features.standardise else [Offer("Standardise", {"standardise": True})]
        if run.outcome is Outcome.converged:
            text = f"The perceptron separates the classes after {updates}, and stops."
            if len(run.steps) > MANY_UPDATES and self.hindrance:
                return success(f"{text} {self.hindrance}, which slows it.", *easier)
            return success(text)
        if run.outcome is Outcome.step_limit:
            text = (
                f"A {self.shape} separates these classes, but the perceptron has not found one in {updates}."
            )
            if self.hindrance:
                return trouble(f"{text} {self.hindrance}.", *easier, *self.run_longer(STEPS))
            return trouble(text, *self.run_longer(STEPS), *easier)
        text = f"These classes overlap, so no {self.shape} separates them and the perceptron never stops."
        if run.cycle:
            period = count(run.cycle[1], "update")
            text = (
                f"No {self.shape} separates these classes, and the perceptron repeats itself every {period}."
            )
            text += " It is back at β = 0, which has no line." * (not self._coef(-1)[1:].any())
        if self.quadratic:
            return trouble(f"{text} Erase the points that overlap.")
        return trouble(text, BEND)

    def _coef(self, step: int) -> Array:
        """An iterate for reading: where updates have cancelled it is 0, and not 1e−16."""
        coef = self.run.coefs[step]
        rounding = 1e-14 * self.values["rate"] * self.term_sizes if step else 0.0
        return np.asarray(np.where(np.abs(coef) < rounding, 0.0, coef))

    def notes(self) -> list[str]:
        return super().notes() + self.start_notes(self.x.shape[1] + 1)

    def plane(self, step: int) -> list[Trace]:
        coefs = self.run.coefs
        following = coefs[step + 1] if step + 1 < len(coefs) else None
        traces = self.painted(self.run.steps[step])
        traces.append(line(self.curve_of(following), "Next line", MUTED, 2, "dash"))
        if not self.values["batch"]:
            culprit = NOTHING if following is None else through(self.raw[self.run.rows[step]])
            traces.append(rings(culprit, "Point to fix", ACCENT, 24, "square"))
        if self.equal_scale and not self.quadratic:
            traces += self._arrows(coefs[step], following)
        return traces

    def _arrows(self, coef: Array, following: Array | None) -> list[Trace]:
        """The normal, and the vector that is added to its tip, to one scale."""
        old, new = self.features.to_plane([coef, coef if following is None else following]).tolist()
        # Spots of the plane are complex numbers here, which is far quicker than arrays of two.
        normal, after = complex(*old[1:]), complex(*new[1:])
        reach, longest = 0.25 * min(self.home.size), max(abs(normal), abs(after)) or 1.0
        corners = [0j, normal / longest * reach, after / longest * reach]
        start = complex(*self.home.centre) - sum(corners) / 3
        if crosses(old, self.home):
            unit = normal / abs(normal)
            start -= (old[0] / abs(normal) + (start / unit).real) * unit
        # They start on the line where they can, and leave it rather than the picture.
        left, right, bottom, top = self.home
        across, up = [corner.real for corner in corners], [corner.imag for corner in corners]
        base = complex(
            min(max(start.real, left - min(across)), right - max(across)),
            min(max(start.imag, bottom - min(up)), top - max(up)),
        )
        tip, target = base + corners[1], base + corners[2]
        return [
            arrow(base, tip, reach / 7, "Normal β", GOOD),
            arrow(tip, target, reach / 7, "Added to β", ACCENT),
        ]

    def marks(self, step: int) -> Marks:
        return self.ringed_mistakes(self.run.coefs[step])

    def highlighted(self) -> Array:
        return self.visited(self.run.rows)

    def card(self, step: int) -> Card:
        last = len(self.run.coefs) - 1
        if step < last:
            return card(f"Next: update {step + 1:,}, {self._culprit(step, 'is')}", *self._update(step))
        wrong = self.trace[0][-1]
        title = f"Stopped with {count(wrong, 'mistake')} left" if wrong else "Done: no mistakes are left"
        if self.run.cycle:
            title = f"β is back where it was {count(self.run.cycle[1], 'update')} ago"
        if not last:
            return card(title, "The start already has every point on its own side.")
        return card(
            title, f"Before the last update, {self._culprit(last - 1, 'was')}:", *self._update(last - 1)
        )

    def _culprit(self, step: int, verb: str) -> str:
        if self.values["batch"]:
            return f"M {verb} a set of {count(self.trace[0][self.charted.index(step)], 'mistake')}"
        return f"point {self.rows[self.run.rows[step]] + 1:,} {verb} a mistake"

    def _update(self, step: int) -> list[Row]:
        old, new = self._coef(step), self._coef(step + 1)
        rate = self.values["rate"]
        result = formula("= @0", vec(new, 5))
        if self.values["batch"]:
            total = formula(r"= @0 + @1 \cdot @2", vec(old, 5), num(rate), vec((new - old) / rate, 5))
            return [formula(BATCH_RULE), total, result]
        row = self.run.rows[step]
        sign = "+1" if self.y[row] == 0 else "−1"
        value = old[0] + self.x[row] @ old[1:]
        lineless = "" if old[1:].any() else r"\quad \small (\beta = 0 \text{: no line})"
        return [
            formula(
                r"y_i\, f(x_i) = (@0) \cdot (@1) \le 0" + lineless, sign, num(value, beside=self.rise(old))
            ),
            formula(RULE),
            formula(
                r"= @0 + @1 \cdot (@2) \cdot @3",
                vec(old, 5),
                num(rate),
                sign,
                vec([1, *self.x[row].tolist()], 5),
            ),
            result,
        ]

    @per_fit
    def trace(self) -> tuple[Array, Array]:
        return mistake_trace(self.run.coefs[self.charted], self.x, self.y)

    def panels(self) -> dict[str, Callable[[], Panel]]:
        def by_update(title: str, which: int, caption: str) -> Callable[[], Panel]:
            values = self.trace[which]
            return lambda: Panel(jagged_series(title, self.charted, values, "Update"), caption=caption)

        return {
            "mistakes": by_update("Mistakes", 0, "Fixing one mistake can make new ones."),
            "criterion": by_update("D", 1, "D = −Σ yᵢf(xᵢ), summed over the mistakes."),
            "bound": self._bound_panel,
            "starts": self._starts_panel,
            "probe": self.probe_panel,
            "own": lambda: self.own_panel(
                caption="D is taken at ‖β‖ = 1, since a line does not fix its scale."
            ),
        }

    @per_fit
    def novikoff(self) -> Novikoff | None:
        keywords = {key: self.call().keywords[key] for key in ("start", "rate", "batch")}
        return novikoff_bound(self.x, self.y, **keywords)

    def _bound_panel(self) -> Panel:
        if self.novikoff is None:
            return Panel(
                card=card("Novikoff's bound", "It holds for separable classes only, and these are not.")
            )
        radius, norm, bound = self.novikoff
        reach = r"N R^2" if self.values["batch"] else "R^2"
        from_start = rf"\|w - \rho {reach} w^*\|^2 / (\rho^2 {reach})"
        most = from_start if self.run.coefs[0].any() else rf"{reach}\,\|w^*\|^2"
        return Panel(
            card=card(
                "Novikoff's bound",
                formula(r"R = \max \|(1, x_i)\| = @0", num(radius)),
                formula(r"\|w^*\| = @0", num(norm)),
                formula(rf"\text{{updates}} \le {most} = @0", num(bound)),
                f"This run has taken {len(self.run.steps) - 1:,}. Here w* = (β₀, β) is the maximal margin's "
                "solution, which grows as the gap narrows.",
            )
        )

    @per_fit
    def other_runs(self) -> list[tuple[Array, int, Outcome]]:
        starts = fan_of_starts(self.x, OTHER_STARTS if self.used <= 20_000 else 2)
        budget = min(self.affordable_steps // (2 * len(starts)), 50_000 if self.run.separable else 2000)
        keywords: dict[str, Any] = self.call().keywords | {"max_steps": budget}
        runs = (fit_perceptron(self.x, self.y, **keywords | {"start": start}) for start in starts)
        return [(run.coefs[-1].copy(), len(run.coefs) - 1, run.outcome) for run in runs]

    def _starts_panel(self) -> Panel:
        own = (self.run.coefs[-1], len(self.run.coefs) - 1, self.run.outcome)
        rows = [
            [
                f"Start {index + 1}" if index else "Your start",
                f"{updates:,}",
                {Outcome.converged: "yes", Outcome.step_limit: "not yet"}.get(end, "no"),
            ]
            for index, (_, updates, end) in enumerate([own, *self.other_runs])
        ]
        ends = join(self.curve_of(coef) for coef, _, _ in self.other_runs)
        handles = self.start_handles(START, self.run.coefs[0], 1.0)
        return Panel(
            card=card("Each start ends on another line", Grid(["", "Updates", "Separates"], rows, marked=0)),
            caption="Drag the green line in the plane to set your start." if handles else OFF_SCREEN,
            plane=[line(ends, "From other starts", MUTED, 1.2)],
            handles=handles,
        )

    def probe_rows(self, features: Array) -> Sequence[Row]:
        return self.hyperplane_rows(features)

    def objective(self, coef: Array) -> tuple[str, float, float]:
        yours, flipped, fit = (
            best_scale_risk(Loss.perceptron, each, self.x, self.y) for each in (coef, -coef, self.model.coef)
        )
        return "Loss D", min(yours, flipped), fit

    def coefficient_rows(self) -> dict[str, Array]:
        return {"f": self.model.coef}

    def step_table(self) -> Table:
        run = self.run
        table = {"update": np.arange(len(run.coefs)), **self.coefficient_columns(run.coefs)}
        return (
            table
            if self.values["batch"]
            else table | {"point fixed": [None, *(self.rows[run.rows] + 1).tolist()]}
        )

    def facts(self) -> dict[str, str]:
        bound = {"bound": num(self.novikoff.bound)} if self.novikoff else {}
        period = {"period": str(self.run.cycle[1])} if self.run.cycle else {}
        return super().facts() | bound | period
