"""One connection's end of the line: it finds the visitor, applies the messages and gives one reply.

A message is `{token, tab, edits}`. The first on a connection also says which reply the tab `has`.
"""

import time
from collections.abc import Mapping, Sequence
from typing import Any, cast

from ..scene.points import SceneError
from ..stage.payload import encode
from .memory import is_big
from .messages import receive
from .registry import VISITORS
from .reply import reply_to
from .visitor import Visitor

type Message = Mapping[str, Any]
MOST_EDITS = 200
LONGEST_NAME = 64
# After an answer that took this long, the next one waits behind those of quicker scenes.
SLOW_SECONDS = 0.4


def as_message(sent: object) -> Message | None:
    match sent:
        case {"token": str() | None, "tab": str(tab), "edits": list(edits)} if len(tab) <= LONGEST_NAME:
            if len(edits) <= MOST_EDITS and all(isinstance(edit, dict) for edit in edits):
                return cast(Message, sent)
    return None


class Connection:
    def __init__(self) -> None:
        self._token: str | None = None
        # What the tab presented when it was issued that token. It presents it until it has heard.
        self._presented: tuple[str | None, str] | None = None
        self._refusal = ""
        self._was_slow = False

    @property
    def visitor(self) -> Visitor | None:
        return VISITORS.find(self._token)

    @property
    def is_slow(self) -> bool:
        """Whether the next answer may take long enough to hold up other visitors."""
        if (visitor := self.visitor) is None:
            return False
        scenes, download = visitor.scenes, visitor.download
        has_work = visitor.fitting.is_work_wanted or (download is not None and download.is_wanted)
        return self._was_slow or has_work or is_big(scenes.points(scenes.page))

    def receive(self, messages: Sequence[Message]) -> None:
        try:
            visitor = self._visitor_for(messages[0]["token"], messages[0]["tab"])
            with visitor.lock:
                visitor.presence.last_seen, visitor.presence.connection = time.monotonic(), self
                if any(
                    message.get("has", visitor.sent.replies) != visitor.sent.replies for message in messages
                ):
                    visitor.sent.forget()
                receive(visitor, [edit for message in messages for edit in message["edits"]])
            self._refusal = ""
        except SceneError as error:
            self._refusal = str(error)

    def reply(self) -> bytes:
        if self._refusal or (visitor := self.visitor) is None:
            return encode({"refusal": self._refusal})
        began = time.thread_time()
        with visitor.lock:
            reply = reply_to(visitor)
        self._was_slow = time.thread_time() - began > SLOW_SECONDS
        return reply

    def close(self) -> None:
        if (visitor := self.visitor) and visitor.presence.connection is self:
            visitor.presence.last_seen, visitor.presence.connection = time.monotonic(), None

    def _visitor_for(self, token: str | None, tab: str) -> Visitor:
        visitor = VISITORS.find(self._token if self._presented == (token, tab) else token)
        if visitor is None or visitor.presence.tab != tab:
            visitor = VISITORS.add(visitor.duplicate(tab) if visitor else Visitor(tab))
            self._presented = token, tab
        self._token = visitor.presence.token
        return visitor
