"""One visitor's state. Nothing in it is shared with another visitor."""

import secrets
import threading
import time
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from engine.plane.geometry import Box
from engine.run import Array

from ..files.lessons import Lesson, lesson_named, lessons
from ..scene.history import History
from ..scene.link import IN_TAB, STEP, from_query
from ..scene.options import Option, Place
from ..scene.points import Points, SceneError
from ..scene.scene import Scene
from ..scene.sources import load
from ..views.catalogue import PAGES, TABLES
from ..views.view import View

FIRST_SECONDS, LATER_SECONDS = 0.03, 0.25


def _in_slices(work: Iterator[float]) -> Iterator[float]:
    """Works for a moment, then lets the page answer."""
    deadline = time.monotonic() + FIRST_SECONDS
    for share in work:
        if time.monotonic() > deadline:
            yield share
            deadline = time.monotonic() + LATER_SECONDS


@cache
def default_points(page: str) -> Points:
    return load(PAGES[page].data)


class Visitor:
    def __init__(self) -> None:
        # Streamlit may start a rerun while the thread of the last one is still going.
        self.lock = threading.RLock()
        self.session = secrets.token_hex(8)
        self.history = History(Scene())
        self.notice = ""
        self.lesson: Lesson | None = None
        # The visitor's own scenes, set aside during a lesson.
        self.shelved: History | None = None
        self.page: str | None = None
        self.destination: str | None = None
        self.wants_tab = False

        self.acknowledged = 0
        # While the pointer is down, the rest of the page waits for the stage.
        self.in_gesture = False
        self.wants_film = False
        self.step: int | None = None
        self.qr: str | None = None
        self.viewport: Box | None = None
        self.grips: dict[str, Array] = {}

        self.fits = 0
        self.slow_work: Iterator[float] = iter(())
        self.progress: float | None = None
        self.reply: tuple[object, bytes] = (None, b"")
        self._view: View[Any] | None = None
        self._view_key: object = None
        self._fit_key: object = None

    @property
    def scene(self) -> Scene:
        return self.history.scene

    def points(self, page: str) -> Points:
        return default_points(page) if self.scene.points is None else self.scene.points

    def values(self, page: str) -> dict[str, Any]:
        return self.scene.values(page, TABLES[page], self.points(page))

    def view(self, page: str) -> View[Any]:
        """The view of the current scene. It refits only if the points or a method's option have changed."""
        with self.lock:
            if self._view is None or self._view_key != (page, self.scene, self.viewport):
                self._view = self._new_view(page)
                self._view_key = page, self.scene, self.viewport
            return self._view

    def _new_view(self, page: str) -> View[Any]:
        points, values = self.points(page), self.values(page)
        fit_key = page, points, [values[o.key] for o in TABLES[page] if o.place is not Place.stage]
        last = self._view
        if last is not None and (last.method.slug, last.points.frame) != (page, points.frame):
            self.viewport, self.grips = None, {}
        if last is not None and fit_key == self._fit_key:
            return PAGES[page].view(points, values, self.viewport, self.grips, last.memo)
        view = PAGES[page].view(points, values, self.viewport, self.grips)
        self.fits, self._fit_key = self.fits + 1, fit_key
        self.slow_work = iter(()) if view.blocked else _in_slices(view.slow_work())
        self.progress = next(self.slow_work, None)
        return view

    def commit(self, scene: Scene, gesture: object = None) -> None:
        self.history.commit(scene, gesture)
        self.moved_on()

    def load(self, slug: str) -> None:
        with self.lock:
            self.commit(self.scene.with_other_data(load(slug)))

    def moved_on(self) -> None:
        """What was asked or said about the last scene does not hold for the next."""
        self.wants_film, self.step, self.qr, self.notice = False, None, None, ""

    def set_options(self, page: str, changes: Mapping[Option, object], gesture: object = None) -> None:
        stale = {key for option in changes for key in option.drops}
        dropped: dict[Option, object] = {option: None for option in TABLES[page] if option.key in stale}
        scene = self.scene.with_options(page, dropped | dict(changes))
        if all(option.place is Place.stage for option in changes):
            self.history.scene = scene
            self.moved_on()
        else:
            self.commit(scene, gesture)

    def show_step(self, step: int | None) -> None:
        self.step, self.wants_film = step, step is not None

    def arrive(self, query: Mapping[str, str], page: str) -> None:
        """Opens the link that the visit began with."""
        try:
            step = int(STEP.clean(query["step"])) if "step" in query else None
            if "lesson" in query:
                self.open_lesson(query["lesson"])
            if "lesson" not in query or "data" in query:
                self.history, self.destination = History(from_query(query, page, TABLES)), None
                self.show_step(None)
            if step is not None:
                self.show_step(step)
            self.wants_tab = query.get("data") == IN_TAB
        except SceneError as error:
            self.notice = f"This link could not be opened. {error}"

    def turn_to(self, page: str, lesson: str | None) -> None:
        """The list of lessons opens one by its link, without a new visit."""
        if self.page == "lessons" != page and lesson in lessons():
            self.open_lesson(str(lesson))
        elif self.page not in (None, page):
            self.show_step(None)
        self.page = page

    def open_lesson(self, slug: str) -> None:
        lesson = lesson_named(slug)
        self.shelved = self.shelved or self.history
        self.lesson, self.history, self.destination = lesson, History(lesson.scene), lesson.page
        self.moved_on()
        self.show_step(lesson.step)

    def leave_lesson(self) -> None:
        self.history, self.shelved, self.lesson = self.shelved or self.history, None, None
        self.moved_on()
