"""A mouse that, like a real one and unlike Playwright's, does not wait for the page between two moves."""

import time
from collections.abc import Iterable

import orjson
from websockets.sync.client import connect

from tests.browser.driver import Tab, free_port

REPORTS_A_SECOND = 120
PORT = free_port()
CHROMIUM_FLAG = f"--remote-debugging-port={PORT}"


def drag_along(tab: Tab, pixels: Iterable[list[float]]) -> None:
    """The left button must be down already."""
    target = tab.context.new_cdp_session(tab.page).send("Target.getTargetInfo")["targetInfo"]["targetId"]
    with connect(f"ws://127.0.0.1:{PORT}/devtools/page/{target}", proxy=None, max_queue=None) as browser:
        began = time.monotonic()
        for number, (x, y) in enumerate(pixels):
            time.sleep(max(began + number / REPORTS_A_SECOND - time.monotonic(), 0))
            move = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
            browser.send(
                orjson.dumps({"id": number, "method": "Input.dispatchMouseEvent", "params": move}), text=True
            )
