"""The tabs: log L by step and along each step, the S-curve, the digits gained, and the estimate."""

from functools import partial

import numpy as np
from scipy.special import expit

from engine.analysis.lines import log_likelihood_of_line
from engine.analysis.logistic import along_direction, correct_digits, newton_direction
from engine.run import Array, Outcome

from ...kit.cards import CardTable, Row, card, formula
from ...kit.classifier.iterative import start_handles
from ...kit.classifier.own_line import Score, own_tab
from ...kit.classifier.probe import probe_tab, substituted
from ...kit.numbers import num
from ...kit.panels import Axis, Chart, Handle, Panel, series
from ...kit.text import Text, say, shown
from ...kit.traces import ACCENT, ALERT, GOOD, INK, Trace, dots, line, path
from ...view import Tab
from .fit import START, LogisticView, is_detour, is_unbounded, uncertainty
from .parabola import BOX, gains

MOST_ON_CURVE = 300
# The axis of scores shows the whole S, and not so much more that it looks like a step.
SCORE_REACH = 5, 12
GAIN_AXIS = Axis("Gain ÷ predicted", BOX.bottom, BOX.top)


def _likelihood(view: LogisticView) -> Panel:
    caption = "log L creeps towards a limit that no β reaches." if is_unbounded(view) else ""
    return Panel(series("log L", view.steps, view.run.log_likelihoods[view.steps]), caption=caption)


def _s_curve(view: LogisticView) -> Panel:
    data, rows = view.data, view.data.some_rows(MOST_ON_CURVE)
    x, y = data.x[rows], data.y[rows]
    furthest = float(np.abs(view.model.scores(x)[:, 0]).max())
    reach = float(np.clip(np.ceil(furthest), *SCORE_REACH))
    grid = np.linspace(-reach, reach, 81)

    def points(step: int) -> list[Trace]:
        scores = np.clip(view.iterate(step).scores(x)[:, 0], -reach, reach)
        observed = [
            dots(path(scores[y == code], 1 - y[y == code]), shown(name), colour, 7, rim=0).styled(opacity=0.6)
            for code, (name, colour) in enumerate(zip(data.names, data.colours, strict=True))
        ]
        return [trace.eased() for trace in observed]

    first, drawn = data.names[0], len(rows)
    curve = line(path(grid, expit(grid)), "P = 1 / (1 + e⁻ˢ)", INK)
    axes = Axis("Score s = β₀ + xᵀβ", -1.05 * reach, 1.05 * reach), Axis(say(t"P({first})"), -0.08, 1.08)
    caption = say(
        "Each point lies at its score, and at its y of 1 or 0.",
        t"Scores past ±{reach} are drawn at the edge.",
        t"{drawn} of {data.used} points are drawn." if drawn < data.used else None,
    )
    return Panel(Chart(*axes, [curve], points), caption=caption)


def _progress(view: LogisticView) -> Panel:
    if view.run.outcome is Outcome.converged:
        chart = series("Correct digits", view.steps, correct_digits(view.run)[view.steps], include=[0])
        return Panel(chart, caption="Near the maximum, each step about doubles the correct digits of β.")
    chart = series("‖β‖", view.steps, view.run.norms[view.steps], include=[0])
    return Panel(chart, caption="A steeper β always fits a little better." if is_unbounded(view) else "")


def _parabola(view: LogisticView) -> Panel:
    across = Axis("Multiple of the Newton step", BOX.left, BOX.right)
    caption = say(
        "Newton jumps to the top of the parabola.",
        _first_gains(view),
        "A singular H has none." if any(is_detour(view, step) for step in range(view.taken)) else None,
    )
    return Panel(Chart(across, GAIN_AXIS, moving=partial(_along_step, view)), caption=caption)


def _first_gains(view: LogisticView) -> Text | None:
    x, y, model = view.data.x, view.data.y, view.iterate(0)
    if not view.taken or is_detour(view, 0) or (direction := newton_direction(model, x, y)) is None:
        return None
    real, predicted = (
        np.ravel(along_direction(model, direction, x, y, np.ones(1))) - view.run.log_likelihoods[0]
    )
    return (
        t"For the first full step, the predicted gain in log L is {predicted:3} and the real gain {real:3}."
    )


def _along_step(view: LogisticView, step: int) -> list[Trace]:
    real, predicted, tried = gains(view, step)
    return [
        line(real, "Real gain", INK),
        line(predicted, "Predicted", ACCENT, 2, "dash"),
        dots(tried[:, -1:], "Taken", GOOD, 12),
        dots(tried[:, :-1], "Rejected", ALERT, 11, "x"),
    ]


def _estimate(view: LogisticView) -> Panel:
    data, errors = view.data, uncertainty(view)
    columns = [
        [
            num(value) if errors is None else f"{num(value)} ± {num(errors[k, j], 2)}"
            for j, value in enumerate(row)
        ]
        for k, row in enumerate(data.tidy(view.model.coef))
    ]
    *others, last = data.names
    table = CardTable(["", *map(shown, others)], list(zip(data.terms, *columns, strict=True)))
    start = _start_handles(view)
    remark = say(
        t"These give the log-odds against {last}.",
        "To start Newton elsewhere, drag the green line." if start else None,
    )
    title = "β at the last iterate" if errors is None else "β̂ and its standard errors"
    return Panel(card=card(title, table, remark), handles=[] if handles(view) else start)


def _start_handles(view: LogisticView) -> list[Handle]:
    norm = 6 / max(view.points.frame.size)
    return start_handles(view, START, view.iterate(0).coef[0], norm) if view.data.classes == 2 else []


def handles(view: LogisticView) -> list[Handle]:
    """A start that was set stays in the plane, whichever tab is open."""
    return _start_handles(view) if view.steps and view.iterate(0).coef[0, 1:3].any() else []


def _at_probe(view: LogisticView, features: Array) -> list[Row]:
    scores, posterior = view.model.scores(features)[0], view.model.posterior(features)[0]
    terms, name = substituted(view, view.model.coef[0], features), view.data.names[0]
    columns = list(map(num, scores)), list(map(num, posterior))
    return [
        formula(r"\eta_k = \beta_{k0} + x^T\beta_k, \qquad P_k = e^{\eta_k} \big/ \sum_l e^{\eta_l}"),
        t"η = {terms} for {name}",
        view.data.by_class(["", "Log-odds η", "Posterior P"], *columns, marked=int(scores.argmax())),
    ]


def objective(view: LogisticView, coef: Array) -> Score:
    yours = log_likelihood_of_line(coef, view.data.x, view.data.y)
    return Score("Log-likelihood", yours, view.run.log_likelihoods[-1])


TABS = (
    Tab("likelihood", "log L", _likelihood),
    Tab("curve", "S-curve", _s_curve, lambda view: view.data.classes == 2),
    Tab("parabola", "Parabola", _parabola),
    own_tab(objective, "A line does not fix ‖β‖, so yours is scored at its best one."),
    Tab("estimate", "Estimate", _estimate),
    Tab("progress", "Progress", _progress),
    probe_tab(_at_probe),
)
