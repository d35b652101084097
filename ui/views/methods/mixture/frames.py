"""An E step splits the points' colours by γ, and an M step moves the Gaussians."""

from itertools import zip_longest

import numpy as np

from engine.plane.geometry import NOTHING

from ...kit.cards import Card, CardTable, card, formula, symbol
from ...kit.numbers import num, nums, spread_entries
from ...kit.steps import thinned
from ...kit.text import Text, say
from ...kit.traces import CLASS_COLOURS, CLASS_GLYPHS, INK, Marks, Trace, rings, through
from .beats import props
from .fit import MixtureView, iteration_of_shares
from .shapes import CENTRES, SPREADS, components, drawn_spots, shared_out

MOST_COLOURS = 20_000
MOST_ROWS = 4
SLICES = 12  # of a point. So few let the stage reuse its small pictures.
GAMMA, MU, X_I = r"\hat\gamma_{ij}", symbol(r"\hat\mu_j", CENTRES), symbol("x_i", "example")
G_J, SIGMA, VARIANCE = (symbol(tex, SPREADS) for tex in ("g_j", r"\hat\Sigma_j", r"\hat\sigma_j^2"))
E_RULE = rf"{GAMMA} = \hat\pi_j\, {G_J}({X_I}) \big/ \sum_l \hat\pi_l\, g_l({X_I})"
M_RULE = rf"{MU} = \sum {GAMMA} x_i \big/ \sum {GAMMA}, \quad \hat\pi_j = \sum {GAMMA} \big/ N"
COVARIANCE_RULE = rf"{SIGMA} = \sum {GAMMA} (x_i - {MU})(x_i - {MU})^T \big/ \sum {GAMMA}"
VARIANCE_RULE = rf"{VARIANCE} = \sum {GAMMA} (x_i - {MU})^2 \big/ \sum {GAMMA}"


def steps(view: MixtureView) -> list[int]:
    """Each frame carries a colour for every drawn point, so many points get fewer frames."""
    most = int(np.clip(MOST_COLOURS // view.data.used, 7, 22))
    iterations = thinned(len(view.run.steps), most * 3 // 5, most)
    return [half for t in iterations for half in (2 * t - 1, 2 * t) if half >= 0]


def step_name(view: MixtureView, step: int) -> Text:
    iteration, expecting = (step + 1) // 2, step % 2 == 1
    return t"{expecting:M|E} {iteration} / {view.taken}" if step else "Start"


def plane(view: MixtureView, step: int) -> list[Trace]:
    spot = through(drawn_spots(view)[shared_out(view, step // 2)[1].row]) if step % 2 else NOTHING
    example = rings(spot, "Example point", INK, 22).labelled("xᵢ").part("example")
    return [*props(view), *components(view, step // 2), example]


def marks(view: MixtureView, step: int) -> Marks:
    return Marks(shares=np.rint(SLICES * shared_out(view, iteration_of_shares(step))[0].T) if step else None)


def step_card(view: MixtureView, step: int) -> Card:
    if step % 2:
        return _e_card(view, step // 2 + 1)
    iteration = step // 2
    if not iteration:
        return card("The start: a guess", "No point is shared out yet.", _parameters(view, 0))
    spread = formula(COVARIANCE_RULE if view.data.axis is None else VARIANCE_RULE)
    return card(
        t"M step {iteration}: refit each Gaussian to its share",
        formula(M_RULE),
        spread if view.values["k"] < MOST_ROWS else None,
        _parameters(view, iteration),
    )


def _e_card(view: MixtureView, iteration: int) -> Card:
    example, few = shared_out(view, iteration - 1)[1], view.values["k"] <= MOST_ROWS
    terms = zip(example.densities, example.gamma, strict=True)
    rows = [[num(density, 4 if few else 2), num(gamma, 3 if few else 2)] for density, gamma in terms]
    point = int(view.drawn[example.row]) + 1
    return card(
        t"E step {iteration}: share out each point"
        if few
        else t"E step {iteration}: share out point {point}, and the rest",
        formula(E_RULE),
        _by_component([say(t"Point {point}") if few else "", "π̂ⱼgⱼ(xᵢ)", "γ̂ᵢⱼ"], rows),
        "Every point is split by its responsibilities γ̂." if len(rows) < MOST_ROWS else None,
    )


def _parameters(view: MixtureView, iteration: int) -> CardTable:
    mixture, digits, extent = view.iterate(iteration), view.spot_digits, view.extent
    terms = zip(mixture.weights.tolist(), mixture.means, mixture.covariances, strict=True)
    if view.values["k"] > MOST_ROWS:
        return _by_component(
            ["", "π̂", "μ̂"], [[num(pi, 2), nums(mu, digits - 1, extent)] for pi, mu, _ in terms]
        )
    rows = [
        [num(pi, 3), nums(mu, digits, extent), ", ".join(spread_entries(sigma, 3))] for pi, mu, sigma in terms
    ]
    return _by_component(["", "π̂", "μ̂", "σ̂₁², σ̂₁₂, σ̂₂²" if view.data.axis is None else "σ̂²"], rows)


def _by_component(head: list[str], cells: list[list[str]]) -> CardTable:
    """A row for each component, under its shape. Many go in two halves, side by side."""
    rows = [[f"{CLASS_GLYPHS[j]} {j + 1}", *row] for j, row in enumerate(cells)]
    if len(rows) <= MOST_ROWS:
        return CardTable(head, rows, CLASS_COLOURS[: len(rows)])
    half = (len(rows) + 1) // 2
    pairs = zip_longest(rows[:half], rows[half:], fillvalue=[""] * len(head))
    return CardTable(head * 2, [left + right for left, right in pairs])
