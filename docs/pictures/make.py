"""Remakes the manual's pictures from the running app: `make pictures`."""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, Tab, launch

HERE = Path(__file__).parent
STEP_MS, RESULT_MS = 550, 1700
# Each page, and how many of its frames to go on by between two pictures.
TOUR = {"perceptron": 1, "margin": 2, "logistic": 1, "mixture": 1}
MOST_STEPS = 11


def picture(tab: Tab) -> Image.Image:
    # Long enough for a step's motion to end.
    tab.page.wait_for_timeout(600)
    return Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")


def played(tab: Tab, stride: int) -> list[tuple[Image.Image, int]]:
    tab.page.keyboard.press("Home")
    tab.shows(step=0)
    frames: list[tuple[Image.Image, int]] = []
    while tab.number("step") < tab.number("steps") and len(frames) < MOST_STEPS:
        frames.append((picture(tab), STEP_MS))
        for _ in range(stride):
            tab.page.keyboard.press("ArrowRight")
    tab.page.keyboard.press("End")
    return [*frames, (picture(tab), RESULT_MS)]


def in_one_palette(images: list[Image.Image]) -> list[Image.Image]:
    """What does not move then costs nothing in the next frame."""
    stacked = Image.fromarray(np.vstack(images))
    colours = stacked.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=4, dither=Image.Dither.NONE)
    height = images[0].height
    return [colours.crop((0, top, colours.width, top + height)) for top in range(0, colours.height, height)]


def main() -> None:
    with sync_playwright() as playwright, Server() as server:
        browser = launch(playwright)
        tab = Tab(browser, server.url)
        frames = [frame for page, stride in TOUR.items() for frame in played(tab.open(page), stride)]
        first, *rest = in_one_palette([image for image, _ in frames])
        first.save(HERE / "tour.gif", append_images=rest, duration=[ms for _, ms in frames], loop=0)
        picture(Tab(browser, server.url, color_scheme="dark").open("margin")).save(HERE / "margin.png")


if __name__ == "__main__":
    main()
