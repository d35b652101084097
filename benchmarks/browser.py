"""The pages in Chromium, beside Streamlit apps that do next to nothing."""

import random
import sys
import time
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from tests.browser.driver import METHOD_PAGES, Server, Tab, launch
from ui.views.catalogue import PAGES

from .classroom import DATA
from .timing import against_target, markdown_table

CLICKS = 11
# Points: the most for a click as a multiple of the floor, the least frames and the least refits a second.
TARGETS = {200: (1.5, 55, 12), 2000: (2, 45, 8)}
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
  new MutationObserver(() => window.fits.add(stage.dataset.fit)).observe(stage, { attributes: true }); }"""


def bare_server(app: str) -> Server:
    """It runs in the checkout, so it has the same settings."""
    return Server(command=[sys.executable, "-m", "streamlit", "run", f"benchmarks/{app}.py"])


def path_to(page: str, size: int) -> str:
    return f"{page}?data={DATA.get(page, 'blobs')}&n={size}&seed={random.randrange(10**6)}"


def click_ms(tab: Tab, spot: tuple[float, float]) -> float:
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
        tab.page.wait_for_timeout(800)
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


def refits_a_second(tab: Tab, seconds: float = 3) -> float:
    x, y = tab.pixel(*tab.points().x[-1])
    tab.stage.evaluate(COUNT_REFITS)
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    began = time.monotonic()
    while time.monotonic() - began < seconds:
        tab.page.mouse.move(x + random.uniform(-8, 8), y + random.uniform(-8, 8))
    fits: int = tab.page.evaluate("window.fits.size")
    tab.page.mouse.up()
    return fits / seconds


def page_row(browser: Browser, url: str, floor: Tab, page: str, size: int) -> list[str]:
    tab = Tab(browser, url).open(path_to(page, size))
    tab.click(0.5, 0.5)
    tab.press("Undo")
    tab.page.wait_for_timeout(1000)
    frames = frames_a_second(tab)
    ours, theirs, kilobytes = edit(tab, floor)
    refits = refits_a_second(tab)
    tab.close()
    most_ratio, least_frames, least_refits = TARGETS[size]
    return [
        PAGES[page].title,
        f"{size:,}",
        f"{ours:.0f} / {theirs:.0f}",
        against_target(round(ours / theirs, 2), most_ratio, at_most=True),
        against_target(round(frames), least_frames),
        against_target(round(refits), least_refits),
        f"{kilobytes:.0f}",
    ]


def load_seconds(browser: Browser, url: str, path: str, drawn: str) -> float:
    """For a new visitor, whose browser has nothing cached."""
    tab = Tab(browser, url)
    began = time.monotonic()
    tab.page.goto(f"{url}/{path}", wait_until="commit")
    tab.page.wait_for_function("(drawn) => document.querySelector(drawn)", arg=drawn)
    elapsed = time.monotonic() - began
    tab.close()
    return elapsed


def load_row(browser: Browser, url: str, bare: str, name: str, path: str) -> list[str]:
    pairs = [
        (
            load_seconds(browser, url, path, "[data-testid=stage]"),
            load_seconds(browser, bare, "", ".scatterlayer"),
        )
        for _ in range(5)
    ]
    ours, theirs = map(median, zip(*pairs, strict=True))
    return [name, f"{1000 * ours:.0f} / {1000 * theirs:.0f}", f"{ours / theirs:.2f}"]


def action_rows(browser: Browser, url: str, floor: Tab, size: int) -> list[list[str]]:
    tab = Tab(browser, url).open(path_to("logistic", size))

    def switch(turn: int) -> float:
        title, words = [("LDA & QDA", "LDA"), ("Logistic", "Newton")][turn % 2]
        tab.page.evaluate("addEventListener('pointerup', (up) => (window.began = up.timeStamp), true)")
        tab.go_to(title)
        shown = "(words) => document.querySelector('[data-testid=verdict]')?.textContent.includes(words)"
        timed = tab.page.wait_for_function(
            f"(words) => ({shown})(words) && performance.now() - began", arg=words
        )
        return float(timed.json_value())

    def dial(turn: int) -> float:
        tab.page.evaluate(WATCH, ["pointerup", "data-fit"])
        tab.press("New sample")
        return float(tab.page.evaluate("window.timed"))

    actions = {"Page switch": switch, "Dial": dial, "Click": lambda turn: click_ms(tab, tab.spot(0.8, 0.5))}
    rows = []
    for name, action in actions.items():
        pairs = []
        for turn in range(6):
            tab.page.wait_for_timeout(1200)
            pairs.append((click_ms(floor, (600, 300)), action(turn)))
        theirs, ours = map(median, zip(*pairs, strict=True))
        rows.append([f"{name}, {size:,} points", f"{ours:.0f} / {theirs:.0f}", f"{ours / theirs:.2f}"])
    tab.close()
    return rows


def main(pages: list[str]) -> None:
    with sync_playwright() as playwright, Server() as app, bare_server("empty_app") as empty:
        browser = launch(playwright)
        floor = Tab(browser, empty.url)
        floor.page.goto(empty.url)
        floor.stage.wait_for()
        rows = [
            page_row(browser, app.url, floor, page, size)
            for size in TARGETS
            for page in pages or METHOD_PAGES
        ]
        header = [
            "Page",
            "Points",
            "Click / floor, ms",
            "Ratio",
            "Frames a second",
            "Refits a second",
            "KB an edit",
        ]
        print(markdown_table(header, rows), end="\n\n")
        if pages:
            return
        rows = [row for size in (200, 5000, 199_000) for row in action_rows(browser, app.url, floor, size)]
        print(
            markdown_table(["On the logistic page", "Ours / empty component, ms", "Ratio"], rows), end="\n\n"
        )
        links = {"Start page": ""} | {f"Link, {n:,} points": path_to("logistic", n) for n in (200, 200_000)}
        with bare_server("one_chart_app") as chart:
            rows = [load_row(browser, app.url, chart.url, name, path) for name, path in links.items()]
        print(markdown_table(["First paint", "Ours / one-chart app, ms", "Ratio (aim: 1.5)"], rows))


if __name__ == "__main__":
    main(sys.argv[1:])
