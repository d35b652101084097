"""The tabs: mistakes and D by update, Novikoff's bound, and other starts."""

from engine.analysis.best_scale import best_scale_risk
from engine.analysis.lines import risk_of_line
from engine.analysis.starts import End, perceptron_ends
from engine.methods.losses import Loss
from engine.numerics.budget import affordable_steps, perceptron_cost
from engine.plane.geometry import join
from engine.run import Array, Outcome

from ...kit.cards import CardTable, card, formula
from ...kit.classifier.iterative import OFF_SCREEN, charted, start_handles
from ...kit.classifier.own_line import Score, own_tab
from ...kit.classifier.plane import curve_of
from ...kit.classifier.probe import probe_tab, sign_of_f
from ...kit.memo import per_fit
from ...kit.numbers import num
from ...kit.panels import Panel, jagged_series
from ...kit.text import say, shown
from ...kit.traces import MUTED, line
from ...view import Tab
from .fit import START, PerceptronView, mistakes_and_loss, novikoff

SEPARATES = {Outcome.converged: "yes", Outcome.step_limit: "not yet"}


def _mistakes(view: PerceptronView) -> Panel:
    chart = jagged_series("Mistakes", charted(view), mistakes_and_loss(view)[0], "Update")
    return Panel(chart, caption="Fixing one mistake can make new ones.")


def _loss(view: PerceptronView) -> Panel:
    chart = jagged_series("D", charted(view), mistakes_and_loss(view)[1], "Update")
    return Panel(chart, caption="The perceptron criterion D = −Σ yᵢf(xᵢ), summed over the mistakes.")


def _bound(view: PerceptronView) -> Panel:
    if (known := novikoff(view)) is None:
        return Panel(card=card("Novikoff's bound", "It holds for separable classes only, and these are not."))
    reach = "N R^2" if view.values["batch"] else "R^2"
    from_start = rf"\|w - \rho {reach} w^*\|^2 / (\rho^2 {reach})"
    most = from_start if view.run.coefs[0].any() else rf"{reach}\,\|w^*\|^2"
    return Panel(
        card=card(
            "Novikoff's bound",
            formula(r"R = \max \|(1, x_i)\| = @0", num(known.radius)),
            formula(r"\|w^*\| = @0", num(known.norm)),
            formula(rf"\text{{updates}} \le {most} = @0", num(known.bound)),
            t"This run has taken {view.taken}. "
            t"Here w* = (β₀, β) is the maximal margin's solution, which grows as the gap narrows.",
        )
    )


@per_fit
def _other_ends(view: PerceptronView) -> list[End]:
    count = 5 if view.data.used <= 20_000 else 2
    cost = perceptron_cost(view.data.used, view.data.columns, view.values["batch"])
    steps = min(affordable_steps(cost) // (2 * count), 50_000 if view.run.separable else 2000)
    return perceptron_ends(view.data.x, view.data.y, count, **view.call.keywords | {"max_steps": steps})


def _starts(view: PerceptronView) -> Panel:
    rows = [
        [
            "Your start" if number == 1 else say(t"Start {number}"),
            shown(updates),
            SEPARATES.get(outcome, "no"),
        ]
        for number, (_, updates, outcome) in enumerate([End.of(view.run), *_other_ends(view)], 1)
    ]
    ends = join(curve_of(view, end.coef) for end in _other_ends(view))
    handles = start_handles(view, START, view.run.coefs[0], 1.0)
    return Panel(
        card=card("Each start ends on another line", CardTable(["", "Updates", "Separates"], rows, marked=0)),
        caption="Drag the green line in the plane to set your start." if handles else OFF_SCREEN,
        plane=[line(ends, "From other starts", MUTED, 1.2)],
        handles=handles,
    )


def objective(view: PerceptronView, coef: Array) -> Score:
    x, y, loss = view.data.x, view.data.y, Loss.perceptron
    return Score("Loss D", risk_of_line(loss, coef, x, y), best_scale_risk(loss, view.model.coef, x, y))


TABS = (
    Tab("mistakes", "Mistakes", _mistakes),
    own_tab(objective, "D is taken at ‖β‖ = 1, since a line does not fix its scale."),
    Tab("starts", "Starts", _starts),
    Tab("criterion", "Loss D", _loss),
    Tab("bound", "Bound", _bound),
    probe_tab(sign_of_f),
)
