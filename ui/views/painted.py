"""How one classifier is drawn: its regions, its boundary, and rings on its mistakes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.classifier import Classifier, Hyperplane, signs
from engine.methods.perceptron import is_mistake
from engine.numerics.two_class import signed_points
from engine.plane.geometry import NOTHING, line_path
from engine.plane.regions import Regions
from engine.run import Array, Run

from .ink import Trace, area, line
from .labelled import LabelledView
from .view import Marks, per_fit

# Posterior shading strengthens where a class leads the next by these odds.
ODDS = (3, 9)
# A lead in score, the legend's name for where a class has it, and the opacity that is added there.
type Layer = tuple[float, str, float]


class PaintedView[AnyRun: Run[Any]](LabelledView[AnyRun]):
    @per_fit
    def model(self) -> Any:
        return self.run.model

    @per_fit
    def predicted(self) -> Array:
        return np.asarray(self.model.predict(self.x))

    @per_fit
    def errors(self) -> int:
        return int((self.predicted != self.y).sum())

    def backdrop(self) -> list[Trace]:
        return self.true_boundary() if self.values["truth"] else []

    def painted(self, model: Classifier | None, *, shaded: bool = False, degree: int = 1) -> list[Trace]:
        """The regions behind the points, and their boundary. With no model, the same traces left empty."""
        surer = "Stronger: " + ("P > 75%, 90%" if len(self.groups) == 2 else "3×, 9× likelier")
        layers = [(0.0, "Predicted class", 0.08 if shaded else 0.13)]
        layers += [(math.log(odds), surer * (odds == ODDS[0]), 0.05) for odds in ODDS if shaded]
        return self.layered(model, layers, degree)[0]

    def layered(
        self, model: Classifier | None, layers: Sequence[Layer], degree: int = 1
    ) -> tuple[list[Trace], Array]:
        """The layers and the first one's boundary as traces, and the last one's boundary as a path."""
        if model is None:
            found = [Regions([NOTHING] * len(self.groups), NOTHING)] * len(layers)
        else:
            found = self.regions_of(model, [lead for lead, _, _ in layers], degree)
        styles = self.remembered(
            (*(layer[1:] for layer in layers), degree), lambda: self._layer_styles(layers, degree)
        )
        paths = [*(xy for layer in found for xy in layer.areas), found[0].boundary]
        return list(map(Trace, styles, paths, strict=True)), found[-1].boundary

    def _layer_styles(self, layers: Sequence[Layer], degree: int) -> list[dict[str, Any]]:
        traces = [
            area(NOTHING, name * (code == 0), colour, opacity)
            for _, name, opacity in layers
            for code, colour in enumerate(self.colours)
        ]
        traces.append(line(NOTHING, "Boundary").keepable())
        glides = len(self.groups) == 2 and degree == self.features.degree == 1
        return [(trace.eased() if glides else trace).style for trace in traces]

    def curve_of(self, coef: Array | None) -> Array:
        """Where a hyperplane in the features cuts the plane."""
        if coef is None:
            return NOTHING
        if self.quadratic:
            return self.regions_of(Hyperplane(coef))[0].boundary
        return line_path(self.features.to_plane(coef), self.cut)

    @per_fit
    def seen(self) -> tuple[Array, Array, Array]:
        """Which drawn points the fit uses, and their features and codes."""
        codes = self.recode[self.points.y[self.drawn]]
        return codes >= 0, self.features(self.points.x[self.drawn[codes >= 0]]), codes[codes >= 0]

    @per_fit
    def _seen_signed(self) -> Array:
        _, x, y = self.seen
        return signed_points(x, signs(y))

    def _ringed(self, wrong: Array | bool) -> Marks:
        used = self.seen[0]
        rings = np.zeros(len(used), dtype=bool)
        rings[used] = wrong
        return Marks(rings=rings)

    def ringed_by(self, model: Classifier | None) -> Marks:
        _, x, y = self.seen
        return self._ringed(model is not None and model.predict(x) != y)

    def ringed_mistakes(self, coef: Array) -> Marks:
        """By the perceptron's rule, in which a point on the line is a mistake."""
        return self._ringed(is_mistake(coef, self._seen_signed))
