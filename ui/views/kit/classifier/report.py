"""A classifier's result as tables, and as facts for the lessons."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from engine.analysis.evaluate import confusion
from engine.classifier import Classifier
from engine.run import Array

from ...view import Columns, run_facts
from ..numbers import num, percent, vec
from ..text import say, shown
from .boundaries import equation_between, is_linear
from .labelled import ClassifierView, Labelled
from .own_line import Objective, own_scores
from .probe import probe_of
from .truth import fresh_error, known_truth
from .verdicts import errors_of, predicted


def classifier_tables(view: ClassifierView, functions: Sequence[str] = ()) -> dict[str, Columns]:
    """`functions` names the rows of the model's `coef`. By default one is f, and several are the classes."""
    data, model = view.data, view.model
    if model is None:
        return {}
    tables: dict[str, Columns] = {}
    if is_linear(model):
        coefs = data.tidy(np.atleast_2d(model.coef))
        functions = functions or (["f"] if len(coefs) == 1 else list(map(shown, data.names)))
        tables["Coefficients"] = {"": functions, **dict(zip(data.terms, coefs.T, strict=True))}
        pairs = list(combinations(range(data.classes), 2))
        tables["Boundaries"] = {
            "between": [shown([data.names[k], data.names[j]]) for k, j in pairs],
            "equation": [equation_between(view, model, k, j, 6) for k, j in pairs],
        }
    return tables | {"Confusion matrix": confusion_table(data, predicted(view))}


def score_names(view: ClassifierView, letter: str) -> list[str]:
    return [say(t"{letter} of {name}") for name in view.data.names]


def confusion_table(data: Labelled, codes: Array) -> Columns:
    counts = confusion(data.y, codes, data.classes)
    columns = {f"predicted {name}": column for name, column in zip(data.names, counts.T, strict=True)}
    return {"true class": data.names, **columns}


def coefficient_columns(data: Labelled, coefs: Array, letter: str = "β") -> Columns:
    return {f"{letter}[{term}]": column for term, column in zip(data.terms, coefs.T, strict=True)}


def iterate_table(view: ClassifierView) -> Columns:
    """Each iterate's training errors."""
    x, y = view.data.x, view.data.y
    errors = [int((view.iterate(step).predict(x) != y).sum()) for step in view.steps]
    return {"step": view.steps, "errors": errors}


def predictions(view: ClassifierView, model: Classifier | None) -> Columns:
    """For every point of the scene, be it used or not."""
    if model is None:
        return {}
    names, x = view.data.names, view.data.features(view.points.x)
    columns: dict[str, Any] = {"predicted": np.array(names, dtype=object)[model.predict(x)]}
    if hasattr(model, "posterior"):
        columns |= {f"P({name})": p for name, p in zip(names, model.posterior(x).T, strict=True)}
    return columns


def classifier_facts(view: ClassifierView, objective: Objective | None = None) -> dict[str, str]:
    data, model, facts = view.data, view.model, run_facts(view)
    if model is None:
        return facts
    score, probe = own_scores(view, objective)[0], probe_of(view)
    facts |= {"errors": shown(errors_of(view)), "yours": num(score.yours), "best": num(score.fit or 0)}
    facts |= {
        "probe": vec(probe[0]),
        "probe_class": shown(data.names[model.predict(data.features(probe))[0]]),
    }
    if data.classes == 2 and is_linear(model):
        facts["boundary"] = equation_between(view, model, 0, 1, 3)
    if known := known_truth(view):
        facts |= {"test_error": percent(fresh_error(view, model)), "bayes_error": percent(known.error)}
    return facts
