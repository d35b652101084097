"""Verdicts that several classifiers reach."""

import numpy as np

from engine.features import awkwardness
from engine.run import Array

from ..cards import Offer, Verdict, prompt, success, trouble
from ..memo import per_fit
from ..text import Text
from .boundaries import is_flat, is_linear
from .labelled import ClassifierView

BEND = Offer("Try quadratic features", {"quadratic": True})
# What is awkward about the columns: whether they are unequal in scale, and whether they lie far from 0.
type Awkward = tuple[bool, bool]
UNEQUAL, REMOTE, BOTH = (True, False), (False, True), (True, True)
AWKWARD = {
    UNEQUAL: "The columns differ widely in scale.",
    REMOTE: "The columns lie far from the origin.",
    BOTH: "The columns differ widely in scale and lie far from the origin.",
}


@per_fit
def predicted(view: ClassifierView) -> Array:
    return np.asarray(view.model.predict(view.data.x))


@per_fit
def errors_of(view: ClassifierView) -> int:
    return int((predicted(view) != view.data.y).sum())


def fitted(view: ClassifierView, text: Text) -> Verdict:
    """For a fit that went well, which may still have found nothing in the points."""
    if is_flat(view):
        return trouble("The classes have the same mean, so the best fit is flat and has no boundary.", BEND)
    straight = is_linear(view.model) and not view.data.quadratic
    return success(text, BEND) if straight and errors_of(view) > 0.3 * view.data.used else success(text)


def undetermined(view: ClassifierView) -> Verdict:
    """For a design matrix without full rank."""
    needed, quadratic = len(view.data.terms), view.data.quadratic
    if (missing := needed - view.data.used) > 0:
        return prompt(t"{needed} coefficients need at least {needed} points. Place {missing} more.")
    return trouble(
        t"All points lie on one {quadratic:line|conic}, so many coefficients fit equally well. "
        t"Add one off it."
    )


def awkward_columns(view: ClassifierView) -> Awkward | None:
    """What about the raw columns slows a method that takes plain steps, if anything does."""
    if view.data.features.standardise:
        return None
    faults = awkwardness(view.data.raw)
    return faults if any(faults) else None
