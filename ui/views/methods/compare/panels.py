"""The tabs: errors, their spread over resamples, and LDA beside logistic regression."""

from collections.abc import Callable

import numpy as np

from engine.analysis.comparison import Trial
from engine.analysis.evaluate import error_rate, sampling_error, spread
from engine.analysis.log_odds import boundary_turn

from ...kit.cards import CardTable, card
from ...kit.classifier.boundaries import odds_of
from ...kit.classifier.truth import TEST_POINTS, known_truth
from ...kit.numbers import num, percent
from ...kit.panels import Axis, Chart, Panel
from ...kit.text import say
from ...kit.traces import dots, line, path
from ...view import Tab
from .entries import Entry
from .fit import CompareView, bayes_test_error, sample_count, samples_done
from .frames import WAITING, is_curved, reason

MOST_CHARTED = 4
NONE = "–"


def percent_or_none(share: float | None) -> str:
    return NONE if share is None else percent(share)


def _by_method(view: CompareView, head: list[str], cells: Callable[[Entry, Trial], list[str]]) -> CardTable:
    rows = [
        [entry.contender.name, *(cells(entry, entry.trial) if entry.trial else [WAITING] * len(head))]
        for entry in view.run.entries
    ]
    return CardTable(["", *head], rows, [entry.pen.colour for entry in view.run.entries])


def gap_in_folds(entry: Entry) -> str | None:
    """On how many folds of the cross-validation it has no answer, and why."""
    if not (entry.trial and (held_out := entry.trial.held_out) and held_out.unanswered):
        return None
    reasons = list(map(reason, entry.trial.fold_failures))
    if len(reasons) < held_out.unanswered:
        reasons.append("a class is left with no points")
    name, causes = entry.contender.name, "; ".join(dict.fromkeys(reasons))
    return say(t"{name} has no answer on {held_out.unanswered} of {held_out.folds} folds ({causes}).")


def _error_cells(entry: Entry, trial: Trial) -> list[str]:
    training = percent_or_none(trial.training_error)
    if trial.held_out is None:
        return [training, WAITING]
    error, folds, unanswered = trial.held_out
    if 0 < (answered := folds - unanswered) < folds:
        return [training, say(t"{error:%} ({answered} of {folds} folds)")]
    return [training, percent_or_none(error)]


def _errors(view: CompareView) -> Panel:
    table = _by_method(view, ["Training", "Test"], _error_cells)
    if (known := known_truth(view)) is None:
        caption = "Test: 5-fold cross-validation, stratified and seeded."
        return Panel(card=card("Errors", table, *map(gap_in_folds, view.run.entries)), caption=caption)
    training, noise = (
        error_rate(known.rule, view.data.raw, view.data.y),
        sampling_error(known.error, TEST_POINTS),
    )
    bayes = ["Bayes rule", percent(training), percent(bayes_test_error(view))]
    caption = say(
        t"Test: the same {TEST_POINTS} fresh points for every row. The true Bayes error is {known.error:%}, "
        t"and its test error has a standard error of {noise:%}."
    )
    return Panel(card=card("Errors", table._replace(rows=[*table.rows, bayes])), caption=caption)


def angle_spread(view: CompareView, entry: Entry) -> str:
    models = entry.fitted().resampled
    if is_curved(view, entry) or view.data.classes > 2 or len(models) < 2:
        return NONE
    # In unlike units every line is nearly parallel to one axis, however much it turns in the picture.
    return f"{boundary_turn(models, view.home, (1, 1) if view.equal_scale else view.points.frame.size):.1f}°"


def _spread(view: CompareView) -> Panel:
    known, total = known_truth(view) is not None, sample_count(view)
    if not total:
        advice = t"Press Resample to fit every method again on {known:bootstrap|new} samples."
        return Panel(card=card("Standard errors, by resampling", advice))

    def cells(entry: Entry, trial: Trial) -> list[str]:
        errors = spread(trial.errors) if trial.errors else None
        error = f"{percent(errors.mean)} ± {num(100 * errors.deviation, 2)}" if errors else NONE
        return [error, angle_spread(view, entry), str(trial.unanswered)]

    done = samples_done(view.run.entries[-1].trial)
    title = (
        t"Over {done} {known:bootstrap|new} samples"
        if done == total
        else t"Over {done} of {total} {known:bootstrap|new} samples so far"
    )
    chart = _strips(view) if len(view.run.entries) <= MOST_CHARTED else None
    caption = say(
        "± is the standard error of one fit.",
        None if view.equal_scale else "Angles are measured with both axes scaled to the same length.",
    )
    return Panel(chart, card(title, _by_method(view, ["Error", "Angle ±", "No answer"], cells)), caption)


def _strips(view: CompareView) -> Chart:
    """A row for each method, in the table's order: a dot for each sample's error, and a bar at their mean."""
    traces, gap = [], 1 / (len(view.run.entries) + 1)
    for row, entry in enumerate(view.run.entries, 1):
        if entry.trial and entry.trial.errors:
            errors, level, colour = 100 * np.array(entry.trial.errors), 1 - row * gap, entry.pen.colour
            strip = path(errors, level + gap * np.linspace(-0.25, 0.25, len(errors)))
            bar = path([spread(errors).mean] * 2, [level - 0.42 * gap, level + 0.42 * gap])
            traces += [dots(strip, "", colour, 5, rim=0).styled(opacity=0.5), line(bar, "", colour, 3)]
    known = known_truth(view) is not None
    title = say(t"{known:Out-of-bag|Test} error: samples and mean (%)")
    across = Axis.holding(title, [], *(trace.xy[0] for trace in traces))
    # The heights mean nothing. An axis of whole numbers that lies between 0 and 1 has no ticks.
    return Chart(across, Axis("", 0.4 * gap, 1 - 0.4 * gap, whole=True), traces)


def _coefficients(view: CompareView) -> Panel:
    data, trials = view.data, {entry.contender.slug: entry.trial for entry in view.run.entries}

    def column(trial: Trial | None) -> list[str]:
        if trial is None or trial.model is None:
            return [NONE if trial else WAITING] * len(data.terms)
        return list(map(num, data.tidy(odds_of(view, trial.model, 0, data.classes - 1))))

    rows = list(zip(data.terms, column(trials["lda"]), column(trials["logistic"]), strict=True))
    first, *_, last = data.names
    return Panel(
        card=card(t"Log-odds of {first} against {last}", CardTable(["", "LDA's α̂", "Logistic β̂"], rows)),
        caption="The same linear form. LDA gets it from Gaussians, and logistic regression fits it directly.",
    )


TABS = (
    Tab("errors", "Errors", _errors),
    Tab("spread", "Resamples", _spread),
    Tab(
        "coefficients",
        "α and β",
        _coefficients,
        lambda view: {"lda", "logistic"} <= {*view.values["methods"]},
    ),
)
