"""The picked contenders, each with its pen and with its results as far as they have come."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

from engine.analysis.comparison import Dataset, Trial
from engine.run import Array, Outcome

from ...kit.calls import Contender
from ...kit.traces import ACCENT, ALERT, GOOD, INK

# With more points than this, even the first fits are slow work.
FITTED_AT_ONCE = 5000


class Pen(NamedTuple):
    colour: str
    width: float
    dash: str = "solid"


# Lines often coincide, so each lets the ones under it show through.
PENS = [Pen(INK, 2.5), Pen(ALERT, 4, "dash"), Pen(GOOD, 3, "dashdot"), Pen(ACCENT, 4, "dot")]
PENS += [Pen(ACCENT, 2), Pen(ALERT, 2), Pen(GOOD, 2), Pen(INK, 4, "dot")]


@dataclass(eq=False)
class Entry:
    """`trial` is None until the contender is fitted."""

    contender: Contender
    pen: Pen
    data: Dataset
    trial: Trial | None = None

    def fitted(self) -> Trial:
        if self.trial is None:
            # A method that is quadratic by itself takes the plain columns.
            self.trial = Trial(self.contender.call, self.data, 2 if self.contender.degree == 2 else None)
        return self.trial


class Comparison:
    """The page's run."""

    def __init__(
        self, x: Array, y: Array, contenders: Mapping[str, Contender], picked: Sequence[str]
    ) -> None:
        pens = _pens_for(picked, dict(zip(contenders, cycle(PENS))))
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


def _pens_for(slugs: Sequence[str], own: Mapping[str, Pen]) -> dict[str, Pen]:
    """Each method's own pen, in a spare colour if an earlier method has that one."""
    spare = [colour for colour in (INK, ALERT, GOOD, ACCENT) if all(own[s].colour != colour for s in slugs)]
    pens: dict[str, Pen] = {}
    for slug in slugs:
        taken = any(pen.colour == own[slug].colour for pen in pens.values())
        pens[slug] = own[slug]._replace(colour=spare.pop(0)) if taken and spare else own[slug]
    return pens
