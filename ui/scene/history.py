"""Undo and redo over scenes, with a bound on what is kept."""

from .scene import Scene

MOST_SCENES = 100
MOST_ROWS = 600_000


class History:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.past: list[Scene] = []
        self.future: list[Scene] = []
        self._gesture: object = None

    def commit(self, scene: Scene, gesture: object = None) -> None:
        """The changes of one gesture, such as a drag, are undone together."""
        if gesture is None or gesture != self._gesture:
            self.past.append(self.scene)
            self.trim()
        self.scene, self._gesture = scene, gesture
        self.future.clear()

    def copy(self) -> History:
        other = History(self.scene)
        other.past, other.future = [*self.past], [*self.future]
        return other

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, origin: list[Scene], destination: list[Scene]) -> None:
        if origin:
            destination.append(self.scene)
            self.scene, self._gesture = origin.pop().shown_like(self.scene), None

    def trim(self, most_rows: int = MOST_ROWS) -> None:
        """Drops the oldest steps, but never the last one."""
        del self.past[:-MOST_SCENES]
        while (
            self.past[1:] and sum(map(len, {scene.points for scene in self.past if scene.points})) > most_rows
        ):
            del self.past[0]
