"""What the tab has been sent, so that a reply holds only what has changed."""

import numpy as np
import orjson

from engine.run import Array

from ..stage.payload import Plain, encode


def changed_rows(old: Array, new: Array) -> Array:
    """The rows of `new` that differ from those of `old`, or lie past its end."""
    shared = min(len(old), len(new))
    differing = np.flatnonzero((old[:shared] != new[:shared]).any(axis=1))
    return np.concatenate([differing, np.arange(shared, len(new))])


class Sent:
    def __init__(self) -> None:
        self.replies = 0
        self.forget()

    def forget(self) -> None:
        """The tab has missed a reply, so the next one is whole."""
        self._keys: dict[str, object] = {}
        self._points = np.empty((0, 0))

    def has(self, name: str, key: object) -> bool:
        """Whether the part with this name was last sent in the state that `key` stands for."""
        return name in self._keys and self._keys[name] == key

    def note(self, name: str, key: object) -> bool:
        """Takes the part as sent. True if it had not been."""
        is_new, self._keys[name] = not self.has(name, key), key
        return is_new

    def reply(self, parts: Plain) -> bytes:
        self.replies += 1
        changes: Plain = {"number": self.replies, "whole": self.note("whole", None)}
        if "points" in parts:
            changes |= self._changed_points(parts.pop("points"))
        for name, part in parts.items():
            text = encode(part)
            if self.note(name, hash(text)):
                changes[name] = orjson.Fragment(text)
        return encode(changes)

    def _changed_points(self, points: Plain) -> Plain:
        columns = {name: column for name, column in points.items() if column is not None}
        old, self._points = self._points, np.column_stack(list(columns.values()))
        if old.shape[1] == len(columns):
            rows = changed_rows(old, self._points)
            if 2 * len(rows) <= len(self._points):
                patch = {name: column[rows] for name, column in columns.items()}
                return {"patch": {"count": len(self._points), "rows": rows, **patch}}
        return {"points": points}
