"""How long a run may be, and which of its steps are played."""

from typing import NamedTuple

from engine.numerics.budget import affordable_steps

from ...scene.options import Number, Place
from .cards import Offer, Verdict, trouble
from .text import Text, say


def budget_option(most: int) -> Number:
    help_text = "The most steps to take. 0 leaves the choice to the method."
    return Number("steps", "Step budget (0 is automatic)", help_text, 0, 0, most, place=Place.folded)


class Budget(NamedTuple):
    """`asked` is the option's value. `cost` is a step's, in seconds by the engine's model."""

    option: Number
    asked: int
    cost: float

    @property
    def affordable(self) -> int:
        """The longest run that a user can have."""
        return affordable_steps(self.cost)

    @property
    def steps(self) -> int | None:
        """None leaves the choice to the method."""
        return min(self.asked, self.affordable) or None

    @property
    def notes(self) -> list[str]:
        text = t"With this much work in a step, the budget stops at {self.affordable} steps."
        return [say(text)] if self.asked > self.affordable else []

    def run_longer(self, taken: int) -> list[Offer]:
        longer = min(10 * max(taken, 10), int(self.option.high), self.affordable)
        return [Offer("Run longer", {self.option.key: longer})] if longer > taken else []

    def spent(self, taken: int, text: Text, *others: Offer) -> Verdict:
        """The verdict on a run that is not finished."""
        offers = [*self.run_longer(taken), *others]
        return trouble(say(text, None if offers else "Try fewer points, or another start."), *offers)


def thinned(total: int, whole: int = 40, most: int = 90) -> list[int]:
    """Which of `total` iterates to play: the first ones whole, then ever wider apart, then the last two."""
    if total <= most:
        return list(range(total))
    rungs = most - whole - 2
    later = [round(whole * ((total - 2) / whole) ** (rung / rungs)) for rung in range(rungs + 1)]
    return sorted({*range(whole), *later, total - 1})
