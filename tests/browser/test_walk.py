"""A seeded random walk through the app, checked against a simple model of the points.

WALK_ACTIONS=2000 makes it a long one, and WALK_SEED another.
"""

import os
import random
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import METHOD_PAGES, Server, forgive_the_outage
from tests.browser.slow_proxy import SlowProxy
from ui.scene.history import MOST_SCENES
from ui.scene.sources import load
from ui.views.catalogue import PAGES

ACTIONS = int(os.environ.get("WALK_ACTIONS", "70"))
SEED = int(os.environ.get("WALK_SEED", "1"))
ERASER_PIXELS = 16
ON_THE_PLANE = "([x, y]) => document.elementFromPoint(x, y)?.dataset.testid === 'plane'"


class Walk:
    """The model is a list of (x₁, x₂, class), with a stack for undo and another for redo."""

    def __init__(self, tab, luck, server, proxy):
        self.tab, self.luck, self.server, self.proxy = tab, luck, server, proxy
        start = load("blobs", n=20)
        self.model = [(*spot, label) for spot, label in zip(start.x.tolist(), start.y.tolist(), strict=True)]
        self.past, self.future = [], []
        self.page, self.label = "logistic", 0
        tab.open("logistic?data=blobs&n=20")

    def commit(self, model, page=None):
        """`page` is where an option was set. Undo and redo lead back there."""
        self.past, self.future, self.model = [*self.past, (self.model, page)][-MOST_SCENES:], [], model

    def settle(self):
        """Positions are only worth reading once the picture holds still."""
        self.tab.answered().page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
        )

    def check(self):
        points = self.tab.points()
        assert points.y.tolist() == [label for *_, label in self.model]
        assert points.x == pytest.approx(np.reshape([row[:2] for row in self.model], (-1, 2)), abs=0.12)
        self.model = [
            (*spot, label) for spot, label in zip(points.x.tolist(), points.y.tolist(), strict=True)
        ]

    def spot(self):
        left, right, bottom, top = self.tab.visible()
        across, up = self.luck.uniform(0.05, 0.95), self.luck.uniform(0.05, 0.8)
        return left + across * (right - left), bottom + up * (top - bottom)

    def add(self):
        """A quick burst, which the next action does not wait for."""
        self.settle()
        self.label = self.luck.randrange(3)
        self.tab.page.keyboard.press(str(self.label + 1))
        self.settle()
        self.click_blindly(is_connected=True)

    def click_blindly(self, is_connected=False):
        self.tab.page.keyboard.press(str(self.label + 1))
        spots = [self.spot() for _ in range(self.luck.randint(1, 4))]
        for spot, pixel in [(spot, self.tab.pixel(*spot)) for spot in spots]:
            # A click on a handle adds nothing, and each answer may move a handle under the pointer.
            if is_connected and self.tab.stage.locator(".plane .knob").count():
                self.settle()
            if self.tab.page.evaluate(ON_THE_PLANE, list(pixel)):
                self.tab.page.mouse.click(*pixel)
                self.commit([*self.model, (*spot, 0 if self.page == "mixture" else self.label)])

    def lone_point(self):
        """The row of a point that the pointer can reach, with no other near it."""
        self.check()
        self.settle()
        pixels = np.reshape(self.tab.pixel(*np.reshape(self.model, (-1, 3)).T[:2]), (2, -1)).T
        for row in self.luck.sample(range(len(pixels)), min(len(pixels), 5)):
            alone = (np.hypot(*(pixels - pixels[row]).T) < ERASER_PIXELS + 4).sum() == 1
            if alone and self.tab.page.evaluate(ON_THE_PLANE, pixels[row].tolist()):
                return row, pixels[row]
        return None, None

    def move(self):
        self.tab.page.keyboard.press("m")
        row, pixel = self.lone_point()
        target = self.spot()
        if row is not None and np.hypot(*(pixel - self.tab.pixel(*target))) > 20:
            self.tab.drag(pixel, self.tab.pixel(*target), steps=4)
            self.commit([*self.model[:row], (*target, self.model[row][2]), *self.model[row + 1 :]])

    def erase(self):
        self.tab.page.keyboard.press("e")
        row, pixel = self.lone_point()
        if row is not None:
            self.tab.page.mouse.click(*pixel)
            self.commit(self.model[:row] + self.model[row + 1 :])

    def clear(self):
        self.tab.press("Clear")
        self.commit([])

    def undo(self):
        self.step("Control+z", self.past, self.future)

    def redo(self):
        self.step("Control+y", self.future, self.past)

    def step(self, key, origin, destination):
        self.tab.page.keyboard.press(key)
        if origin:
            model, page = origin.pop()
            destination.append((self.model, page))
            self.model, self.page = model, page or self.page
            if page:
                self.arrived()

    def cut(self):
        """With clicks under way, and more made in the dark."""
        self.proxy.delay = 0.05
        self.add()
        self.tab.page.wait_for_timeout(self.luck.uniform(0, 120))
        self.proxy.drop()
        self.click_blindly()
        self.proxy.delay = 0
        self.proxy.resume()
        self.reconnected()

    def restart(self):
        """The undo history goes with the server, but for the clicks that the new one applies."""
        self.settle()
        self.server.stop()
        self.past, self.future = [], []
        self.click_blindly()
        self.server.start()
        self.reconnected()

    def reconnected(self):
        self.check()
        expect(self.tab.page.locator("[data-test-connection-state=CONNECTED]")).to_be_attached()
        expect(self.tab.page.get_by_role("dialog")).to_have_count(0)

    def reload(self):
        self.add()
        self.tab.page.reload()
        self.arrived()

    def option(self):
        if self.page != "mixture":
            self.settle()
            fit = self.tab.stage.get_attribute("data-fit")
            self.tab.sidebar.get_by_role("switch").first.click()
            expect(self.tab.stage).not_to_have_attribute("data-fit", fit)
            self.commit(self.model, self.page)

    def panel(self):
        self.tab.page.keyboard.press("t")

    def play(self):
        self.tab.page.evaluate("document.activeElement.blur()")
        self.tab.page.keyboard.press(self.luck.choice(["Space", "ArrowRight", "ArrowLeft", "Home", "End"]))

    def resize(self):
        size = {"width": self.luck.randint(1270, 1600), "height": self.luck.randint(700, 900)}
        self.tab.page.set_viewport_size(size)

    def arrived(self):
        expect(self.tab.stage).to_have_attribute("data-page", self.page)
        expect(self.tab.page).to_have_title(f"{PAGES[self.page].name} · Separatrix")

    def switch(self):
        self.page = self.luck.choice([page for page in METHOD_PAGES if page != self.page])
        self.tab.go_to(PAGES[self.page].title)
        self.arrived()

    def travel(self, by):
        """The browser says where this leads: Streamlit adds entries if a rerun crosses a step back."""
        address = self.tab.page.evaluate(
            "(by) => navigation.entries()[navigation.currentEntry.index + by]?.url", by
        )
        if address:
            self.page = urlsplit(address).path.strip("/")
            self.tab.page.evaluate("(by) => history.go(by)", by)
            self.arrived()

    def back(self):
        self.travel(-1)

    def forward(self):
        self.travel(1)

    def upload(self):
        rows = [
            (round(self.luck.gauss(row % 2, 2), 2), round(self.luck.gauss(0, 2), 2), row % 2)
            for row in range(12)
        ]
        text = "u,v,class\n" + "".join(f"{u},{v},{'pq'[label]}\n" for u, v, label in rows)
        self.settle()
        fit = self.tab.stage.get_attribute("data-fit")
        self.tab.upload(text.encode())
        self.tab.press("Load the points")
        expect(self.tab.page.get_by_role("dialog")).to_have_count(0)
        expect(self.tab.stage).not_to_have_attribute("data-fit", fit)
        self.commit(rows)


WEIGHTS = {
    **{"add": 22, "move": 8, "erase": 8, "clear": 1, "undo": 12, "redo": 6, "option": 4, "panel": 5},
    **{"play": 8, "resize": 3, "switch": 6, "back": 3, "forward": 2, "upload": 2, "check": 6},
    **{"cut": 2, "restart": 1, "reload": 1},
}


def test_a_random_walk_loses_and_doubles_no_edit(new_tab, transport):
    luck = random.Random(f"{SEED} {transport}")
    actions = luck.choices(list(WEIGHTS), list(WEIGHTS.values()), k=ACTIONS - 3)
    with Server() as server, closing(SlowProxy(server.port, 0)) as proxy:
        walk = Walk(new_tab(proxy.url, transport=transport), luck, server, proxy)
        for number, action in enumerate(luck.sample([*actions, "cut", "restart", "reload"], ACTIONS)):
            print(number, action, walk.page, len(walk.model))
            getattr(walk, action)()
        walk.check()
        forgive_the_outage(walk.tab)
        assert "Traceback" not in server.log
