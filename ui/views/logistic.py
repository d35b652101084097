"""Logistic regression by Newton's method."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from engine.analysis.best_scale import best_scale_risk
from engine.analysis.logistic import (
    NewtonStep,
    along_direction,
    correct_digits,
    newton_direction,
    newton_step,
    standard_errors,
)
from engine.methods.logistic import LogisticRun, fit_logistic
from engine.methods.losses import Loss
from engine.numerics.budget import newton_cost
from engine.plane.geometry import NOTHING
from engine.run import Array, Outcome

from ..scene.options import Switch
from .classifier import ClassifierView, Row
from .classifier_options import QUADRATIC, SHARED, start_option
from .ink import ACCENT, ALERT, GOOD, INK, Trace, dots, line, path
from .panels import Axis, Chart, Handle, Panel, series
from .view import Call, Contender, Marks, Table, budget_option, panel_option, per_fit, thinned
from .words import Card, Grid, Offer, Verdict, card, count, formula, listed, num, trouble, vec

HALVING = Switch(
    "halving",
    "Step halving",
    "Halves a Newton step until the likelihood does not fall. Without it, a full step can overshoot.",
    True,
)
START = start_option("β₀ and then β, for each class but the last. Empty starts from zero.", most=66)
STEPS = budget_option(500)
PEER = "sklearn.linear_model", 'LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-10)'
DIFFERS = "It penalises unless alpha is 0, models class 1 and not 0, and does not report separation."
# The share of the course example's samples that are separable, at the one size where it is known.
COURSE_SIZE, COURSE_SEPARABLE = 2000, 0.97
REACH = np.linspace(0, 2.2, 34)
# Each node of the curve costs a pass over every point and class: past these many, it gets fewer.
COARSER = {1_000_000: REACH[::5], 40_000: REACH[::3], 0: REACH}
MOST_TRIALS = 10
GAIN_AXIS = Axis("Gain", -1.2, 2.1)
SCALED_DOWN = (
    "H is singular: β is scaled down",
    "The Pᵢ have rounded to 0 and 1, so Newton has no step. A smaller β keeps the boundary.",
)
ALONG_RIDGE = (
    "H is nearly singular: the step is cut",
    "Newton's step is wild where log L has almost no curvature. Only that part of it is cut.",
)
RULE = r"\beta \leftarrow \beta - H^{-1}\nabla"


def _matrix(rows: int, columns: int, first: int) -> str:
    cells = [
        " & ".join(f"@{first + row * columns + column}" for column in range(columns)) for row in range(rows)
    ]
    return r"\left(\begin{smallmatrix}" + r"\\[2pt]".join(cells) + r"\end{smallmatrix}\right)"


# The outer braces keep it on one line.
NUMBERS = rf"\large {{{_matrix(3, 1, 0)} - @15\, {_matrix(3, 3, 3)}^{{\!-1}}\! {_matrix(3, 1, 12)}}}"


def _entry(value: float, beside: float = 0.0) -> str:
    """Short enough for five to fit side by side."""
    text = num(value, 3, beside)
    return text if len(text) <= 6 else num(value, 2, beside)


class LogisticView(ClassifierView[LogisticRun]):
    DATA = "blobs"
    OPTIONS = (HALVING, QUADRATIC, START, STEPS, *SHARED)
    PANEL = panel_option(
        likelihood="log L",
        parabola="Parabola",
        progress="Progress",
        estimate="Estimate",
        probe="Probe",
        own="Try it",
    )
    CONTENDERS = (Contender("logistic", "Logistic", Call(fit_logistic, {}, PEER, DIFFERS)),)

    @property
    def size(self) -> int:
        return int((len(self.groups) - 1) * (self.x.shape[1] + 1))

    @property
    def unbounded(self) -> bool:
        return self.run.outcome in (Outcome.separable, Outcome.quasi_separable)

    def call(self) -> Call[LogisticRun]:
        keywords = {
            "start": self.start(self.size),
            "step_halving": self.values["halving"],
            "max_steps": self.budget,
        }
        return Call(fit_logistic, keywords, PEER, DIFFERS)

    def step_cost(self) -> float:
        return newton_cost(self.used, self.x.shape[1], len(self.groups))

    def frame_steps(self) -> list[int]:
        """Each frame costs about a step for its card and several for its parabola, besides its conics."""
        conics = 1.2e-3 * len(self.groups) ** 2 * self.quadratic
        most = int(np.clip(1 / (14 * self.step_cost() + conics), 5, 30 if self.quadratic else 60))
        return thinned(len(self.run.steps), most // 2, most)

    def verdict(self) -> Verdict:
        taken = count(len(self.run.steps) - 1, "step")
        match self.run.outcome:
            case Outcome.converged:
                return self.fitted(
                    f"Newton's method reaches the maximum in {taken}, with {self.errors_phrase()}."
                )
            case Outcome.separable if self.truth and self.points.source.slug == "course":
                usual = f"Like {COURSE_SEPARABLE:.0%} of samples of this size, this one"
                return trouble(
                    f"{usual if self.used == COURSE_SIZE else 'This sample'} is separable. "
                    "So ‖β‖ runs away and no estimate exists, although the true classes overlap."
                )
            case Outcome.separable:
                return trouble(
                    "The classes are separable, so the likelihood has no maximum and ‖β‖ runs away. "
                    "Add a point on the wrong side to get an estimate."
                )
            case Outcome.quasi_separable:
                meeting = f"The classes only meet on one {self.shape}"
                apart = meeting if len(self.groups) == 2 else "Some classes lie apart"
                return trouble(
                    f"{apart}, so the likelihood has no maximum and part of β runs away. "
                    "Make every class overlap another to get an estimate."
                )
            case Outcome.diverged:
                text = "Full Newton steps overshoot further and further, and the likelihood collapses."
                return trouble(text, Offer("Turn step halving on", {"halving": True}))
            case Outcome.stalled:
                text = "The probabilities are so near 0 and 1 that Newton's method finds no way up."
                return trouble(text, Offer("Start from zero", {"start": None}))
            case Outcome.step_limit:
                return self.out_of_steps(STEPS, "the likelihood is still changing.")
        return self.undetermined()

    def notes(self) -> list[str]:
        return super().notes() + self.start_notes(self.size)

    def plane(self, step: int) -> list[Trace]:
        return self.painted(self.iterate(step), shaded=True)

    def marks(self, step: int) -> Marks:
        model = self.iterate(step)
        # At β = 0 every class ties, and no point is right or wrong.
        return self.ringed_by(model if model.coef.any() else None)

    def terms(self, step: int) -> NewtonStep:
        return newton_step(self.iterate(step), self.x, self.y)

    @per_fit
    def detours(self) -> list[int]:
        """The iterates from which the step was not Newton's."""
        return np.flatnonzero(self.run.scaled_down | self.run.along_ridge).tolist()

    def coef(self, step: int) -> Array:
        return self.remembered(("coef", step), lambda: self.tidy(self.iterate(step).coef))

    def _detour_card(self, step: int) -> Card:
        norms, values = self.run.norms[step : step + 2], self.run.log_likelihoods[step : step + 2]
        return card(
            *(SCALED_DOWN if self.run.scaled_down[step] else ALONG_RIDGE),
            formula(r"\|\beta\| = @0 \ \to\ @1", *map(num, norms)),
            formula(r"\log L = @0 \ \to\ @1", *(num(value, 7) for value in values)),
        )

    def card(self, step: int) -> Card:
        write = self._detour_card if step in self.detours else self._newton_card
        return self.remembered(
            (Card, step), self._last_card if step == self.steps[-1] else lambda: write(step)
        )

    def _sums(self, terms: NewtonStep) -> Row:
        shown = len(self.groups) - 1
        sums = [terms.expected_counts[:shown], self.counts[:shown]]
        expected, observed = (num(each[0], 6) if shown == 1 else vec(each) for each in sums)
        return formula(r"\sum P_i = @0,\ \allowbreak \sum y_i = @1", expected, observed)

    def _last_card(self) -> Card:
        run, step = self.run, self.steps[-1]
        norm, value = num(run.norms[step]), run.log_likelihoods[step]
        beta = formula(r"\|\beta\| = @0", norm)
        if self.size == 3:
            beta = formula(r"\beta = @0", vec(self.coef(step)[0]))
        if self.unbounded:
            limit = r"\to 0" if run.outcome is Outcome.separable else r"\text{, and it levels off}"
            return card(
                "No maximum: β never settles",
                beta if self.size == 3 else None,
                formula(r"\|\beta\| = @0 \text{, and it keeps growing}", norm),
                formula(rf"\log L = @0 {limit}", num(value, 3)),
                "A steeper β always fits a little better.",
            )
        terms, likelihood = self.terms(step), formula(r"\log L = @0", num(value, 7))
        if run.outcome is Outcome.converged:
            flat = formula(r"\nabla = 0 \text{, so the predicted counts are the true ones:}")
            return card("At the maximum", beta, likelihood, flat, self._sums(terms))
        slope = formula(r"\max|\nabla| = @0", num(np.abs(terms.gradient).max(), 3))
        return card("The last iterate", beta, likelihood, slope, self._sums(terms))

    def _newton_card(self, step: int) -> Card:
        run, terms = self.run, self.terms(step)
        halvings = int(run.halvings[step])
        if self.size == 3:
            arithmetic = self._matrices(step, terms, f"1/{2**halvings}" if halvings else "")
        else:
            sizes = num(run.norms[step]), num(np.abs(terms.gradient).max(), 3), str(self.size)
            arithmetic = [formula(r"\|\beta\| = @0,\ \max|\nabla| = @1,\ H \text{ is } @2 \times @2", *sizes)]
        return card(
            f"Next: Newton step {step + 1}" + (f", halved {count(halvings, 'time')}" if halvings else ""),
            formula(RULE + r"\qquad \log L = @0", num(run.log_likelihoods[step], 6)),
            *arithmetic,
            self._sums(terms),
        )

    def _matrices(self, step: int, terms: NewtonStep, share: str) -> list[Row]:
        # A factor that H and ∇ share cancels, and spares the card twelve exponents.
        largest = np.abs(terms.hessian).max()
        power = -int(np.floor(np.log10(largest))) + 1 if 1e-290 < largest < 0.1 else 0
        hessian, gradient = 10.0**power * terms.hessian, 10.0**power * self.tidy_gradient(terms.gradient[0])
        roots = np.sqrt(np.abs(hessian.diagonal()))
        entries = [
            *map(_entry, self.coef(step)[0].tolist()),
            *map(_entry, hessian.ravel().tolist(), np.outer(roots, roots).ravel().tolist(), strict=True),
            *map(_entry, gradient.tolist()),
        ]
        result = vec(self.coef(step + 1)[0], 3 if power else 4)
        scaled = formula(r"= @0 \quad \small (H, \nabla \text{ times } 10^{@1})", result, str(power))
        return [formula(NUMBERS, *entries, share), scaled if power else formula("= @0", result)]

    def panels(self) -> dict[str, Callable[[], Panel]]:
        return {
            "likelihood": self._likelihood_panel,
            "parabola": self._parabola_panel,
            "progress": self._progress_panel,
            "estimate": self._estimate_panel,
            "probe": self.probe_panel,
            "own": lambda: self.own_panel(
                caption="A line does not fix ‖β‖, so yours is scored at its best one."
            ),
        }

    def _likelihood_panel(self) -> Panel:
        values = self.run.log_likelihoods[self.steps]
        caption = "log L creeps towards a limit that no β reaches." if self.unbounded else ""
        return Panel(series("log L", self.steps, values), caption=caption)

    def _progress_panel(self) -> Panel:
        if self.run.outcome is Outcome.converged:
            chart = series("Digits right", self.steps, correct_digits(self.run)[self.steps], include=[0])
            return Panel(chart, caption="Near the maximum, each step about doubles the correct digits of β.")
        chart = series("‖β‖", self.steps, self.run.norms[self.steps], include=[0])
        return Panel(chart, caption="A steeper β always fits a little better." if self.unbounded else "")

    def _parabola_panel(self) -> Panel:
        chart = Chart(
            Axis("Multiple of the Newton step", 0, REACH[-1]),
            GAIN_AXIS,
            moving=lambda step: self.remembered((along_direction, step), lambda: self._along(step)),
        )
        caption = "Newton jumps to the top of the parabola, a gain of 1. Step back to see it differ."
        return Panel(chart, caption=caption + " A singular H has none." * bool(self.detours))

    def _along(self, step: int) -> list[Trace]:
        """Heights are shares of the gain that the parabola promises, so one pair of axes fits every step."""
        run, model = self.run, self.iterate(step)
        direction = None if step in self.detours else newton_direction(model, self.x, self.y)
        true = trusted = taken = rejected = NOTHING
        if direction is not None:
            trials = (
                0.5 ** np.arange(run.halvings[step] + 1 if step < len(run.halvings) else 0)[-MOST_TRIALS:]
            )
            nodes = next(some for size, some in COARSER.items() if self.used * len(self.groups) > size)
            reach = np.concatenate([[1.0], trials, nodes])
            actual, parabola = along_direction(model, direction, self.x, self.y, reach)
            here = run.log_likelihoods[step]
            promised = parabola[0] - here
            trusted = path(REACH, REACH * (2 - REACH))
            # At the maximum the gain is lost in rounding.
            if promised > 1e-12 * abs(here):
                gains = np.maximum((actual - here) / promised, 100 * GAIN_AXIS.low)
                true = path(nodes, gains[-len(nodes) :])
                tried = path(trials, np.maximum(gains[1 : len(trials) + 1], 0.93 * GAIN_AXIS.low))
                rejected, taken = tried[:, :-1], tried[:, -1:]
        return [
            line(true, "log L", INK),
            line(trusted, "Newton's parabola", ACCENT, 2, "dash"),
            dots(taken, "Taken", GOOD, 12),
            dots(rejected, "Rejected", ALERT, 11, "x"),
        ]

    @per_fit
    def counts(self) -> Array:
        return np.bincount(self.y)

    @per_fit
    def uncertainty(self) -> Array | None:
        return standard_errors(self.model, self.x, self.y) if self.run.outcome is Outcome.converged else None

    def _estimate_panel(self) -> Panel:
        errors = self.uncertainty
        columns = [
            [
                num(value) + ("" if errors is None else f" ± {num(errors[k, j], 2)}")
                for j, value in enumerate(row)
            ]
            for k, row in enumerate(self.tidy(self.model.coef))
        ]
        rows = [[name, *cells] for name, *cells in zip(self.coefficient_names(), *columns, strict=True)]
        title = "β at the last iterate" if errors is None else "β and its standard errors"
        against = f"These give the log-odds against {self.names[-1]}."
        handles = self._start_handles() if len(self.groups) == 2 else []
        advice = " To start Newton elsewhere, drag the green line." * bool(handles)
        return Panel(
            card=card(title, Grid(["", *self.names[:-1]], rows), against + advice),
            handles=[] if self.handles() else handles,
        )

    def _start_handles(self) -> list[Handle]:
        return self.start_handles(START, self.run.steps[0].coef[0], 6 / max(self.points.frame.size))

    def handles(self) -> list[Handle]:
        started = self.steps and len(self.groups) == 2 and self.run.steps[0].coef[0, 1:3].any()
        return self._start_handles() if started else []

    def probe_rows(self, features: Array) -> Sequence[Row]:
        scores, posterior = self.model.scores(features)[0], self.model.posterior(features)[0]
        rows = [
            [name, num(score), num(p)] for name, score, p in zip(self.names, scores, posterior, strict=True)
        ]
        return [
            formula(r"\eta_k = \beta_{k0} + x^T\beta_k, \qquad P_k = e^{\eta_k} \big/ \sum_l e^{\eta_l}"),
            f"η = {self.substituted(self.model.coef[0], features)} for {self.names[0]}",
            Grid(["", "Log-odds η", "Posterior P"], rows, self.colours, int(scores.argmax())),
        ]

    def objective(self, coef: Array) -> tuple[str, float, float]:
        yours = 0.0 - min(best_scale_risk(Loss.logistic, side * coef, self.x, self.y) for side in (1, -1))
        return "Log-likelihood", yours, float(self.run.log_likelihoods[-1])

    def coefficient_rows(self) -> dict[str, Array]:
        return {
            f"{name} against {self.names[-1]}": row
            for name, row in zip(self.names, self.model.coef, strict=False)
        }

    def tables(self) -> dict[str, Table]:
        tables = super().tables()
        if self.steps:
            terms = self.terms(self.steps[-1])
            labels = [f"{name}: {term}" for name in self.names[:-1] for term in self.coefficient_names()]
            hessian = {f"H[{label}]": column for label, column in zip(labels, terms.hessian, strict=True)}
            errors = {} if self.uncertainty is None else {"standard error": self.uncertainty.ravel()}
            tables["At the last iterate"] = {"": labels, **errors, "∇": terms.gradient.ravel(), **hessian}
        return tables

    def step_table(self) -> Table:
        run = self.run
        if not run.steps:
            return {}
        coefs = np.array([model.coef for model in run.steps])
        halvings = np.append(0, run.halvings)
        table: dict[str, Any] = {
            "step": np.arange(len(coefs)),
            "log L": run.log_likelihoods,
            "halvings": halvings,
        }
        for code, name in enumerate(self.names[:-1]):
            table |= self.coefficient_columns(coefs[:, code], "β" if len(self.groups) == 2 else f"β {name} ")
        return table

    def facts(self) -> dict[str, str]:
        run = self.run
        facts = super().facts() | {
            "log_likelihood": num(run.log_likelihoods[-1]),
            "norm": num(run.norms[-1], 3),
            "halvings": str(run.halvings.sum()),
            "expected_count": num(self.terms(self.steps[-1]).expected_counts[0], 6),
            "count": str((self.y == 0).sum()),
        }
        if run.outcome is Outcome.converged and len(run.steps) > 2:
            facts["digits"] = listed([f"{digits:.1f}" for digits in correct_digits(run)[1:-1][-4:]])
        return facts
