"""The verdict, the tables and the facts."""

from itertools import product
from typing import Any

import numpy as np

from engine.analysis.logistic import correct_digits
from engine.run import Outcome

from ...kit.cards import Offer, Verdict, trouble
from ...kit.classifier.iterative import unused_start
from ...kit.classifier.report import classifier_facts, classifier_tables, coefficient_columns
from ...kit.classifier.truth import known_truth
from ...kit.classifier.verdicts import errors_of, fitted, undetermined
from ...kit.numbers import num
from ...kit.text import Text, say, shown
from ...view import Columns
from .fit import LogisticView, budget, size, terms_at, uncertainty
from .panels import objective

# The share of the course example's samples that are separable, at the one size where it is known.
COURSE_SIZE, COURSE_SEPARABLE_PERCENT = 2000, 97


def verdict(view: LogisticView) -> Verdict:
    data, taken = view.data, view.taken
    if unused := unused_start(view, size(view)):
        return unused
    match view.run.outcome:
        case Outcome.converged if errors := errors_of(view):
            return fitted(
                view,
                t"Newton's method reaches the maximum in {taken:step|steps}, "
                t"with {errors} of {data.used:point|points} wrong.",
            )
        case Outcome.converged:
            text: Text = t"Newton's method reaches the maximum in {taken:step|steps}, with every point right."
            return fitted(view, text)
        case Outcome.separable if view.points.source.slug == "course" and known_truth(view):
            usual = t"Like {COURSE_SEPARABLE_PERCENT}% of samples of this size, this one is separable."
            text = "So ‖β‖ runs away and no estimate exists, although the true classes overlap."
            return trouble(say(usual if data.used == COURSE_SIZE else "This sample is separable.", text))
        case Outcome.separable:
            return trouble(
                "The classes are separable, so the likelihood has no maximum and ‖β‖ runs away. "
                "Add a point on the wrong side to get an estimate."
            )
        case Outcome.quasi_separable:
            text = (
                t"The classes only meet on one {data.quadratic:line|conic} (quasi-separation), "
                t"so the likelihood has no maximum and part of β runs away."
                if data.classes == 2
                else "Some classes lie apart, so the likelihood has no maximum and part of β runs away."
            )
            return trouble(say(text, "Add points on the wrong side to get an estimate."))
        case Outcome.diverged:
            text = "Full Newton steps overshoot further and further, and the likelihood collapses."
            return trouble(text, Offer("Turn step halving on", {"halving": True}))
        case Outcome.stalled:
            text = "The probabilities are so near 0 and 1 that Newton's method finds no way up."
            return trouble(text, Offer("Start from zero", {"start": None}))
        case Outcome.step_limit:
            text = t"Not finished after {taken:step|steps}: the likelihood is still changing."
            return budget(view).spent(taken, text)
    return undetermined(view)


def tables(view: LogisticView) -> dict[str, Columns]:
    if not view.steps:
        return {}
    *others, last = view.data.names
    terms, errors = terms_at(view, view.taken), uncertainty(view)
    pairs = list(product(others, view.data.terms))
    headings = [f"H[{name}: {term}]" for name, term in pairs]
    return classifier_tables(view, [say(t"{name} against {last}") for name in others]) | {
        "At the last iterate": {
            "": [say(t"{name}: {term}") for name, term in pairs],
            **({} if errors is None else {"standard error": errors.ravel()}),
            "∇": terms.gradient.ravel(),
            **dict(zip(headings, terms.hessian, strict=True)),
        }
    }


def step_table(view: LogisticView) -> Columns:
    data, run = view.data, view.run
    coefs = np.array([model.coef for model in run.steps])
    table: dict[str, Any] = {"step": np.arange(len(coefs)), "log L": run.log_likelihoods}
    table["halvings"] = np.append(0, run.halvings)
    for code, name in enumerate(data.names[:-1]):
        table |= coefficient_columns(data, coefs[:, code], "β" if data.classes == 2 else f"β {name} ")
    return table


def facts(view: LogisticView) -> dict[str, str]:
    run = view.run
    found = classifier_facts(view, objective) | {
        "log_likelihood": num(run.log_likelihoods[-1]),
        "norm": num(run.norms[-1], 3),
        "halvings": str(run.halvings.sum()),
        "expected_count": num(terms_at(view, view.taken).expected_counts[0], 6),
        "count": str((view.data.y == 0).sum()),
    }
    if run.outcome is Outcome.converged and view.taken > 1:
        found["digits"] = shown([f"{digits:.1f}" for digits in correct_digits(run)[1:-1][-4:]])
    return found
