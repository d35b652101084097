"""How one step turns into the next: a few beats, in each of which some parts of the picture move.

A part is the traces that were given one name with `Trace.part`, or one of the three below.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .text import Text
from .traces import Marks, Trace

POINTS = "points"  # their rings, sizes and colours
CARD = "card"
CHART = "chart"  # those of the open chart's traces that are in no other part


class Beat(NamedTuple):
    """In a step's last beat, every part that is not there yet arrives.

    `via` and `start` hold whole parts, with the traces of each in the order that the plane has them.
    """

    caption: Text
    arrive: Sequence[str] = ()  # parts that become what the new step shows
    via: Sequence[Trace] = ()  # shapes that parts take on the way there
    start: Sequence[Trace] = ()  # where parts that were out of sight come from. A spot grows into any shape.
    marks: Marks | None = None  # how the points look on the way there
    front: str = ""  # a part whose outline spreads the points' new look, which otherwise fades in
    faint: bool = False  # the points step back, so that what moves among them is seen
    seconds: float = 0.8
