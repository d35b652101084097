"""A student without a browser: opens a Streamlit session as the page would, and edits over the line."""

import asyncio
import random
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import Any

import orjson
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from tests.session.tab import applied

EVERY_SECONDS = 3
# After this share of their edits, students press Play.
SHARE_PLAYED, PAUSE_SECONDS = 0.25, 0.5
PATIENCE_SECONDS = 120


class Student:
    def __init__(self, port: int, page: str, query: str) -> None:
        self.port, self.page, self.query = port, page, query
        self.latencies: list[float] = []
        self.play_latencies: list[float] = []
        self.errors: list[str] = []
        self.refusals = 0
        self.reply: dict[str, Any] = {"ack": 0, "token": None}
        self._name = secrets.token_hex(8)
        self._line: ClientConnection

    async def attend(self, activity: Callable[[Student], Awaitable[None]]) -> None:
        try:
            async with (
                self._connect("_stcore/stream") as streamlit,
                self._connect("separatrix/line") as self._line,
            ):
                # The page runs once on arrival, and once more when the stage has named its visitor.
                await self._rerun(streamlit)
                await self.send({"type": "open", "location": self.page, "query": self.query})
                await self._rerun(streamlit)
                await activity(self)
        except Exception as error:
            self.errors.append(repr(error))

    async def edit_until(self, end: float, share_played: float = SHARE_PLAYED) -> None:
        due = time.monotonic() + random.uniform(0, EVERY_SECONDS)
        while due < end:
            await asyncio.sleep(due - time.monotonic())
            await self.click()
            # From when the click was due, so that time spent behind an earlier request counts too.
            self.latencies.append(time.monotonic() - due)
            due += EVERY_SECONDS
            while self.reply["progress"] is not None and time.monotonic() < due:
                await self.send({"type": "work"})
            if random.random() < share_played:
                await asyncio.sleep(PAUSE_SECONDS)
                pressed = time.monotonic()
                await self.send({"type": "film"})
                self.play_latencies.append(time.monotonic() - pressed)

    async def export_until(self, end: float) -> None:
        while time.monotonic() < end:
            for kind in ("points", "scene", "animation"):
                await self.send({"type": "export", "kind": kind, "ticket": 1})
                while self.reply["file"]["share"] < 1:
                    await self.send({"type": "more"})

    async def click(self) -> None:
        """Anywhere in the picture, with the class of the nearest point."""
        left, right, bottom, top = self.reply["plane"]["home"]
        x, y = round(random.uniform(left, right), 2), round(random.uniform(bottom, top), 2)
        rows = zip(*(self.reply["points"][name] for name in ("x", "y", "label")), strict=True)
        label = min(rows, key=lambda row: (row[0] - x) ** 2 + (row[1] - y) ** 2)[2]
        await self.send({"type": "add", "spots": [[x, y]], "label": label})

    async def send(self, edit: dict[str, Any]) -> None:
        seq = self.reply["ack"] + 1
        message = {"token": self.reply["token"], "tab": self._name, "edits": [edit | {"seq": seq}]}
        await self._line.send(orjson.dumps(message), text=True)
        frames = [b""]
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not frames[-1].endswith(b"\n"):
                frames.append(await self._line.recv(decode=False))
        self.reply = applied(self.reply, orjson.loads(b"".join(frames)))
        is_refused = "memory is too full" in self.reply["notice"]
        self.refusals += is_refused
        if self.reply["ack"] != seq or (self.reply["notice"] and not is_refused):
            raise RuntimeError(f"edit {seq} failed: {self.reply['notice']}")

    def _connect(self, path: str) -> connect:
        address = f"ws://localhost:{self.port}/{path}"
        return connect(address, max_size=None, proxy=None, open_timeout=PATIENCE_SECONDS, ping_interval=None)

    async def _rerun(self, streamlit: ClientConnection) -> None:
        request = BackMsg()
        request.rerun_script.query_string, request.rerun_script.page_name = self.query, self.page
        await streamlit.send(request.SerializeToString())
        message = ForwardMsg()
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not message.HasField("script_finished"):
                message = ForwardMsg.FromString(await streamlit.recv(decode=False))
                if message.delta.new_element.HasField("exception"):
                    self.errors.append(message.delta.new_element.exception.message)
