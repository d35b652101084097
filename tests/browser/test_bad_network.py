"""Edits arrive once and in order through delay, a dropped connection and a restart of the server."""

from contextlib import closing

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import Server, forgive_the_outage
from tests.browser.slow_proxy import SlowProxy
from tests.deploy.transfers import saved_points, upload_points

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
    forgive_the_outage(tab)


def test_the_stage_says_that_it_waits_until_the_last_edit_is_answered(new_tab, proxy, transport):
    tab = new_tab(proxy.url, transport=transport).open("logistic?data=blobs&n=100")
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


def test_edits_cross_a_slow_line_that_drops(new_tab, proxy, transport):
    tab = new_tab(proxy.url, transport=transport).open("logistic?data=blobs&n=100")
    proxy.delay = 0.3
    click_along(tab, range(5))
    tab.answered()
    click_along(tab, range(5, 10))
    # The first of these reaches the server, and its answer is lost.
    tab.page.wait_for_timeout(400)
    proxy.drop()
    click_along(tab, range(10, 15))
    expect(tab.stage.get_by_text("No connection")).to_be_visible()
    proxy.resume()
    assert_added_in_order(tab, 100, 15)
    tab.press("Undo")
    tab.shows(points=114)


def test_edits_under_way_do_not_call_off_a_change_of_page(new_tab, proxy, transport):
    tab = new_tab(proxy.url, transport=transport).open("logistic?data=blobs&n=100")
    proxy.delay = 0.3
    click_along(tab, range(3))
    tab.go_to("LDA & QDA")
    tab.shows(page="discriminant", points=103)
    click_along(tab, range(3, 6))
    tab.page.go_back()
    assert_added_in_order(tab.shows(page="logistic"), 100, 6)


def test_a_line_that_goes_silent_is_opened_anew(new_tab, proxy):
    tab = new_tab(proxy.url).open("logistic?data=blobs&n=100")
    proxy.go_silent()
    click_along(tab, range(3))
    assert_added_in_order(tab, 100, 3)


@pytest.mark.parametrize("outage", ["restart", "long cut"])
def test_everything_works_after_an_outage(new_tab, transport, outage):
    """A long cut is one that outlasts Streamlit's session, but not the visitor."""
    with (
        Server("--server.disconnectedSessionTTL", "1") as server,
        closing(SlowProxy(server.port, 0)) as proxy,
    ):
        tab = new_tab(proxy.url, transport=transport).open("discriminant?data=blobs&n=600&quadratic=1")
        for fold in ("More settings", "The mathematics", "The points, as a table"):
            tab.page.get_by_text(fold).click()
        tab.page.get_by_label("x₁, row 601").fill("7")
        tab.plane.scroll_into_view_if_needed()
        click_along(tab, range(3))
        tab.answered()
        (server.stop if outage == "restart" else proxy.drop)()
        click_along(tab, range(3, 6))
        expect(tab.stage.get_by_text("No connection")).to_be_visible()
        if outage == "restart":
            server.start()
        else:
            tab.page.wait_for_timeout(1500)
            proxy.resume()
        assert_added_in_order(tab, 600, 6)
        assert len(saved_points(tab)) == 606
        fit = tab.stage.get_attribute("data-fit")
        expect(tab.switch("Quadratic features")).to_be_checked()
        tab.switch("Quadratic features").uncheck()
        expect(tab.stage).not_to_have_attribute("data-fit", fit)
        expect(tab.page.get_by_label("x₁, row 607")).to_have_value("7")
        upload_points(tab, 20).press("Clear")
        tab.press("Type the points")
        expect(tab.page.get_by_role("dialog").get_by_label("x₁, row 1")).to_be_focused()
        forgive_the_outage(tab)
        assert "Traceback" not in server.log


def test_a_big_file_comes_from_the_server_after_a_reload_and_from_the_tab_after_a_restart(new_tab, transport):
    with Server() as server:
        tab = upload_points(new_tab(server.url, transport=transport).open("discriminant"), 50_000, digits=15)
        tab.page.reload()
        tab.shows(points=50_000)
        server.stop()
        tab.click(0.9, 0.1)
        server.start()
        points = saved_points(tab.shows(points=50_001))
        assert np.allclose(np.array(points)[:50_000, :2], np.random.RandomState(0).randn(50_000, 2))
        server.stop()
        server.start()
        tab.page.reload()
        expect(tab.notice).to_contain_text("Open the file again")
        forgive_the_outage(tab)
