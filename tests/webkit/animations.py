"""The four animations and a drag in WebKit, Safari's engine: `make webkit`.

It needs Debian's webkit2gtk-driver and xvfb, and so is no part of `make test`.
"""

import os
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.driver import Server

RECORD_ERRORS = "window.errors = []; addEventListener('error', ({ message }) => errors.push(message));"


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    with webdriver.WebKitGTK(options, webdriver.WebKitGTKService("/usr/bin/WebKitWebDriver")) as driver:
        driver.set_window_size(1280, 800)
        yield driver


@pytest.mark.parametrize("page", ["perceptron", "logistic", "mixture", "margin"])
def test_a_run_plays_and_a_drag_selects_no_text(server, browser, page):
    def find(selector):
        return WebDriverWait(browser, 60).until(lambda _: browser.find_element(By.CSS_SELECTOR, selector))

    browser.get(f"{server.url}/{page}")
    stage = find("[data-testid=stage][data-pending='0']")
    browser.execute_script(RECORD_ERRORS)
    points, last = (int(stage.get_attribute(f"data-{name}")) for name in ("points", "steps"))
    find("[aria-label=Play]").click()
    find("[data-testid=stage][data-step='2']")
    if folder := os.environ.get("SCREENSHOTS"):
        browser.save_screenshot(f"{folder}/{page}.png")
    find("[aria-label='Last step']").click()
    find(f"[data-testid=stage][data-step='{last}']")

    ActionChains(browser).move_to_element_with_offset(find("[data-testid=plane]"), 150, 120).click().perform()
    fit = find(f"[data-testid=stage][data-points='{points + 1}']").get_attribute("data-fit")
    ActionChains(browser).click_and_hold().move_by_offset(-60, 40).move_by_offset(
        -60, 150
    ).release().perform()
    find(f"[data-testid=stage][data-points='{points + 1}']:not([data-fit='{fit}'])")
    assert browser.execute_script("return [String(getSelection()), errors]") == ["", []]
