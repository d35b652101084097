"""The pages in Chromium, beside Streamlit apps that do next to nothing."""

import random
import sys
import time
from collections.abc import Callable
from contextlib import closing
from itertools import cycle, islice
from statistics import median

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from tests.browser.driver import METHOD_PAGES, Server, Tab, launch
from tests.browser.slow_proxy import SlowProxy
from ui.views.catalogue import PAGES

from .classroom import DATA
from .mouse import CHROMIUM_FLAG, REPORTS_A_SECOND, drag_along
from .timing import against_target, markdown_table

type Pixel = tuple[float, float]
CLICKS = 11
# Moves of the pointer from one end of a drag to the other.
STROKE = 30
# Points: the most for a click as a multiple of the floor, and the least refits a second.
TARGETS = {200: (1.0, 40), 2000: (1.5, 25)}
LEAST_FRAMES, LEAST_DELAYED_REFITS, MOST_FOR_A_SWITCH, MOST_MEGABYTES = 55, 25, 4, 3
ROUND_TRIP_SECONDS = 0.12
# Resolves just after the first paint that follows a change of one of the stage's attributes.
WATCH = """([start, attribute]) => {
window.timed = new Promise((done) => addEventListener(start, ({ timeStamp }) => {
  const stage = document.querySelector("[data-testid=stage]");
  const before = stage.getAttribute(attribute);
  new MutationObserver((_, observer) => {
    if (stage.getAttribute(attribute) === before) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
  }).observe(stage, { attributes: true });
}, { once: true, capture: true })); }"""
FRAME_RATE = """async () => {
  const began = performance.now();
  let frames = 0;
  for (; performance.now() - began < 4000 && document.querySelector("[aria-label=Pause]"); frames++) {
    await new Promise(requestAnimationFrame);
  }
  return (1000 * frames) / (performance.now() - began);
}"""
COUNT_REFITS = """(stage) => { window.fits = new Set();
  new MutationObserver(() => {
    if (!fits.size) window.began = performance.now();
    fits.add(stage.dataset.fit);
  }).observe(stage, { attributeFilter: ["data-fit"] }); }"""


def bare_server(app: str) -> Server:
    """It runs in the checkout, so it has the same settings."""
    return Server(command=[sys.executable, "-m", "streamlit", "run", f"benchmarks/{app}.py"])


def path_to(page: str, size: int) -> str:
    return f"{page}?data={DATA.get(page, 'blobs')}&n={size}&seed={random.randrange(10**6)}"


def click_ms(tab: Tab, spot: Pixel) -> float:
    tab.page.mouse.move(*spot)
    tab.page.evaluate(WATCH, ["pointerup", "data-points"])
    tab.page.mouse.click(*spot)
    elapsed: float = tab.page.evaluate("window.timed")
    return elapsed


def edit(tab: Tab, floor: Tab) -> tuple[float, float, float]:
    """Median milliseconds for a click and for the floor, and the kilobytes that answer the click."""
    points = tab.points()
    rounds = []
    for spot in random.sample(points.x[points.y == 0].tolist(), CLICKS):
        # Beside a point of its own class, so that separable data stays separable.
        pixel = tab.pixel(*spot)
        received = len(tab.received)
        ours, size = click_ms(tab, pixel), sum(tab.received[received:]) / 1000
        tab.page.wait_for_timeout(450)
        rounds.append((ours, click_ms(floor, (600, 300)), size))
        floor.page.wait_for_timeout(100)
    ours, theirs, size = map(median, zip(*rounds, strict=True))
    return ours, theirs, size


def frames_a_second(tab: Tab) -> float:
    tab.press("First step")
    tab.shows(step=0).press("Play")
    rate: float = tab.page.evaluate(FRAME_RATE)
    tab.press("Last step")
    return rate


def refits_a_second(tab: Tab, start: Pixel, end: Pixel, seconds: float = 2) -> float:
    """While the pointer goes to and fro between two pixels."""
    tab.page.mouse.move(*start)
    tab.page.mouse.down()
    tab.page.mouse.move(*end, steps=2)
    tab.stage.evaluate(COUNT_REFITS)
    there = np.linspace(end, start, STROKE + 1).tolist()
    drag_along(tab, islice(cycle(there[1:] + there[-2::-1]), int(seconds * REPORTS_A_SECOND)))
    rate: float = tab.page.evaluate("(1000 * (fits.size - 1)) / (performance.now() - began)")
    tab.page.mouse.up()
    tab.press("Undo")
    tab.answered()
    return rate


def drags(tab: Tab) -> tuple[float, float]:
    """Refits a second under a dragged point, and under the data's own dial."""
    x, y = tab.pixel(*tab.points().x[-1])
    point = refits_a_second(tab, (x, y), (x + 4, y + STROKE))
    dial = tab.sidebar.get_by_role("slider").nth(1).evaluate("({ labels }) => labels[0].textContent")
    return point, refits_a_second(tab, tab.on_dial(dial, 0.3), tab.on_dial(dial, 0.75))


def switch_ms(tab: Tab, floor: Tab, page: str) -> tuple[float, float]:
    """From the page before it in the navigation, and the floor."""
    other, rounds = METHOD_PAGES[METHOD_PAGES.index(page) - 1], []
    for _ in range(5):
        tab.go_to(PAGES[other].title)
        tab.shows(page=other).page.wait_for_timeout(500)
        theirs = click_ms(floor, (600, 300))
        tab.page.evaluate(WATCH, ["pointerup", "data-page"])
        tab.go_to(PAGES[page].title)
        rounds.append((tab.page.evaluate("window.timed"), theirs))
        tab.page.wait_for_timeout(300)
    ours, theirs = map(median, zip(*rounds, strict=True))
    return ours, theirs


def page_row(browser: Browser, url: str, floor: Tab, page: str, size: int) -> list[str]:
    tab = Tab(browser, url).open(path_to(page, size))
    tab.click(0.5, 0.5)
    tab.press("Undo")
    tab.page.wait_for_timeout(500)
    frames = frames_a_second(tab)
    refits = drags(tab)
    switch, switch_floor = switch_ms(tab, floor, page)
    ours, theirs, kilobytes = edit(tab, floor)
    tab.close()
    most_ratio, least_refits = TARGETS[size]
    return [
        PAGES[page].title,
        f"{size:,}",
        f"{ours:.0f} / {theirs:.0f}",
        against_target(round(ours / theirs, 2), most_ratio, at_most=True),
        *(against_target(round(rate), least_refits) for rate in refits),
        against_target(round(switch / switch_floor, 1), MOST_FOR_A_SWITCH, at_most=True),
        against_target(round(frames), LEAST_FRAMES),
        f"{kilobytes:.0f}",
    ]


def delayed_row(browser: Browser, port: int, page: str) -> list[str]:
    with closing(SlowProxy(port, 0)) as proxy:
        tab = Tab(browser, proxy.url).open(path_to(page, 200))
        proxy.delay = ROUND_TRIP_SECONDS / 2
        refits = drags(tab)
        tab.close()
    return [PAGES[page].title, *(against_target(round(rate), LEAST_DELAYED_REFITS) for rate in refits)]


def megabytes_on_the_wire(browser: Browser, port: int, path: str) -> float:
    with closing(SlowProxy(port, 0)) as proxy:
        tab = Tab(browser, proxy.url).open(path)
        tab.page.wait_for_timeout(1500)
        tab.close()
    return proxy.carried / 1e6


def load_seconds(browser: Browser, url: str, path: str, drawn: str) -> float:
    """For a new visitor, whose browser has nothing cached."""
    tab = Tab(browser, url)
    began = time.monotonic()
    tab.page.goto(f"{url}/{path}", wait_until="commit")
    tab.page.wait_for_function("(drawn) => document.querySelector(drawn)", arg=drawn)
    elapsed = time.monotonic() - began
    tab.close()
    return elapsed


def load_row(browser: Browser, app: Server, bare: str, name: str, path: str) -> list[str]:
    pairs = [
        (
            load_seconds(browser, app.url, path, "[data-testid=stage]"),
            load_seconds(browser, bare, "", ".scatterlayer"),
        )
        for _ in range(3)
    ]
    ours, theirs = map(median, zip(*pairs, strict=True))
    size = against_target(megabytes_on_the_wire(browser, app.port, path), MOST_MEGABYTES, at_most=True)
    return [name, f"{1000 * ours:.0f} / {1000 * theirs:.0f}", f"{ours / theirs:.2f}", size]


def action_rows(browser: Browser, url: str, floor: Tab, page: str, size: int) -> list[list[str]]:
    tab = Tab(browser, url).open(path_to(page, size))

    def to_new_fit(act: Callable[[], None]) -> float:
        tab.page.evaluate(WATCH, ["pointerup", "data-fit"])
        act()
        return float(tab.page.evaluate("window.timed"))

    actions = {
        "Switch": tab.switch("Quadratic features").click,
        "New sample": lambda: tab.press("New sample"),
        "Click": lambda: tab.click(0.8, 0.5),
    }
    rows = []
    for name, act in actions.items():
        pairs = []
        for _ in range(6):
            tab.page.wait_for_timeout(500)
            pairs.append((click_ms(floor, (600, 300)), to_new_fit(act)))
        theirs, ours = map(median, zip(*pairs, strict=True))
        title = f"{name}: {PAGES[page].title}, {size:,} points"
        rows.append([title, f"{ours:.0f} / {theirs:.0f}", f"{ours / theirs:.2f}"])
    tab.close()
    return rows


def show(header: list[str], rows: list[list[str]]) -> None:
    print(markdown_table(header, rows), end="\n\n", flush=True)


def main(pages: list[str]) -> None:
    with sync_playwright() as playwright, Server() as app, bare_server("empty_app") as empty:
        browser = launch(playwright, CHROMIUM_FLAG)
        floor = Tab(browser, empty.url)
        floor.page.goto(empty.url)
        floor.stage.wait_for()
        rates = ["Refits a second: point", "dial"]
        show(
            [
                "Page",
                "Points",
                "Click / floor, ms",
                "Ratio",
                *rates,
                "Page switch",
                "Frames a second",
                "KB an edit",
            ],
            [
                page_row(browser, app.url, floor, page, size)
                for size in TARGETS
                for page in pages or METHOD_PAGES
            ],
        )
        show(
            ["With 120 ms added", *rates],
            [delayed_row(browser, app.port, page) for page in pages or METHOD_PAGES],
        )
        if pages:
            return
        scenes = [("logistic", 200), ("logistic", 199_000), ("compare", 199_000)]
        rows = [row for scene in scenes for row in action_rows(browser, app.url, floor, *scene)]
        show(["To the new picture", "Ours / floor, ms", "Ratio"], rows)
        links = {"Start page": ""} | {f"Link, {n:,} points": path_to("logistic", n) for n in (200, 200_000)}
        with bare_server("one_chart_app") as chart:
            rows = [load_row(browser, app, chart.url, name, path) for name, path in links.items()]
        show(["First visit", "First paint: ours / one-chart app, ms", "Ratio", "MB on the wire"], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
