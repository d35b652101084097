"""A student without a browser: speaks Streamlit's WebSocket protocol as the page and the stage would."""

import asyncio
import random
import time
from typing import Any

import orjson
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

# As the stage does, it asks for the other frames once edits pause, or on a crowded server on Play.
PAUSE_SECONDS = 0.35
SHARE_PLAYED = 0.25
PATIENCE_SECONDS = 60


class Student:
    def __init__(self, port: int, page: str, query: str) -> None:
        self.port, self.page, self.query = port, page, query
        self.latencies: list[float] = []
        self.errors: list[str] = []
        self.reply: dict[str, Any] = {}
        self._cached: dict[str, ForwardMsg] = {}
        self._widget = self._fragment = self._page_hash = ""
        self._socket: ClientConnection

    async def attend(self, seconds: float, every: float) -> None:
        """Opens the page, then adds a point `every` so many seconds."""
        address = f"ws://localhost:{self.port}/_stcore/stream"
        try:
            async with connect(
                address, max_size=None, proxy=None, open_timeout=PATIENCE_SECONDS
            ) as self._socket:
                await self._rerun(None)
                await self._edit_for(seconds, every)
        except Exception as error:
            self.errors.append(repr(error))

    async def _edit_for(self, seconds: float, every: float) -> None:
        due = time.monotonic() + random.uniform(0, every)
        end = time.monotonic() + seconds
        while due < end:
            await self._follow_up(due)
            await asyncio.sleep(due - time.monotonic())
            left, right, bottom, top = self.reply["plane"]["home"]
            spot = [round(random.uniform(left, right), 2), round(random.uniform(bottom, top), 2)]
            label = self._nearest_label(spot)
            await self._send({"type": "add", "spots": [spot], "label": label})
            # From when the click was due, so that time spent behind an earlier request counts too.
            self.latencies.append(time.monotonic() - due)
            due += every

    def _nearest_label(self, spot: list[float]) -> int:
        points = self.reply["points"]
        rows = zip(points["x"], points["y"], points["label"], strict=True)
        return int(min(rows, key=lambda row: (row[0] - spot[0]) ** 2 + (row[1] - spot[1]) ** 2)[2])

    async def _follow_up(self, due: float) -> None:
        while self.reply["progress"] is not None and time.monotonic() < due:
            await self._send({"type": "work"})
        wants_film = not self.reply["crowded"] or random.random() < SHARE_PLAYED
        if (wants_film or self.reply["unsettled"]) and time.monotonic() + PAUSE_SECONDS < due:
            await asyncio.sleep(PAUSE_SECONDS)
            await self._send({"type": "film" if wants_film else "work"})

    async def _send(self, edit: dict[str, Any]) -> None:
        seq = self.reply["ack"] + 1
        await self._rerun(
            {"session": self.reply["session"], "edits": [edit | {"page": self.page, "seq": seq}]}
        )
        if self.reply["ack"] != seq:
            raise RuntimeError(f"edit {seq} was not acknowledged")

    async def _rerun(self, message: dict[str, Any] | None) -> None:
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.page_name, state.page_script_hash = self.query, self.page, self._page_hash
        state.cached_message_hashes.extend(self._cached)
        if message:
            state.fragment_id = self._fragment
            state.widget_states.widgets.add(
                id=self._widget, json_value=orjson.dumps({"message": message}).decode()
            )
        await self._socket.send(request.SerializeToString())
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not self._read(ForwardMsg.FromString(await self._socket.recv(decode=False))):
                pass

    def _read(self, message: ForwardMsg) -> bool:
        """True once the run is over."""
        message = self._cached.get(message.ref_hash, message)
        element = message.delta.new_element
        if message.HasField("navigation"):
            self._page_hash = message.navigation.page_script_hash
        if element.HasField("exception"):
            self.errors.append(element.exception.message)
        if element.bidi_component.component_name.endswith("stage"):
            self._widget, self._fragment = element.bidi_component.id, message.delta.fragment_id
            self.reply = orjson.loads(element.bidi_component.bytes)
        elif message.metadata.cacheable:
            self._cached[message.hash] = message
        return (
            message.HasField("script_finished")
            and message.script_finished != message.FINISHED_EARLY_FOR_RERUN
        )
