"""Edits arrive once and in order through delay, a dropped connection and a restart of the server."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import Server
from tests.browser.slow_proxy import SlowProxy

# What the browser and Streamlit log while the server cannot be reached.
OUTAGE = re.compile(
    "Failed to load resource: net::|WebSocket connection|Client Error|Is Streamlit still running"
)
# Notes how many edits were pending whenever the notice went away too early.
RECORD_BREAKS = """(notice) => {
  const stage = notice.closest(".stage");
  window.breaks = [];
  new MutationObserver(() => {
    const { pending } = stage.dataset;
    if (pending !== "0" && !notice.checkVisibility({ visibilityProperty: true })) breaks.push(pending);
  }).observe(notice, { attributes: true });
}"""


@pytest.fixture
def proxy(server):
    running = SlowProxy(server.port, delay=0)
    yield running
    running.close()


def click_along(tab, places):
    for place in places:
        tab.click(0.05 + 0.05 * place, 0.95)


def assert_added_in_order(tab, before, added):
    across = tab.shows(points=before + added).points().x[before:, 0]
    assert (np.diff(across) > 0).all()
    tab.problems[:] = [text for text in tab.problems if not OUTAGE.match(text)]


def test_the_stage_says_that_it_waits_until_the_last_edit_is_answered(new_tab, proxy):
    tab = new_tab(proxy.url).open("logistic?data=blobs&n=100")
    tab.press("First step")
    tab.shows(step=0)
    notice = tab.stage.get_by_text("Waiting for the server")
    proxy.flowing.clear()
    click_along(tab, range(5))
    expect(notice).to_be_visible()
    notice.evaluate(RECORD_BREAKS)
    proxy.delay = 0.3
    proxy.flowing.set()
    tab.shows(points=105)
    expect(notice).to_be_hidden()
    assert tab.page.evaluate("breaks") == []


def test_edits_cross_a_slow_line_that_drops(new_tab, proxy):
    tab = new_tab(proxy.url).open("logistic?data=blobs&n=100")
    proxy.delay = 0.3
    click_along(tab, range(5))
    tab.answered()
    click_along(tab, range(5, 10))
    # The first of these reaches the server, and its answer is lost.
    tab.page.wait_for_timeout(400)
    proxy.drop()
    expect(tab.stage.get_by_text("No connection")).to_be_visible()
    click_along(tab, range(10, 15))
    proxy.resume()
    assert_added_in_order(tab, 100, 15)
    tab.press("Undo")
    tab.shows(points=114)


def test_dials_that_an_edit_has_removed_cannot_take_it_back(new_tab, proxy):
    tab = new_tab(proxy.url).open("logistic?data=blobs&n=100")
    tab.press("First step")
    tab.shows(step=0)
    proxy.delay = 0.3
    click_along(tab, [0])
    # After a pause the sidebar catches up. These clicks leave while the old dials are still on the page.
    tab.answered().page.wait_for_timeout(450)
    click_along(tab, [1, 2])
    assert_added_in_order(tab, 100, 3)


def test_edits_under_way_do_not_call_off_a_change_of_page(new_tab, proxy):
    tab = new_tab(proxy.url).open("logistic?data=blobs&n=100")
    proxy.delay = 0.3
    click_along(tab, range(3))
    tab.go_to("LDA & QDA")
    tab.shows(page="discriminant", points=103)
    click_along(tab, range(3, 6))
    tab.page.go_back()
    assert_added_in_order(tab.shows(page="logistic"), 100, 6)


@pytest.mark.parametrize("size", [40, 3000])
def test_points_and_options_survive_a_restart(new_tab, size):
    with Server() as server:
        tab = new_tab(server.url).open(f"discriminant?data=blobs&n={size}&quadratic=1")
        click_along(tab, range(3))
        tab.answered()
        server.stop()
        expect(tab.stage.get_by_text("No connection")).to_be_visible()
        click_along(tab, range(3, 6))
        server.start()
        assert_added_in_order(tab, size, 6)
        expect(tab.sidebar.get_by_label("Quadratic features", exact=True).first).to_be_checked()
        assert "Traceback" not in server.log
