"""The EM page's tabs: the likelihood, γ on a line, the lower bound, and other starts."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from engine.analysis.mixture import bound_along, distinct_optima
from engine.methods.mixture import fit_mixture
from engine.plane.geometry import NOTHING
from engine.run import Outcome

from .ink import ACCENT, CLASS_COLOURS, INK, Trace, line, path, through
from .panels import Axis, Chart, Panel, now, series
from .words import Grid, card, num, sub

if TYPE_CHECKING:
    from .mixture import MixtureView

REACH = np.linspace(-0.6, 2.2, 15)
# Each node of the bound costs a pass over every point and component.
COARSE_REACH = np.linspace(-0.5, 2, 6)
FINELY_DRAWN = 100_000


def likelihood_panel(view: MixtureView) -> Panel:
    iterations = [step // 2 for step in view.steps[::2]]
    values = view.run.log_likelihoods
    chart = series("log L", iterations, values[iterations], step_title="Iteration")
    return Panel(
        replace(chart, moving=lambda step: [now(through((step // 2, values[step // 2])))]),
        caption="It never falls. Drag the rings in the plane to start elsewhere.",
    )


def gamma_panel(view: MixtureView) -> Panel:
    grid = np.linspace(*view.span, 90)

    def curves(step: int) -> list[Trace]:
        gamma = view.iterate(max(step - 1, 0) // 2).responsibilities(grid[:, None])
        return [line(path(grid, g), f"γ{sub(j + 1)}(x)", CLASS_COLOURS[j]) for j, g in enumerate(gamma.T)]

    chart = Chart(Axis(view.titles[0], *view.span), Axis("γ", -0.05, 1.05), moving=curves)
    return Panel(chart, caption="Each E step redraws these curves, and colours the points by them.")


def bound_panel(view: MixtureView) -> Panel:
    nodes = REACH if len(view.x) * view.values["k"] <= FINELY_DRAWN else COARSE_REACH

    def curves(step: int) -> list[Trace]:
        t = max(step - 1, 0) // 2
        here, there = view.run.log_likelihoods[t : t + 2]
        likelihood = bound = dot = NOTHING
        # A gain that is lost in rounding has no shape to show.
        if there - here > 1e-13 * abs(here):
            reach, *heights = view.remembered(
                (bound_along, t), lambda: bound_along(view.iterate(t), view.iterate(t + 1), view.x, nodes)
            )
            likelihood, bound = (path(reach, (values - here) / (there - here)) for values in heights)
            dot = bound[:, np.isclose(reach, float(step > 0 and step % 2 == 0))]
        return [line(likelihood, "log L", INK), line(bound, "Q + entropy", ACCENT, 2, "dash"), now(dot)]

    across = Axis("Parameters: old (0) to new (1)", nodes[0], nodes[-1])
    chart = Chart(across, Axis("Gain", -1.0, 1.9), moving=curves)
    return Panel(chart, caption="E lifts the bound until it touches log L. M climbs to its top.")


def starts_panel(view: MixtureView) -> Panel:
    tries = int(np.clip(40_000 // len(view.x), 2, 12))
    budget = min(view.affordable_steps // (2 * tries), 1000)
    runs = (fit_mixture(view.x, view.values["k"], seed=seed, max_steps=budget) for seed in range(tries))
    optima = view.remembered(distinct_optima, lambda: distinct_optima(runs))
    rows = [[f"Optimum {j + 1}", num(value, 7), str(times)] for j, (value, times) in enumerate(optima)]
    if failed := tries - sum(times for _, times in optima):
        rows.append(["Collapsed or unfinished", "", str(failed)])
    settled = view.run.outcome is Outcome.converged
    rows.append(["Your start", num(view.run.log_likelihoods[-1], 7), "" if settled else "no optimum"])
    grid = Grid(["", "log L", "Starts"], rows, marked=len(rows) - 1)
    caption = "EM climbs to the nearest optimum, which need not be the best."
    return Panel(card=card(f"Where {tries} seeded starts end", grid), caption=caption)
