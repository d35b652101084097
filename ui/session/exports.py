"""The files that Python writes. The tab fetches one piece by piece, and may stop at any piece."""

import codecs
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..files.csv_out import write_csv
from ..files.points_csv import write_points
from ..files.script import write_script
from ..scene.points import MOST_BYTES
from ..scene.scene import Scene
from ..scene.scene_file import write_scene
from ..stage.offline import write_animation
from ..stage.payload import Plain
from ..views.catalogue import PAGES
from ..views.kit.kept import kept_traces
from ..views.view import View
from .fitting import BYTES_A_POINT, SLICE_SECONDS, advance
from .memory import MEMORY, is_big

PIECE_BYTES = 1_000_000
# The longest row of a file, which is that of points with twelve probabilities.
BYTES_A_ROW = 350
TOO_BIG = (
    f"This file is over {MOST_BYTES >> 20} MB, so it is too big to load again. Save makes one that is not."
)


@dataclass(frozen=True)
class Subject:
    """What a file is about. `step` is the one on screen, or None for the last."""

    scene: Scene
    page: str
    view: View
    step: int | None = None

    @property
    def shows_result(self) -> bool:
        return not self.view.values["hide"] and bool(self.view.steps)

    @property
    def title(self) -> str:
        return PAGES[self.page].name


def _scene(of: Subject) -> bytes:
    return write_scene(of.scene, of.page, of.view.points, of.step)


def _animation(of: Subject) -> bytes:
    return write_animation(of.view, of.title, kept_traces(of.scene.kept, of.view))


def _points(of: Subject) -> bytes:
    if not of.shows_result:
        return write_points(of.view.points, {})
    return write_points(of.view.points, of.view.point_columns(of.step))


def _steps(of: Subject) -> bytes:
    return write_csv(of.view.step_table() if of.shows_result else {"step": []})


def _script(of: Subject) -> bytes:
    return write_script(of.view, of.title).encode()


@dataclass(frozen=True)
class Export:
    ending: str
    mime: str
    write: Callable[[Subject], bytes]
    needs_slow_work: bool = False


EXPORTS = {
    "scene": Export(".json", "application/json", _scene),
    "animation": Export(".html", "text/html", _animation, needs_slow_work=True),
    "points": Export("-points.csv", "text/csv", _points, needs_slow_work=True),
    "steps": Export("-steps.csv", "text/csv", _steps, needs_slow_work=True),
    "script": Export(".py", "text/x-python", _script),
}


class Download:
    """One file on its way. It has a view of its own, so later edits do not change it."""

    def __init__(self, export: Export, subject: Subject, ticket: int) -> None:
        points = subject.view.points
        MEMORY.reserve(self, (BYTES_A_POINT + BYTES_A_ROW) * len(points), refusable=is_big(points))
        self.is_wanted = True
        self.piece: Plain | None = None
        self._about = {
            "ticket": ticket,
            "name": f"separatrix-{subject.page}{export.ending}",
            "mime": export.mime,
        }
        self._pieces = enumerate(_pieces(export, subject))

    def advance(self) -> None:
        self.is_wanted = False
        for index, piece in self._pieces:
            self.piece = self._about | piece | {"index": index}
            return


def _pieces(export: Export, subject: Subject) -> Iterator[Plain]:
    """Empty ones while the work goes on, which count as the first half, and then the text."""
    if export.needs_slow_work:
        work = subject.view.slow_work()
        while (share := advance(work, SLICE_SECONDS)) is not None:
            yield {"text": "", "share": share / 2}
    content = export.write(subject)
    del subject
    warning = TOO_BIG if len(content) > MOST_BYTES else ""
    decode = codecs.getincrementaldecoder("utf-8")().decode
    for start in range(0, len(content), PIECE_BYTES):
        end = min(start + PIECE_BYTES, len(content))
        yield {"text": decode(content[start:end]), "share": (1 + end / len(content)) / 2, "warning": warning}
