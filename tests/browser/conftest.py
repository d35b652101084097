import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, Tab, find_chromium, launch

NO_CHROMIUM = (
    "The browser tests need Chromium. Install it (on Debian: apt install chromium), "
    "or set SEPARATRIX_CHROMIUM to the path of Chromium or Chrome."
)


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_CHROMIUM)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def contexts():
    return {}


@pytest.fixture
def new_tab(browser, contexts, server):
    """Opens tabs, and fails the test on any console error, outside request or traceback."""
    tabs = []
    logged = len(server.log)

    def opened(url=server.url, **options):
        tabs.append(Tab(browser, url, contexts=contexts, **options))
        return tabs[-1]

    yield opened
    problems = [problem for tab in tabs for problem in tab.problems]
    for tab in tabs:
        tab.close()
    assert problems == []
    assert "Traceback" not in server.log[logged:], server.log[logged:]


@pytest.fixture
def tab(new_tab):
    return new_tab()


@pytest.fixture(params=["socket", "channel"])
def transport(request):
    return request.param


@pytest.fixture
def either_tab(new_tab, transport):
    """The test runs once over our WebSocket, and once over Streamlit's channel."""
    return new_tab(transport=transport)
