"""Each step shows the line and the arithmetic of the next move. The arrow of a move comes before it."""

from engine.analysis.descent import gradient
from engine.plane.geometry import NOTHING
from engine.run import Array, Outcome

from ...kit.beats import Beat
from ...kit.cards import Card, card, formula, symbol
from ...kit.classifier.boundaries import equation_between
from ...kit.classifier.normal import NORMAL, UPDATE, has_arrows, normal_arrow, triangle, update_arrow
from ...kit.classifier.plane import ITERATE, NEW_RINGS, painted
from ...kit.memo import per_fit
from ...kit.numbers import num, vec
from ...kit.text import Text
from ...kit.traces import ACCENT, Trace, rings, tail_of, through
from .fit import DescentView, loss_of, risk_by_step
from .surface import downhill

POINT = "point"
W = symbol("w", NORMAL)
FORMULAS = {
    "zero_one": r"[\,y_i\, w^T x_i \le 0\,]",
    "perceptron": r"\max(0, -y_i\, w^T x_i)",
    "hinge": r"\max(0, 1 - y_i\, w^T x_i)",
    "logistic": r"\log(1 + e^{-y_i w^T x_i})",
    "squared": r"(1 - y_i\, w^T x_i)^2",
}


def plane(view: DescentView, step: int) -> list[Trace]:
    run, traces = view.run, painted(view, view.iterate(step))
    if view.values["single"]:
        followed = through(view.data.raw[run.rows[step]]) if step < len(run.rows) else NOTHING
        traces.append(rings(followed, "Point to follow", ACCENT, 24, "square").labelled("xᵢ").part(POINT))
    if has_arrows(view):
        base, tip, _ = triangle(view, step)
        traces += [normal_arrow(view, base, tip, "w"), update_arrow(view, tip, tip, _move(view))]
    return traces


def _move(view: DescentView) -> str:
    return "−η∇lᵢ" if view.values["single"] else "−η∇L"


def beats(view: DescentView, step: int) -> list[Beat]:
    arrows, turned = [downhill(view, step - 1, step)], []
    if has_arrows(view):
        base, tip, target = triangle(view, step - 1)
        arrows.append(update_arrow(view, tip, target, _move(view)))
        turned.append(normal_arrow(view, base, target, "w"))
    move = _move(view)
    return [
        Beat(t"{move} points downhill", via=arrows, start=list(map(tail_of, arrows)), faint=bool(turned)),
        Beat("w follows the arrow, and the boundary with it", ITERATE, turned, faint=bool(turned), seconds=1),
        NEW_RINGS,
    ]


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
        converged = run.outcome is Outcome.converged
        estimate = symbol(r"\hat w", NORMAL) if converged else W
        return card(
            "At the minimum" if converged else "The last iterate",
            risk,
            formula(rf"{estimate} = @0,\ \allowbreak \nabla L = @1", *numbers),
            t"The risk was {first:5} at the start." if step else "No step was taken.",
            None if data.quadratic else t"Boundary: {boundary}.",
        )
    following = step + 1
    title: Text = t"Next: step {following}, against the gradient"
    move = r"\eta\, \nabla L"
    if view.values["single"]:
        point = data.number(run.rows[step])
        title, move = t"Next: step {following}, follow point {point}", r"\eta\, \nabla l_i"
    slope = in_use(view, data.tidy_gradient(_gradients(view)[step]))
    return card(
        title,
        risk,
        formula(rf"{W} \leftarrow {W} - {symbol(move, UPDATE, POINT)}"),
        formula(
            r"{= @0} \allowbreak {{} - @1 \cdot @2}", _weights(view, step), num(run.rates[step]), vec(slope)
        ),
        formula("= @0", _weights(view, following)),
    )
