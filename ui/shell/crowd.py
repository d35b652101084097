"""Tells when a whole class is editing at once. Frames are then sent on Play, and not ahead of need."""

import time
from collections import deque

SECONDS = 3.0
MOST_VISITORS = 50


class Crowd:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, str]] = deque(maxlen=10 * MOST_VISITORS)

    def is_large_with(self, session: str) -> bool:
        now = time.monotonic()
        self._recent.append((now, session))
        return len({who for when, who in self._recent.copy() if now - when < SECONDS}) > MOST_VISITORS


CROWD = Crowd()
