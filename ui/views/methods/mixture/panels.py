"""The tabs: the likelihood, γ on a line and by point, the lower bound, and other starts."""

from dataclasses import replace

import numpy as np

from engine.analysis.mixture import bound_along
from engine.analysis.starts import mixture_optima
from engine.plane.geometry import NOTHING
from engine.run import Array, Outcome

from ...kit.cards import Card, CardTable, card
from ...kit.memo import per_fit
from ...kit.numbers import num, nums, sub, vec
from ...kit.panels import Axis, Chart, Panel, now, series
from ...kit.text import Name, say, shown
from ...kit.traces import ACCENT, CLASS_COLOURS, INK, Trace, dots, line, path, through
from ...view import Tab
from .fit import MixtureView, budget, iteration_of_shares
from .shapes import span

# From the old parameters, at 0, to the new ones, at 1. Each node costs a pass over every point and component.
FINE_NODES, COARSE_NODES = np.linspace(-0.6, 2.2, 15), np.linspace(-0.5, 2, 6)
FINELY_DRAWN = 100_000
TABLE_TAB = "responsibilities"
MOST_LISTED = 600  # responsibilities, which every frame carries as text


def _likelihood(view: MixtureView) -> Panel:
    iterations, values = [step // 2 for step in view.steps[::2]], view.run.log_likelihoods
    chart = series("log L", iterations, values[iterations], step_title="Iteration", steps_each=2)
    return Panel(
        replace(chart, moving=lambda step: [now(through((step // 2, values[step // 2])))]),
        caption="It never falls. Drag the rings in the plane to start elsewhere.",
    )


def _gamma(view: MixtureView) -> Panel:
    grid, column = np.linspace(*span(view), 90), Name(view.points.columns[view.data.axis or 0])

    def curves(step: int) -> list[Trace]:
        gamma = view.iterate(iteration_of_shares(step)).responsibilities(grid[:, None])
        return [line(path(grid, g), f"γ̂{sub(j + 1)}(x)", CLASS_COLOURS[j]) for j, g in enumerate(gamma.T)]

    chart = Chart(Axis(shown(column), *span(view)), Axis("Responsibility γ̂", -0.05, 1.05), moving=curves)
    return Panel(chart, caption="Each E step redraws these curves, and colours the points by them.")


def _listed(view: MixtureView) -> Array:
    """The first points, as many as the table of responsibilities can hold."""
    return view.data.x[: MOST_LISTED // view.values["k"]]


def _responsibilities(view: MixtureView, step: int) -> Array:
    return np.asarray(view.iterate(iteration_of_shares(step)).responsibilities(_listed(view)))


def responsibility_card(view: MixtureView, step: int) -> Card | None:
    """While its tab is open, the table takes the place of the step's card, since it changes with the step."""
    if view.values["panel"] != TABLE_TAB:
        return None
    if not step:
        return card("No γ̂ᵢ yet", "The first E step computes them.")
    gamma, iteration = _responsibilities(view, step), iteration_of_shares(step) + 1
    write = nums if view.data.on_line else vec
    rows = [
        [shown(number), write(spot, view.spot_digits), *(f"{each:.3f}" for each in shares)]
        for number, (spot, shares) in enumerate(zip(_listed(view), gamma.tolist(), strict=True), 1)
    ]
    head = ["i", "xᵢ", *(f"γ̂ᵢ{sub(j + 1)}" for j in range(view.values["k"]))]
    colours = [CLASS_COLOURS[j] for j in gamma.argmax(axis=1)]
    listed, used = len(rows), view.data.used
    return card(
        t"Responsibilities from E step {iteration}: all {used:point|points}"
        if listed == used
        else t"Responsibilities from E step {iteration}: the first {listed} of {used} points",
        CardTable(head, rows, colours),
    )


def _every_gamma(view: MixtureView) -> Panel:
    along, column = _listed(view)[:, 0], Name(view.points.columns[view.data.axis or 0])

    def spots(step: int) -> list[Trace]:
        return [
            dots(path(along, gamma) if step else NOTHING, f"γ̂ᵢ{sub(j + 1)}", CLASS_COLOURS[j], 5, rim=0)
            for j, gamma in enumerate(_responsibilities(view, step).T)
        ]

    chart = Chart(Axis.holding(shown(column), along), Axis("γ̂ᵢ", -0.05, 1.05), moving=spots)
    return Panel(chart, caption="The rows of the table above. Export, under “Share”, has every point.")


def _nodes(view: MixtureView) -> Array:
    return FINE_NODES if view.data.used * view.values["k"] <= FINELY_DRAWN else COARSE_NODES


@per_fit
def _gains(view: MixtureView, t: int) -> tuple[Array, Array]:
    """log L and its bound between two iterates, as shares of the gain from one to the other."""
    here, there = view.run.log_likelihoods[t : t + 2]
    if there - here <= 1e-13 * abs(here):  # lost in rounding, it has no shape to show
        return NOTHING, NOTHING
    nodes, likelihood, bound = bound_along(view.iterate(t), view.iterate(t + 1), view.data.x, _nodes(view))
    return path(nodes, (likelihood - here) / (there - here)), path(nodes, (bound - here) / (there - here))


def _bound(view: MixtureView) -> Panel:
    def curves(step: int) -> list[Trace]:
        likelihood, bound = _gains(view, iteration_of_shares(step))
        dot = bound[:, np.isclose(bound[0], float(step > 0 and step % 2 == 0))]
        return [line(likelihood, "log L", INK), line(bound, "Q + entropy", ACCENT, 2, "dash"), now(dot)]

    across = Axis("Parameters: old (0) to new (1)", _nodes(view)[0], _nodes(view)[-1])
    chart = Chart(across, Axis("Gain ÷ gain in log L", -1.0, 1.9), moving=curves)
    return Panel(chart, caption="E lifts the bound until it touches log L. M climbs to its top.")


@per_fit
def _optima(view: MixtureView, tries: int) -> list[tuple[float, int]]:
    steps = min(budget(view).affordable // (2 * tries), 1000)
    return mixture_optima(view.data.x, view.values["k"], tries, steps)


def _starts(view: MixtureView) -> Panel:
    tries = int(np.clip(40_000 // view.data.used, 2, 12))
    optima = _optima(view, tries)
    rows = [
        [say(t"Optimum {rank}"), num(value, 7), str(times)] for rank, (value, times) in enumerate(optima, 1)
    ]
    if failed := tries - sum(times for _, times in optima):
        rows.append(["Collapsed or unfinished", "", str(failed)])
    settled = view.run.outcome is Outcome.converged
    rows.append(["Your start", num(view.run.log_likelihoods[-1], 7), "" if settled else "no optimum"])
    table = CardTable(["", "log L", "Starts"], rows, marked=len(rows) - 1)
    caption = "EM climbs to the nearest optimum, which need not be the best."
    return Panel(card=card(t"Where {tries} seeded starts end", table), caption=caption)


TABS = (
    Tab("likelihood", "log L", _likelihood),
    Tab("gamma", "γ(x)", _gamma, lambda view: view.data.on_line),
    Tab(TABLE_TAB, "All γ̂ᵢ", _every_gamma, needs_server=True),
    Tab("bound", "Lower bound", _bound, lambda view: view.taken > 0),
    Tab("starts", "Starts", _starts),
)
