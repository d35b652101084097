"""The picked contenders, each with its pen and with its results as far as they have come."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any, NamedTuple

from engine.analysis.comparison import Dataset, Trial
from engine.numerics.budget import USUAL_SECONDS, affordable_steps
from engine.run import Array, Outcome

from ...kit.calls import Call, Contender
from ...kit.traces import ACCENT, ALERT, GOOD, INK

# With more points than this, even the first fits are slow work.
FITTED_AT_ONCE = 5000


class Pen(NamedTuple):
    colour: str
    width: float
    dash: str = "solid"


# Lines often coincide, so each lets the ones under it show through.
# The last four colours show on a light page and on a dark one.
PENS = [Pen(INK, 2.5), Pen(ALERT, 4, "dash"), Pen(GOOD, 3, "dashdot"), Pen(ACCENT, 4, "dot")]
PENS += [Pen("#00a0c6", 2), Pen("#a8642a", 2, "dash"), Pen("#e030c8", 2, "dashdot"), Pen("#8f9a00", 3, "dot")]


@dataclass(eq=False)
class Entry:
    """`trial` is None until the contender is fitted."""

    contender: Contender
    pen: Pen
    data: Dataset
    trial: Trial | None = None

    @property
    def call(self) -> Call[Any]:
        call, step_cost = self.contender.call, self.contender.step_cost
        if step_cost is None:
            return call
        steps = affordable_steps(step_cost(*self.data.x.shape), USUAL_SECONDS)
        return replace(call, keywords=call.keywords | {"max_steps": steps})

    def fitted(self) -> Trial:
        if self.trial is None:
            # A method that is quadratic by itself takes the plain columns.
            self.trial = Trial(self.call, self.data, 2 if self.contender.degree == 2 else None)
        return self.trial


class Comparison:
    """The page's run."""

    def __init__(
        self, x: Array, y: Array, contenders: Mapping[str, Contender], picked: Sequence[str]
    ) -> None:
        pens = dict(zip(contenders, cycle(PENS)))
        self.entries = [Entry(contenders[slug], pens[slug], Dataset(x, y)) for slug in picked]
        if len(x) <= FITTED_AT_ONCE:
            for entry in self.entries:
                entry.fitted()

    @property
    def waiting_for(self) -> list[str]:
        """The names of those that are not fitted yet."""
        return [entry.contender.name for entry in self.entries if entry.trial is None]

    @property
    def outcome(self) -> str:
        if self.waiting_for:
            return "pending"
        trials = [entry.fitted() for entry in self.entries]
        return Outcome.converged if any(trial.model for trial in trials) else trials[0].run.outcome
