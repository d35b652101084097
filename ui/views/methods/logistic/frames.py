"""Each step's card shows the Newton step that comes next, with today's numbers."""

import numpy as np

from engine.analysis.logistic import NewtonStep
from engine.run import Array, Outcome

from ...kit.cards import Card, Row, card, formula
from ...kit.classifier.plane import ringed_by
from ...kit.memo import per_fit
from ...kit.numbers import num, vec
from ...kit.steps import thinned
from ...kit.traces import Marks
from .fit import LogisticView, budget, is_detour, is_unbounded, size, terms_at

SCALED_DOWN = (
    "H is singular: β is scaled down",
    "The Pᵢ have rounded to 0 and 1, so Newton has no step. A smaller β keeps the boundary.",
)
ALONG_RIDGE = (
    "H is nearly singular: the step is cut",
    "Newton's step is wild where log L has almost no curvature. Only that part of it is cut.",
)
RULE = r"\beta \leftarrow \beta - H^{-1}\nabla"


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
    return formula(r"\sum P_i = @0,\ \allowbreak \sum y_i = @1", expected, observed)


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
    whole = formula(r"\beta = @0", vec(_beta(view, view.taken))) if size(view) == 3 else None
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
    beta, likelihood = whole or formula(r"\|\beta\| = @0", norm), formula(r"\log L = @0", num(value, 7))
    terms = terms_at(view, view.taken)
    if run.outcome is Outcome.converged:
        flat = formula(r"\nabla = 0 \text{, so the predicted counts are the true ones:}")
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
