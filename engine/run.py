"""What every fit returns: the iterates it visited, and how it ended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, overload

from numpy.typing import NDArray

type Array = NDArray[Any]


class Outcome(StrEnum):
    """How a fit ended. A method that cannot succeed returns one of these and raises nothing."""

    converged = "converged"
    separable = "separable"
    quasi_separable = "quasi_separable"
    not_separable = "not_separable"
    cycle = "cycle"
    diverged = "diverged"
    stalled = "stalled"
    singular = "singular"
    collapsed = "collapsed"
    too_few_points = "too_few_points"
    step_limit = "step_limit"


@dataclass(frozen=True, eq=False)
class Run[Model]:
    """`steps[0]` is the start and `steps[t]` the model after t steps. A closed-form fit has one entry."""

    outcome: Outcome
    steps: Sequence[Model] = ()

    @property
    def model(self) -> Model | None:
        """The last iterate, or None where there is nothing to show."""
        return self.steps[-1] if self.steps else None


class LazySteps[Model](Sequence[Model]):
    """Iterates kept as plain arrays and made into models on demand, so that long runs stay cheap."""

    def __init__(self, count: int, build: Callable[[int], Model]) -> None:
        self._indices = range(count)
        self._build = build

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Model: ...
    @overload
    def __getitem__(self, index: slice) -> list[Model]: ...
    def __getitem__(self, index: int | slice) -> Model | list[Model]:
        if isinstance(index, slice):
            return [self._build(step) for step in self._indices[index]]
        return self._build(self._indices[index])
