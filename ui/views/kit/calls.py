"""A fit as a value: the engine's function, its settings, and the data that it is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.run import Array

from ...scene.points import Points
from ...scene.sources import fault_in
from .cards import Verdict, prompt, trouble


class Peer(NamedTuple):
    """The nearest estimator in scikit-learn, as source, and how it differs."""

    module: str
    estimator: str
    differs: str


@dataclass(frozen=True)
class Call[Result]:
    """The page runs it, and the exported script prints it."""

    function: Callable[..., Result]
    keywords: dict[str, Any] = field(default_factory=dict)
    peer: Peer | None = None
    # True if it takes x₁ and x₂ alone, though there are more features.
    plain: bool = False

    def __call__(self, *data: Array) -> Result:
        return self.function(*data, **self.keywords)


class Contender(NamedTuple):
    """A classifier as the Compare page runs it. `degree` is its boundary's.

    With a `step_cost`, for n points in p columns, it gets all the steps that one fit can afford.
    """

    slug: str
    name: str
    call: Call[Any]
    two_class: bool = False
    degree: int = 1
    step_cost: Callable[[int, int], float] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Inputs:
    """What a method makes of a scene's points before it fits them."""

    x: Array
    arguments: tuple[Array, ...]  # (x, y), or (x,) where classes are ignored
    preparation: Sequence[str]  # lines of Python that turn the scene's x and y into the arguments
    obstacle: Verdict | None  # what to do first, if the method cannot be given these points at all
    legend: Mapping[int, str]  # a name for each class in use; the others are drawn faint
    notes: Sequence[str] = ()
    axis: int | None = None  # the one column that is shown on a line, or None in the plane

    @property
    def used(self) -> int:
        return len(self.x)

    @property
    def columns(self) -> int:
        return int(self.x.shape[1])

    @property
    def on_line(self) -> bool:
        return self.axis is not None

    @property
    def labelled(self) -> bool:
        return len(self.arguments) > 1


def without_points(points: Points, advice: str) -> Verdict:
    """Why the source gave none, or else how to place some."""
    fault = None if points.edited else fault_in(points.source)
    return trouble(fault) if fault else prompt(advice)


def plain_legend(points: Points) -> dict[int, str]:
    return {code: points.names[code] for code in points.present}
