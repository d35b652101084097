"""The Compare page's tabs: errors, their spread over resamples, and LDA beside logistic regression."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from engine.analysis.evaluate import error_rate, sampling_error, spread

from .ink import dots, line, path
from .labelled import TEST_POINTS
from .panels import Axis, Chart, Panel
from .words import Grid, card, num, percent

if TYPE_CHECKING:
    from .compare import CompareView, Entry

MOST_CHARTED = 4


def percent_or_dash(share: float | None) -> str:
    return "–" if share is None else percent(share)


def _by_method(view: CompareView, head: list[str], cells: Callable[[Entry], list[str]]) -> Grid:
    rows = [[entry.contender.name, *cells(entry)] for entry in view.entries]
    return Grid(["", *head], rows, [entry.pen[0] for entry in view.entries])


def _error_cells(entry: Entry) -> list[str]:
    held_out = entry.held_out
    test = "…" if held_out is None else percent_or_dash(held_out.error)
    if held_out and 0 < held_out.unanswered < held_out.folds:
        test += f" ({held_out.folds - held_out.unanswered} of {held_out.folds} folds)"
    return [percent_or_dash(entry.training_error), test]


def errors_panel(view: CompareView) -> Panel:
    grid = _by_method(view, ["Training", "Test"], _error_cells)
    if view.truth is None:
        caption = "Test: 5-fold cross-validation, stratified and seeded."
        gaps = [entry.gap_in_folds for entry in view.entries]
        return Panel(card=card("Errors", grid, *gaps), caption=caption)
    exact = view.truth.error
    bayes = [
        "Bayes rule",
        percent(error_rate(view.truth.rule, view.raw, view.y)),
        percent(view.bayes_test_error),
    ]
    return Panel(
        card=card("Errors", replace(grid, rows=[*grid.rows, bayes])),
        caption=f"Test: the same {TEST_POINTS:,} fresh points for every row. Their luck moves each figure by "
        f"about {percent(sampling_error(exact, TEST_POINTS))}: on endless points the Bayes rule's "
        f"would be {percent(exact)}.",
    )


def spread_panel(view: CompareView) -> Panel:
    kind = "bootstrap samples" if view.truth is None else "new samples"
    if not view.samples:
        return Panel(card=card("How much is luck?", f"Press Resample to fit every method again on {kind}."))

    def cells(entry: Entry) -> list[str]:
        errors = spread(entry.errors) if entry.errors else None
        error = f"{percent(errors.mean)} ± {num(100 * errors.deviation, 2)}" if errors else "–"
        return [error, view.angle_spread(entry), str(entry.unanswered)]

    done = len(view.entries[-1].resampled) + view.entries[-1].unanswered
    title = f"Over {done} {kind}" if done == view.samples else f"Over {done} of {view.samples} {kind} so far"
    chart = _strips(view) if len(view.entries) <= MOST_CHARTED else None
    caption = "" if view.equal_scale else "Angles are measured with both axes scaled to the same length."
    return Panel(chart, card(title, _by_method(view, ["Error", "Angle ±", "No answer"], cells)), caption)


def _strips(view: CompareView) -> Chart:
    """A row for each method, in the table's order: a dot for each sample's error, and a bar at their mean."""
    traces, gap = [], 1 / (len(view.entries) + 1)
    for row, entry in enumerate(view.entries, 1):
        if entry.errors:
            errors, level, colour = 100 * np.array(entry.errors), 1 - row * gap, entry.pen[0]
            strip = dots(path(errors, level + gap * np.linspace(-0.25, 0.25, len(errors))), "", colour, 5)
            strip.style["marker"]["line"] = {"width": 0}
            bar = path([100 * spread(entry.errors).mean] * 2, [level - 0.42 * gap, level + 0.42 * gap])
            traces += [strip.faded(0.5), line(bar, "", colour, 3)]
    title = "Out-of-bag error" if view.truth is None else "Test error"
    across = Axis.holding(f"{title}: samples and mean (%)", [], *(trace.xy[0] for trace in traces))
    # The heights mean nothing. An axis of whole numbers that lies between 0 and 1 has no ticks.
    return Chart(across, Axis("", 0.4 * gap, 1 - 0.4 * gap, whole=True), traces)


def coefficients_panel(view: CompareView) -> Panel:
    by_slug = {entry.contender.slug: entry for entry in view.entries}
    lda, logistic = (view.log_odds(by_slug[slug]) for slug in ("lda", "logistic"))
    rows = [
        [name, *("–" if coef is None else num(view.tidy(coef)[j]) for coef in (lda, logistic))]
        for j, name in enumerate(view.coefficient_names())
    ]
    title = f"Log-odds of {view.names[0]} against {view.names[-1]}"
    caption = "The same linear form. LDA gets it from Gaussians, and logistic regression fits it directly."
    return Panel(card=card(title, Grid(["", "LDA's α", "Logistic β"], rows)), caption=caption)
