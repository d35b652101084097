"""Starts the app and a browser, and works the stage as a user would. The benchmarks use it too."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import expect

from ui.session.backup import Backup

ROOT = Path(__file__).parents[2]
METHOD_PAGES = [
    "least_squares",
    "discriminant",
    "logistic",
    "descent",
    "perceptron",
    "margin",
    "mixture",
    "compare",
]
QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# On a deep link Streamlit looks for its server under the page's path first, and gets a 404 there.
STREAMLIT_PROBE = re.compile(r"/\w+/_stcore/(health|host-config)$")
# What the browser and Streamlit log while the server cannot be reached.
OUTAGE = re.compile(
    "Failed to load resource: net::|WebSocket connection|Client Error|Is Streamlit still running"
    "|Cannot send rerun backMessage when disconnected"
)
OUR_SOCKET = re.compile(r"WebSocket connection to '\S+/separatrix/")
# As behind a host that lets only Streamlit's WebSocket through: ours is sent where none is served.
NO_SOCKET = """window.WebSocket = class extends WebSocket {
  constructor(url, ...rest) { super(url.replace("/separatrix/line", "/separatrix/blocked"), ...rest); }
};"""
SHARING = {"Copy link", "Save", "Export"}
TOOLS = {"Add", "Brush", "Move", "Erase", "Keep this line", "Hide the result", "Keys"}
PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("SEPARATRIX_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch(playwright, *flags):
    return playwright.chromium.launch(executable_path=find_chromium(), args=[*QUIET_FLAGS, *flags])


def forgive_the_outage(tab):
    tab.problems[:] = [text for text in tab.problems if not OUTAGE.match(text)]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A Streamlit process on a free port. It can be stopped and started again on the same port."""

    def __init__(self, *flags, command=None, cwd=ROOT, base=""):
        self.port = free_port()
        self.url = f"http://localhost:{self.port}{base}"
        command = command or [sys.executable, "-m", "streamlit", "run", "app.py"]
        self.command = [*command, "--server.port", str(self.port), "--server.headless", "true", *flags]
        self.cwd = cwd
        self.output = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def start(self):
        self.process = subprocess.Popen(self.command, cwd=self.cwd, stdout=self.output, stderr=self.output)
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=2).close()
                return self
            except OSError:
                time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def stop(self):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        self.output.seek(0)
        return self.output.read()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()
        self.output.close()


class Tab:
    """One visitor's tab. `problems` gathers console errors and requests to other hosts."""

    def __init__(self, browser, url, size=(1280, 720), transport="socket", contexts=None, **options):
        """Tabs that are given the same `contexts` share a cache, and so load faster. Others come new."""
        self.url, self.transport, self._is_alone = url, transport, contexts is None
        contexts, key = {} if contexts is None else contexts, repr(options)
        self.context = contexts[key] = contexts.get(key) or browser.new_context(**options)
        self.page = self.context.new_page()
        self.page.set_viewport_size({"width": size[0], "height": size[1]})
        self.page.set_default_timeout(PATIENCE_MS)
        if transport == "channel":
            self.page.add_init_script(NO_SOCKET)
        self.problems = []
        self.uses_our_socket = False
        self.sent = []
        self.received = []
        self.page.on("console", self._on_console)
        self.page.on("pageerror", lambda error: self.problems.append(error.stack or str(error)))
        self.page.on("request", self._on_request)
        self.page.on("websocket", self._on_socket)
        self.app = self._find_app()
        self.stage, self.plane, self.verdict, self.sidebar, self.notice = map(
            self.app.get_by_test_id, ("stage", "plane", "verdict", "stSidebar", "notice")
        )

    def _find_app(self):
        return self.page

    def _on_console(self, message):
        is_blocked = self.transport != "socket" and OUR_SOCKET.match(message.text)
        if message.type == "error" and not is_blocked and not STREAMLIT_PROBE.search(message.location["url"]):
            self.problems.append(f"{message.text} at {message.location['url']}")

    def _on_request(self, request):
        if not request.url.startswith((self.url, "blob:", "data:", "file:")):
            self.problems.append(f"request to {request.url}")

    def _on_socket(self, connection):
        if connection.url.endswith("/separatrix/line"):
            connection.on("framereceived", lambda _: setattr(self, "uses_our_socket", True))
        connection.on("framesent", lambda frame: self.sent.append(len(frame)))
        connection.on("framereceived", lambda frame: self.received.append(len(frame)))

    def open(self, path):
        self.page.goto(path if "://" in path else f"{self.url}/{path}")
        return self.answered()

    def answered(self):
        """Waits until every edit is fitted and drawn."""
        expect(self.stage).to_have_attribute("data-pending", "0")
        return self

    def settled(self):
        """Waits until a step is at rest, the cards are fitted and the linked chart has followed."""
        self.shows(beat=0).stage.evaluate(
            """async () => {
              await document.fonts.ready;
              await new Promise((done) => setTimeout(done, 60));
              for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
            }"""
        )
        return self

    def shows(self, **data):
        """Waits for the stage's data attributes, such as points=41 or outcome="converged"."""
        for name, value in data.items():
            expect(self.stage).to_have_attribute(f"data-{name}", str(value))
        return self.answered()

    def number(self, name):
        return int(self.stage.get_attribute(f"data-{name}"))

    def spot(self, across, down):
        """The pixel at these shares of the plane's width and height."""
        box = self.plane.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def pixel(self, x, y):
        """The pixel of a spot in the data's units."""
        left, right, bottom, top = self.visible()
        return self.spot((x - left) / (right - left), (top - y) / (top - bottom))

    def visible(self):
        return self.stage.locator(".plane .js-plotly-plot").first.evaluate(
            "({ layout }) => [...layout.xaxis.range, ...layout.yaxis.range]"
        )

    def trace(self, name):
        """The path, in pixels, that Plotly was given for a named trace in the plane."""
        return self.stage.locator(".plane .js-plotly-plot").last.evaluate(
            "({ layout }, name) => layout.shapes?.find((shape) => shape.name === name)?.path",
            name,
        )

    def points(self):
        """The scene's points as the server last confirmed them, from the backup that the tab keeps."""
        self.answered()
        stored = self.stage.evaluate(
            """() => {
              document.dispatchEvent(new Event("visibilitychange"));
              return sessionStorage[window === parent ? "separatrix" : "separatrix/0"];
            }"""
        )
        backup = Backup()
        backup.take_piece(0, json.dumps(json.loads(stored)["line"]["backup"]))
        return backup.restored().scene.points

    def pick(self, label, choice):
        self.sidebar.get_by_role("combobox", name=label).select_option(label=choice)

    def switch(self, label):
        return self.sidebar.get_by_role("switch", name=label, exact=True)

    def dial(self, label):
        return self.sidebar.get_by_role("slider", name=label, exact=True)

    def on_dial(self, label, share):
        """The pixel at this share of a dial's track."""
        box = self.dial(label).bounding_box()
        return box["x"] + 7 + share * (box["width"] - 14), box["y"] + box["height"] / 2

    def click(self, across, down):
        self.page.mouse.click(*self.spot(across, down))

    def drag(self, start, end, steps=8):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()

    def press(self, name):
        """Opens the part that the button is folded into, as a user would."""
        self.stage.wait_for(state="attached")
        button = self.app.get_by_role("button", name=name, exact=True)
        if name in SHARING and not button.count():
            self.sidebar.get_by_text("Share", exact=True).click()
        elif name in TOOLS and (more := self.stage.get_by_role("button", name="More tools")).count():
            more.click()
        button.click()

    def upload(self, content, name="data.csv"):
        """Gives bytes, or the file at a path, to "Your own data"."""
        self.press("Your own data")
        dialog = self.app.get_by_role("dialog")
        other, field = (
            dialog.get_by_role("button", name="Choose other data"),
            dialog.locator("input[type=file]"),
        )
        other.or_(field).wait_for(state="attached")
        if other.count():
            other.click()
        field.set_input_files(
            {"name": name, "mimeType": "", "buffer": content} if isinstance(content, bytes) else content
        )
        return dialog

    def go_to(self, title):
        """Follows a link in the navigation bar."""
        self.app.get_by_test_id("stHeader").get_by_role("link", name=title, exact=True).click()

    def close(self):
        (self.context if self._is_alone else self.page).close()
