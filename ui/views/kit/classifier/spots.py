"""Spots in the plane that the user drags, and that an option holds."""

import math

import numpy as np

from engine.plane.geometry import foot
from engine.run import Array

from ....scene.options import Numbers
from ..numbers import rounded
from ..panels import Handle
from ..text import say
from .labelled import ClassifierView
from .options import EQUATION, OWN_LINE, PROBE, SECTION


def at_fractions(view: ClassifierView, *fractions: tuple[float, float]) -> Array:
    """Round spots at fractions of the frame."""
    frame = view.points.frame
    spots = np.array([frame.left, frame.bottom]) + np.array(fractions) * frame.size
    return rounded(spots, np.array(frame.size) / 100)


def chosen_spots(view: ClassifierView, option: Numbers, default: Array) -> Array:
    given = np.array(view.values[option.key])
    usable = given.size == option.most and view.in_reach(given.reshape(-1, 2))
    spots = given.reshape(-1, 2) if usable else default
    return default if len(spots) == 2 and (spots[0] == spots[1]).all() else spots


def typed_coef(view: ClassifierView) -> Array | None:
    """The line that was typed, with ‖β‖ = 1, unless it is out of reach."""
    if not (typed := view.values.get(EQUATION.key)):
        return None
    coef = np.array([value / math.hypot(*typed[1:]) for value in typed])
    return coef if math.isfinite(coef[0]) and view.in_reach(foot(coef, view.home.centre)) else None


def handle_for(option: Numbers, name: str, spots: Array) -> Handle:
    return Handle(option.key, name, spots, lambda moved: {option: moved.ravel().tolist()})


def spot_notes(view: ClassifierView) -> list[str]:
    """Why spots that a link has set are not used."""
    notes = []
    for option in (PROBE, OWN_LINE, SECTION):
        numbers = view.values.get(option.key, ())
        if (given := len(numbers)) not in (0, option.most):
            notes.append(say(t"{option.label} needs {option.most} numbers, not {given}, so it was put back."))
        elif given and not view.in_reach(np.reshape(numbers, (-1, 2))):
            notes.append(say(t"{option.label} is too far from the points, so it was put back."))
    if view.values.get(EQUATION.key) and typed_coef(view) is None:
        notes.append("The line that you typed is too far from the points, so it is not used.")
    return notes
