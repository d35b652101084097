"""All visitors of this process, by their tokens, with a bound on how many and for how long."""

import time
from collections.abc import Callable, Iterator

from ..scene.points import SceneError
from .memory import MEMORY
from .visitor import Visitor

MOST_VISITORS = 3000
# An open tab has a backup, so expiry costs it only the undo history.
IDLE_SECONDS, CLOSED_SECONDS = 2 * 3600, 15 * 60
# When room is short, a closed tab is kept only for as long as a reload may take.
RELOAD_SECONDS = 60
UNDO_ROWS_KEPT = 30_000
FULL = "This server has as many visitors as it can hold. The page will keep trying."


class Registry:
    def __init__(self) -> None:
        self._visitors: dict[str, Visitor] = {}

    def find(self, token: object) -> Visitor | None:
        return self._visitors.get(token) if isinstance(token, str) else None

    def add(self, visitor: Visitor) -> Visitor:
        if len(self._visitors) >= MOST_VISITORS:
            self.expire(RELOAD_SECONDS)
        if len(self._visitors) >= MOST_VISITORS:
            raise SceneError(FULL)
        self._visitors[visitor.presence.token] = visitor
        return visitor

    def expire(self, closed_seconds: float = CLOSED_SECONDS) -> None:
        now = time.monotonic()
        for presence in [visitor.presence for visitor in self._visitors.copy().values()]:
            if now - presence.last_seen > (IDLE_SECONDS if presence.connection else closed_seconds):
                self._visitors.pop(presence.token, None)

    def evictions(self) -> Iterator[None]:
        """Frees memory a little at a time: fits, then closed tabs, then long histories of many points."""
        yield from self._idlest_first(lambda visitor: visitor.fitting.forget())
        self.expire(RELOAD_SECONDS)
        yield
        yield from self._idlest_first(lambda visitor: visitor.scenes.history.trim(UNDO_ROWS_KEPT))

    def _idlest_first(self, free: Callable[[Visitor], None]) -> Iterator[None]:
        """A visitor that another thread is answering is passed over."""
        for visitor in sorted(self._visitors.copy().values(), key=lambda each: each.presence.last_seen):
            if visitor.lock.acquire(blocking=False):
                try:
                    free(visitor)
                finally:
                    visitor.lock.release()
                yield


VISITORS = Registry()
MEMORY.evictions = VISITORS.evictions
