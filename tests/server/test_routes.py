"""The line's WebSocket and the static files, on a real server and without a browser."""

import gzip
import socket
import threading
import time
import urllib.request
from contextlib import ExitStack
from types import SimpleNamespace

import orjson
import pytest
import uvicorn
from starlette.applications import Starlette
from streamlit import net_util
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from ui.server import sockets
from ui.server.routes import MIDDLEWARE, routes
from ui.session.line import Connection
from ui.stage.assets import streamlit_file

OPEN = {"seq": 1, "type": "open", "location": "discriminant", "query": ""}
CLICK = {"type": "add", "spots": [[0.5, 0.25]], "label": 0}


@pytest.fixture(scope="module")
def server():
    """Our routes alone, in this process, so that a test can change their limits."""
    app = Starlette(routes=routes(), middleware=MIDDLEWARE)
    running = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        port = listener.getsockname()[1]
        yield SimpleNamespace(port=port, url=f"http://localhost:{port}")
        running.should_exit = True
        thread.join()


@pytest.fixture(autouse=True)
def no_errors(caplog):
    yield
    assert [record for record in caplog.get_records("call") if record.levelname == "ERROR"] == []


def line_to(server, **options):
    return connect(f"ws://localhost:{server.port}/separatrix/line", proxy=None, **options)


def send(line, *edits, token=None):
    line.send(orjson.dumps({"token": token, "tab": "t", "edits": edits}).decode())


def frames_of_a_reply(line):
    frames = [line.recv(timeout=30)]
    while not frames[-1].endswith(b"\n"):
        frames.append(line.recv(timeout=30))
    return frames


def reply_on(line):
    return orjson.loads(b"".join(frames_of_a_reply(line)))


def test_the_pages_own_origin_is_let_in_and_a_foreign_one_is_not(server, monkeypatch):
    # Streamlit's rule also allows this machine's addresses, which it would ask the network for.
    for lookup in ("get_internal_ip", "get_external_ip"):
        monkeypatch.setattr(net_util, lookup, lambda: None)
    with line_to(server, origin=server.url) as line:
        send(line, OPEN)
        assert reply_on(line)["outcome"] == "converged"
    with pytest.raises(InvalidStatus, match="403"), line_to(server, origin="http://elsewhere.example"):
        pass


def test_an_unknown_token_gets_a_fresh_visitor(server):
    with line_to(server) as line:
        send(line, token="made-up")
        reply = reply_on(line)
    assert reply["blank"] and reply["token"] != "made-up"


@pytest.mark.parametrize(
    ("sent", "code"),
    [("{", 1003), ("[]", 1003), (b"\0", 1003), ("x" * 1_000_001, 1009)],
    ids=["cut", "list", "bytes", "long"],
)
def test_what_is_no_message_or_too_long_closes_the_line(server, sent, code):
    with line_to(server) as line, pytest.raises(ConnectionClosed) as closed:
        line.send(sent)
        line.recv(timeout=30)
    assert closed.value.rcvd.code == code


def test_a_sender_that_is_too_fast_gets_fewer_replies_and_loses_no_edit(server):
    with line_to(server, max_queue=None) as line:
        send(line, OPEN)
        first = reply_on(line)
        for seq in range(2, 502):
            send(line, CLICK | {"seq": seq}, token=first["token"])
        replies = [reply_on(line)]
        while replies[-1]["ack"] < 501:
            replies.append(reply_on(line))
    assert replies[-1]["used"] == first["used"] + 500 and len(replies) < 250


def test_a_big_reply_comes_in_frames_and_a_slow_one_after_signs_of_life(server, monkeypatch):
    reply = Connection.reply
    monkeypatch.setattr(sockets, "HEARTBEAT_SECONDS", 0.01)
    monkeypatch.setattr(Connection, "reply", lambda line: time.sleep(0.1) or reply(line))
    with line_to(server) as line:
        send(line, OPEN | {"query": "data=blobs&n=5000"})
        frames = frames_of_a_reply(line)
    assert frames[0] == b"" and max(map(len, frames)) == sockets.FRAME_BYTES
    assert orjson.loads(b"".join(frames))["used"] == 5000


def test_slow_scenes_hold_up_no_small_one(server, monkeypatch):
    release, reply = threading.Event(), Connection.reply
    monkeypatch.setattr(
        Connection, "reply", lambda line: (not line.is_slow or release.wait(60)) and reply(line)
    )
    with ExitStack() as stack:
        *big, small = (stack.enter_context(line_to(server)) for _ in range(6))
        stack.callback(release.set)
        for line in big:
            send(line, OPEN | {"query": "data=blobs&n=20000"})
        send(small, OPEN)
        assert reply_on(small)["outcome"] == "converged"
        release.set()
        assert [reply_on(line)["used"] for line in big] == [20_000] * 5


def test_sockets_past_the_limit_are_refused_and_silent_ones_closed(server, monkeypatch):
    monkeypatch.setattr(sockets, "_open", set())
    monkeypatch.setattr(sockets, "MOST_SOCKETS", 1)
    with line_to(server), pytest.raises(InvalidStatus, match="403"), line_to(server):
        pass
    monkeypatch.setattr(sockets, "MOST_SOCKETS", 2)
    monkeypatch.setattr(sockets, "GREETING_SECONDS", 0.01)
    with line_to(server) as silent, pytest.raises(ConnectionClosed):
        silent.recv(timeout=30)


def test_a_static_file_is_compressed_once_and_only_for_those_who_ask(server, monkeypatch):
    file, calls, compress = streamlit_file("js/katex.*.js"), [], gzip.compress
    monkeypatch.setattr(gzip, "compress", lambda *given: calls.append(1) or compress(*given))

    def fetch(encoding):
        url = f"{server.url}/static/js/{file.name}"
        with urllib.request.urlopen(
            urllib.request.Request(url, headers={"Accept-Encoding": encoding})
        ) as answer:
            assert "immutable" in answer.headers["Cache-Control"]
            return answer.read()

    assert [gzip.decompress(fetch("gzip, br")) for _ in range(3)] == [file.read_bytes()] * 3
    assert (fetch("identity"), len(calls)) == (file.read_bytes(), 1)
