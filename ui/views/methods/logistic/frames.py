"""A card shows the Newton step that comes next. On the way there, an inset shows why it is that long."""

import numpy as np

from engine.analysis.logistic import NewtonStep
from engine.plane.geometry import NOTHING
from engine.run import Array, Outcome

from ...kit.beats import Beat
from ...kit.cards import Card, Row, card, formula, symbol
from ...kit.classifier.plane import BOUNDARY, ITERATE, NEW_RINGS, REGIONS, ringed_by, shaded
from ...kit.inset import sheet, within
from ...kit.memo import per_fit
from ...kit.numbers import num, vec
from ...kit.steps import thinned
from ...kit.traces import ACCENT, ALERT, GOOD, INK, MUTED, Marks, Trace, dots, line, path, tail_of, through
from .fit import LogisticView, budget, is_detour, is_unbounded, size, terms_at
from .parabola import BOX, gains

SCALED_DOWN = (
    "H is singular: β is scaled down",
    "The Pᵢ have rounded to 0 and 1, so Newton has no step. A smaller β keeps the boundary.",
)
ALONG_RIDGE = (
    "H is nearly singular: the step is cut",
    "Newton's step is wild where log L has almost no curvature. Only that part of it is cut.",
)
BETA, NEWTON = symbol(r"\beta", BOUNDARY), symbol(r"H^{-1}\nabla", "parabola")
RULE = rf"{BETA} \leftarrow {BETA} - {NEWTON}"
FOLLOW = "The line and the shading follow"

LEVEL = line(NOTHING, "", MUTED, 1, "dot").inset().part("level")
CURVE = line(NOTHING, "log L", INK).labelled().inset().part("curve")
PARABOLA = line(NOTHING, "Parabola", ACCENT, 2.5, "dash").labelled().eased().inset().part("parabola")
REJECTED = dots(NOTHING, "", ALERT, 12, "x").inset().part("rejected")
TRIAL = dots(NOTHING, "Trial", GOOD, 13).labelled("β").eased().inset().part("trial")


def _matrix(rows: int, columns: int, first: int) -> str:
    cells = [" & ".join(f"@{first + i * columns + j}" for j in range(columns)) for i in range(rows)]
    return r"\left(\begin{smallmatrix}" + r"\\[2pt]".join(cells) + r"\end{smallmatrix}\right)"


# The outer braces keep it on one line.
NUMBERS = rf"\large {{{_matrix(3, 1, 0)} - @15\, {_matrix(3, 3, 3)}^{{\!-1}}\! {_matrix(3, 1, 12)}}}"


def steps(view: LogisticView) -> list[int]:
    """Each frame costs about a step for its card and several for its parabola, besides its conics."""
    quadratic = view.data.quadratic
    conics = 1.2e-3 * view.data.classes**2 * quadratic
    most = int(np.clip(1 / (14 * budget(view).cost + conics), 5, 30 if quadratic else 60))
    return thinned(len(view.run.steps), most // 2, most)


def plane(view: LogisticView, step: int) -> list[Trace]:
    return [*shaded(view, view.iterate(step)), *sheet(False), LEVEL, CURVE, PARABOLA, REJECTED, TRIAL]


def beats(view: LogisticView, step: int) -> list[Beat]:
    real, predicted, tried = gains(view, step - 1)
    if not tried.size:
        return [Beat(FOLLOW, ITERATE), NEW_RINGS]

    def drawn(trace: Trace, xy: Array) -> Trace:
        return trace.at(within(BOX, xy))

    # The curve ends where it leaves the inset. It is concave, so it does not come back.
    curve = drawn(CURVE, real[:, : (real[1] >= BOX.bottom).sum() + 1])
    level, parabola = drawn(LEVEL, path(BOX[:2], [0, 0])), drawn(PARABOLA, predicted[:, ::2])
    played = [
        Beat(
            "log L along the next step",
            via=[*sheet(True), level, curve, drawn(TRIAL, through((0, 0)))],
            seconds=0.6,
        ),
        Beat("A parabola is laid on log L", via=[parabola], start=[tail_of(parabola)]),
        Beat("β jumps to its top", via=[drawn(TRIAL, through((1, 1)))]),
    ]
    taken = drawn(TRIAL, tried[:, -1:])
    if halvings := int(view.run.halvings[step - 1]):
        rejected = drawn(REJECTED, tried[:, :-1])
        played += [
            Beat("But log L is lower there", via=[drawn(TRIAL, through((1, tried[1, 0])))]),
            Beat(t"So the step is halved {halvings:time|times}", via=[rejected, taken]),
        ]
    return [*played, Beat(FOLLOW, ITERATE, [taken], seconds=1), NEW_RINGS]


def marks(view: LogisticView, step: int) -> Marks:
    model = view.iterate(step)
    # At β = 0 every class ties, and no point is right or wrong.
    return ringed_by(view, model if model.coef.any() else None)


@per_fit
def step_card(view: LogisticView, step: int) -> Card:
    if step == view.taken:
        return _last_card(view)
    return _detour_card(view, step) if is_detour(view, step) else _newton_card(view, step)


def _beta(view: LogisticView, step: int) -> Array:
    return view.data.tidy(view.iterate(step).coef[0])


def _sums(view: LogisticView, terms: NewtonStep) -> Row:
    sums: list[Array] = [terms.expected_counts[:-1], np.bincount(view.data.y)[:-1]]
    expected, observed = (num(each[0], 6) if len(each) == 1 else vec(each) for each in sums)
    return formula(rf"\sum {symbol('P_i', REGIONS)} = @0,\ \allowbreak \sum y_i = @1", expected, observed)


def _detour_card(view: LogisticView, step: int) -> Card:
    norms, values = view.run.norms[step : step + 2], view.run.log_likelihoods[step : step + 2]
    return card(
        *(SCALED_DOWN if view.run.scaled_down[step] else ALONG_RIDGE),
        formula(r"\|\beta\| = @0 \ \to\ @1", *map(num, norms)),
        formula(r"\log L = @0 \ \to\ @1", *(num(value, 7) for value in values)),
    )


def _last_card(view: LogisticView) -> Card:
    run = view.run
    norm, value = num(run.norms[-1]), run.log_likelihoods[-1]
    letter = r"\hat\beta" if run.outcome is Outcome.converged else r"\beta"
    whole = (
        formula(rf"{symbol(letter, BOUNDARY)} = @0", vec(_beta(view, view.taken)))
        if size(view) == 3
        else None
    )
    if is_unbounded(view):
        separable = run.outcome is Outcome.separable
        limit = r"\log L = @0 \to 0" if separable else r"\log L = @0 \text{, and it levels off}"
        return card(
            "No maximum: β never settles",
            whole,
            formula(r"\|\beta\| = @0 \text{, and it keeps growing}", norm),
            formula(limit, num(value, 3)),
            "A steeper β always fits a little better.",
        )
    beta, likelihood = whole or formula(rf"\|{letter}\| = @0", norm), formula(r"\log L = @0", num(value, 7))
    terms = terms_at(view, view.taken)
    if run.outcome is Outcome.converged:
        flat = formula(r"\nabla = 0 \text{, so the predicted counts are the observed ones:}")
        return card("At the maximum", beta, likelihood, flat, _sums(view, terms))
    slope = formula(r"\max|\nabla| = @0", num(np.abs(terms.gradient).max(), 3))
    return card("The last iterate", beta, likelihood, slope, _sums(view, terms))


def _newton_card(view: LogisticView, step: int) -> Card:
    run, terms = view.run, terms_at(view, step)
    following, halvings = step + 1, int(run.halvings[step])
    if size(view) == 3:
        arithmetic = _matrices(view, step, terms, f"1/{2**halvings}" if halvings else "")
    else:
        sizes = num(run.norms[step]), num(np.abs(terms.gradient).max(), 3), str(size(view))
        arithmetic = [formula(r"\|\beta\| = @0,\ \max|\nabla| = @1,\ H \text{ is } @2 \times @2", *sizes)]
    return card(
        t"Next: Newton step {following}, halved {halvings:time|times}"
        if halvings
        else t"Next: Newton step {following}",
        formula(RULE + r"\qquad \log L = @0", num(run.log_likelihoods[step], 6)),
        *arithmetic,
        _sums(view, terms),
    )


def _matrices(view: LogisticView, step: int, terms: NewtonStep, share: str) -> list[Row]:
    # A factor that H and ∇ share cancels, and spares the card twelve exponents.
    hessian = terms.hessian
    largest = np.abs(hessian).max()
    power = -int(np.floor(np.log10(largest))) + 1 if 1e-290 < largest < 0.1 else 0
    hessian, gradient = 10.0**power * hessian, 10.0**power * view.data.tidy_gradient(terms.gradient[0])
    roots = np.sqrt(np.abs(hessian.diagonal()))
    entries = [
        *map(_entry, _beta(view, step).tolist()),
        *map(_entry, hessian.ravel().tolist(), np.outer(roots, roots).ravel().tolist(), strict=True),
        *map(_entry, gradient.tolist()),
    ]
    result = vec(_beta(view, step + 1), 3 if power else 4)
    scaled = formula(r"= @0 \quad \small (H, \nabla \text{ times } 10^{@1})", result, str(power))
    return [formula(NUMBERS, *entries, share), scaled if power else formula("= @0", result)]


def _entry(value: float, beside: float = 0.0) -> str:
    """Short enough for five to fit side by side."""
    text = num(value, 3, beside)
    return text if len(text) <= 6 else num(value, 2, beside)
