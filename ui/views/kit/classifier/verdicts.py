"""Verdicts that several classifiers reach."""

import numpy as np

from engine.features import awkwardness
from engine.run import Array

from ..cards import Offer, Verdict, prompt, success, trouble
from ..memo import per_fit
from ..text import Name, Text
from .boundaries import is_flat, is_linear
from .labelled import ClassifierView

BEND = Offer("Try quadratic features", {"quadratic": True})
# A fit's errors, as a share of those of always guessing the largest class.
LITTLE_USE, NO_USE = 0.6, 0.9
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
    if verdict := useless(view):
        return verdict
    poor = _is_straight(view) and errors_of(view) > 0.3 * view.data.used
    return success(text, BEND) if poor else success(text)


def _is_straight(view: ClassifierView) -> bool:
    return is_linear(view.model) and not view.data.quadratic


def guess(view: ClassifierView) -> tuple[Name, int]:
    """The largest class, and the errors of always predicting it."""
    counts = np.bincount(view.data.y)
    return view.data.names[counts.argmax()], view.data.used - int(counts.max())


def useless(view: ClassifierView) -> Verdict | None:
    """For a fit that is hardly better than ignoring x, however well its method converged."""
    errors, (name, guessed), straight = errors_of(view), guess(view), _is_straight(view)
    if errors < LITTLE_USE * guessed:
        return None
    one_line, hopeless = straight and view.data.classes == 2, errors >= NO_USE * guessed
    text = (
        t"This {one_line:fit|line} is {hopeless:of little use|useless} here: it gets {errors} of "
        t"{view.data.used:point|points} wrong, and always guessing {name} gets {guessed} wrong."
    )
    return trouble(text, BEND) if straight else trouble(text)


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
