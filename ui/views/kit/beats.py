"""How one step turns into the next: a few beats, in each of which some parts of the picture move.

A part is the traces that were given one name with `Trace.part`, or one of the three below.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.run import Array

from .text import Text
from .traces import Marks

POINTS = "points"  # their rings, sizes and colours
CARD = "card"
CHART = "chart"  # those of the open chart's traces that are in no other part

# A path for each trace of a part, in their order.
type Shapes = Mapping[str, Sequence[Array]]
NO_SHAPES: Shapes = {}


class Beat(NamedTuple):
    """In a step's last beat, every part that is not there yet arrives."""

    caption: Text
    arrive: Sequence[str] = ()  # parts that become what the new step shows
    via: Shapes = NO_SHAPES  # parts that take a shape on the way there
    start: Shapes = NO_SHAPES  # where parts that were out of sight come from. A spot grows into any shape.
    marks: Marks | None = None  # how the points look on the way there
    front: str = ""  # a part whose outline spreads the points' new look, which otherwise fades in
    seconds: float = 0.8
