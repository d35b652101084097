"""One tab's state on the server. Only immutable points are shared with other visitors."""

import logging
import secrets
import threading
import time
from dataclasses import dataclass, field

from ..scene.scene import Scene
from ..views.view import View
from .backup import Backup
from .changes import Sent
from .exports import Download
from .fitting import Fitting
from .scenes import Scenes

FAILED = "Separatrix failed on this scene. Your points are kept: undo the last step, or change something."


@dataclass
class Asked:
    """What the tab has asked for or been told about one scene on one page. It lapses with them."""

    about: tuple[Scene, str]
    revision: str = field(default_factory=lambda: secrets.token_hex(4))
    notice: str = ""
    film: bool = False
    step: int | None = None
    qr: str | None = None
    table: bool = False
    complaints: list[str] = field(default_factory=list)

    def show_step(self, step: int | None) -> None:
        self.step, self.film = step, step is not None


@dataclass
class Presence:
    """Who the visitor is, and whether they are still there."""

    # The browser's name for one loaded page. A duplicated tab has the same token, and another of these.
    tab: str
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)
    last_seen: float = field(default_factory=time.monotonic)
    # The connection that spoke last, or None once that has closed.
    connection: object = None


class Visitor:
    def __init__(self, tab: str = "") -> None:
        # The line's workers and Streamlit's scripts run in different threads.
        self.lock = threading.RLock()
        self.presence = Presence(tab)
        self.scenes = Scenes()
        self.fitting = Fitting()
        self.sent = Sent()
        self.backup = Backup()
        self.download: Download | None = None
        # The number of the last edit that was applied.
        self.acknowledged = 0
        # True until the tab has opened its link or handed over its backup.
        self.is_blank = True
        # The name of the last typed table that was applied, so that the tab can drop it.
        self.typed = ""
        self._asked = Asked((self.scenes.scene, self.scenes.page))

    @property
    def asked(self) -> Asked:
        if self._asked.about != (about := (self.scenes.scene, self.scenes.page)):
            self._asked = Asked(about)
        return self._asked

    @property
    def revision(self) -> str:
        """As of the last answer. It changes whenever tables or code about the scene would."""
        return f"{self._asked.revision} {self.fitting.progress is None}"

    def view(self, page: str | None = None) -> View:
        return self.fitting.view(self.scenes, page or self.scenes.page)

    def report_failure(self) -> None:
        """For a fault of ours. The tab must still be answered, or it could never undo."""
        logging.getLogger(__name__).exception("A scene on the page %s failed", self.scenes.page)
        self.asked.notice = FAILED

    def duplicate(self, tab: str) -> Visitor:
        other = Visitor(tab)
        with self.lock:
            other.scenes, other.typed = self.scenes.copy(), self.typed
            other.acknowledged, other.is_blank = self.acknowledged, self.is_blank
        return other
