"""LDA and QDA. They play as their construction: means, covariances, pooling, densities, boundaries."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from engine.analysis.discriminant import priors_given_first
from engine.methods.discriminant import DiscriminantRun, fit_lda, fit_qda
from engine.numerics.densities import as_shares
from engine.plane.geometry import NOTHING, ellipse, join
from engine.run import Array, Outcome

from ..scene.options import Choice, Number, Numbers, Place
from ..scene.points import MOST_CLASSES, Points
from .classifier import ClassifierView, Row
from .classifier_options import QUADRATIC, SECTION, SHARED
from .ink import INK, Trace, area, dots, line
from .panels import Panel
from .view import Call, Contender, Marks, Table, panel_option, per_fit
from .words import (
    Card,
    Grid,
    Offer,
    Verdict,
    card,
    formula,
    listed,
    num,
    prompt,
    spread_entries,
    trouble,
    vec,
)


def _first_share(points: Points) -> float:
    return float((points.y == points.present[0]).mean()) if len(points.present) > 1 else 0.5


MODEL = Choice(
    "model",
    "Model",
    "LDA gives all classes one covariance. QDA gives each its own.",
    "lda",
    {"lda": "LDA", "qda": "QDA"},
)
PRIOR = Number(
    "prior",
    "Prior of the first class",
    "It starts at the class's share of the points. The other classes divide the rest by their sizes.",
    lambda values, points: _first_share(points),
    0.01,
    0.99,
    0.01,
    of_data=True,
    drops=("priors",),
    shown=lambda values, points: not values["priors"],
)
PRIORS = Numbers(
    "priors",
    "All priors",
    "One positive number for each class. They are scaled to sum to 1.",
    (),
    MOST_CLASSES,
    1e-12,
    example="1, 1, 2",
    place=Place.folded,
    of_data=True,
    drops=("prior",),
)
MODULE = "sklearn.discriminant_analysis"
LDA = Call(fit_lda, {}, (MODULE, "LinearDiscriminantAnalysis()"), "It divides Σ by N and not by N − K.")
QDA = Call(fit_qda, {}, (MODULE, "QuadraticDiscriminantAnalysis()"), "It divides Σₖ by nₖ and not by nₖ − 1.")
LINEAR = r"\delta_k(x) = x^T \Sigma^{-1} \mu_k - \tfrac12 \mu_k^T \Sigma^{-1} \mu_k + \log p_k"
CURVED = (
    r"\delta_k(x) = \log p_k - \tfrac12 \log\det \Sigma_k",
    r"\qquad\qquad - \tfrac12 (x - \mu_k)^T \Sigma_k^{-1} (x - \mu_k)",
)


class DiscriminantView(ClassifierView[DiscriminantRun]):
    STEP_TABLE = "Classes"
    DATA = "unequal"
    OPTIONS = (
        MODEL,
        PRIOR,
        replace(QUADRATIC, shown=lambda values, points: values["model"] == "lda"),
        PRIORS,
        SECTION,
        *SHARED,
    )
    PANEL = panel_option(probe="Probe", section="Densities", own="Try it")
    CONTENDERS = (Contender("lda", "LDA", LDA), Contender("qda", "QDA", QDA, degree=2))

    @property
    def pooled(self) -> bool:
        return bool(self.values["model"] == "lda")

    @property
    def quadratic(self) -> bool:
        return self.pooled and super().quadratic

    @property
    def curved(self) -> bool:
        return self.quadratic or not self.pooled

    @per_fit
    def stages(self) -> list[str]:
        if self.model is None:
            return ["means", "covariances"]
        return ["means", "covariances", *["pooling"] * self.pooled, "densities", "boundaries"]

    def call(self) -> Call[DiscriminantRun]:
        first, priors = self.values["prior"], None
        if len(self.values["priors"]) == len(self.groups):
            priors = list(self.values["priors"])
        elif first != _first_share(self.points):
            priors = priors_given_first(first, self.y)
        call = LDA if self.pooled else QDA
        if priors is None or call.peer is None:
            return replace(call, keywords={"priors": priors})
        # scikit-learn wants them to sum to 1.
        estimator = call.peer[1].replace("()", f"(priors={as_shares(priors, 'priors').tolist()})")
        return replace(call, keywords={"priors": priors}, peer=(MODULE, estimator))

    def notes(self) -> list[str]:
        given, needed = len(self.values["priors"]), len(self.groups)
        wrong = [f"There are {needed} classes and {given} priors, so those are not used."]
        return super().notes() + wrong * (given not in (0, needed))

    def frame_steps(self) -> list[int]:
        return list(range(len(self.stages)))

    def verdict(self) -> Verdict:
        run, columns = self.run, self.x.shape[1]
        if self.model is not None:
            how = (
                "LDA shares one covariance among the classes"
                if self.pooled
                else "QDA fits each class its own shape"
            )
            return self.fitted(f"{how}, and gets {self.errors_phrase()}.")
        if self.pooled and run.outcome is Outcome.too_few_points:
            return prompt(
                f"A pooled covariance needs at least {len(self.groups) + columns} points. Place more."
            )
        if self.pooled:
            flat = "conics of one shape" if self.quadratic else "parallel lines, or on single spots"
            return trouble(
                f"The classes lie on {flat}, so their pooled covariance is singular. Add a point off them."
            )
        few = run.outcome is Outcome.too_few_points
        culprits = np.flatnonzero(run.counts <= columns) if few else run.singular_classes
        names = listed([self.names[code] for code in culprits])
        cause = (
            f"too few points in {names}: each class needs 3" if few else f"the points of {names} on one line"
        )
        return trouble(
            f"QDA has no covariance to invert, with {cause}. Add points.", Offer("Use LDA", {"model": "lda"})
        )

    def plane(self, step: int) -> list[Trace]:
        stage, run = self.stages[step], self.run
        final = self.model if stage == "boundaries" else None
        traces = self.painted(final, shaded=True, degree=1 if self.pooled else 2) if self.model else []
        covariances = run.class_covariances if stage in ("means", "covariances") else self.model.covariances
        for code, (mean, colour) in enumerate(zip(run.means[:, :2], self.colours, strict=True)):
            # Shrunk onto its mean, an ellipse can grow out of it.
            shape = covariances[code, :2, :2] * (stage != "means")
            rim = ellipse(mean, shape)
            radii = (0.5, 1, 1.5, 2.5, 3) if stage == "densities" else ()
            traces += [
                area(NOTHING if final else rim, "", colour, 0.2).eased(),
                line(
                    join(ellipse(mean, shape, radius) for radius in radii),
                    "",
                    colour,
                    1.3,
                ),
                # In the class's own colour it would vanish among the points.
                line(rim, "Σ, to 2σ" * (code == 0), INK, 1.7, "dash").eased(),
            ]
        return [*traces, dots(run.means[:, :2].T, "Means", INK, 13, "cross")]

    def marks(self, step: int) -> Marks:
        return self.ringed_by(self.model if self.stages[step] == "boundaries" else None)

    def _by_class(self, head: Sequence[str], *columns: Sequence[str]) -> Grid:
        return Grid(["", *head], list(zip(self.names, *columns, strict=True)), self.colours)

    def card(self, step: int) -> Card:
        run = self.run
        match self.stages[step]:
            case "means":
                grid = self._by_class(
                    ["nₖ", "μₖ"],
                    [f"{n:,}" for n in run.counts],
                    [vec(m, self.spot_digits, self.extent) for m in run.means[:, :2]],
                )
                return card("Find each class's mean", formula(r"\mu_k = \sum_{y_i = k} x_i \big/ n_k"), grid)
            case "covariances":
                spreads = zip(run.class_covariances, run.counts, strict=True)
                grid = self._by_class(
                    ["σ₁², σ₁₂, σ₂²"],
                    [spread_entries(own) if n > 1 else "none: one point" for own, n in spreads],
                )
                rule = formula(r"\Sigma_k = \sum (x_i - \mu_k)(x_i - \mu_k)^T \big/ (n_k - 1)")
                return card("Measure each class's spread", rule, grid)
            case "pooling":
                pooled = spread_entries(self.model.covariances[0]).split(", ")
                rule = formula(r"\Sigma = \sum_k (n_k - 1)\, \Sigma_k \big/ (N - K)")
                matrix = formula(r"= \begin{pmatrix} @0 & @1 \\ @1 & @2 \end{pmatrix}", *pooled)
                return card(
                    "Pool them into one",
                    rule,
                    matrix,
                    "Every class now has this shape" + (", shown for x₁ and x₂." if self.quadratic else "."),
                )
            case "densities":
                grid = self._by_class(["Prior pₖ"], [num(prior) for prior in self.model.priors])
                rule = formula(r"P(k \mid x) \propto p_k\, f_k(x), \quad f_k \text{ Gaussian}")
                return card("Weigh each density by its prior", rule, grid)
        if self.pooled:
            return card("The largest δ wins", formula(LINEAR), *self.score_rows("δ"))
        bends = "Each class has its own Σₖ, so the squares do not cancel and the boundary bends."
        return card("The largest δ wins", *map(formula, CURVED), bends)

    def panels(self) -> dict[str, Callable[[], Panel]]:
        if self.model is None:
            return {}

        def weighted(x: Array) -> Array:
            return np.asarray(np.exp(self.model.log_densities(x)) * self.model.priors)

        return {
            "probe": self.probe_panel,
            "section": lambda: self.section_panel(
                "pₖ · fₖ(x)", weighted, "The boundary is where the top curves cross."
            ),
            "own": self.own_panel,
        }

    def probe_rows(self, features: Array) -> Sequence[Row]:
        model = self.model
        posterior, scores = model.posterior(features)[0], model.scores(features)[0]
        columns = [
            np.exp(model.log_densities(features)[0]),
            model.priors,
            posterior,
            model.discriminants(features)[0],
        ]
        grid = self._by_class(
            ["Density", "× prior", "→ P", "δₖ"], *([num(value) for value in c] for c in columns)
        )
        leaders = sorted(np.argsort(-scores)[:3])
        pairs = list(combinations(leaders, 2))
        odds = Grid(
            ["", *(f"{self.names[k]} : {self.names[j]}" for k, j in pairs)],
            [["Log-odds", *(num(scores[k] - scores[j], 3, 1) for k, j in pairs)]],
        )
        return [
            formula(r"P(k \mid x) = f_k(x)\, p_k \big/ \sum_l f_l(x)\, p_l"),
            replace(grid, marked=int(scores.argmax())),
            odds if len(pairs) > 1 else f"The log-odds δₖ − δₗ of {odds.head[1]} are {odds.rows[0][1]}.",
        ]

    def coefficient_rows(self) -> dict[str, Array]:
        coef = self.model.coef
        return (
            {} if coef is None else {f"δ of {name}": row for name, row in zip(self.names, coef, strict=True)}
        )

    def step_table(self) -> Table:
        run, names = self.run, self.features.names
        covariances = self.model.covariances if self.model else run.class_covariances
        pairs = zip(*np.triu_indices(len(names)), strict=True)
        return {
            "class": self.names,
            "points": run.counts,
            **({"prior": self.model.priors} if self.model else {}),
            **{f"μ[{name}]": column for name, column in zip(names, run.means.T, strict=True)},
            **{f"Σ[{names[a]}, {names[b]}]": covariances[:, a, b] for a, b in pairs},
        }

    def facts(self) -> dict[str, str]:
        if self.model is None:
            return super().facts()
        probe = self.features(self.probe)
        terms = {
            "priors": self.model.priors,
            "probe_densities": np.exp(self.model.log_densities(probe)[0]),
            "probe_posteriors": self.model.posterior(probe)[0],
        }
        return super().facts() | {name: listed([num(v, 3) for v in values]) for name, values in terms.items()}
