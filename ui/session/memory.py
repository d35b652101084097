"""One budget for the process's memory. Whatever is counted against it is let off when it is freed."""

import os
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator

from ..scene.points import Points, SceneError
from ..scene.sources import is_named

MEGABYTE = 10**6
BUDGET = int(os.environ.get("SEPARATRIX_MEMORY_MB", "690")) * MEGABYTE
# Python with its libraries, Streamlit's sessions, and the working arrays of the fits under way.
RESERVED = 370 * MEGABYTE
# A scene up to this size is never refused, and is fitted ahead of bigger ones.
MOST_SMALL_POINTS = 5000


class NoRoom(SceneError):
    def __init__(self) -> None:
        super().__init__(
            "The server's memory is too full for this much data just now, so nothing has changed. "
            f"Try again in a few minutes, or with at most {MOST_SMALL_POINTS:,} points."
        )


class Memory:
    def __init__(self, allowance: int) -> None:
        self.allowance = allowance
        # Each step of this frees something, the least missed first.
        self.evictions: Callable[[], Iterator[None]] = lambda: iter(())
        self._lock = threading.Lock()
        self._held = 0
        # An object can be freed while the lock is held, so that only leaves a note here.
        self._freed: deque[int] = deque()
        self._counted: weakref.WeakSet[Points] = weakref.WeakSet()
        self._named: weakref.WeakValueDictionary[object, Points] = weakref.WeakValueDictionary()

    @property
    def room(self) -> int:
        with self._lock:
            while self._freed:
                self._held -= self._freed.pop()
            return self.allowance - self._held

    def make_room(self, size: int) -> bool:
        return size <= self.room or any(size <= self.room for _ in self.evictions())

    def reserve(self, owner: object, size: int, *, refusable: bool = False) -> None:
        """Counts `size` bytes for as long as `owner` lives."""
        if not self.make_room(size) and refusable:
            raise NoRoom
        with self._lock:
            self._held += size
        weakref.finalize(owner, self._freed.append, size)

    def admit(self, points: Points) -> Points:
        """The points to keep in place of these: visitors on the same link share one copy."""
        name = points.source.slug, *points.source.settings.items()
        if is_named(points):
            points = self._named.setdefault(name, points)
        if points not in self._counted:
            self.reserve(points, points.x.nbytes + points.y.nbytes, refusable=is_big(points))
            self._counted.add(points)
        return points


def is_big(points: Points) -> bool:
    return len(points) > MOST_SMALL_POINTS


MEMORY = Memory(BUDGET - RESERVED)
