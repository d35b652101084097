"""Each step shows a mistake, and the update that it is about to cause."""

from engine.plane.geometry import NOTHING, crosses
from engine.run import Array

from ...kit.cards import Card, Row, card, formula
from ...kit.classifier.iterative import charted
from ...kit.classifier.plane import curve_of, painted
from ...kit.classifier.probe import rise
from ...kit.numbers import num, vec
from ...kit.steps import thinned
from ...kit.text import Text
from ...kit.traces import ACCENT, GOOD, MUTED, Trace, arrow, line, rings, through
from .fit import PerceptronView, mistakes_and_loss, readable_coef

RULE = r"(\beta_0, \beta) \leftarrow (\beta_0, \beta) + \rho\, y_i\,(1, x_i)"
BATCH_RULE = r"(\beta_0, \beta) \leftarrow (\beta_0, \beta) + \rho \sum_{i \in M} y_i\,(1, x_i)"
MISTAKE = r"y_i\, f(x_i) = (@0) \cdot (@1) \le 0"
NO_LINE = r"\quad \small (\beta = 0 \text{: no line})"


def steps(view: PerceptronView) -> list[int]:
    return thinned(view.taken + 1, 24, 40) if view.data.quadratic else thinned(view.taken + 1)


def plane(view: PerceptronView, step: int) -> list[Trace]:
    run = view.run
    following = run.coefs[step + 1] if step < view.taken else None
    traces = painted(view, view.iterate(step))
    traces.append(line(curve_of(view, following), "Next line", MUTED, 2, "dash"))
    if not view.values["batch"]:
        mistake = NOTHING if following is None else through(view.data.raw[run.rows[step]])
        traces.append(rings(mistake, "Point to fix", ACCENT, 24, "square"))
    if view.equal_scale and not view.data.quadratic:
        traces += _arrows(view, run.coefs[step], following)
    return traces


def _arrows(view: PerceptronView, coef: Array, following: Array | None) -> list[Trace]:
    """The normal, and the vector that is added to its tip, to one scale."""
    home = view.home
    old, new = view.data.features.to_plane([coef, coef if following is None else following]).tolist()
    # Spots of the plane are complex numbers here, which is far quicker than arrays of two.
    normal, after = complex(*old[1:]), complex(*new[1:])
    length, longest = 0.25 * min(home.size), max(abs(normal), abs(after)) or 1.0
    corners = [0j, normal / longest * length, after / longest * length]
    start = complex(*home.centre) - sum(corners) / 3
    if crosses(old, home):
        unit = normal / abs(normal)
        start -= (old[0] / abs(normal) + (start / unit).real) * unit
    # They start on the line where they can, and leave it rather than the picture.
    across, up = [corner.real for corner in corners], [corner.imag for corner in corners]
    base = complex(
        min(max(start.real, home.left - min(across)), home.right - max(across)),
        min(max(start.imag, home.bottom - min(up)), home.top - max(up)),
    )
    tip, target = base + corners[1], base + corners[2]
    return [
        arrow(base, tip, length / 7, "Normal β", GOOD),
        arrow(tip, target, length / 7, "Added to β", ACCENT),
    ]


def _mistakes_at(view: PerceptronView, step: int) -> int:
    return int(mistakes_and_loss(view)[0][charted(view).index(step)])


def step_card(view: PerceptronView, step: int) -> Card:
    if step == view.taken:
        return _last_card(view)
    following = step + 1
    if view.values["batch"]:
        mistakes = _mistakes_at(view, step)
        title = t"Next: update {following}, M is a set of {mistakes:mistake|mistakes}"
    else:
        point = view.data.number(view.run.rows[step])
        title = t"Next: update {following}, point {point} is a mistake"
    return card(title, *_update(view, step))


def _last_card(view: PerceptronView) -> Card:
    left = _mistakes_at(view, view.taken)
    title: Text = t"Stopped with {left:mistake|mistakes} left" if left else "Done: no mistakes are left"
    if view.run.cycle:
        _, period = view.run.cycle
        title = t"β is back where it was {period:update|updates} ago"
    if not view.taken:
        return card(title, "The start already has every point on its own side.")
    if view.values["batch"]:
        mistakes = _mistakes_at(view, view.taken - 1)
        before = t"Before the last update, M was a set of {mistakes:mistake|mistakes}:"
    else:
        point = view.data.number(view.run.rows[view.taken - 1])
        before = t"Before the last update, point {point} was a mistake:"
    return card(title, before, *_update(view, view.taken - 1))


def _update(view: PerceptronView, step: int) -> list[Row]:
    old, new, rate = readable_coef(view, step), readable_coef(view, step + 1), view.values["rate"]
    result = formula("= @0", vec(new, 5))
    if view.values["batch"]:
        total = formula(r"= @0 + @1 \cdot @2", vec(old, 5), num(rate), vec((new - old) / rate, 5))
        return [formula(BATCH_RULE), total, result]
    row = view.run.rows[step]
    x, sign = view.data.x[row], "+1" if view.data.y[row] == 0 else "−1"
    value = num(old[0] + x @ old[1:], beside=rise(view, old))
    return [
        formula(MISTAKE if old[1:].any() else MISTAKE + NO_LINE, sign, value),
        formula(RULE),
        formula(r"= @0 + @1 \cdot (@2) \cdot @3", vec(old, 5), num(rate), sign, vec([1, *x.tolist()], 5)),
        result,
    ]
