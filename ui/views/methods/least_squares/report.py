"""The verdict, the tables and the facts."""

from engine.analysis.evaluate import weakest_class
from engine.analysis.least_squares import masked_classes

from ...kit.cards import Offer, Verdict, trouble
from ...kit.classifier.labelled import ClassifierView
from ...kit.classifier.probe import probe_of
from ...kit.classifier.report import (
    classifier_facts,
    classifier_tables,
    coefficient_columns,
    predictions,
    score_names,
)
from ...kit.classifier.verdicts import errors_of, fitted, predicted, undetermined
from ...kit.memo import per_fit
from ...kit.text import say, shown
from ...view import Columns
from .panels import design, objective


@per_fit
def masked(view: ClassifierView) -> list[int]:
    return masked_classes(view.model, view.data.x, view.data.y)


def verdict(view: ClassifierView) -> Verdict:
    if view.model is None:
        return undetermined(view)
    if names := [view.data.names[code] for code in masked(view)]:
        text = t"Masking: least squares gives away most of {names}, where other classes' Ŷ stay on top."
        cure = Offer("Add quadratic features", {"quadratic": True})
        return trouble(text) if view.data.quadratic else trouble(text, cure)
    if errors := errors_of(view):
        return fitted(
            view,
            t"Least squares predicts the class with the largest Ŷ, "
            t"and gets {errors} of {view.data.used:point|points} wrong.",
        )
    return fitted(view, "Least squares predicts the class with the largest Ŷ, and gets every point right.")


def tables(view: ClassifierView) -> dict[str, Columns]:
    data, x = view.data, design(view)
    targets = {f"Y of {name}": (data.y == code).astype(int) for code, name in enumerate(data.names)}
    return classifier_tables(view, score_names(view, "Ŷ")) | {
        "X and Y": {"point": data.rows + 1, **dict(zip(data.terms, x.T, strict=True)), **targets},
        "XᵀX": {"": data.terms, **dict(zip(data.terms, x.T @ x, strict=True))},
    }


def step_table(view: ClassifierView) -> Columns:
    columns = coefficient_columns(view.data, view.model.coef, "β̂")
    return {"step": view.steps[1:-1], "column of": view.data.names, **columns}


def point_columns(view: ClassifierView, step: int) -> Columns:
    """The steps build one fit, so all have the same values."""
    scores = zip(view.data.names, view.model.scores(view.data.features(view.points.x)).T, strict=True)
    return {**predictions(view, view.model), **{f"Ŷ({name})": column for name, column in scores}}


def facts(view: ClassifierView) -> dict[str, str]:
    data = view.data
    weakest, kept, size = weakest_class(data.y, predicted(view))
    return classifier_facts(view, objective) | {
        "classes": str(data.classes),
        "probe_values": shown(view.model.scores(data.features(probe_of(view)))[0].tolist(), "3"),
        "weakest_class": shown(data.names[weakest]),
        "weakest_kept": say(t"{kept} of {size}"),
    }
