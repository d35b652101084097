"""Several classifiers on the same points. Each step of the player adds one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from engine.analysis.comparison import Dataset, Trial, bootstrap
from engine.analysis.evaluate import FOLDS, angle_deviation, error_rate, spread
from engine.classifier import Classifier
from engine.plane.geometry import NOTHING, join
from engine.plane.regions import Scores, line_between, regions
from engine.run import Array, Outcome, Run
from engine.simulate import SIMULATORS, simulate

from ..scene.sources import LARGEST_SEED, dials_of
from .compare_options import CONTENDERS, MOST_SAMPLES, OPTIONS
from .compare_panels import coefficients_panel, errors_panel, percent_or_dash, spread_panel
from .ink import ACCENT, ALERT, GOOD, INK, MUTED, Trace, line
from .labelled import LabelledView
from .panels import Panel
from .view import Call, Contender, Table, panel_option, per_fit, per_view
from .words import Card, Grid, Offer, Verdict, card, equation, listed, percent, prompt, success, trouble

type Pen = tuple[str, float, str]
# Lines often coincide, so each lets the ones under it show through.
PENS: list[Pen] = [(INK, 2.5, "solid"), (ALERT, 4, "dash"), (GOOD, 3, "dashdot"), (ACCENT, 4, "dot")]
PENS += [(ACCENT, 2, "solid"), (ALERT, 2, "solid"), (GOOD, 2, "solid"), (INK, 4, "dot")]
REASONS = {
    Outcome.separable: "separable: no maximum",
    Outcome.quasi_separable: "partly separable: no maximum",
    Outcome.not_separable: "overlap: none separates",
    Outcome.cycle: "overlap: it cycles",
    Outcome.singular: "a singular matrix",
    Outcome.too_few_points: "too few points",
}
MOST_IN_CARD, LATEST_IN_CARD = 5, 3
UNFINISHED = "did not finish"
MOST_RESAMPLED_POINTS = 4_000_000


def _pens_for(slugs: Sequence[str]) -> dict[str, Pen]:
    """Each method's own pen, in a spare colour if an earlier method has that one."""
    own = dict(zip(CONTENDERS, cycle(PENS)))
    spare = [colour for colour in (INK, ALERT, GOOD, ACCENT) if all(own[slug][0] != colour for slug in slugs)]
    pens: dict[str, Pen] = {}
    for slug in slugs:
        colour, width, dash = own[slug]
        taken = any(pen[0] == colour for pen in pens.values())
        pens[slug] = spare.pop(0) if taken and spare else colour, width, dash
    return pens


class Entry(Trial):
    """A contender's results, and the pen that draws them."""

    def __init__(self, contender: Contender, pen: Pen, data: Dataset) -> None:
        # A method that is quadratic by itself takes the plain columns.
        super().__init__(contender.call, data, 2 if contender.degree == 2 else None)
        self.contender, self.pen = contender, pen

    @property
    def gap_in_folds(self) -> str:
        """On how many folds of the cross-validation it has no answer, and why. Empty if on none."""
        if not (self.held_out and self.held_out.unanswered):
            return ""
        causes = [REASONS.get(outcome, UNFINISHED) for outcome in self.fold_failures]
        causes += ["a class is left with no points"] * (len(causes) < self.held_out.unanswered)
        folds = f"{self.held_out.unanswered} of {self.held_out.folds} folds"
        return f"{self.contender.name} has no answer on {folds} ({'; '.join(dict.fromkeys(causes))})."


class CompareView(LabelledView[Run[Any]]):
    DATA = "blobs"
    STEP_TABLE = "Methods"
    OPTIONS = OPTIONS
    PANEL = panel_option(errors="Errors", spread="Resamples", coefficients="α and β")

    @property
    def two_class(self) -> bool:
        return any(CONTENDERS[slug].two_class for slug in self.values["methods"])

    @per_fit
    def entries(self) -> list[Entry]:
        pens = _pens_for(self.values["methods"])
        return [Entry(CONTENDERS[slug], pen, Dataset(self.x, self.y)) for slug, pen in pens.items()]

    @property
    def samples(self) -> int:
        return int(min(self.values["samples"], MOST_RESAMPLED_POINTS // self.used))

    def call(self) -> Call[Run[Any]]:
        return self.entries[0].contender.call

    def calls(self) -> Mapping[str, Call[Any]]:
        picked = (entry.contender for entry in self.entries)
        return {each.slug: replace(each.call, plain=each.degree == 2 and self.quadratic) for each in picked}

    @property
    def outcome(self) -> str:
        if self.blocked:
            return super().outcome
        return "converged" if any(entry.model for entry in self.entries) else str(self.entries[0].run.outcome)

    def obstacle(self) -> Verdict | None:
        unpicked = None if self.values["methods"] else prompt("Pick methods in the sidebar.")
        return super().obstacle() or unpicked

    def frame_steps(self) -> list[int]:
        return list(range(len(self.entries) + 1))

    def slow_work(self) -> Iterator[float]:
        tests = 1 if self.truth else min(FOLDS, self.used)
        total = len(self.entries) * (tests + self.samples)
        for done, _ in enumerate(self._jobs(), 1):
            if done < total:
                yield done / total

    def work_done(self) -> object:
        entries = [] if self.blocked else self.entries
        return [(entry.held_out, len(entry.resampled), entry.unanswered) for entry in entries]

    def _jobs(self) -> Iterator[None]:
        for entry in self.entries:
            if self.truth is None:
                yield from entry.cross_validate()
            else:
                entry.test(self.test_set)
                yield
        for index in range(self.samples):
            training, test = self._sample(index)
            for entry in self.entries:
                entry.resample(training, test)
                yield

    def _sample(self, index: int) -> tuple[Dataset, Dataset]:
        """Points to fit on, and points to test on."""
        if self.truth is None:
            return bootstrap(Dataset(self.x, self.y), index)
        source = self.points.source
        seed = (MOST_SAMPLES * source.settings["seed"] + index) % LARGEST_SEED + LARGEST_SEED + 1
        x, y = simulate(source.slug, len(self.points), seed, **dials_of(source))
        return Dataset(self.features(x), y), self.test_set

    @per_fit
    def bayes_test_error(self) -> float:
        """On the methods' own test points, so that it shares their luck."""
        assert self.truth is not None
        return error_rate(self.truth.rule, self.test_set.x[:, :2], self.test_set.y)

    def verdict(self) -> Verdict:
        if any(entry.held_out is None for entry in self.entries):
            return prompt("Measuring the test errors…")
        errors = [entry.test_error for entry in self.entries if entry.test_error is not None]
        if not errors:
            return trouble("No method here has an answer that can be tested. Add points, or methods.")
        low, high = percent(min(errors)), percent(max(errors))
        span = f"is {low}" if low == high else f"runs from {low} to {high}"
        text = f"By cross-validation the error {span}."
        if self.truth:
            bayes = percent(self.bayes_test_error)
            text = f"On fresh points the error {span}. On the same points, the Bayes rule's is {bayes}."
        lacking = [entry for entry in self.entries if entry.gap_in_folds or entry.model is None]
        if len(lacking) == 1:
            text += " " + (lacking[0].gap_in_folds or f"{lacking[0].contender.name} has no answer.")
        elif lacking:
            names = listed([entry.contender.name for entry in lacking])
            partly = [entry.test_error is not None for entry in lacking]
            where = f" on some{' or all' * (not all(partly))} folds" if any(partly) else ""
            text += f" {names} have no answer{where}."
        offers = [] if self.samples else [Offer("Resample", {"samples": MOST_SAMPLES, "panel": "spread"})]
        return success(text, *offers)

    def notes(self) -> list[str]:
        notes = super().notes()
        if self.points.edited and self.points.source.slug in SIMULATORS:
            notes.append("You edited the points, so the true distribution no longer describes them.")
        if self.samples < self.values["samples"]:
            notes.append(f"With this many points, resampling stops at {self.samples} samples.")
        return notes

    def _scores(self, entry: Entry, model: Classifier) -> Scores:
        return lambda spots: model.scores(entry.own_columns(self.features(spots)))

    def _degree(self, entry: Entry) -> int:
        return max(entry.contender.degree, self.features.degree)

    def _boundary(self, entry: Entry, model: Classifier) -> Array:
        return regions(self._scores(entry, model), self.cut, self._degree(entry)).boundary

    def _fan(self, entry: Entry) -> list[Array]:
        """The resamples' boundaries: as many as can be drawn quickly, and each cut only once."""
        most = (160 if self._degree(entry) == 2 else 1800) // len(self.groups) ** 2
        cut, fan = self.memo.get(entry, (None, []))
        fan = fan if cut == self.cut else []
        fan += [self._boundary(entry, model) for model in entry.resampled[len(fan) : most]]
        self.memo[entry] = self.cut, fan
        return fan

    def backdrop(self) -> list[Trace]:
        traces: list[Trace] = []
        for entry in self.entries:
            if fan := self._fan(entry):
                # One legend entry serves all the fans.
                name = (
                    "" if traces else "Resamples" + f" ({len(fan)} drawn)" * (len(fan) < len(entry.resampled))
                )
                traces.append(line(join(fan), name, entry.pen[0], 0.6).faded(0.3))
        return traces + self.true_boundary()

    @per_view
    def boundaries(self) -> list[Array]:
        return [self._boundary(entry, entry.model) if entry.model else NOTHING for entry in self.entries]

    def plane(self, step: int) -> list[Trace]:
        return [
            line(
                self.boundaries[index] if index < step else NOTHING,
                entry.contender.name + " (no answer)" * (entry.model is None),
                *entry.pen,
            ).keepable()
            for index, entry in enumerate(self.entries)
        ]

    def log_odds(self, entry: Entry) -> Array | None:
        """The first class's score less the last one's, if that is linear in the features."""
        if entry.model is None or entry.contender.degree == 2:
            return None
        if not self.quadratic:
            return line_between(self._scores(entry, entry.model), 0, -1, self.home)
        rows = np.atleast_2d(entry.model.coef)
        return np.asarray(rows[0] - rows[-1] if len(rows) == len(self.groups) else rows[0])

    def _equation(self, entry: Entry, digits: int) -> str:
        if entry.model is None:
            return REASONS.get(entry.run.outcome, UNFINISHED)
        coef = self.log_odds(entry) if len(self.groups) == 2 else None
        if coef is None or (self.quadratic and digits < 6):
            return "curved" if self._degree(entry) == 2 else "straight pieces"
        return self.equation_of(coef, digits)

    def angle_spread(self, entry: Entry) -> str:
        if self._degree(entry) == 2 or len(self.groups) > 2 or len(entry.resampled) < 2:
            return "–"
        normals = [line_between(model.scores, 0, 1, self.home)[1:] for model in entry.resampled]
        # In unlike units every line is nearly parallel to one axis, however much it turns in the picture.
        stretch = (1, 1) if self.equal_scale else self.points.frame.size
        return f"{angle_deviation(np.multiply(normals, stretch)):.1f}°"

    @per_fit
    def equations(self) -> list[str]:
        return [self._equation(entry, 4) for entry in self.entries]

    def card(self, step: int) -> Card:
        # With many methods only the latest are listed, which leaves room for the table of errors.
        crowded = len(self.entries) > MOST_IN_CARD
        shown = range(max(step - LATEST_IN_CARD, 0) if crowded else 0, step)
        rows = [[self.entries[index].contender.name, self.equations[index]] for index in shown]
        colours = [self.entries[index].pen[0] for index in shown]
        if self.truth and self.truth.degree == 1 and len(self.groups) == 2:
            rows.append(["Bayes", equation(line_between(self.truth.rule.scores, 0, 1, self.home), self.home)])
            colours.append(MUTED)
        marked = len(shown) - 1 if 0 < step < self.steps[-1] else None
        title = (
            f"Boundaries {shown[0] + 1} to {step}. All are under “The numbers”"
            if shown.start
            else "Boundaries"
        )
        return card(title, Grid([], rows, colours, marked), "Each step adds one method." * (not step))

    def panels(self) -> dict[str, Callable[[], Panel]]:
        builders = {"errors": errors_panel, "spread": spread_panel}
        if {"lda", "logistic"} <= set(self.values["methods"]):
            builders["coefficients"] = coefficients_panel
        return {slug: partial(build, self) for slug, build in builders.items()}

    def step_table(self) -> Table:
        return {
            "method": [entry.contender.name for entry in self.entries],
            "classes": [self.contest] * len(self.entries),
            "outcome": [str(entry.run.outcome) for entry in self.entries],
            "boundary": [self._equation(entry, 6) for entry in self.entries],
            "training error": [entry.training_error for entry in self.entries],
            "test error": [entry.test_error for entry in self.entries],
        }

    def tables(self) -> dict[str, Table]:
        return {
            f"Confusion matrix of {entry.contender.name}": self.confusion_table(predicted[self.rows])
            for entry, predicted in self._predictions()
        }

    def _predictions(self) -> list[tuple[Entry, Array]]:
        x = self.features(self.points.x)
        return [(entry, entry.model.predict(entry.own_columns(x))) for entry in self.entries if entry.model]

    def point_columns(self) -> Table:
        names = np.array(self.names, dtype=object)
        return {f"predicted by {entry.contender.name}": names[codes] for entry, codes in self._predictions()}

    def facts(self) -> dict[str, str]:
        facts = {"n": f"{len(self.points):,}"}
        if self.truth:
            facts |= {
                "bayes_error": percent(self.truth.error),
                "bayes_test_error": percent(self.bayes_test_error),
            }
        for entry in self.entries:
            slug = entry.contender.slug
            facts[f"{slug}_boundary"] = self._equation(entry, 3)
            if entry.training_error is not None:
                facts[f"{slug}_errors"] = f"{entry.training_error * self.used:.0f}"
                facts[f"{slug}_test_error"] = percent_or_dash(entry.test_error)
            if entry.errors:
                facts[f"{slug}_mean_error"] = percent(spread(entry.errors).mean)
                facts[f"{slug}_angle_spread"] = self.angle_spread(entry)
        return facts
