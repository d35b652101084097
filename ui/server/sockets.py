"""The line over a WebSocket.

A reply ends with a newline, and a long one comes in several frames. An empty frame says "still working".
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import orjson
from starlette import status
from starlette.websockets import WebSocket, WebSocketDisconnect
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from ..session.line import Connection, Message, as_message
from ..session.workers import answer

MOST_SOCKETS = 2000
LONGEST_MESSAGE = 1_000_000
FRAME_BYTES = 64_000
# A sender that is further ahead than this is not read from until the server has caught up.
MOST_WAITING = 16
SHORTEST_TURN_SECONDS = 1 / 120
HEARTBEAT_SECONDS = 2
# A tab speaks at once. Without this limit, silent sockets could take all the places.
GREETING_SECONDS = 30

_open: set[WebSocket] = set()


async def serve_socket(socket: WebSocket) -> None:
    # In a thread, since for a foreign origin Streamlit's rule looks this machine's address up.
    if not await asyncio.to_thread(
        _is_origin_allowed, socket.headers.get("Origin"), socket.headers.get("Host")
    ):
        return await socket.close(status.WS_1008_POLICY_VIOLATION)
    if len(_open) >= MOST_SOCKETS:
        return await socket.close(status.WS_1013_TRY_AGAIN_LATER)
    line, inbox = Connection(), asyncio.Queue[Message](MOST_WAITING)
    _open.add(socket)
    try:
        await socket.accept()
        async with asyncio.TaskGroup() as tasks:
            answering = tasks.create_task(_answer_all(socket, line, inbox))
            code = await _read_all(socket, inbox)
            answering.cancel()
        await socket.close(code)
    except* WebSocketDisconnect, TimeoutError:
        pass
    finally:
        _open.discard(socket)
        line.close()


async def _read_all(socket: WebSocket, inbox: asyncio.Queue[Message]) -> int:
    """Ends only on a message that cannot be taken, with the code to close on."""
    event = await asyncio.wait_for(socket.receive(), GREETING_SECONDS)
    while event["type"] == "websocket.receive":
        text, message = event.get("text") or "", None
        if len(text) > LONGEST_MESSAGE:
            return status.WS_1009_MESSAGE_TOO_BIG
        with suppress(orjson.JSONDecodeError):
            message = as_message(orjson.loads(text))
        if message is None:
            return status.WS_1003_UNSUPPORTED_DATA
        await inbox.put(message)
        event = await socket.receive()
    raise WebSocketDisconnect


async def _answer_all(socket: WebSocket, line: Connection, inbox: asyncio.Queue[Message]) -> None:
    """One reply for all that has come in meanwhile, so that neither side falls behind."""
    clock = asyncio.get_running_loop().time
    while True:
        messages = [await inbox.get(), *(inbox.get_nowait() for _ in range(inbox.qsize()))]
        next_turn = clock() + SHORTEST_TURN_SECONDS
        reply = await _answer_with_heartbeat(socket, line, messages) + b"\n"
        for start in range(0, len(reply), FRAME_BYTES):
            await socket.send_bytes(reply[start : start + FRAME_BYTES])
        await asyncio.sleep(next_turn - clock())


async def _answer_with_heartbeat(socket: WebSocket, line: Connection, messages: Sequence[Message]) -> bytes:
    reply = asyncio.create_task(answer(line, messages))
    try:
        while not (await asyncio.wait([reply], timeout=HEARTBEAT_SECONDS))[0]:
            await socket.send_bytes(b"")
        return reply.result()
    finally:
        reply.cancel()
