"""Remakes the manual's pictures from the running app: `make pictures`."""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, Tab, launch

HERE = Path(__file__).parent
MOMENT_MS, STEP_MS, RESULT_MS = 200, 600, 1500
# Each page, and how many of its first steps to play before the result.
TOUR = {"Perceptron": 2, "Margin": 1, "Logistic": 1, "EM": 2}


def picture(tab: Tab) -> Image.Image:
    return Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")


def played(tab: Tab, steps: int) -> list[tuple[Image.Image, int]]:
    """The page's clock is stopped and moved by hand, so that a slow screenshot skips nothing."""
    clock, keyboard = tab.page.clock, tab.page.keyboard
    keyboard.press("Home")
    frames = [(picture(tab.shows(step=0).settled()), STEP_MS)]
    clock.pause_at(tab.page.evaluate("Date.now()") / 1000 + 1)
    for _ in range(steps):
        keyboard.press("ArrowRight")
        while tab.number("beat"):
            clock.run_for(MOMENT_MS)
            frames.append((picture(tab), MOMENT_MS if tab.number("beat") else STEP_MS))
    clock.resume()
    keyboard.press("End")
    return [*frames, (picture(tab.settled()), RESULT_MS)]


def in_one_palette(images: list[Image.Image]) -> list[Image.Image]:
    """What does not move then costs nothing in the next frame."""
    stacked = Image.fromarray(np.vstack(images))
    colours = stacked.quantize(255, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
    height = images[0].height
    return [colours.crop((0, top, colours.width, top + height)) for top in range(0, colours.height, height)]


def main() -> None:
    with sync_playwright() as playwright, Server() as server:
        browser = launch(playwright)
        tab = Tab(browser, server.url)
        tab.page.clock.install()
        tab.open("compare")
        frames = []
        for title, steps in TOUR.items():
            tab.go_to(title)
            tab.page.wait_for_timeout(2000)
            frames += played(tab, steps)
        first, *rest = in_one_palette([image for image, _ in frames])
        first.save(HERE / "tour.gif", append_images=rest, duration=[ms for _, ms in frames], loop=0)
        picture(Tab(browser, server.url, color_scheme="dark").open("margin").settled()).save(
            HERE / "margin.png"
        )


if __name__ == "__main__":
    main()
