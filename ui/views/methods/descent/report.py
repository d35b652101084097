"""The verdict, the notes, the table of steps and the facts."""

import numpy as np

from engine.analysis.descent import Trend, risk_trend
from engine.analysis.step_size import safe_rate
from engine.methods.losses import Loss
from engine.run import Outcome

from ...kit.cards import Offer, Verdict, success, trouble
from ...kit.classifier.iterative import unused_start
from ...kit.classifier.report import classifier_facts, coefficient_columns
from ...kit.classifier.spots import spot_notes
from ...kit.classifier.verdicts import AWKWARD, BOTH, REMOTE, UNEQUAL, awkward_columns, errors_of, useless
from ...kit.memo import per_fit
from ...kit.numbers import num
from ...kit.text import Text, say
from ...view import Columns
from .fit import LEAST_RATE, DescentView, budget, loss_of, risk_by_step
from .panels import objective

SEARCH = Offer("Line search", {"search": True})
STUCK = {
    UNEQUAL: "The columns differ widely in scale, and descent gets stuck.",
    REMOTE: "The columns lie far from the origin, and descent gets stuck.",
    BOTH: "The columns differ widely in scale and lie far from the origin, and descent gets stuck.",
}


def verdict(view: DescentView) -> Verdict:
    return unused_start(view, len(view.data.terms)) or _spoilt_by_units(view) or _by_outcome(view)


def _is_pinned(view: DescentView) -> bool:
    """Whether the line does badly, and must pass through the origin."""
    return not view.values["intercept"] and errors_of(view) > view.data.used / 5


def _by_outcome(view: DescentView) -> Verdict:
    taken, errors, used, quadratic = view.taken, errors_of(view), view.data.used, view.data.quadratic
    free = [Offer("Extend x to (1, x)", {"intercept": True})] if _is_pinned(view) else []
    text: Text
    match view.run.outcome:
        case Outcome.converged if free:
            text = t"Through the origin, the least risk still leaves {errors} of {used:point|points} wrong."
            return trouble(text, *free)
        case Outcome.converged if errors:
            return useless(view) or success(
                t"Descent reaches the least risk in {taken:step|steps}, "
                t"and gets {errors} of {used:point|points} wrong."
            )
        case Outcome.converged:
            return success(
                t"Descent reaches the least risk in {taken:step|steps}, and gets every point right."
            )
        case Outcome.stalled if loss_of(view) is Loss.zero_one:
            text = "The 0-1 loss is flat wherever it has a gradient, so nothing moves."
            return trouble(text, Offer("Use the perceptron loss", {"loss": "perceptron"}))
        case Outcome.stalled if view.run.vanished:
            text = "Descent slides to w = 0, where the perceptron loss is least but there is no line."
            return trouble(text, Offer("Use the hinge loss", {"loss": "hinge"}), *free)
        case Outcome.stalled:
            text = "Descent is jammed: no step in its direction lowers the risk. Try another start."
            fixed = Offer("Use a fixed step", {"search": False})
            return trouble(text, fixed) if view.values["search"] else trouble(text)
        case Outcome.diverged:
            text = "The step size is too large: each step overshoots further than the last."
            return trouble(text, Offer("Pick a safe size", {"rate": None}), SEARCH)
        case Outcome.separable | Outcome.quasi_separable:
            text = (
                "The classes are separable, so the logistic risk has no minimum and ‖w‖ runs away."
                if view.run.outcome is Outcome.separable
                else t"The classes only meet on one {quadratic:line|conic} (quasi-separation), "
                t"so the logistic risk has no minimum and ‖w‖ runs away."
            )
            return trouble(text, Offer("Use the hinge loss", {"loss": "hinge", "search": True}))
        case Outcome.cycle | Outcome.not_separable:
            cycles = view.run.outcome is Outcome.cycle
            text = (
                t"No {quadratic:line|conic} separates these classes, "
                t"so this descent {cycles:never settles|goes round in a cycle}."
                if view.values["intercept"]
                else t"No {quadratic:line|conic} through the origin separates these classes, "
                t"so this descent {cycles:never settles|goes round in a cycle}."
            )
            return trouble(text, *(free or [Offer("Use the logistic loss", {"loss": "logistic"})]))
    return _unfinished(view)


def _spoilt_by_units(view: DescentView) -> Verdict | None:
    outcome, taken, errors, used = view.run.outcome, view.taken, errors_of(view), view.data.used
    slow = outcome is Outcome.step_limit and (_trend(view) is not Trend.risen or not view.values["rate"])
    slow |= outcome is Outcome.separable and errors > 0
    stuck = outcome is Outcome.stalled and loss_of(view) is not Loss.zero_one
    askew = _is_pinned(view) and outcome in (Outcome.converged, Outcome.cycle, Outcome.not_separable)
    if not (slow or stuck or askew) or not (fault := awkward_columns(view)):
        return None
    label = "Standardise" if view.values["intercept"] else "Standardise, with (1, x)"
    cure = Offer(label, {"standardise": True, "intercept": True})
    if askew:
        text = t"The line through the origin gets {errors} of {used:point|points} wrong."
        return trouble(say(text, AWKWARD[fault]), cure)
    if stuck:
        return trouble(STUCK[fault], cure)
    texts = {
        UNEQUAL: t"The columns differ widely in scale, so descent is not finished after {taken:step|steps}.",
        REMOTE: t"The columns lie far from the origin, so descent is not finished after {taken:step|steps}.",
        BOTH: t"The columns differ widely in scale and lie far from the origin, "
        t"so descent is not finished after {taken:step|steps}.",
    }
    return trouble(texts[fault], cure, *budget(view).run_longer(taken))


@per_fit
def _trend(view: DescentView) -> Trend:
    return risk_trend(loss_of(view), view.run.coefs, view.data.x, view.data.y)


def _unfinished(view: DescentView) -> Verdict:
    taken, search = view.taken, [] if view.values["search"] else [SEARCH]
    texts = {
        Trend.falling: t"Not finished after {taken:step|steps}: the risk is still falling.",
        Trend.level: t"Not finished after {taken:step|steps}: the risk hardly changes.",
        Trend.hopping: t"Not finished after {taken:step|steps}: "
        t"a fixed step keeps the risk hopping up and down.",
    }
    if _trend(view) is not Trend.risen:
        return budget(view).spent(taken, texts[_trend(view)], *search)
    first, last = risk_by_step(view)[0], risk_by_step(view)[taken]
    safe = safe_rate(loss_of(view), view.data.x, view.values["intercept"], not view.values["single"])
    smaller = min(float(f"{view.run.rates[-1] / 10:.2g}"), safe)
    text = t"After {taken:step|steps} the risk has risen from {first} to {last}."
    return trouble(text, Offer("Take smaller steps", {"rate": smaller, "search": False}), *search)


def notes(view: DescentView) -> list[str]:
    found = budget(view).notes + spot_notes(view)
    if 0 < view.values["rate"] < LEAST_RATE and not view.values["search"]:
        found.append(say(t"The step size is raised to {LEAST_RATE}, the least there can be."))
    return found


def step_table(view: DescentView) -> Columns:
    weights = coefficient_columns(view.data, view.run.coefs, "w")
    return {"step": np.arange(view.taken + 1), **weights, "η": [None, *view.run.rates.tolist()]}


def facts(view: DescentView) -> dict[str, str]:
    risk = risk_by_step(view)
    return classifier_facts(view, objective) | {"risk": num(risk[view.taken]), "first_risk": num(risk[0])}
