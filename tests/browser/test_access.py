"""Phones, tablets, the keyboard alone, and assistive technology."""

import os

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import METHOD_PAGES, ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SERIOUS = ("serious", "critical")


def swipe(tab, start, end):
    session = tab.context.new_cdp_session(tab.page)
    path = np.linspace(start, end, 12).tolist()
    for kind, (x, y) in zip(["touchStart"] + 11 * ["touchMove"], path, strict=True):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        tab.page.wait_for_timeout(20)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("size", [(390, 844), (820, 1180)])
def test_a_finger_adds_moves_and_scrolls(new_tab, size):
    tab = new_tab(size=size, has_touch=True, is_mobile=True).open("perceptron?data=empty")
    expect(tab.plane).to_be_in_viewport(ratio=1)
    assert tab.verdict.bounding_box()["y"] > tab.spot(0, 1)[1]
    assert tab.plane.bounding_box()["width"] > 0.5 * size[0]
    tab.page.touchscreen.tap(*tab.pixel(1, 1))
    tab.shows(points=1)
    swipe(tab, tab.pixel(1, 1), tab.pixel(-2, 3))
    assert tab.points().x[0] == pytest.approx([-2, 3], abs=0.15)
    tab.page.set_viewport_size({"width": size[0], "height": 600})
    top = tab.spot(0, 0)[1]
    swipe(tab, tab.spot(0.8, 0.8), tab.spot(0.8, 0.2))
    assert tab.spot(0, 0)[1] < top - 20
    tab.shows(points=1)


def test_on_a_phone_a_tap_beside_the_menu_only_shuts_it(new_tab):
    tab = new_tab(size=(390, 844), has_touch=True, is_mobile=True).open("perceptron")
    menu = tab.page.get_by_test_id("stExpandSidebarButton")
    menu.tap()
    expect(tab.sidebar).to_have_attribute("data-collapsed", "false")
    tab.page.touchscreen.tap(*tab.spot(0.97, 0.5))
    expect(tab.sidebar).to_have_attribute("data-collapsed", "true")
    menu.tap()
    tab.sidebar.get_by_role("link", name="Margin").tap()
    expect(tab.shows(page="margin", points=40).sidebar).to_have_attribute("data-collapsed", "true")


def test_a_pen_adds_a_point(tab):
    x, y = tab.open("perceptron").spot(0.9, 0.2)
    session = tab.context.new_cdp_session(tab.page)
    for kind in ("mousePressed", "mouseReleased"):
        pen = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1, "pointerType": "pen"}
        session.send("Input.dispatchMouseEvent", pen)
    tab.shows(points=41)


def test_the_keyboard_alone_adds_moves_and_erases(tab):
    tab.open("perceptron?data=empty").plane.focus()
    for key in ["Enter", "2", *5 * ["ArrowRight"], "Enter"]:
        tab.page.keyboard.press(key)
    placed = tab.shows(points=2, outcome="converged").points().x
    expect(tab.stage.locator(".cursor")).to_be_visible()
    for key in ["m", "Enter", *3 * ["ArrowUp"], "Enter"]:
        tab.page.keyboard.press(key)
    assert tab.points().x[1, 1] > placed[1, 1]
    for key in ["e", "Enter"]:
        tab.page.keyboard.press(key)
    tab.shows(points=1).page.keyboard.press("Control+z")
    tab.shows(points=2)


def test_a_key_held_on_a_handle_is_one_step_to_undo(tab):
    tab.open("mixture").stage.locator("[data-handle=mean1]").focus()
    for _ in range(8):
        tab.page.keyboard.down("ArrowRight")
    tab.page.keyboard.up("ArrowRight")
    tab.answered().press("Undo")
    expect(tab.answered().page.get_by_role("button", name="Undo")).to_be_disabled()


def test_reduced_motion_starts_no_animation(new_tab):
    tab = new_tab(reduced_motion="reduce").open("")
    tab.page.wait_for_timeout(1500)
    assert tab.number("step") == tab.number("steps")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_the_stage_or_its_controls(new_tab, scheme):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is missing: run npm ci")
    tab = new_tab(color_scheme=scheme).open(METHOD_PAGES[0])
    tab.page.add_script_tag(path=AXE)

    def serious():
        found = tab.settled().page.evaluate("async () => (await axe.run('.stage, .controls')).violations")
        return [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in SERIOUS]

    tab.sidebar.get_by_text("More settings").click()
    for page in METHOD_PAGES:
        tab.shows(page=page)
        assert serious() == [], page
        tab.plane.focus()
        tab.page.keyboard.press("n")
    tab.shows(page=METHOD_PAGES[0]).go_to("Perceptron")
    tab.shows(page="perceptron").pick("Data", "XOR")
    tab.press("Present")
    assert serious() == []
    tab.press("Leave")
    tab.press("Clear")
    tab.press("Type the points")
    expect(tab.page.get_by_label("x₁, row 1")).to_be_focused()
    assert serious() == []
