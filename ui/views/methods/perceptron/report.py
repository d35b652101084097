"""The verdict, the table of updates and the facts."""

import numpy as np

from engine.run import Outcome

from ...kit.cards import Offer, Verdict, success, trouble
from ...kit.classifier.iterative import unused_start
from ...kit.classifier.report import classifier_facts, coefficient_columns
from ...kit.classifier.verdicts import AWKWARD, BEND, BOTH, REMOTE, UNEQUAL, awkward_columns
from ...kit.numbers import num
from ...kit.text import say
from ...view import Columns
from .fit import PerceptronView, budget, novikoff, readable_coef
from .panels import objective

MANY_UPDATES = 200
STANDARDISE = Offer("Standardise", {"standardise": True})
SLOWED = {
    UNEQUAL: "The columns differ widely in scale, which slows it.",
    REMOTE: "The columns lie far from the origin, which slows it.",
    BOTH: "The columns differ widely in scale and lie far from the origin, which slows it.",
}


def verdict(view: PerceptronView) -> Verdict:
    ending = {Outcome.converged: _separated, Outcome.step_limit: _unfinished}.get(view.run.outcome, _endless)
    return unused_start(view, len(view.data.terms)) or ending(view)


def _separated(view: PerceptronView) -> Verdict:
    text = t"The perceptron separates the classes after {view.taken:update|updates}, and stops."
    if view.taken >= MANY_UPDATES and (fault := awkward_columns(view)):
        return success(say(text, SLOWED[fault]), STANDARDISE)
    return success(text)


def _unfinished(view: PerceptronView) -> Verdict:
    text = (
        t"A {view.data.quadratic:line|conic} separates these classes, "
        t"but the perceptron has not found one in {view.taken:update|updates}."
    )
    longer = budget(view).run_longer(view.taken)
    if fault := awkward_columns(view):
        return trouble(say(text, AWKWARD[fault]), STANDARDISE, *longer)
    return trouble(text, *longer) if view.data.features.standardise else trouble(text, *longer, STANDARDISE)


def _endless(view: PerceptronView) -> Verdict:
    quadratic = view.data.quadratic
    text = say(t"No {quadratic:line|conic} separates these classes, so the perceptron never stops.")
    if view.run.cycle:
        _, period = view.run.cycle
        text = say(
            t"No {quadratic:line|conic} separates these classes, "
            t"and the perceptron repeats itself every {period:update|updates}.",
            None if readable_coef(view, view.taken)[1:].any() else "It is back at β = 0, which has no line.",
        )
    return (
        trouble(say(text, "The soft margin and logistic regression allow mistakes."))
        if quadratic
        else trouble(text, BEND)
    )


def step_table(view: PerceptronView) -> Columns:
    table = {"update": np.arange(view.taken + 1), **coefficient_columns(view.data, view.run.coefs)}
    if view.values["batch"]:
        return table
    return table | {"point fixed": [None, *(view.data.rows[view.run.rows] + 1).tolist()]}


def facts(view: PerceptronView) -> dict[str, str]:
    found = classifier_facts(view, objective)
    if known := novikoff(view):
        found["bound"] = num(known.bound)
    if view.run.cycle:
        found["period"] = str(view.run.cycle[1])
    return found
