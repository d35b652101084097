"""The stage's way to the script, through a component's state.

It names the tab's visitor. Where no WebSocket of ours gets through, it also carries the line's messages.
"""

import asyncio
import threading
from collections.abc import Mapping
from typing import Any

import orjson
import streamlit as st

from ..session.line import Connection, Message, as_message
from ..session.registry import VISITORS
from ..session.scenes import METHOD_AT
from ..session.visitor import Visitor
from ..session.workers import answer
from ..stage.component import CHANNEL, mount_channel
from .own_data import open_own_data


class Relay:
    """Every rerun sees the last message again, and may begin before the one that answers it has ended."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._line = Connection()
        self._last: tuple[Message | None, bytes] = None, b""

    def reply_to(self, message: Message) -> bytes:
        with self._lock:
            if self._last[0] != message:
                reply = asyncio.run(answer(self._line, [message]), loop_factory=asyncio.new_event_loop)
                self._last = message, reply
            return self._last[1]


def _said() -> Mapping[Any, Any]:
    match st.session_state.get(CHANNEL):
        case {"said": {**said}}:
            return said
    return {}


def current_visitor() -> Visitor | None:
    return VISITORS.find(_said().get("token"))


def serve_channel(location: str, *, follows_the_scene: bool) -> None:
    said = _said()
    message = as_message(said.get("message"))
    reply = message and st.session_state.setdefault("relay", Relay()).reply_to(message)
    visitor = current_visitor()
    mount_channel(
        {
            "location": location,
            "locations": list(METHOD_AT),
            "heard": number if type(number := said.get("number")) is int else 0,
            "reply": reply and orjson.Fragment(reply),
            "revision": visitor and visitor.revision,
            "follows": follows_the_scene,
        },
        open_own_data,
    )
