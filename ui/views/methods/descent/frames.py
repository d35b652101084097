"""Each step shows the line, the one that comes next, and the arithmetic between them."""

from engine.analysis.descent import gradient
from engine.plane.geometry import NOTHING
from engine.run import Array, Outcome

from ...kit.cards import Card, card, formula
from ...kit.classifier.boundaries import equation_between
from ...kit.classifier.plane import curve_of, painted
from ...kit.memo import per_fit
from ...kit.numbers import num, vec
from ...kit.text import Text
from ...kit.traces import ACCENT, MUTED, Trace, line, rings, through
from .fit import DescentView, loss_of, risk_by_step

FORMULAS = {
    "zero_one": r"[\,y_i\, w^T x_i \le 0\,]",
    "perceptron": r"\max(0, -y_i\, w^T x_i)",
    "hinge": r"\max(0, 1 - y_i\, w^T x_i)",
    "logistic": r"\log(1 + e^{-y_i w^T x_i})",
    "squared": r"(1 - y_i\, w^T x_i)^2",
}


def plane(view: DescentView, step: int) -> list[Trace]:
    run = view.run
    following = run.coefs[step + 1] if step < view.taken else None
    traces = painted(view, view.iterate(step))
    traces.append(line(curve_of(view, following), "Next line", MUTED, 1.8, "dash"))
    if view.values["single"]:
        followed = through(view.data.raw[run.rows[step]]) if step < len(run.rows) else NOTHING
        traces.append(rings(followed, "Point to follow", ACCENT, 24, "square"))
    return traces


def in_use(view: DescentView, weights: Array) -> Array:
    """Without w₀, unless there is an intercept."""
    return weights if view.values["intercept"] else weights[1:]


@per_fit
def _weights(view: DescentView, step: int) -> str:
    return vec(in_use(view, view.data.tidy(view.run.coefs[step])))


@per_fit
def _gradients(view: DescentView) -> Array:
    return view.run.gradients


def step_card(view: DescentView, step: int) -> Card:
    data, run, loss = view.data, view.run, loss_of(view)
    risk = formula(rf"L(w) = \sum {FORMULAS[loss]} = @0", num(risk_by_step(view)[step], 5))
    if step == view.taken:
        slope = in_use(view, gradient(loss, run.coefs[step], data.x, data.y, view.values["intercept"]))
        numbers = _weights(view, step), vec(slope, 2, min(view.extent, 1.0))
        first, boundary = risk_by_step(view)[0], equation_between(view, view.model, 0, 1, 4)
        return card(
            "At the minimum" if run.outcome is Outcome.converged else "The last iterate",
            risk,
            formula(r"w = @0,\ \allowbreak \nabla L = @1", *numbers),
            t"The risk was {first:5} at the start." if step else "No step was taken.",
            None if data.quadratic else t"Boundary: {boundary}.",
        )
    following = step + 1
    title: Text = t"Next: step {following}, against the gradient"
    rule = r"w \leftarrow w - \eta\, \nabla L"
    if view.values["single"]:
        point = data.number(run.rows[step])
        title, rule = t"Next: step {following}, follow point {point}", r"w \leftarrow w - \eta\, \nabla l_i"
    slope = in_use(view, data.tidy_gradient(_gradients(view)[step]))
    return card(
        title,
        risk,
        formula(rule),
        formula(
            r"{= @0} \allowbreak {{} - @1 \cdot @2}", _weights(view, step), num(run.rates[step]), vec(slope)
        ),
        formula("= @0", _weights(view, following)),
    )
