"""The app in a sandboxed frame under /~/+/, as Streamlit Community Cloud serves it."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.deploy.cloud import FramedTab, cloud_around
from tests.deploy.transfers import download, saved_points, upload_points
from ui.files.lessons import lessons


@pytest.fixture(scope="module", params=["socket", "blocked"])
def cloud(request, server, tmp_path_factory):
    with cloud_around(server, tmp_path_factory.mktemp("cloud"), request.param) as url:
        yield url, request.param


@pytest.fixture
def tab(browser, contexts, cloud):
    url, transport = cloud
    permissions = ["clipboard-read", "clipboard-write"]
    framed = FramedTab(browser, url, transport=transport, contexts=contexts, permissions=permissions)
    yield framed
    framed.close()
    assert framed.problems == []


def is_at(tab, pattern):
    expect(tab.page).to_have_url(re.compile(f"^{tab.url}/{pattern}"))


def test_the_address_bar_follows_edits_and_pages_and_a_reload_keeps_the_points(tab):
    tab.open("perceptron?data=gap&n=30").shows(points=30).click(0.9, 0.1)
    is_at(tab, r"perceptron\?.*points=")
    assert tab.uses_our_socket == (tab.transport == "socket")
    tab.go_to("Margin")
    tab.shows(page="margin", points=31)
    is_at(tab, r"margin\?.*points=")
    tab.click(0.8, 0.1)
    tab.page.reload()
    tab.shows(page="margin", points=32).go_to("Start")
    expect(tab.app.get_by_text("Watch linear classifiers and EM learn")).to_be_visible()
    tab.page.reload()
    tab.shows(page="perceptron", points=32)
    is_at(tab, r"(\?|$)")


def test_back_and_forward_move_between_pages(tab):
    tab.open("perceptron").click(0.9, 0.1)
    tab.shows(points=41).go_to("Margin")
    tab.shows(page="margin").click(0.8, 0.1)
    tab.shows(points=42)
    for move, page in [("back", "perceptron"), ("forward", "margin")]:
        tab.page.evaluate(f"history.{move}()")
        tab.shows(page=page, points=42)
        is_at(tab, rf"{page}\?.*points=")


def test_a_copied_link_is_the_public_one(tab):
    tab.open("logistic?data=blobs&n=40").click(0.9, 0.1)
    tab.shows(points=41).press("First step")
    tab.shows(step=0).press("Copy link")
    expect(tab.app.get_by_role("dialog")).to_contain_text("Copied")
    link = tab.page.evaluate("navigator.clipboard.readText()")
    assert link.startswith(f"{tab.url}/logistic?")
    tab.open("margin?data=gap").open(link).shows(page="logistic", points=41, step=0)


def test_an_upload_survives_a_reload_and_files_download(tab):
    upload_points(tab.open("logistic"), 30)
    is_at(tab, r"logistic\?data=tab$")
    tab.page.reload()
    assert len(saved_points(tab.shows(points=30))) == 30
    tab.press("Export")
    assert Image.open(download(tab, "PNG")).format == "PNG"
    assert len(download(tab, "Points").read_bytes().splitlines()) == 31


def test_a_clicker_works_with_no_click_first_and_projector_mode_comes_and_goes(tab):
    tab.open("perceptron?present=1")
    assert tab.stage.bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    for key, step in [("PageDown", 0), ("PageDown", 1), ("ArrowRight", 2), ("PageUp", 1)]:
        tab.page.keyboard.press(key)
        tab.shows(step=step)
    tab.page.keyboard.press("Escape")
    expect(tab.sidebar).to_be_visible()
    is_at(tab, "perceptron(?!.*present)")
    tab.page.keyboard.press("p")
    is_at(tab, r"perceptron\?present=1")
    tab.page.wait_for_function("document.fullscreenElement")


def test_a_lesson_opens_from_the_list_and_leads_to_the_next(tab):
    first, second, *_ = lessons().values()
    tab.open("perceptron").go_to("Lessons")
    is_at(tab, "lessons")
    tab.app.locator(f"a[href$='lesson={first.slug}']").click()
    is_at(tab, rf"{first.page}\?lesson={first.slug}&")
    tab.press("Next lesson")
    is_at(tab, rf"{second.page}\?lesson={second.slug}&")
    tab.page.reload()
    expect(tab.app.get_by_test_id("lesson")).to_contain_text(second.title)
