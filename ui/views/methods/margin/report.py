"""The verdict, the tables and the facts."""

import numpy as np

from engine.analysis.margin import hulls_only_touch
from engine.classifier import Hyperplane, signs
from engine.run import Outcome

from ...kit.cards import Offer, Verdict, success, trouble
from ...kit.classifier.report import classifier_facts, classifier_tables, predictions
from ...kit.classifier.verdicts import useless
from ...kit.memo import per_fit
from ...kit.numbers import num
from ...kit.text import Text, say, shown
from ...view import Columns
from .bands import Film, multipliers_by_point
from .fit import MarginView, conditions, is_answer, support
from .panels import objective


@per_fit
def _only_touch(view: MarginView) -> bool:
    return hulls_only_touch(view.data.x, view.data.y)


def verdict(view: MarginView) -> Verdict:
    text: Text
    match view.run.outcome:
        case Outcome.converged:
            return _soft_band(view) if view.values["soft"] else _widest_band(view)
        case Outcome.not_separable:
            touch = _only_touch(view)
            text = (
                t"The classes' convex hulls in the five features {touch:overlap|touch}, "
                t"so no empty band fits."
                if view.data.quadratic
                else t"The classes' convex hulls {touch:overlap|touch}, so no empty band fits."
            )
            return trouble(text, Offer("Use the soft margin", {"soft": True}))
        case Outcome.step_limit:
            return trouble("The solver ran out of steps, so this band is not yet the best. Try fewer points.")
    text = "Rounding hides the exact optimum, so this band is only close to it. Try another cost."
    return trouble(text, Offer("Standardise", {"standardise": True}))


def _widest_band(view: MarginView) -> Verdict:
    width, holding = view.model.width, len(support(view))
    return success(
        t"The widest empty band is {width} wide in the five features, and {holding:point|points} hold it."
        if view.data.quadratic
        else t"The widest empty band is {width} wide, and {holding:point|points} hold it."
    )


def _soft_band(view: MarginView) -> Verdict:
    if not view.model.coef[1:].any():
        return trouble(
            "No band is worth its slack here, so β = 0. Raise the cost, or move the classes apart."
        )
    width, (_, edge, inside) = view.model.width, np.bincount(conditions(view).kinds, minlength=3).tolist()
    text = (
        t"The soft band is {width} wide in the five features, with {edge:point|points} on its edges."
        if view.data.quadratic
        else t"The soft band is {width} wide, with {edge:point|points} on its edges."
    )
    paid = t"It pays for {inside:point|points} in it or on the wrong side."
    return useless(view) or success(say(text, paid if inside else "It is empty."))


def tables(view: MarginView) -> dict[str, Columns]:
    if view.model is None:
        return {}
    data, rows = view.data, support(view)
    points = {
        "point": data.rows[rows] + 1,
        **dict(zip(data.features.names, data.x[rows].T, strict=True)),
        "y": signs(data.y[rows]).astype(int),
        "λ": view.model.multipliers[rows],
        "y·f(x)": conditions(view).margins[rows],
    }
    return classifier_tables(view) | {"Support points": points}


def point_columns(view: MarginView, step: int, film: Film) -> Columns:
    """As on screen, only the answer has its λ."""
    if is_answer(view, step):
        return {**predictions(view, view.model), "λ": multipliers_by_point(view)}
    return {} if view.model is None else predictions(view, Hyperplane(film.line(view, step)))


def facts(view: MarginView) -> dict[str, str]:
    found = classifier_facts(view, objective)
    if view.model is None:  # there are no bands, but the hull points took steps to meet
        return found | {"steps": shown(view.steps[-1])}
    return found | {"width": num(view.model.width), "support": str(len(support(view)))}
