"""Each step shows a mistake, and the update that it is about to cause."""

from engine.plane.geometry import NOTHING
from engine.run import Array

from ...kit.beats import Beat
from ...kit.cards import Card, Row, card, formula, symbol
from ...kit.classifier.iterative import charted
from ...kit.classifier.normal import NORMAL, UPDATE, has_arrows, normal_arrow, triangle, update_arrow
from ...kit.classifier.plane import BOUNDARY, ITERATE, NEW_RINGS, painted, ringed_mistakes
from ...kit.classifier.probe import rise
from ...kit.numbers import num, vec
from ...kit.steps import thinned
from ...kit.text import Text
from ...kit.traces import ACCENT, Trace, dots, rings, tail_of, through
from .fit import PerceptronView, mistakes_and_loss, readable_coef

POINT = "point"
BETA, X_I = symbol(r"\beta", NORMAL), symbol("x_i", POINT, UPDATE)
RULE = rf"(\beta_0, {BETA}) \leftarrow (\beta_0, {BETA}) + \rho\, y_i\,(1, {X_I})"
BATCH_RULE = rf"(\beta_0, {BETA}) \leftarrow (\beta_0, {BETA}) + \rho \sum_{{i \in M}} y_i\,(1, {X_I})"
MISTAKE = rf"y_i\, {symbol('f', BOUNDARY)}({X_I}) = (@0) \cdot (@1) \le 0"
NO_LINE = r"\quad \small (\beta = 0 \text{: no line})"
MOST_LIT = 60


def steps(view: PerceptronView) -> list[int]:
    return thinned(view.taken + 1, 24, 40) if view.data.quadratic else thinned(view.taken + 1)


def plane(view: PerceptronView, step: int) -> list[Trace]:
    traces = [*painted(view, view.iterate(step)), _light(NOTHING)]
    if not view.values["batch"]:
        mistake = through(view.data.raw[view.run.rows[step]]) if step < view.taken else NOTHING
        traces.append(rings(mistake, "Point to fix", ACCENT, 24, "square").labelled("xᵢ").part(POINT))
    if has_arrows(view):
        base, tip, _ = triangle(view, step)
        traces += [normal_arrow(view, base, tip, "β"), _added(view, tip, tip)]
    return traces


def _light(spots: Array) -> Trace:
    return dots(spots, "", ACCENT, 40, rim=0).styled(opacity=0.35).part("light")


def _added(view: PerceptronView, tail: complex, tip: complex) -> Trace:
    return update_arrow(view, tail, tip, "ρΣyᵢxᵢ" if view.values["batch"] else "ρyᵢxᵢ")


def beats(view: PerceptronView, step: int) -> list[Beat]:
    if view.values["batch"]:
        wrong = view.points.x[view.drawn[ringed_mistakes(view, step - 1).rings]]
        lit = Beat("These points are mistakes", via=[_light(wrong[:: len(wrong) // MOST_LIT + 1].T)])
    else:
        row = view.run.rows[step - 1]
        point = view.data.number(row)
        lit = Beat(t"Point {point} is a mistake", via=[_light(through(view.data.raw[row]))], seconds=0.6)
    if not has_arrows(view):
        return [lit, Beat("The update moves the boundary", ITERATE), NEW_RINGS]
    base, tip, target = triangle(view, step - 1)
    turned = normal_arrow(view, base, target, "β")
    swing = Beat(
        "β and the line swing", ITERATE, [turned], [] if tip != base else [tail_of(turned)], seconds=1
    )
    staged = [lit, *_to_the_tip(view, step - 1, _added(view, tip, target)), swing]
    return [*(beat._replace(faint=True) for beat in staged), NEW_RINGS]


def _to_the_tip(view: PerceptronView, step: int, added: Trace) -> list[Beat]:
    if view.values["batch"]:
        return [Beat("The sum of their vectors is added to β", via=[added], start=[tail_of(added)])]
    row = view.run.rows[step]
    origin = complex(*view.data.features.centre)
    x, is_plus = complex(*view.data.raw[row]) - origin, bool(view.data.y[row] == 0)
    vector = _added(view, origin, origin + x if is_plus else origin - x)
    caption = t"Take its vector from the origin{is_plus:, reversed as yᵢ = −1|}"
    return [
        Beat(caption, via=[vector], start=[tail_of(vector) if is_plus else _added(view, origin, origin + x)]),
        Beat("The vector slides to the tip of β", via=[added]),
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
