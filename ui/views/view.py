"""What every view offers the stage. A view chooses colours and words; the engine does the statistics."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self, cast

import numpy as np

from engine.numerics.budget import affordable_steps
from engine.plane.geometry import Box
from engine.run import Array, Run
from engine.simulate import SIMULATORS

from ..scene.options import Choice, Number, Option, Place, Switch, Values
from ..scene.points import Points
from .ink import Trace
from .panels import Handle, Panel
from .words import Card, Offer, Verdict, count, extra_digits, trouble

MOST_DRAWN = 5000
# Past this ratio of ranges, equal scales would flatten the data into a streak.
MOST_UNEQUAL = 4.0
# Measured columns seldom share a unit, so they give up equal scales sooner, unless right angles matter.
MOST_UNEQUAL_MEASURED = 1.9
type Table = Mapping[str, Sequence[Any] | Array]

OWN_ATTEMPT = "own"  # the slug of the tab where the user tries a line
HIDE = Switch("hide", "Hide the result", "", False, place=Place.stage)


def panel_option(**titles: str) -> Choice:
    """The tabs of a page, by slug. The first is open at first."""
    return Choice("panel", "Panel", "", next(iter(titles)), titles, place=Place.stage)


def budget_option(most: int) -> Number:
    help_text = "The most steps to take. 0 leaves the choice to the method."
    return Number("steps", "Step budget (0 is automatic)", help_text, 0, 0, most, place=Place.folded)


def per_view[Kept](compute: Callable[[Any], Kept]) -> Kept:
    """A property that is kept until anything changes, be it only a probe or the zoom."""
    return cast(Kept, cached_property(compute))


def per_fit[Kept](compute: Callable[[Any], Kept]) -> Kept:
    """A property that is kept until the next fit, so that a probe or a zoom never refits."""

    def kept(view: View[Any]) -> Kept:
        if compute not in view.memo:
            view.memo[compute] = compute(view)
        return cast(Kept, view.memo[compute])

    return per_view(kept)


@dataclass(frozen=True)
class Call[AnyRun: Run[Any]]:
    """An engine call as a value: the page runs it, and the exported script prints it."""

    function: Callable[..., AnyRun]
    keywords: dict[str, Any] = field(default_factory=dict)
    # The nearest scikit-learn estimator as (module, source), and how it differs.
    peer: tuple[str, str] | None = None
    differs: str = ""
    # True if it takes x₁ and x₂ alone, though there are more features.
    plain: bool = False

    def __call__(self, *data: Any) -> AnyRun:
        return self.function(*data, **self.keywords)


@dataclass(frozen=True)
class Contender:
    """A classifier as the Compare page runs it."""

    slug: str
    name: str
    call: Call[Run[Any]]
    two_class: bool = False
    degree: int = 1


@dataclass(frozen=True)
class Marks:
    """How the drawn points look at one step. `paint` is (m, 4): red, green, blue and the shape's code."""

    rings: Array | None = None
    sizes: Array | None = None
    paint: Array | None = None


class View[AnyRun: Run[Any]](ABC):
    """One method on one scene. A `step` is a true step number, and one of `steps`."""

    DATA: ClassVar[str]
    OPTIONS: ClassVar[tuple[Option, ...]]
    PANEL: ClassVar[Choice]
    # Tabs that are for dragging, and so of no use without the server.
    SERVER_TABS: ClassVar[frozenset[str]] = frozenset({OWN_ATTEMPT})
    STEP_TABLE: ClassVar[str] = "Steps"
    LABELLED: ClassVar[bool] = True
    RIGHT_ANGLES: ClassVar[bool] = False
    CONTENDERS: ClassVar[tuple[Contender, ...]] = ()

    def __init__(
        self,
        points: Points,
        values: Values,
        viewport: Box | None = None,
        grips: Mapping[str, Array] | None = None,
        memo: dict[object, Any] | None = None,
    ) -> None:
        self.points = points
        self.values = values
        self.viewport = viewport
        self.grips = grips or {}
        self.memo = {} if memo is None else memo
        self._latest: tuple[object, Any] | None = None

    @classmethod
    def all_options(cls) -> tuple[Option, ...]:
        return (*cls.OPTIONS, cls.PANEL, HIDE)

    @abstractmethod
    def call(self) -> Call[AnyRun]: ...

    @abstractmethod
    def arguments(self) -> tuple[Any, ...]:
        """The data that `call` is given."""

    @abstractmethod
    def verdict(self) -> Verdict:
        """The result in one plain sentence. It is only asked for when there is no obstacle."""

    @abstractmethod
    def plane(self, step: int) -> list[Trace]:
        """The same traces at every step, with other coordinates."""

    @abstractmethod
    def card(self, step: int) -> Card: ...

    @abstractmethod
    def panels(self) -> dict[str, Callable[[], Panel]]:
        """The tabs that suit this run, each built only when it is open."""

    @abstractmethod
    def obstacle(self) -> Verdict | None:
        """What to do first, if the scene cannot be given to the method at all."""

    @abstractmethod
    def step_table(self) -> Table: ...

    @abstractmethod
    def tables(self) -> dict[str, Table]:
        """The result's numbers, by title."""

    @abstractmethod
    def point_columns(self) -> Table:
        """What the result says of each point, for the export."""

    def calls(self) -> Mapping[str, Call[Any]]:
        """The engine calls for the exported script, by the name of their result."""
        return {"run": self.call()}

    @abstractmethod
    def preparation(self) -> list[str]:
        """Lines of Python that turn the scene's `x` and `y` into the arguments."""

    def facts(self) -> dict[str, str]:
        """Numbers of this run that a lesson's text can quote."""
        return {"n": f"{len(self.points):,}", "steps": f"{max(len(self.run.steps) - 1, 0):,}"}

    def backdrop(self) -> list[Trace]:
        return []

    def handles(self) -> list[Handle]:
        return []

    def every_handle(self) -> list[Handle]:
        if self.blocked:
            return []
        panel = self.open_panel[1]
        return [*self.handles(), *panel.handles, *(panel.chart.handles if panel.chart else ())]

    def marks(self, step: int) -> Marks:
        return Marks()

    def highlighted(self) -> Array:
        """Rows that must be drawn even when the points are too many to draw all."""
        return np.empty(0, dtype=np.intp)

    def step_name(self, step: int) -> str:
        return f"{step:,} / {self.steps[-1]:,}"

    def class_legend(self) -> dict[int, str]:
        """The legend's name for each class in use. The others are drawn faint."""
        return {code: self.points.names[code] for code in self.points.present}

    def notes(self) -> list[str]:
        if self.values.get("steps", 0) > self.affordable_steps:
            return [f"With this much work in a step, the budget stops at {self.affordable_steps:,} steps."]
        return []

    def slow_work(self) -> Iterator[float]:
        """Slow extras in small pieces. Each piece yields the share that is done."""
        return iter(())

    def frame_steps(self) -> list[int]:
        return thinned(len(self.run.steps))

    def step_cost(self) -> float:
        """In seconds, by the model in `engine.numerics.budget`."""
        return 0.0

    @property
    def affordable_steps(self) -> int:
        """The longest run that a user can ask for, which takes about two seconds."""
        return affordable_steps(self.step_cost())

    @property
    def budget(self) -> int | None:
        """The step budget that was set, or None to leave it to the method."""
        return min(self.values["steps"], self.affordable_steps) or None

    def run_longer(self, option: Number) -> list[Offer]:
        longer = min(10 * max(len(self.run.steps) - 1, 10), int(option.high), self.affordable_steps)
        return [Offer("Run longer", {option.key: longer})] if longer >= len(self.run.steps) else []

    def out_of_steps(self, option: Number, reason: str, *offers: Offer) -> Verdict:
        taken, longer = count(len(self.run.steps) - 1, "step"), self.run_longer(option)
        advice = "" if longer or offers else " Try fewer points, or another start."
        return trouble(f"Not finished after {taken}: {reason}{advice}", *longer, *offers)

    def remembered[Kept](self, key: object, compute: Callable[[], Kept]) -> Kept:
        """As `per_fit`, for a value that has a step or the like in its key."""
        if key not in self.memo:
            self.memo[key] = compute()
        return cast(Kept, self.memo[key])

    def twin(self) -> Self:
        """The same view, for anything that this one keeps and that must refer back to a view.

        With no cycle of references, a large fit is freed as soon as the next edit replaces it.
        """
        return copy(self)

    def work_done(self) -> object:
        """A value that changes whenever `slow_work` gets further."""
        return None

    def while_unchanged[Kept](self, key: object, compute: Callable[[], Kept]) -> Kept:
        """Keeps one value until `key` changes, slow work gets further or a handle is gripped elsewhere."""
        state = key, self.work_done(), {name: spots.tolist() for name, spots in self.grips.items()}
        if self._latest is None or self._latest[0] != state:
            self._latest = state, compute()
        return cast(Kept, self._latest[1])

    def iterate(self, index: int) -> Any:
        """`run.steps[index]`, which is built on demand, built only once."""
        return self.remembered(("iterate", index), lambda: self.run.steps[index])

    @per_fit
    def run(self) -> AnyRun:
        return self.call()(*self.arguments())

    @per_fit
    def blocked(self) -> Verdict | None:
        return self.obstacle()

    @per_fit
    def steps(self) -> list[int]:
        return [] if self.blocked else self.frame_steps()

    @per_fit
    def drawn(self) -> Array:
        """The rows that are drawn: all, or a seeded sample and every highlighted one."""
        total = len(self.points)
        if total <= MOST_DRAWN:
            return np.arange(total)
        # One draw per row, so that adding or moving a point leaves the sample as it is.
        luck = np.random.RandomState(0).random_sample(total)
        sample = np.argpartition(luck, MOST_DRAWN)[:MOST_DRAWN]
        return np.union1d(sample, self.highlighted()[:MOST_DRAWN]) if self.steps else np.sort(sample)

    @property
    def outcome(self) -> str:
        return "too_few_points" if self.blocked else str(self.run.outcome)

    @property
    def used(self) -> int:
        """How many points the fit used."""
        return len(self.points)

    @property
    def axis(self) -> int | None:
        """The one column that is shown on a line, or None in the plane."""
        return None

    @property
    def titles(self) -> tuple[str, str]:
        return self.points.columns[0], "".join(self.points.columns[1:])

    @per_view
    def home(self) -> Box:
        return self.points.whole_picture

    @per_view
    def spot_digits(self) -> int:
        """Enough significant digits to tell the spots of the picture apart."""
        return 4 + extra_digits(self.points.frame)

    @per_view
    def extent(self) -> float:
        """The picture's shorter side, beside which a coordinate can be mere rounding."""
        return min(self.points.frame.size)

    @per_view
    def equal_scale(self) -> bool:
        left, right, bottom, top = self.points.frame
        strict = self.RIGHT_ANGLES or self.points.source.slug in SIMULATORS
        most = MOST_UNEQUAL if strict else MOST_UNEQUAL_MEASURED
        return self.axis is None and 1 / most <= (right - left) / (top - bottom) <= most

    @property
    def on_screen(self) -> Box:
        return self.viewport or self.home

    @per_view
    def cut(self) -> Box:
        """The box that shapes are cut to. It reaches past the screen, whose shape Python does not know."""
        left, right, bottom, top = self.on_screen
        across, up = 0.9 * (right - left), 0.9 * (top - bottom)
        if self.equal_scale:
            across = up = max(across, up)
        x, y = (left + right) / 2, (bottom + top) / 2
        return Box(x - across, x + across, y - up, y + up)

    @per_view
    def tabs(self) -> dict[str, Callable[[], Panel]]:
        """With the result hidden, only the user's own attempt stays."""
        panels = self.twin().panels() if self.steps else {}
        hidden = self.values["hide"]
        return {slug: build for slug, build in panels.items() if slug == OWN_ATTEMPT or not hidden}

    @property
    def open_panel(self) -> tuple[str, Panel]:
        """Built anew each time, since `slow_work` may have got further."""
        slug = self.values["panel"] if self.values["panel"] in self.tabs else next(iter(self.tabs), "")
        # A line that nobody chose would sway the guess.
        if slug == OWN_ATTEMPT != self.values["panel"] and self.values["hide"] and not self.values["line"]:
            return "", Panel(caption="Open “Try it” to draw your guess.")
        return slug, self.tabs[slug]() if slug else Panel()


def thinned(total: int, whole: int = 40, most: int = 90) -> list[int]:
    """Which of `total` iterates to play: the first ones whole, then ever wider apart, then the last two."""
    if total <= most:
        return list(range(total))
    later = [
        round(whole * ((total - 2) / whole) ** (rung / (most - whole - 2)))
        for rung in range(most - whole - 1)
    ]
    return sorted({*range(whole), *later, total - 1})
