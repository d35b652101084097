"""An E step recolours the points by γ, and an M step moves the Gaussians."""

from itertools import zip_longest

import numpy as np

from engine.analysis.mixture import Doubtful, share_out
from engine.plane.geometry import NOTHING
from engine.run import Array

from ...kit.cards import Card, CardTable, card, formula
from ...kit.memo import per_fit
from ...kit.numbers import num, nums, spread_entries
from ...kit.steps import thinned
from ...kit.text import Text, say
from ...kit.traces import CLASS_COLOURS, CLASS_GLYPHS, INK, Marks, Trace, rings, through
from .fit import MixtureView, iteration_of_shares
from .shapes import components

MOST_COLOURS = 20_000
MOST_ROWS = 4
E_RULE = r"\gamma_{ij} = \pi_j\, g_j(x_i) \big/ \sum_l \pi_l\, g_l(x_i)"
M_RULE = r"\mu_j = \sum \gamma_{ij} x_i \big/ \sum \gamma_{ij}, \quad \pi_j = \sum \gamma_{ij} \big/ N"
COVARIANCE_RULE = r"\Sigma_j = \sum \gamma_{ij} (x_i - \mu_j)(x_i - \mu_j)^T \big/ \sum \gamma_{ij}"
VARIANCE_RULE = r"\sigma_j^2 = \sum \gamma_{ij} (x_i - \mu_j)^2 \big/ \sum \gamma_{ij}"
PALETTE = np.array([list(bytes.fromhex(colour[1:])) for colour in CLASS_COLOURS], dtype=float)


def steps(view: MixtureView) -> list[int]:
    """Each frame carries a colour for every drawn point, so many points get fewer frames."""
    most = int(np.clip(MOST_COLOURS // view.data.used, 7, 22))
    iterations = thinned(len(view.run.steps), most * 3 // 5, most)
    return [half for t in iterations for half in (2 * t - 1, 2 * t) if half >= 0]


def step_name(view: MixtureView, step: int) -> Text:
    iteration, expecting = (step + 1) // 2, step % 2 == 1
    return t"{expecting:M|E} {iteration} / {view.taken}" if step else "Start"


@per_fit
def _shared_out(view: MixtureView, iteration: int) -> tuple[Array, Doubtful]:
    """The drawn points' colours by an iterate's γ, and the point whose component is least clear."""
    gamma, (example,) = share_out([view.iterate(iteration)], view.data.x[view.drawn])
    return _blended(gamma[:, 0]), example


def _blended(gamma: Array) -> Array:
    """(n, 4) from γ, (k, n): the components' colours mixed by γ, and the shape of the largest."""
    # Steps of 1/16 look smooth, and let the stage reuse its small pictures.
    shares = np.rint(16 * gamma)
    colours = PALETTE[: len(gamma)].T @ shares / shares.sum(axis=0)
    return np.vstack([colours, gamma.argmax(axis=0)]).T.astype(np.uint8)


def plane(view: MixtureView, step: int) -> list[Trace]:
    example = NOTHING
    if step % 2:
        spot = view.data.x[view.drawn[_shared_out(view, step // 2)[1].row]]
        example = through(spot if view.data.axis is None else (spot[0], view.home.bottom / 2))
    return [*components(view, step // 2), rings(example, "Example point", INK, 22)]


def marks(view: MixtureView, step: int) -> Marks:
    return Marks(paint=_shared_out(view, iteration_of_shares(step))[0] if step else None)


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
    example, few = _shared_out(view, iteration - 1)[1], view.values["k"] <= MOST_ROWS
    terms = zip(example.densities, example.gamma, strict=True)
    rows = [[num(density, 4 if few else 2), num(gamma, 3 if few else 2)] for density, gamma in terms]
    point = int(view.drawn[example.row]) + 1
    return card(
        t"E step {iteration}: share out each point"
        if few
        else t"E step {iteration}: share out point {point}, and the rest",
        formula(E_RULE),
        _by_component([say(t"Point {point}") if few else "", "πⱼgⱼ(xᵢ)", "γᵢⱼ"], rows),
        "Every point takes the colours in its own shares γ." if len(rows) < MOST_ROWS else None,
    )


def _parameters(view: MixtureView, iteration: int) -> CardTable:
    mixture, digits, extent = view.iterate(iteration), view.spot_digits, view.extent
    terms = zip(mixture.weights.tolist(), mixture.means, mixture.covariances, strict=True)
    if view.values["k"] > MOST_ROWS:
        return _by_component(
            ["", "π", "μ"], [[num(pi, 2), nums(mu, digits - 1, extent)] for pi, mu, _ in terms]
        )
    rows = [
        [num(pi, 3), nums(mu, digits, extent), ", ".join(spread_entries(sigma, 3))] for pi, mu, sigma in terms
    ]
    return _by_component(["", "π", "μ", "σ₁², σ₁₂, σ₂²" if view.data.axis is None else "σ²"], rows)


def _by_component(head: list[str], cells: list[list[str]]) -> CardTable:
    """A row for each component, under its shape. Many go in two halves, side by side."""
    rows = [[f"{CLASS_GLYPHS[j]} {j + 1}", *row] for j, row in enumerate(cells)]
    if len(rows) <= MOST_ROWS:
        return CardTable(head, rows, CLASS_COLOURS[: len(rows)])
    half = (len(rows) + 1) // 2
    pairs = zip_longest(rows[:half], rows[half:], fillvalue=[""] * len(head))
    return CardTable(head * 2, [left + right for left, right in pairs])
