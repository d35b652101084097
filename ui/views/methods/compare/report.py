"""The verdict, the notes, the tables and the facts. The tables fit whatever is not fitted yet."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.analysis.evaluate import spread
from engine.run import Array

from ....scene.sources import SIMULATED
from ...kit.calls import Call
from ...kit.cards import Offer, Verdict, prompt, success, trouble
from ...kit.classifier.report import confusion_table
from ...kit.classifier.truth import known_truth
from ...kit.classifier.verdicts import BEND, LITTLE_USE, guess
from ...kit.numbers import percent
from ...kit.text import Text, say, shown
from ...view import Columns
from .entries import Entry
from .fit import MOST_SAMPLES, CompareView, bayes_test_error, sample_count
from .frames import boundary_text
from .panels import angle_spread, gap_in_folds, percent_or_none

RESAMPLE = Offer("Resample", {"samples": MOST_SAMPLES, "panel": "spread"})


def verdict(view: CompareView) -> Verdict:
    if names := view.run.waiting_for:
        return prompt(t"Fitting {names} to {view.data.used} points…")
    trials = [entry.fitted() for entry in view.run.entries]
    if any(trial.held_out is None for trial in trials):
        return prompt("Measuring the test errors…")
    errors = [trial.test_error for trial in trials if trial.test_error is not None]
    if not errors:
        return trouble("No method here has an answer that can be tested. Add points, or methods.")
    name, guessed = guess(view)
    offers = [] if sample_count(view) else [RESAMPLE]
    if (best := min(errors)) >= LITTLE_USE * (share := guessed / view.data.used):
        poor = (
            t"No method here is of much use: the best test error is {best:%}, "
            t"and always guessing {name} has {share:%}."
        )
        return trouble(say(poor, _without_answer(view)), *offers, *([] if view.data.quadratic else [BEND]))
    return success(say(_range_of(view, best, max(errors)), _without_answer(view)), *offers)


def _range_of(view: CompareView, low: float, high: float) -> Text:
    alike = percent(low) == percent(high)
    if known_truth(view) is None:
        spanned = t"By cross-validation the error runs from {low:%} to {high:%}."
        return t"By cross-validation the error is {low:%}." if alike else spanned
    spanned, bayes = t"On fresh points the error runs from {low:%} to {high:%}.", bayes_test_error(view)
    text = t"On fresh points the error is {low:%}." if alike else spanned
    return say(text, t"On the same points, the Bayes rule's is {bayes:%}.")


def _without_answer(view: CompareView) -> Text | None:
    lacking = [entry for entry in view.run.entries if gap_in_folds(entry) or entry.fitted().model is None]
    names = [entry.contender.name for entry in lacking]
    if not lacking:
        return None
    if len(lacking) == 1:
        return gap_in_folds(lacking[0]) or t"{names} has no answer."
    partly = [entry.fitted().test_error is not None for entry in lacking]
    if all(partly):
        return t"{names} have no answer on some folds."
    return t"{names} have no answer on some or all folds." if any(partly) else t"{names} have no answer."


def notes(view: CompareView) -> list[str]:
    found, samples = [], sample_count(view)
    if view.points.edited and view.points.source.slug in SIMULATED:
        found.append("You edited the points, so the true distribution no longer describes them.")
    if samples < view.values["samples"]:
        found.append(say(t"With this many points, resampling stops at {samples} samples."))
    return found


def method_table(view: CompareView) -> Columns:
    entries = view.run.entries
    return {
        "method": [entry.contender.name for entry in entries],
        "classes": [" against ".join(view.data.names)] * len(entries),
        "outcome": [str(entry.fitted().run.outcome) for entry in entries],
        "boundary": [boundary_text(view, entry, 6, True) for entry in entries],
        "training error": [entry.fitted().training_error for entry in entries],
        "test error": [entry.fitted().test_error for entry in entries],
    }


def _predictions(view: CompareView, entries: list[Entry]) -> dict[str, Array]:
    """Codes for every point of the scene, by the name of each method that has an answer."""
    x, trials = view.data.features(view.points.x), {each.contender.name: each.fitted() for each in entries}
    return {name: trial.model.predict(trial.own_columns(x)) for name, trial in trials.items() if trial.model}


def tables(view: CompareView) -> dict[str, Columns]:
    return {
        say(t"Confusion matrix of {name}"): confusion_table(view.data, codes[view.data.rows])
        for name, codes in _predictions(view, view.run.entries).items()
    }


def point_columns(view: CompareView, step: int) -> Columns:
    names, added = np.array(view.data.names, dtype=object), view.run.entries[:step]
    return {f"predicted by {name}": names[codes] for name, codes in _predictions(view, added).items()}


def calls(view: CompareView) -> dict[str, Call[Any]]:
    return {
        entry.contender.slug: replace(entry.call, plain=entry.contender.degree == 2 and view.data.quadratic)
        for entry in view.run.entries
    }


def facts(view: CompareView) -> dict[str, str]:
    found = {"n": shown(len(view.points))}
    if known := known_truth(view):
        found |= {"bayes_error": percent(known.error), "bayes_test_error": percent(bayes_test_error(view))}
    for entry in view.run.entries:
        slug, trial = entry.contender.slug, entry.trial
        if trial is None:
            continue
        found[f"{slug}_boundary"] = boundary_text(view, entry, 3)
        if trial.training_error is not None:
            found[f"{slug}_errors"] = f"{trial.training_error * view.data.used:.0f}"
            found[f"{slug}_test_error"] = percent_or_none(trial.test_error)
        if trial.errors:
            found[f"{slug}_mean_error"] = percent(spread(trial.errors).mean)
            found[f"{slug}_angle_spread"] = angle_spread(view, entry)
    return found
