"""Each step is a stage of the construction."""

from enum import Enum, auto

import numpy as np

from engine.plane.geometry import NOTHING, ellipse, join
from engine.run import Array

from ...kit.beats import CARD, Beat
from ...kit.cards import Card, card, formula, symbol
from ...kit.classifier.boundaries import score_rows
from ...kit.classifier.plane import BOUNDARY, REGIONS, ringed_by, shaded
from ...kit.numbers import num, spread_entries, sub, vec
from ...kit.text import shown
from ...kit.traces import INK, Marks, Trace, area, dots, line, spokes
from .fit import DiscriminantView, is_pooled

MEANS, OWN, POOLED, CONTOURS = "means", "own", "pooled", "contours"
MU, DELTA = symbol(r"\hat\mu_k", MEANS), symbol(r"\delta_k", BOUNDARY)
SIGMA, SIGMA_K = symbol(r"\hat\Sigma", POOLED), symbol(r"\hat\Sigma_k", OWN)
LINEAR = rf"{DELTA}(x) = x^T {SIGMA}^{{-1}} {MU} - \tfrac12 {MU}^T {SIGMA}^{{-1}} {MU} + \log \hat p_k"
CURVED = (
    rf"{DELTA}(x) = \log \hat p_k - \tfrac12 \log\det {SIGMA_K}",
    rf"\qquad\qquad - \tfrac12 (x - {MU})^T {SIGMA_K}^{{-1}} (x - {MU})",
)
MOST_LABELLED, MOST_SPOKES = 4, 150
CONTOUR_RADII = (0.5, 1, 1.5, 2.5, 3)


class Stage(Enum):
    means = auto()
    covariances = auto()
    pooling = auto()
    densities = auto()
    boundaries = auto()


def stages(view: DiscriminantView) -> list[Stage]:
    if view.model is None:
        return [Stage.means, Stage.covariances]
    return [stage for stage in Stage if stage is not Stage.pooling or is_pooled(view.values)]


def plane(view: DiscriminantView, step: int) -> list[Trace]:
    stage, run, pooled = stages(view)[step], view.run, is_pooled(view.values)
    final = view.model if stage is Stage.boundaries else None
    regions = shaded(view, final, degree=1 if pooled else 2) if view.model else []
    means, absent = run.means[:, :2], [NOTHING] * view.data.classes
    own = stage is Stage.covariances or (stage is not Stage.means and not pooled)
    shared = pooled and stage not in (Stage.means, Stage.covariances)
    return [
        *regions,
        *_spokes(view, absent),
        *_contours(view, _rings(view) if stage is Stage.densities else absent),
        *_ellipses(view, OWN, _rims(means, run.class_covariances) if own else absent, not final),
        *_ellipses(view, POOLED, _rims(means, view.model.covariances) if shared else absent, not final),
        *(
            _named(view, dots(mean[:, None], "", INK, 13, "cross"), f"μ̂{sub(code + 1)}", code).part(MEANS)
            for code, mean in enumerate(means)
        ),
    ]


def _named(view: DiscriminantView, trace: Trace, label: str, code: int) -> Trace:
    """Of many classes, the first stands for all."""
    return trace if code and view.data.classes > MOST_LABELLED else trace.labelled(label)


def _rims(centres: Array, covariances: Array) -> list[Array]:
    return list(map(ellipse, centres, covariances[:, :2, :2], strict=True))


def _rings(view: DiscriminantView) -> list[Array]:
    gaussians = zip(view.run.means[:, :2], view.model.covariances[:, :2, :2], strict=True)
    return [join(ellipse(*gaussian, radius) for radius in CONTOUR_RADII) for gaussian in gaussians]


def _ellipses(view: DiscriminantView, part: str, rims: list[Array], filled: bool = True) -> list[Trace]:
    traces = []
    for code, (rim, colour) in enumerate(zip(rims, view.data.colours, strict=True)):
        # In the class's own colour it would vanish among the points.
        edge = line(rim, "", INK, 1.7, "dash").eased().part(part)
        edge = _named(view, edge, f"Σ̂{sub(code + 1) if part == OWN else ''} (2σ)", code)
        traces += [area(rim if filled else NOTHING, "", colour, 0.2).eased().part(f"{part} fill"), edge]
    return traces


def _spokes(view: DiscriminantView, paths: list[Array]) -> list[Trace]:
    return [
        line(xy, "", colour, 1).eased().part("spokes")
        for xy, colour in zip(paths, view.data.colours, strict=True)
    ]


def _contours(view: DiscriminantView, paths: list[Array]) -> list[Trace]:
    return [
        line(xy, "", colour, 1.3).eased().part(CONTOURS)
        for xy, colour in zip(paths, view.data.colours, strict=True)
    ]


def beats(view: DiscriminantView, step: int) -> list[Beat]:
    data, run, means = view.data, view.run, view.run.means[:, :2]
    hubs = [mean[:, None] for mean in means]
    match stages(view)[step]:
        case Stage.covariances:
            rows = data.some_rows(MOST_SPOKES)
            reach = [spokes(mean, data.raw[rows[data.y[rows] == code]]) for code, mean in enumerate(means)]
            return [
                Beat(
                    "How far do the points lie from their mean?",
                    [CARD],
                    _spokes(view, reach),
                    _spokes(view, hubs),
                    seconds=1,
                ),
                Beat("An ellipse sums up each class's spread", start=_ellipses(view, OWN, hubs), seconds=1.2),
            ]
        case Stage.pooling:
            middle = np.broadcast_to(view.home.centre, means.shape)
            gathered, merged = _rims(middle, run.class_covariances), _rims(middle, view.model.covariances)
            return [
                Beat(
                    "The ellipses are laid on one another",
                    [CARD],
                    _ellipses(view, OWN, gathered),
                    faint=True,
                    seconds=1,
                ),
                Beat(
                    "They pool into one shape",
                    [OWN, f"{OWN} fill"],
                    _ellipses(view, POOLED, merged),
                    _ellipses(view, POOLED, gathered),
                    faint=True,
                    seconds=1.2,
                ),
                Beat("Each class gets that shape", seconds=1),
            ]
        case Stage.densities:
            return [Beat("Each class is a Gaussian of its shape", start=_contours(view, hubs), seconds=1.4)]
    return [
        Beat("On the boundary, two weighted densities tie", [CARD, BOUNDARY], seconds=1.1),
        Beat(
            "On each side, the larger one wins",
            [REGIONS, CONTOURS, f"{OWN} fill", f"{POOLED} fill"],
            seconds=1,
        ),
        Beat("Points on the wrong side are mistakes", seconds=0.6),
    ]


def marks(view: DiscriminantView, step: int) -> Marks:
    return ringed_by(view, view.model if stages(view)[step] is Stage.boundaries else None)


def step_card(view: DiscriminantView, step: int) -> Card:
    data, run = view.data, view.run
    match stages(view)[step]:
        case Stage.means:
            means = [vec(mean, view.spot_digits, view.extent) for mean in run.means[:, :2]]
            table = data.by_class(["", "nₖ", "μ̂ₖ"], list(map(shown, run.counts.tolist())), means)
            return card("Find each class's mean", formula(rf"{MU} = \sum_{{y_i = k}} x_i \big/ n_k"), table)
        case Stage.covariances:
            spreads = zip(run.class_covariances, run.counts, strict=True)
            entries = [", ".join(spread_entries(own)) if n > 1 else "none: one point" for own, n in spreads]
            rule = formula(rf"{SIGMA_K} = \sum (x_i - {MU})(x_i - {MU})^T \big/ (n_k - 1)")
            return card(
                "Estimate each class's covariance", rule, data.by_class(["", "σ̂₁², σ̂₁₂, σ̂₂²"], entries)
            )
        case Stage.pooling:
            entries = spread_entries(view.model.covariances[0])
            return card(
                "Pool them into one",
                formula(rf"{SIGMA} = \sum_k (n_k - 1)\, \hat\Sigma_k \big/ (N - K)"),
                formula(r"= \begin{pmatrix} @0 & @1 \\ @1 & @2 \end{pmatrix}", *entries),
                "Every class now has this shape, shown for x₁ and x₂."
                if data.quadratic
                else "Every class now has this shape.",
            )
        case Stage.densities:
            density = symbol(r"\hat f_k", CONTOURS)
            rule = formula(
                rf"P(k \mid x) \propto \hat p_k\, {density}(x), \quad {density} \text{{ Gaussian}}"
            )
            table = data.by_class(["", "Prior p̂ₖ"], list(map(num, view.model.priors)))
            return card("Weigh each density by its prior", rule, table)
    if is_pooled(view.values):
        return card("The largest δ wins", formula(LINEAR), *score_rows(view, "δ"))
    bends = "Each class has its own Σ̂ₖ, so the squares do not cancel and the boundary bends."
    return card("The largest δ wins", *map(formula, CURVED), bends)
