"""How a classifier is drawn: its regions, its boundary, and rings on its mistakes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.classifier import Classifier, Hyperplane, signs
from engine.methods.perceptron import is_mistake
from engine.numerics.two_class import signed_points
from engine.plane.geometry import NOTHING, line_path
from engine.plane.regions import Regions, halves, nested_regions
from engine.run import Array

from ..beats import CHART, Beat
from ..memo import per_fit
from ..traces import Marks, Trace, area, line
from .labelled import ClassifierView

# The legend's name for where a class leads by some amount, and the opacity that is added there.
type Layer = tuple[str, float]
# Posterior shading strengthens where a class leads the next by odds of 3, and of 9.
LOG_ODDS = (0.0, math.log(3), math.log(9))
# The parts that beats and symbols can name.
REGIONS, BOUNDARY = "regions", "boundary"
# What arrives with a new iterate, and the beat after that.
ITERATE = REGIONS, BOUNDARY, CHART
NEW_RINGS = Beat("The mistakes are counted anew", seconds=0.6)


def regions_of(
    view: ClassifierView, model: Classifier, leads: Sequence[float] = (0.0,), degree: int = 1
) -> list[Regions]:
    """Where each class is ahead by each of the leads. `degree` is the model's own, in the features."""
    features = view.data.features
    degree = max(degree, features.degree)
    if degree == 1 and isinstance(model, Hyperplane):
        coef = features.to_plane(model.coef).tolist()
        return [halves(coef, view.cut, lead) for lead in leads]
    return nested_regions(lambda spots: model.scores(features(spots)), view.cut, degree, leads)


def painted(view: ClassifierView, model: Classifier | None, degree: int = 1) -> list[Trace]:
    """The regions behind the points, and their boundary. With no model, the same traces left empty."""
    return layered(view, model, (0.0,), (("Predicted class", 0.13),), degree)[0]


def shaded(view: ClassifierView, model: Classifier | None, degree: int = 1) -> list[Trace]:
    """As `painted`, and stronger where a model with posteriors is surer."""
    surer = "Stronger: P > 75%, 90%" if view.data.classes == 2 else "Stronger: 3×, 9× likelier"
    return layered(view, model, LOG_ODDS, (("Predicted class", 0.08), (surer, 0.05), ("", 0.05)), degree)[0]


def layered(
    view: ClassifierView,
    model: Classifier | None,
    leads: Sequence[float],
    layers: tuple[Layer, ...],
    degree: int = 1,
) -> tuple[list[Trace], Array]:
    """A layer for each lead and the first one's boundary as traces, and the last one's boundary as a path."""
    if model is None:
        found = [Regions([NOTHING] * view.data.classes, NOTHING)] * len(leads)
    else:
        found = regions_of(view, model, leads, degree)
    paths = [*(xy for layer in found for xy in layer.areas), found[0].boundary]
    return list(map(Trace, _styles(view, layers, degree), paths, strict=True)), found[-1].boundary


@per_fit
def _styles(view: ClassifierView, layers: tuple[Layer, ...], degree: int) -> list[dict[str, Any]]:
    traces = [
        area(NOTHING, "" if code else name, colour, opacity).part(REGIONS)
        for name, opacity in layers
        for code, colour in enumerate(view.data.colours)
    ]
    traces.append(line(NOTHING, "Boundary").keepable().labelled().part(BOUNDARY))
    glides = view.data.classes == 2 and degree == view.data.features.degree == 1
    return [(trace.turning() if glides else trace).style for trace in traces]


def curve_of(view: ClassifierView, coef: Array | None) -> Array:
    """Where a hyperplane in the features cuts the plane."""
    if coef is None:
        return NOTHING
    if view.data.quadratic:
        return regions_of(view, Hyperplane(coef))[0].boundary
    return line_path(view.data.in_plane(coef), view.cut)


@per_fit
def seen(view: ClassifierView) -> tuple[Array, Array, Array]:
    """Which drawn points the fit uses, and their features and codes."""
    codes = view.data.recode[view.points.y[view.drawn]]
    used = codes >= 0
    return used, view.data.features(view.points.x[view.drawn[used]]), codes[used]


def ringed_by(view: ClassifierView, model: Classifier | None) -> Marks:
    _, x, y = seen(view)
    return _ringed(view, model is not None and model.predict(x) != y)


def ringed_mistakes(view: ClassifierView, step: int) -> Marks:
    """By the perceptron's rule, in which a point on the line is a mistake."""
    return _ringed(view, is_mistake(view.run.coefs[step], _seen_signed(view)))


def followed_rows(view: ClassifierView) -> Array:
    """The scene's rows that the played steps follow, in a run that takes one point at a time."""
    rows = view.run.rows
    return np.asarray(view.data.rows[rows[[step for step in view.steps if step < len(rows)]]])


@per_fit
def _seen_signed(view: ClassifierView) -> Array:
    _, x, y = seen(view)
    return signed_points(x, signs(y))


def _ringed(view: ClassifierView, wrong: Array | bool) -> Marks:
    used = seen(view)[0]
    rings = np.zeros(len(used), dtype=bool)
    rings[used] = wrong
    return Marks(rings=rings)
