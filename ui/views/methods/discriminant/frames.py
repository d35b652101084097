"""Each step is a stage of the construction."""

from enum import Enum, auto

from engine.plane.geometry import NOTHING, ellipse, join

from ...kit.cards import Card, card, formula
from ...kit.classifier.boundaries import score_rows
from ...kit.classifier.plane import ringed_by, shaded
from ...kit.numbers import num, spread_entries, vec
from ...kit.text import shown
from ...kit.traces import INK, Marks, Trace, area, dots, line
from .fit import DiscriminantView, is_pooled

LINEAR = r"\delta_k(x) = x^T \Sigma^{-1} \mu_k - \tfrac12 \mu_k^T \Sigma^{-1} \mu_k + \log p_k"
CURVED = (
    r"\delta_k(x) = \log p_k - \tfrac12 \log\det \Sigma_k",
    r"\qquad\qquad - \tfrac12 (x - \mu_k)^T \Sigma_k^{-1} (x - \mu_k)",
)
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
    stage, run = stages(view)[step], view.run
    final = view.model if stage is Stage.boundaries else None
    traces = shaded(view, final, degree=1 if is_pooled(view.values) else 2) if view.model else []
    covariances = (
        run.class_covariances if stage in (Stage.means, Stage.covariances) else view.model.covariances
    )
    radii = CONTOUR_RADII if stage is Stage.densities else ()
    for code, (mean, colour) in enumerate(zip(run.means[:, :2], view.data.colours, strict=True)):
        # Shrunk onto its mean, an ellipse can grow out of it.
        shape = covariances[code, :2, :2] * (stage is not Stage.means)
        rim = ellipse(mean, shape)
        traces += [
            area(NOTHING if final else rim, "", colour, 0.2).eased(),
            line(join(ellipse(mean, shape, radius) for radius in radii), "", colour, 1.3),
            # In the class's own colour it would vanish among the points.
            line(rim, "" if code else "Σ, to 2σ", INK, 1.7, "dash").eased(),
        ]
    return [*traces, dots(run.means[:, :2].T, "Means", INK, 13, "cross")]


def marks(view: DiscriminantView, step: int) -> Marks:
    return ringed_by(view, view.model if stages(view)[step] is Stage.boundaries else None)


def step_card(view: DiscriminantView, step: int) -> Card:
    data, run = view.data, view.run
    match stages(view)[step]:
        case Stage.means:
            means = [vec(mean, view.spot_digits, view.extent) for mean in run.means[:, :2]]
            table = data.by_class(["", "nₖ", "μₖ"], list(map(shown, run.counts.tolist())), means)
            return card("Find each class's mean", formula(r"\mu_k = \sum_{y_i = k} x_i \big/ n_k"), table)
        case Stage.covariances:
            spreads = zip(run.class_covariances, run.counts, strict=True)
            entries = [", ".join(spread_entries(own)) if n > 1 else "none: one point" for own, n in spreads]
            rule = formula(r"\Sigma_k = \sum (x_i - \mu_k)(x_i - \mu_k)^T \big/ (n_k - 1)")
            return card("Measure each class's spread", rule, data.by_class(["", "σ₁², σ₁₂, σ₂²"], entries))
        case Stage.pooling:
            entries = spread_entries(view.model.covariances[0])
            return card(
                "Pool them into one",
                formula(r"\Sigma = \sum_k (n_k - 1)\, \Sigma_k \big/ (N - K)"),
                formula(r"= \begin{pmatrix} @0 & @1 \\ @1 & @2 \end{pmatrix}", *entries),
                "Every class now has this shape, shown for x₁ and x₂."
                if data.quadratic
                else "Every class now has this shape.",
            )
        case Stage.densities:
            rule = formula(r"P(k \mid x) \propto p_k\, f_k(x), \quad f_k \text{ Gaussian}")
            table = data.by_class(["", "Prior pₖ"], list(map(num, view.model.priors)))
            return card("Weigh each density by its prior", rule, table)
    if is_pooled(view.values):
        return card("The largest δ wins", formula(LINEAR), *score_rows(view, "δ"))
    bends = "Each class has its own Σₖ, so the squares do not cancel and the boundary bends."
    return card("The largest δ wins", *map(formula, CURVED), bends)
