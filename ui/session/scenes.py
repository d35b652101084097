"""Where a visitor is, and the scenes that they have made."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from ..files.lessons import Lesson, lesson_named
from ..scene.history import History
from ..scene.options import Option, Place
from ..scene.points import Points
from ..scene.scene import Scene
from ..scene.sources import load
from ..views.catalogue import PAGES, TABLES
from .memory import MEMORY

EXAMPLE = "perceptron"
# Each entry of the navigation, and the method that its stage shows.
METHOD_AT = {"start": EXAMPLE, **{slug: slug for slug in PAGES}, "lessons": EXAMPLE}


@cache
def default_points(page: str) -> Points:
    return MEMORY.admit(load(PAGES[page].data))


def admitted(scene: Scene) -> Scene:
    return scene if scene.points is None else replace(scene, points=MEMORY.admit(scene.points))


@dataclass
class Scenes:
    location: str = "start"
    history: History = field(default_factory=lambda: History(Scene()))
    lesson: Lesson | None = None
    # The visitor's own scenes, set aside during a lesson.
    set_aside: History | None = None

    @property
    def page(self) -> str:
        return METHOD_AT[self.location]

    @property
    def scene(self) -> Scene:
        return self.history.scene

    def points(self, page: str) -> Points:
        return default_points(page) if self.scene.points is None else self.scene.points

    def values(self, page: str) -> dict[str, Any]:
        return self.scene.values(page, TABLES[page], self.points(page))

    def copy(self) -> Scenes:
        return replace(self, history=self.history.copy(), set_aside=self.set_aside and self.set_aside.copy())

    def commit(self, scene: Scene, gesture: object = None) -> None:
        self.history.commit(admitted(scene), gesture)

    def show(self, scene: Scene) -> None:
        """For a change of what is shown, which is no step to undo."""
        self.history.scene = scene

    def set_points(self, page: str, points: Points, gesture: object = None) -> None:
        if points is not self.points(page):
            self.commit(replace(self.scene, points=points), gesture)

    def load(self, slug: str) -> None:
        self.commit(self.scene.with_other_data(load(slug)))

    def set_options(self, page: str, changes: Mapping[Option, object], gesture: object = None) -> None:
        stale = {key for option in changes for key in option.drops}
        dropped: dict[Option, object] = {option: None for option in TABLES[page] if option.key in stale}
        scene = self.scene.with_options(page, dropped | dict(changes))
        if all(option.place is Place.stage for option in changes):
            self.show(scene)
        else:
            self.commit(scene, gesture)

    def undo_or_redo(self, *, back: bool) -> None:
        """Undo or redo. If only another page shows the change, the visitor is taken there."""
        before = self.scene
        (self.history.undo if back else self.history.redo)()
        changed = before.options.items() ^ self.scene.options.items()
        pages = {page for (page, option), _ in changed if option.place is not Place.stage}
        if before.points is self.scene.points and pages and self.page not in pages:
            self.location = min(pages)

    def open_lesson(self, slug: str) -> None:
        lesson = lesson_named(slug)
        self.set_aside = self.set_aside or self.history
        self.lesson, self.history, self.location = lesson, History(lesson.scene), lesson.page

    def leave_lesson(self) -> None:
        self.history, self.set_aside, self.lesson = self.set_aside or self.history, None, None
