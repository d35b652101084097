"""A `Method` names the functions that show a fit. A `View` is one method on one scene.

Views choose colours and words, and the engine does the statistics. A `step` is a true step number.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.plane.geometry import Box
from engine.run import Array, Outcome

from ..scene.options import Choice, Option, Place, Switch, Values
from ..scene.points import Points
from ..scene.sources import SIMULATED
from .kit.beats import Beat
from .kit.calls import Call, Contender, Inputs
from .kit.cards import Card, Verdict
from .kit.memo import Memo, per_fit, per_zoom
from .kit.numbers import extra_digits
from .kit.panels import Handle, Panel
from .kit.steps import thinned
from .kit.text import Text
from .kit.traces import Marks, Trace

type Columns = Mapping[str, Sequence[Any] | Array]

MOST_DRAWN = 5000
# Past this ratio of ranges, equal scales would flatten the data into a streak.
MOST_UNEQUAL = 4.0
# Measured columns seldom share a unit, so they give up equal scales sooner, unless right angles matter.
MOST_UNEQUAL_MEASURED = 1.9
# In pictures from the centre. Further out, a spot's features could pass what the engine takes.
FURTHEST = 1e6

OWN_ATTEMPT = "own"  # the slug of the tab where the user tries a line
HIDE = Switch("hide", "Hide the result", "", False, place=Place.stage)


@dataclass(frozen=True)
class Tab:
    """Its panel is built only while it is open. One that is for dragging `needs_server`."""

    slug: str
    title: str
    panel: Callable[[View], Panel]
    offered: Callable[[View], bool] = lambda view: True
    needs_server: bool = False


def count_steps(view: View, step: int) -> Text:
    last = view.steps[-1]
    return t"{step} / {last}"


def run_facts(view: View) -> dict[str, str]:
    return {"n": f"{len(view.points):,}", "steps": f"{view.taken:,}"}


@dataclass(frozen=True, kw_only=True)
class Method:
    """A page. Past `prepare`, its functions are pure, and are only called if the points are no obstacle."""

    slug: str  # the address, and the name of the file in pages/
    title: str  # in the navigation
    name: str
    blurb: str
    data: str  # the slug of the source that the page opens on
    options: tuple[Option, ...]
    contenders: tuple[Contender, ...] = ()
    right_angles: bool = False

    # The fit.
    prepare: Callable[[Points, Values], Inputs]
    call: Callable[[View], Call[Any]]
    steps: Callable[[View], list[int]] = lambda view: thinned(len(view.run.steps))
    slow_work: Callable[[View], Iterator[float]] = lambda view: iter(())

    # What each step shows. `plane` gives the same traces at every step, with other coordinates.
    plane: Callable[[View, int], list[Trace]]
    card: Callable[[View, int], Card]
    marks: Callable[[View, int], Marks]
    step_name: Callable[[View, int], Text] = count_steps
    # The way to a step from the one before it. With no beats, everything moves at once.
    beats: Callable[[View, int], list[Beat]] = lambda view, step: []

    # What stays while the steps play. `highlighted` rows are drawn even if the points are too many.
    verdict: Callable[[View], Verdict]
    tabs: tuple[Tab, ...]
    notes: Callable[[View], list[str]] = lambda view: []
    backdrop: Callable[[View], list[Trace]] = lambda view: []
    handles: Callable[[View], list[Handle]] = lambda view: []
    highlighted: Callable[[View], Array] = lambda view: np.empty(0, dtype=np.intp)
    home: Callable[[View], Box] = lambda view: view.points.whole_picture

    # For "The numbers", the exports and the lessons.
    tables: Callable[[View], dict[str, Columns]]
    step_table: Callable[[View], Columns]
    step_table_title: str = "Steps"
    point_columns: Callable[[View, int], Columns]
    facts: Callable[[View], dict[str, str]] = run_facts
    calls: Callable[[View], Mapping[str, Call[Any]]] = lambda view: {"run": view.call}

    def all_options(self) -> tuple[Option, ...]:
        titles = {tab.slug: tab.title for tab in self.tabs}
        return (
            *self.options,
            Choice("panel", "Panel", "", self.tabs[0].slug, titles, place=Place.stage),
            HIDE,
        )

    def view(
        self,
        points: Points,
        values: Values,
        viewport: Box | None = None,
        grips: Mapping[str, Array] | None = None,
        memo: Memo | None = None,
    ) -> View:
        """With the `memo` of a view that has the same points and settings, nothing is fitted again."""
        return View(self, points, values, viewport, grips or {}, {} if memo is None else memo)


@dataclass(frozen=True, eq=False)
class View[Result = Any, Data: Inputs = Any]:
    """`grips` are the spots at which the user last held each handle."""

    method: Method
    points: Points
    values: Values
    viewport: Box | None
    grips: Mapping[str, Array]
    memo: Memo

    # The fit.

    @property
    @per_fit
    def data(self) -> Data:
        return self.method.prepare(self.points, self.values)  # type: ignore[return-value]

    @property
    def blocked(self) -> Verdict | None:
        return self.data.obstacle

    @property
    @per_fit
    def call(self) -> Call[Result]:
        return self.method.call(self)

    @property
    @per_fit
    def run(self) -> Result:
        return self.call(*self.data.arguments)

    @property
    @per_fit
    def steps(self) -> list[int]:
        """The steps that are played."""
        return [] if self.blocked else self.method.steps(self)

    @property
    def taken(self: View) -> int:
        """How many steps the run took."""
        return max(len(self.run.steps) - 1, 0)

    @per_fit
    def iterate(self: View, index: int) -> Any:
        """`run.steps[index]`, which a long run builds on demand."""
        return self.run.steps[index]

    @property
    @per_fit
    def model(self: View) -> Any:
        return self.run.model

    @property
    def outcome(self: View) -> str:
        return str(Outcome.too_few_points if self.blocked else self.run.outcome)

    def slow_work(self) -> Iterator[float]:
        """Does what is too slow for an edit's answer, and yields the share done after each small job."""
        return iter(()) if self.blocked else self.method.slow_work(self)

    # The screen.

    @property
    @per_fit
    def drawn(self) -> Array:
        """The rows that are drawn: all, or a seeded sample and every highlighted one."""
        total = len(self.points)
        if total <= MOST_DRAWN:
            return np.arange(total)
        # One draw per row, so that adding or moving a point leaves the sample as it is.
        draws = np.random.RandomState(0).random_sample(total)
        sample = np.sort(np.argpartition(draws, MOST_DRAWN)[:MOST_DRAWN])
        return np.union1d(sample, self.method.highlighted(self)[:MOST_DRAWN]) if self.steps else sample

    @property
    @per_fit
    def home(self) -> Box:
        return self.method.home(self)

    @property
    def spot_digits(self) -> int:
        """Enough significant digits to tell the spots of the picture apart."""
        return 4 + extra_digits(self.points.frame)

    @property
    def extent(self) -> float:
        """The picture's shorter side, beside which a coordinate can be mere rounding."""
        return min(self.points.frame.size)

    @property
    @per_fit
    def equal_scale(self) -> bool:
        width, height = self.points.frame.size
        strict = self.method.right_angles or self.points.source.slug in SIMULATED
        most = MOST_UNEQUAL if strict else MOST_UNEQUAL_MEASURED
        return self.data.axis is None and 1 / most <= width / height <= most

    def in_reach(self, spots: Array) -> bool:
        return bool((np.abs(spots - self.home.centre) <= FURTHEST * np.array(self.home.size)).all())

    @property
    def on_screen(self) -> Box:
        box = self.viewport
        return box if box and self.in_reach(np.reshape(box, (2, 2)).T) else self.home

    @property
    @per_zoom
    def cut(self) -> Box:
        """The box that shapes are cut to. It reaches past the screen, whose shape Python does not know."""
        (x, y), (width, height) = self.on_screen.centre, self.on_screen.size
        across, up = 0.9 * width, 0.9 * height
        if self.equal_scale:
            across = up = max(across, up)
        return Box(x - across, x + across, y - up, y + up)

    @property
    def tabs(self) -> dict[str, Tab]:
        """Those that suit this run. With the result hidden, only the user's own attempt stays."""
        offered = [tab for tab in self.method.tabs if self.steps and tab.offered(self)]
        return {tab.slug: tab for tab in offered if tab.slug == OWN_ATTEMPT or not self.values["hide"]}

    def open_panel(self) -> tuple[str, Panel]:
        tabs, chosen = self.tabs, self.values["panel"]
        slug = chosen if chosen in tabs else next(iter(tabs), "")
        # A line that nobody chose would sway the guess.
        if slug == OWN_ATTEMPT != chosen and self.values["hide"] and not self.values["line"]:
            return "", Panel(caption="Open “Try it” to draw your guess.")
        return slug, tabs[slug].panel(self) if slug else Panel()

    def every_handle(self) -> list[Handle]:
        if self.blocked:
            return []
        _, panel = self.open_panel()
        return [*self.method.handles(self), *panel.handles, *(panel.chart.handles if panel.chart else ())]

    # The result.

    def verdict(self) -> Verdict:
        return self.blocked or self.method.verdict(self)

    def tables(self) -> dict[str, Columns]:
        """The result's numbers, by title."""
        return {} if self.blocked else self.method.tables(self)

    def step_table(self) -> Columns:
        return self.method.step_table(self) if self.steps else {}

    def point_columns(self, step: int | None = None) -> Columns:
        """What a step says of each point. Without one, or past the end, it is the final step."""
        if not self.steps:
            return {}
        return self.method.point_columns(self, self.steps[-1] if step is None else min(step, self.steps[-1]))

    def facts(self) -> dict[str, str]:
        """Numbers of this run that a lesson's text can quote."""
        return self.method.facts(self) if self.steps else {}

    def calls(self) -> Mapping[str, Call[Any]]:
        """The engine's calls for the exported script, by the name of their result."""
        return {} if self.blocked else self.method.calls(self)
