"""Colours, and builders for the Plotly traces that views draw with."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.plane.geometry import NOTHING
from engine.run import Array

# Okabe and Ito's colours first. Each class has its own shape too, for greyscale and colour blindness.
CLASS_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#b5a800", "#8465c4", "#a6761d", "#44aa99", "#8a8f98", "#b5406f"),
)
CLASS_SYMBOLS = (
    *("circle", "triangle-up", "square", "diamond", "triangle-down", "cross"),
    *("x", "star", "pentagon", "triangle-left", "triangle-right", "hexagon"),
)
CLASS_GLYPHS = "●▲■◆▼✚✖★"

INK = "#1b2430"
MUTED = "#66717f"
PAPER = "#ffffff"
ALERT = "#d1293d"
ACCENT = "#6d3fd1"
GOOD = "#12805c"
# Views draw for a light page. On a dark one the stage swaps these colours.
ON_DARK = {
    INK: "#eef1f6",
    MUTED: "#9aa5b4",
    PAPER: "#11151c",
    ALERT: "#ff6b7a",
    ACCENT: "#b69cff",
    GOOD: "#43d19e",
}

# Multiplying by this turns an arrow's shaft into one side of its head.
BARB = complex(0.9, 0.436)


class Trace(NamedTuple):
    """A Plotly scatter trace, split into what stays (`style`) and what changes from frame to frame.

    A trace with a name has a legend entry, unless it is labelled. What Plotly has no word for is in `meta`.
    """

    style: dict[str, Any]
    xy: Array

    def styled(self, **changes: Any) -> Trace:
        return Trace(self.style | changes, self.xy)

    def at(self, xy: Array) -> Trace:
        return Trace(self.style, xy)

    def _with(self, **meta: Any) -> Trace:
        return self.styled(meta=self.style.get("meta", {}) | meta)

    def labelled(self, text: str = "") -> Trace:
        """Named in the picture and not in the legend: by `text`, or else by its name."""
        return self._with(label=text or self.style["name"])

    def part(self, name: str) -> Trace:
        """Beats move it by this name, and a `symbol` in a formula takes its colour and points at it."""
        return self._with(part=name)

    def eased(self) -> Trace:
        """It glides vertex by vertex to its next shape. Any other trace fades."""
        return self._with(ease="glide")

    def turning(self) -> Trace:
        """As `eased`, for a line or an area along one, which keeps its size however far it turns."""
        return self._with(ease="turn")

    def unfolding(self, steps: ArrayLike | None = None) -> Trace:
        """A chart's vertices appear as the run reaches their `steps`, which are their x unless given."""
        return self._with(steps="x" if steps is None else np.ravel(steps).tolist())

    def inset(self) -> Trace:
        """Its coordinates run from 0 to 1 across a small picture in a corner of the plane."""
        return self._with(inset=True)

    def keepable(self) -> Trace:
        """What "Keep this line" keeps."""
        return self._with(keep=True)

    def dotted(self, size: float) -> Trace:
        """A line with a dot on each vertex."""
        return self.styled(mode="lines+markers", marker={"size": size, "color": self.style["line"]["color"]})


class Marks(NamedTuple):
    """How the drawn points look at one step. `shares` is (m, k): how many slices of each class's colour."""

    rings: Array | None = None
    sizes: Array | None = None
    shares: Array | None = None


def path(x: ArrayLike, y: ArrayLike) -> Array:
    return np.array([x, y], dtype=float).reshape(2, -1)


def through(*spots: ArrayLike) -> Array:
    """The path through the given (x, y) spots."""
    return np.array(spots, dtype=float).reshape(-1, 2).T


def spokes(hub: Array, spots: Array) -> Array:
    """The path from one spot to each of the (m, 2) others."""
    return np.stack(np.broadcast_arrays(hub, spots, np.nan), axis=1).reshape(-1, 2).T


def line(xy: Array, name: str = "", colour: str = INK, width: float = 2.5, dash: str = "solid") -> Trace:
    return Trace({"mode": "lines", "name": name, "line": {"color": colour, "width": width, "dash": dash}}, xy)


def area(xy: Array, name: str = "", colour: str = MUTED, opacity: float = 0.12) -> Trace:
    style = {"mode": "none", "name": name, "fill": "toself", "fillcolor": colour, "opacity": opacity}
    return Trace(style, xy)


def outlined(xy: Array, name: str, colour: str, opacity: float) -> Trace:
    """A line with a tint inside, which sends its coordinates once. `colour` is a class's."""
    red, green, blue = bytes.fromhex(colour[1:])
    return line(xy, name, colour).styled(fill="toself", fillcolor=f"rgba({red},{green},{blue},{opacity})")


def dots(
    xy: Array, name: str = "", colour: str = INK, size: float = 7, symbol: str = "circle", rim: float = 1
) -> Trace:
    marker = {"color": colour, "size": size, "symbol": symbol, "line": {"color": PAPER, "width": rim}}
    return Trace({"mode": "markers", "name": name, "marker": marker}, xy)


def rings(xy: Array, name: str, colour: str, size: float, shape: str = "circle", width: float = 3) -> Trace:
    rim = {"color": colour, "width": width}
    marker = {"color": colour, "size": size, "symbol": f"{shape}-open", "line": rim}
    return Trace({"mode": "markers", "name": name, "marker": marker}, xy)


def arrow(tail: complex, tip: complex, barb: float, name: str = "", colour: str = INK) -> Trace:
    """Between spots x + iy, on axes of equal scale. `barb` is the head's length, in the data's units."""
    back = tail - tip
    if not back:
        return line(NOTHING, name, colour, 3).eased()
    back *= min(barb / abs(back), 0.6)
    spots = [tail, tip, complex(np.nan, np.nan), tip + back * BARB, tip, tip + back / BARB]
    xy = np.array([[spot.real for spot in spots], [spot.imag for spot in spots]])
    return line(xy, name, colour, 3).eased()


def tail_of(trace: Trace) -> Trace:
    """Its first spot, from which a beat can let it grow."""
    return trace.at(trace.xy[:, :1])
