"""EM for Gaussian mixtures. Step 2t−1 is the E step of iteration t, and step 2t its M step."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from typing import Any, cast

import numpy as np

from engine.analysis.mixture import Doubtful, lower_bound, share_out
from engine.methods.mixture import Mixture, MixtureRun, fit_mixture, starting_mixture
from engine.numerics.budget import em_cost
from engine.plane.geometry import NOTHING, Box
from engine.run import Array, Outcome

from ..scene.sources import LARGEST_SEED
from .ink import CLASS_COLOURS, CLASS_GLYPHS, INK, Trace, rings
from .mixture_options import INIT, MEANS, ON, STEPS, VARIANCES, K
from .mixture_panels import bound_panel, gamma_panel, likelihood_panel, starts_panel
from .mixture_shapes import InPlane, OnLine, blended
from .panels import Handle, Panel
from .view import Call, Marks, Table, View, panel_option, per_fit, per_view, thinned
from .words import (
    Card,
    Grid,
    Offer,
    Verdict,
    card,
    count,
    formula,
    num,
    prompt,
    spread_entries,
    sub,
    success,
    trouble,
    vec,
)

MOST_COLOURS = 20_000
MOST_ROWS = 4
E_RULE = r"\gamma_{ij} = \pi_j\, g_j(x_i) \big/ \sum_l \pi_l\, g_l(x_i)"
M_RULE = r"\mu_j = \sum \gamma_{ij} x_i \big/ \sum \gamma_{ij}, \quad \pi_j = \sum \gamma_{ij} \big/ N"
COVARIANCE_RULE = r"\Sigma_j = \sum \gamma_{ij} (x_i - \mu_j)(x_i - \mu_j)^T \big/ \sum \gamma_{ij}"
VARIANCE_RULE = r"\sigma_j^2 = \sum \gamma_{ij} (x_i - \mu_j)^2 \big/ \sum \gamma_{ij}"


def _by_component(head: list[str], cells: list[list[str]]) -> Grid:
    """A row for each component, under its shape. Many go in two halves, side by side."""
    rows = [[f"{CLASS_GLYPHS[j]} {j + 1}", *row] for j, row in enumerate(cells)]
    if len(rows) <= MOST_ROWS:
        return Grid(head, rows, CLASS_COLOURS[: len(rows)])
    half = (len(rows) + 1) // 2
    pairs = zip_longest(rows[:half], rows[half:], fillvalue=[""] * len(head))
    return Grid(head * 2, [left + right for left, right in pairs])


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

    @per_view
    def shapes(self) -> InPlane | OnLine:
        return InPlane() if self.axis is None else OnLine(self.x[:, 0], self.span)

    @property
    def span(self) -> tuple[float, float]:
        left, right, bottom, top = self.points.whole_picture
        return (bottom, top) if self.axis else (left, right)

    @per_view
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
        return super().notes() + [
            f"The starting {key} need {size} numbers, not {len(self.values[key])}, so they are not used."
            for key, size in needs.items()
            if len(self.values[key]) not in (0, size)
        ]

    def call(self) -> Call[MixtureRun]:
        k = self.values["k"]
        return Call(
            fit_mixture,
            {"k": k, "start": self.start, "max_steps": self.budget},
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
                which = f"Component {(run.collapsed_component or 0) + 1}"
                text = f"{which} collapses onto {onto}, where the likelihood grows without bound."
                if self.run.deserted:
                    text = f"{which} is so far away that it gets no share of any point, and collapses."
                return trouble(text, elsewhere)
            case Outcome.singular if self.axis is None:
                text = (
                    "All points lie on one line, and no Gaussian in the plane fits that. Add a point off it."
                )
                varies = "x1" if np.ptp(self.x[:, 0]) else "x2"
                return trouble(text, Offer("Fit on a line", {"on": varies}))
            case Outcome.singular:
                return trouble(
                    "All points have the same value, which leaves no variance to fit. Add another."
                )
            case Outcome.step_limit:
                return self.out_of_steps(STEPS, "the likelihood is still creeping up.")
        return prompt(f"There are too few different points for {count(k, 'component')}. Place some more.")

    def step_cost(self) -> float:
        return em_cost(len(self.x), self.x.shape[1], self.values["k"])

    def frame_steps(self) -> list[int]:
        """Each frame carries a colour for every drawn point, so many points get fewer frames."""
        most = int(np.clip(MOST_COLOURS // len(self.x), 7, 22))
        iterations = thinned(len(self.run.steps), most * 3 // 5, most)
        return [half for t in iterations for half in (2 * t - 1, 2 * t) if half >= 0]

    def step_name(self, step: int) -> str:
        total = self.steps[-1] // 2
        return f"{'ME'[step % 2]} {(step + 1) // 2:,} / {total:,}" if step else "Start"

    def mixture(self, step: int) -> Mixture:
        return cast(Mixture, self.iterate(step // 2))

    def _e_steps(self, iterations: list[int]) -> dict[int, tuple[Array, Doubtful]]:
        gamma, examples = share_out([self.iterate(t) for t in iterations], self.x_drawn)
        return dict(zip(iterations, zip(blended(gamma), examples, strict=True), strict=True))

    @per_fit
    def _last_e_step(self) -> dict[int, tuple[Array, Doubtful]]:
        return self._e_steps([self.steps[-1] // 2 - 1])

    @per_fit
    def _played_e_steps(self) -> dict[int, tuple[Array, Doubtful]]:
        return self._e_steps([step // 2 for step in self.steps if step % 2])

    def _shared_out(self, step: int) -> tuple[Array, Doubtful]:
        """From the E step before: the drawn points' colours, and the one whose component is least clear."""
        return (self._last_e_step if step == self.steps[-1] else self._played_e_steps)[(step - 1) // 2]

    @per_fit
    def x_drawn(self) -> Array:
        return np.asarray(self.x[self.drawn])

    def plane(self, step: int) -> list[Trace]:
        example = (
            self._on_screen(self.x_drawn[self._shared_out(step)[1].row, None]).T if step % 2 else NOTHING
        )
        shapes = self.remembered((Trace, step // 2), lambda: self.shapes.of(self.mixture(step)))
        return [*shapes, rings(example, "Example point", INK, 22)]

    def _on_screen(self, spots: Array) -> Array:
        return (
            spots
            if self.axis is None
            else np.column_stack([spots, np.full(len(spots), self.home.bottom / 2)])
        )

    def backdrop(self) -> list[Trace]:
        return self.shapes.backdrop()

    def marks(self, step: int) -> Marks:
        return Marks(paint=self._shared_out(step)[0] if step else None)

    def handles(self) -> list[Handle]:
        means = self.start.means

        def handle(index: int) -> Handle:
            def sets(spots: Array) -> dict[Any, object]:
                moved = means.copy()
                moved[index] = spots[0, : means.shape[1]]
                return {MEANS: moved.ravel().tolist()}

            spot = means[[index]] if self.axis is None else np.array([[means[index, 0], 0.0]])
            return Handle(f"mean{index + 1}", "Starting mean", spot, sets, CLASS_COLOURS[index])

        return [handle(index) for index in range(len(means))] if self.steps else []

    def card(self, step: int) -> Card:
        mixture, iteration = self.mixture(step), (step + 1) // 2
        few = len(mixture.weights) <= MOST_ROWS
        if step % 2:
            example = self._shared_out(step)[1]
            terms = zip(example.densities, example.gamma, strict=True)
            rows = [[num(density, 4 if few else 2), num(gamma, 3 if few else 2)] for density, gamma in terms]
            point = f"Point {self.drawn[example.row] + 1:,}"
            return card(
                f"E step {iteration:,}: share out "
                + ("each point" if few else f"{point.lower()}, and the rest"),
                formula(E_RULE),
                _by_component([point * few, "πⱼgⱼ(xᵢ)", "γᵢⱼ"], rows),
                "Every point takes the colours in its own shares γ." * (len(rows) < MOST_ROWS),
            )
        digits = self.spot_digits - (not few)
        rows = [
            [
                num(weight, 3 if few else 2),
                vec(mean, digits, self.extent).strip("()"),
                spread_entries(covariance, 3),
            ]
            for weight, mean, covariance in zip(
                mixture.weights.tolist(), mixture.means, mixture.covariances, strict=True
            )
        ]
        head = ["", "π", "μ", "σ₁², σ₁₂, σ₂²" if self.axis is None else "σ²"]
        grid = _by_component(head, rows) if few else _by_component(head[:3], [row[:2] for row in rows])
        if not step:
            return card("The start: a guess", "No point is shared out yet.", grid)
        title = f"M step {iteration:,}: refit each Gaussian to its share"
        spread = formula(COVARIANCE_RULE if self.axis is None else VARIANCE_RULE)
        return card(title, formula(M_RULE), spread if len(rows) < MOST_ROWS else None, grid)

    def panels(self) -> dict[str, Callable[[], Panel]]:
        builders = {"likelihood": likelihood_panel}
        if self.axis is not None:
            builders["gamma"] = gamma_panel
        if len(self.steps) > 1:
            builders["bound"] = bound_panel
        return {slug: partial(build, self) for slug, build in (builders | {"starts": starts_panel}).items()}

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
        early = range(min(len(self.run.steps) - 1, 10, self.affordable_steps // 20))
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
        if not self.steps:
            return {}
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
