"""Each step adds one method's boundary. The boundaries of its resamples lie behind."""

from engine.plane.geometry import NOTHING, join
from engine.plane.regions import line_between, regions
from engine.run import Array, Outcome

from ...kit.cards import Card, CardTable, card
from ...kit.classifier.boundaries import equation_between, is_linear
from ...kit.classifier.truth import known_truth, true_boundary
from ...kit.memo import per_fit, per_zoom
from ...kit.numbers import equation
from ...kit.text import say
from ...kit.traces import MUTED, Trace, line
from .entries import Entry
from .fit import CompareView

REASONS = {
    Outcome.separable: "separable: no maximum",
    Outcome.quasi_separable: "quasi-separable: no maximum",
    Outcome.not_separable: "not separable",
    Outcome.cycle: "not separable: it cycles",
    Outcome.singular: "a singular matrix",
    Outcome.too_few_points: "too few points",
}
WAITING = "…"
MOST_IN_CARD, LATEST_IN_CARD = 5, 3


def reason(outcome: Outcome) -> str:
    return REASONS.get(outcome, "did not finish")


def is_curved(view: CompareView, entry: Entry) -> bool:
    return view.data.quadratic or entry.contender.degree != 1


@per_zoom
def _boundary(view: CompareView, entry: Entry, resample: int | None) -> Array:
    trial, features = entry.fitted(), view.data.features
    model = trial.model if resample is None else trial.resampled[resample]
    degree = max(entry.contender.degree, features.degree)
    return regions(lambda spots: model.scores(trial.own_columns(features(spots))), view.cut, degree).boundary


def backdrop(view: CompareView) -> list[Trace]:
    fans: list[Trace] = []
    for entry in view.run.entries:
        if total := len(entry.trial.resampled) if entry.trial else 0:
            # As many as can be drawn quickly.
            drawn = min(total, (160 if is_curved(view, entry) else 1800) // view.data.classes**2)
            name = say(t"Resamples ({drawn} drawn)") if drawn < total else "Resamples"
            xy = join(_boundary(view, entry, index) for index in range(drawn))
            # One legend entry serves all the fans.
            fans.append(line(xy, "" if fans else name, entry.pen.colour, 0.6).styled(opacity=0.3))
    return fans + true_boundary(view)


def plane(view: CompareView, step: int) -> list[Trace]:
    def trace(entry: Entry, added: bool) -> Trace:
        name = entry.contender.name
        if entry.trial and entry.trial.model is None:
            return line(NOTHING, say(t"{name} (no answer)"), *entry.pen)
        return line(_boundary(view, entry, None) if added and entry.trial else NOTHING, name, *entry.pen)

    return [trace(entry, index < step).keepable().labelled() for index, entry in enumerate(view.run.entries)]


@per_fit
def boundary_text(view: CompareView, entry: Entry, digits: int, spelt_out: bool = False) -> str:
    """An equation where there is one. That of a conic is too long for a card."""
    trial = entry.fitted()
    if trial.model is None:
        return reason(trial.run.outcome)
    if view.data.classes == 2 and is_linear(trial.model) and (spelt_out or not view.data.quadratic):
        return equation_between(view, trial.model, 0, 1, digits)
    return "curved" if is_curved(view, entry) else "straight pieces"


def step_card(view: CompareView, step: int) -> Card:
    # With many methods only the latest are listed, which leaves room for the table of errors.
    first = max(step - LATEST_IN_CARD, 0) + 1 if len(view.run.entries) > MOST_IN_CARD else 1
    listed = view.run.entries[first - 1 : step]
    rows = [[each.contender.name, boundary_text(view, each, 4) if each.trial else WAITING] for each in listed]
    colours = [entry.pen.colour for entry in listed]
    if (known := known_truth(view)) and known.degree == 1 and view.data.classes == 2:
        rows.append(["Bayes", equation(line_between(known.rule.scores, 0, 1, view.home), view.home)])
        colours.append(MUTED)
    return card(
        t"Boundaries {first} to {step}. All are under “The numbers”" if first > 1 else "Boundaries",
        CardTable([], rows, colours, len(listed) - 1 if 0 < step < view.steps[-1] else None),
        None if step else "Each step adds one method.",
    )
