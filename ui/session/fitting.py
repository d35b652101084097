"""A visitor's current view, kept so that only a change of the points or of a method's option refits."""

import secrets
import time
from collections.abc import Iterator

from engine.plane.geometry import Box
from engine.run import Array

from ..scene.options import Place
from ..views.catalogue import PAGES, TABLES
from ..views.view import View
from .memory import MEMORY
from .scenes import Scenes

# What a fitted view keeps at most, as measured on every page.
BYTES_A_VIEW, BYTES_A_POINT = 150_000, 150
# Slow work gets a moment before the first answer, and then slices that an edit may have to wait for.
FIRST_SECONDS, SLICE_SECONDS = 0.03, 0.15


def advance(work: Iterator[float], seconds: float) -> float | None:
    """Works for about that long, and gives the share that is done, or None at the end."""
    deadline = time.thread_time() + seconds
    return next((share for share in work if time.thread_time() > deadline), None)


class Fitting:
    def __init__(self) -> None:
        self.viewport: Box | None = None
        self.grips: dict[str, Array] = {}
        # Names the fit, so that the stage can tell a new run from another look at the same one.
        self.name = ""
        self.progress: float | None = None
        self.is_work_wanted = False
        self._work: Iterator[float] = iter(())
        self._view: View | None = None
        self._view_key: object = None
        self._fit_key: object = None
        self._axes: object = None

    def view(self, scenes: Scenes, page: str) -> View:
        if self._view is None or self._view_key != (page, scenes.scene, self.viewport):
            self._view = self._new_view(scenes, page)
            self._view_key = page, scenes.scene, self.viewport
        return self._view

    def look_at(self, scenes: Scenes, page: str, viewport: Box) -> None:
        self._follow_axes(scenes, page)
        self.viewport = viewport

    def _follow_axes(self, scenes: Scenes, page: str) -> None:
        """A zoom and the handles' places mean nothing on another page or sample."""
        if self._axes != (axes := (page, scenes.points(page).frame)):
            self._axes, self.viewport, self.grips = axes, None, {}

    def work(self) -> None:
        self.progress, self.is_work_wanted = advance(self._work, SLICE_SECONDS), False

    def forget(self) -> None:
        """Frees the fit. The next view fits again, under the same name."""
        self._view, self._work = None, iter(())

    def _new_view(self, scenes: Scenes, page: str) -> View:
        points, values = scenes.points(page), scenes.values(page)
        self._follow_axes(scenes, page)
        fit_key = page, points, [values[o.key] for o in TABLES[page] if o.place is not Place.stage]
        if fit_key != self._fit_key:
            self._fit_key, self.name = fit_key, secrets.token_hex(4)
            self.is_work_wanted = False
            self.forget()
        if self._view is not None:
            return PAGES[page].view(points, values, self.viewport, self.grips, self._view.memo)
        view = PAGES[page].view(points, values, self.viewport, self.grips)
        work = _slow_work(view)
        MEMORY.reserve(work, BYTES_A_VIEW + BYTES_A_POINT * len(points))
        self._work, self.progress = work, advance(work, FIRST_SECONDS)
        return view


def _slow_work(view: View) -> Iterator[float]:
    """One for each fit, however many views share it, so the fit's memory is counted on this."""
    yield from view.slow_work()
