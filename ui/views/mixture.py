"""EM for Gaussian mixtures. Step 2t−1 is the E step of iteration t, and step 2t its M step."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from engine.geometry import Box
from engine.mixture import MixtureRun, fit_mixture
from engine.mixture_model import Mixture, starting_mixture
from engine.mixture_report import bound_along, distinct_optima, lower_bound
from engine.run import Array, Outcome

from ..scene.options import Choice, Number, Numbers, Place
from ..scene.points import Points
from ..scene.sources import LARGEST_SEED
from .ink import ACCENT, CLASS_COLOURS, INK, NOTHING, Trace, line, path, rings, through
from .mixture_shapes import InPlane, OnLine, blended
from .panels import Axis, Chart, Handle, Panel, now, series
from .view import Call, Marks, Table, View, budget_option, panel_option, per_fit, thinned
from .words import Card, Grid, Offer, Verdict, card, count, formula, num, prompt, sub, success, trouble, vec

MOST_COMPONENTS = 8


def _places(points: Points) -> dict[str, str]:
    lines = {slug: f"{name} alone" for slug, name in zip(("x1", "x2"), points.columns, strict=False)}
    return ({"plane": "Both columns"} if len(points.columns) == 2 else {}) | lines


def _suited_components(points: Points) -> int:
    return int(points.source.settings.get("groups", 2))


START_KEYS = ("means", "variances")
K = Number(
    "k",
    "Components",
    "How many Gaussians to fit.",
    _suited_components,
    1,
    MOST_COMPONENTS,
    1,
    drops=START_KEYS,
)
ON = Choice(
    "on",
    "Fit to",
    "The plane, or one column as points on a line.",
    lambda points: "x1" if len(points.columns) == 1 or points.source.slug == "line" else "plane",
    {"plane": "", "x1": "", "x2": ""},
    _places,
    of_data=True,
    drops=START_KEYS,
)
INIT = Number(
    "init",
    "Start seed",
    "Another seed picks other starting means.",
    0,
    0,
    LARGEST_SEED,
    place=Place.folded,
    drops=("means",),
)
MEANS = Numbers(
    "means",
    "Starting means",
    "One number for each component on a line, and two in the plane. Empty picks points by the seed.",
    (),
    2 * MOST_COMPONENTS,
    example="-1, 2",
    place=Place.folded,
    of_data=True,
)
VARIANCES = Numbers(
    "variances",
    "Starting variances",
    "One σ² for each component. Empty starts them all with the covariance of all the points.",
    (),
    MOST_COMPONENTS,
    1e-100,
    example="1, 1",
    place=Place.folded,
    of_data=True,
)
STEPS = budget_option(20_000)
REACH = np.linspace(-0.6, 2.2, 15)
E_RULE = r"\gamma_{ij} = \pi_j\, g_j(x_i) \big/ \sum_l \pi_l\, g_l(x_i)"
M_RULE = r"\mu_j = \sum \gamma_{ij} x_i \big/ \sum \gamma_{ij}, \quad \pi_j = \sum \gamma_{ij} \big/ N"


class MixtureView(View[MixtureRun]):
    DATA = "faithful"
    LABELLED = False
    OPTIONS = (K, ON, MEANS, VARIANCES, INIT, STEPS)
    PANEL = panel_option(likelihood="log L", gamma="γ(x)", bound="Lower bound", starts="Starts")

    @property
    def axis(self) -> int | None:
        return {"x1": 0, "x2": 1}.get(self.values["on"])

    @per_fit
    def x(self) -> Array:
        return self.points.x if self.axis is None else self.points.x[:, [self.axis]]

    @cached_property
    def shapes(self) -> InPlane | OnLine:
        return InPlane() if self.axis is None else OnLine(self.x[:, 0], self.span)

    @property
    def span(self) -> tuple[float, float]:
        left, right, bottom, top = self.points.whole_picture
        return (bottom, top) if self.axis else (left, right)

    @cached_property
    def home(self) -> Box:
        if isinstance(self.shapes, InPlane):
            return self.points.whole_picture
        top = self.shapes.height(self.run.model if self.steps else None)
        return Box(*self.span, -top / 8, top)

    @property
    def titles(self) -> tuple[str, str]:
        return super().titles if self.axis is None else (self.points.columns[self.axis], "Density")

    @per_fit
    def start(self) -> Mixture:
        k, means, variances = (self.values[key] for key in ("k", "means", "variances"))
        return starting_mixture(
            self.x,
            k,
            seed=self.values["init"],
            means=np.reshape(means, (k, -1)) if len(means) == k * self.x.shape[1] else None,
            variances=variances if len(variances) == k else None,
        )

    def notes(self) -> list[str]:
        needs = {"means": self.values["k"] * self.x.shape[1], "variances": self.values["k"]}
        return [
            f"The starting {key} need {size} numbers, not {len(self.values[key])}, so they are not used."
            for key, size in needs.items()
            if len(self.values[key]) not in (0, size)
        ]

    def call(self) -> Call[MixtureRun]:
        k = self.values["k"]
        return Call(
            fit_mixture,
            {"k": k, "start": self.start, "max_steps": self.values["steps"] or None},
            ("sklearn.mixture", f"GaussianMixture({k}, reg_covar=0, tol=1e-10, max_iter=1000)"),
            "It starts from k-means. By default it adds a ridge, which hides collapse, and stops far sooner.",
        )

    def arguments(self) -> tuple[Any, ...]:
        return (self.x,)

    def preparation(self) -> list[str]:
        return [] if self.axis is None else [f"x = x[:, [{self.axis}]]"]

    def obstacle(self) -> Verdict | None:
        return (
            None
            if len(self.points)
            else prompt("Click to place a few clusters of points. EM needs no classes.")
        )

    def verdict(self) -> Verdict:
        run, k = self.run, self.values["k"]
        taken = count(len(run.steps) - 1, "iteration")
        elsewhere = Offer(
            "Start elsewhere", {"init": self.values["init"] % LARGEST_SEED + 1, "variances": None}
        )
        match run.outcome:
            case Outcome.converged if run.identical_start:
                return trouble(
                    "Components that start identical stay identical: EM cannot part them.", elsewhere
                )
            case Outcome.converged:
                return success(
                    f"EM settles after {taken}, at a log-likelihood of {num(run.log_likelihoods[-1], 6)}."
                )
            case Outcome.collapsed:
                onto = "a point or a line" if self.axis is None else "a single value"
                which = (run.collapsed_component or 0) + 1
                text = f"Component {which} collapses onto {onto}, where the likelihood grows without bound."
                return trouble(text, elsewhere)
            case Outcome.singular if self.axis is None:
                text = (
                    "All points lie on one line, and no Gaussian in the plane fits that. Add a point off it."
                )
                return trouble(text, Offer("Fit on a line", {"on": "x1"}))
            case Outcome.singular:
                return trouble(
                    "All points have the same value, which leaves no variance to fit. Add another."
                )
            case Outcome.step_limit:
                text = f"After {taken} the likelihood is still creeping up: the components overlap a lot."
                return trouble(text, *self.run_longer(STEPS))
        return prompt(f"There are too few different points for {count(k, 'component')}. Place some more.")

    def frame_steps(self) -> list[int]:
        iterations = thinned(len(self.run.steps), 16, 26)
        return [half for t in iterations for half in (2 * t - 1, 2 * t) if half >= 0]

    def step_name(self, step: int) -> str:
        total = self.steps[-1] // 2
        return f"{'ME'[step % 2]} {(step + 1) // 2:,} / {total:,}" if step else "Start"

    def mixture(self, step: int) -> Mixture:
        return self.run.steps[step // 2]

    def gamma(self, step: int) -> Array:
        """The drawn points' responsibilities from the last E step."""
        key = Mixture, (step - 1) // 2
        if self.memo.get(Mixture, (None,))[0] != key:
            self.memo[Mixture] = key, self.run.steps[key[1]].responsibilities(self.x[self.drawn])
        return np.asarray(self.memo[Mixture][1])

    def _example(self, step: int) -> int:
        """The drawn point whose class is least clear."""
        return int(self.drawn[self.gamma(step).max(axis=1).argmin()])

    def plane(self, step: int) -> list[Trace]:
        example = self._on_screen(self.x[[self._example(step)]]).T if step % 2 else NOTHING
        return [*self.shapes.of(self.mixture(step)), rings(example, "Point in the card", INK, 22)]

    def _on_screen(self, spots: Array) -> Array:
        return (
            spots
            if self.axis is None
            else np.column_stack([spots, np.full(len(spots), self.home.bottom / 2)])
        )

    def backdrop(self) -> list[Trace]:
        return self.shapes.backdrop()

    def marks(self, step: int) -> Marks:
        return Marks(paint=blended(self.gamma(step)) if step else None)

    def handles(self) -> list[Handle]:
        means = self.start.means

        def handle(index: int) -> Handle:
            def sets(spots: Array) -> dict[Any, object]:
                moved = means.copy()
                moved[index] = spots[0, : means.shape[1]]
                return {MEANS: moved.ravel().tolist()}

            spot = means[[index]] if self.axis is None else np.array([[means[index, 0], 0.0]])
            return Handle(f"mean{index + 1}", f"Start {index + 1}", spot, sets, CLASS_COLOURS[index])

        return [handle(index) for index in range(len(means))] if self.steps else []

    def card(self, step: int) -> Card:
        mixture, iteration = self.mixture(step), (step + 1) // 2
        colours = CLASS_COLOURS[: len(mixture.weights)]
        if step % 2:
            row = self._example(step)
            point = self.x[[row]]
            terms = zip(mixture.weighted_densities(point)[0], mixture.responsibilities(point)[0], strict=True)
            rows = [[str(j + 1), num(density), num(gamma, 3)] for j, (density, gamma) in enumerate(terms)]
            grid = Grid([f"Point {row + 1:,}", "πⱼgⱼ(xᵢ)", "γᵢⱼ"], rows, colours)
            return card(f"E step {iteration:,}: share out each point", formula(E_RULE), grid)
        head = ["", "π", "μ", "σ²"] if self.axis is not None else ["", "π", "μ", "σ₁², σ₁₂, σ₂²"]
        upper = np.triu_indices(self.x.shape[1])
        rows = [
            [str(j + 1), num(weight, 3), vec(mean).strip("()"), vec(covariance[upper], 3).strip("()")]
            for j, (weight, mean, covariance) in enumerate(
                zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
            )
        ]
        if not step:
            return card("The start: a guess", "No point is shared out yet.", Grid(head, rows, colours))
        title = f"M step {iteration:,}: refit each Gaussian to its share"
        return card(title, formula(M_RULE), Grid(head, rows, colours))

    def panels(self) -> dict[str, Callable[[], Panel]]:
        gamma = {} if self.axis is None else {"gamma": self._gamma_panel}
        bound = {"bound": self._bound_panel} if len(self.steps) > 1 else {}
        return {"likelihood": self._likelihood_panel, **gamma, **bound, "starts": self._starts_panel}

    def _likelihood_panel(self) -> Panel:
        iterations = [step // 2 for step in self.steps[::2]]
        values = self.run.log_likelihoods
        chart = series("Log-likelihood", iterations, values[iterations], step_title="Iteration")
        moving = Chart(
            chart.x, chart.y, chart.still, lambda step: [now(through((step // 2, values[step // 2])))]
        )
        return Panel(moving, caption="It never falls. Drag the rings in the plane to start elsewhere.")

    def _gamma_panel(self) -> Panel:
        grid = np.linspace(*self.span, 90)

        def curves(step: int) -> list[Trace]:
            gamma = self.run.steps[max(step - 1, 0) // 2].responsibilities(grid[:, None])
            return [line(path(grid, g), f"γ{sub(j + 1)}(x)", CLASS_COLOURS[j]) for j, g in enumerate(gamma.T)]

        return Panel(
            Chart(Axis(self.titles[0], *self.span), Axis("Responsibility", -0.05, 1.05), moving=curves)
        )

    def _bound_panel(self) -> Panel:
        chart = Chart(
            Axis("From the old parameters (0) to the new (1)", REACH[0], REACH[-1]),
            Axis("Gain ÷ this iteration's", -1.0, 1.9),
            moving=self._bound,
        )
        return Panel(chart, caption="E lifts the bound until it touches log L. M climbs to its top.")

    def _bound(self, step: int) -> list[Trace]:
        t = max(step - 1, 0) // 2
        if self.memo.get(bound_along, (None,))[0] != t:
            self.memo[bound_along] = t, bound_along(self.run.steps[t], self.run.steps[t + 1], self.x, REACH)
        reach, likelihood, bound = self.memo[bound_along][1]
        here, there = self.run.log_likelihoods[t : t + 2]
        # A gain that is lost in rounding has no shape to show.
        shown = there - here > 1e-13 * abs(here)
        curves = [
            path(reach, (values - here) / (there - here)) if shown else NOTHING
            for values in (likelihood, bound)
        ]
        dot = curves[1][:, np.isclose(reach, float(step > 0 and step % 2 == 0))] if shown else NOTHING
        return [line(curves[0], "log L", INK), line(curves[1], "Q + entropy", ACCENT, 2, "dash"), now(dot)]

    @per_fit
    def other_ends(self) -> tuple[list[tuple[float, int]], int]:
        """The optima that other seeds reach, and how many seeds were tried."""
        tries = int(np.clip(40_000 // len(self.x), 2, 12))
        return distinct_optima(
            fit_mixture(self.x, self.values["k"], seed=seed) for seed in range(tries)
        ), tries

    def _starts_panel(self) -> Panel:
        optima, tries = self.other_ends
        rows = [[f"Optimum {j + 1}", num(value, 7), str(times)] for j, (value, times) in enumerate(optima)]
        if failed := tries - sum(times for _, times in optima):
            rows.append(["None reached", "", str(failed)])
        rows.append(["Your start", num(self.run.log_likelihoods[-1], 7), ""])
        grid = Grid(["", "log L", "Starts"], rows, marked=len(rows) - 1)
        caption = "EM climbs to the nearest optimum, which need not be the best."
        return Panel(card=card(f"Where {tries} seeded starts end", grid), caption=caption)

    def _parameters(self, mixtures: list[Mixture]) -> dict[str, Array]:
        """(iterates, k) arrays by the parameter's name."""
        means, covariances = (
            np.array([getattr(m, part) for m in mixtures]) for part in ("means", "covariances")
        )
        columns = range(self.x.shape[1])
        return (
            {"π": np.array([mixture.weights for mixture in mixtures])}
            | {f"μ{sub(a + 1)}": means[:, :, a] for a in columns}
            | {
                f"Σ{sub(a + 1)}{sub(b + 1)}": covariances[:, :, a, b]
                for a in columns
                for b in columns
                if a <= b
            }
        )

    def tables(self) -> dict[str, Table]:
        if not self.steps:
            return {}
        final = {name: values[0] for name, values in self._parameters(list(self.run.steps[-1:])).items()}
        tables: dict[str, Table] = {"Components": {"component": np.arange(self.values["k"]) + 1, **final}}
        early = range(min(len(self.run.steps) - 1, 10))
        pairs = [(self.run.steps[t], self.run.steps[t + half]) for t in early for half in (0, 1)]
        q, entropy = np.reshape([lower_bound(old, new, self.x) for old, new in pairs], (-1, 2)).T
        tables["The lower bound in the first iterations"] = {
            "after": [f"{half} {t + 1}" for t in early for half in "EM"],
            "Q": q,
            "entropy": entropy,
            "Q + entropy": q + entropy,
            "log L": [self.run.log_likelihoods[t + half] for t in early for half in (0, 1)],
        }
        return tables

    def step_table(self) -> Table:
        parameters = self._parameters(list(self.run.steps))
        table = {"iteration": np.arange(len(self.run.steps)), "log L": self.run.log_likelihoods}
        components = range(self.values["k"])
        return table | {
            f"{name} of {j + 1}": values[:, j] for j in components for name, values in parameters.items()
        }

    def point_columns(self) -> Table:
        if self.run.model is None:
            return {}
        gamma = self.run.model.responsibilities(self.x)
        shares = {f"responsibility {j + 1}": column for j, column in enumerate(gamma.T)}
        return {"component": gamma.argmax(axis=1) + 1, **shares}

    def facts(self) -> dict[str, str]:
        final, values = self.run.steps[-1], self.run.log_likelihoods
        return super().facts() | {
            "means": " and ".join(vec(mean, 3).strip("()" * (self.axis is not None)) for mean in final.means),
            "weights": vec(final.weights, 2),
            "least_variance": num(final.covariances[:, 0, 0].min(), 2),
            "first_log_likelihood": num(values[0], 5),
            "log_likelihood": num(values[-1], 5),
        }
