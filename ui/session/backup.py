"""The tab's copy of its scenes, which it hands to a server that does not know it.

It has two parts: `base` holds points, and is sent seldom. `backup` holds the options and the rows that
differ from the base, so that moving one point does not send them all.
"""

from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from engine.run import Array

from ..scene.history import History
from ..scene.link import from_query, options_query, parse_query, points_query
from ..scene.points import MOST_POINTS, Points, SceneError
from ..scene.records import parse_record, to_record
from ..scene.scene import Scene
from ..scene.scene_file import rows_from
from ..scene.sources import is_named
from ..stage.payload import Plain
from ..views.catalogue import TABLES
from .changes import Sent, changed_rows
from .memory import MEMORY
from .scenes import Scenes, admitted

LONGEST_PIECE = 256_000
# Enough for two scenes of the greatest size: a lesson's, and the visitor's own.
MOST_PIECES = 40
DAMAGED = "This tab's copy of the scene could not be read."
_versions = count()


class Piece(str):
    """A plain string could not be counted in memory, since it takes no weak reference."""


class Backup:
    def __init__(self) -> None:
        self._bases: list[Points | None] = [None, None]
        self._version = next(_versions)
        self._pieces: list[Piece] = []

    def parts(self, scenes: Scenes, sent: Sent) -> Plain:
        own = scenes.set_aside.scene if scenes.set_aside else Scene()
        kept = [self._record(slot, scene) for slot, scene in enumerate([scenes.scene, own])]
        parts: Plain = {"backup": {"scenes": kept, "lesson": scenes.lesson and scenes.lesson.slug}}
        if sent.note("bases", self._version):
            parts["base"] = ["" if base is None else points_query(base) for base in self._bases]
        return parts

    def _record(self, slot: int, scene: Scene) -> Plain:
        points, base = scene.points, self._bases[slot]
        patch = _patch(base, points)
        if patch is None and base is not points:
            self._bases[slot], self._version = points, next(_versions)
        return {"options": options_query(scene), "patch": patch}

    def take_piece(self, index: int, text: str) -> None:
        piece = Piece(text)
        MEMORY.reserve(piece, len(piece), refusable=index > 0)
        self._pieces[index:] = [piece]

    def restored(self) -> Scenes:
        """The scenes in the pieces taken. These are kept if it fails, since there may be room later."""
        scenes = Scenes()
        match parse_record("".join(self._pieces).encode(errors="replace"), DAMAGED):
            case {"base": [base, own_base], "backup": {"scenes": [kept, own], "lesson": lesson}}:
                if isinstance(lesson, str):
                    scenes.history = _history(own_base, own)
                    scenes.open_lesson(lesson)
                scenes.history = _history(base, kept)
                self._pieces = []
                return scenes
        raise SceneError(DAMAGED)


def _as_rows(points: Points) -> Array:
    return np.column_stack([points.x, points.y])


def _patch(base: Points | None, points: Points | None) -> Plain | None:
    """None where the points should be a base of their own."""
    if base is None or points is None or points is base or is_named(points):
        return None
    if (to_record(base), base.private) != (to_record(points), points.private):
        return None
    table = _as_rows(points)
    rows = changed_rows(_as_rows(base), table)
    few = len(rows) <= 30 + len(points) // 100
    return {"count": len(points), "rows": rows, "points": table[rows]} if few else None


def _history(base: object, record: object) -> History:
    match base, record:
        case str(), {"options": str(options), "patch": patch}:
            scene = from_query(parse_query(f"{base}&{options}"), "", TABLES, most_points=MOST_POINTS)
            if patch is not None and scene.points is not None:
                scene = replace(scene, points=_patched(scene.points, patch))
            return History(admitted(scene))
    raise SceneError(DAMAGED)


def _patched(base: Points, patch: Any) -> Points:
    match patch:
        case {"count": int(size), "rows": list(rows), "points": list(changed)} if 0 <= size <= MOST_POINTS:
            if len(rows) == len(changed) and all(type(row) is int and 0 <= row < size for row in rows):
                x, y = np.resize(base.x, (size, 2)), np.resize(base.y, size)
                x[rows], y[rows] = rows_from(changed)
                return replace(base, x=x, y=y, edited=True)
    raise SceneError(DAMAGED)
