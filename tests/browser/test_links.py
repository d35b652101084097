"""The address follows the scene, and a reload loses nothing."""

import re
import time

import pytest
from playwright.sync_api import expect


def test_the_address_gives_the_same_picture_elsewhere_and_adds_no_history(tab, new_tab):
    entries = tab.open("perceptron").page.evaluate("history.length")
    for across in (0.8, 0.9):
        tab.click(across, 0.1)
    tab.sidebar.get_by_text("All mistakes at once").click()
    tab.shows(points=42).page.wait_for_url(re.compile("batch=1.*points="))
    assert tab.page.evaluate("history.length") == entries
    other = new_tab().open(tab.page.url).shows(points=42)
    assert other.points().x.tolist() == tab.points().x.tolist()
    assert (
        other.page.get_by_test_id("step-card").text_content()
        == tab.page.get_by_test_id("step-card").text_content()
    )


def test_a_copied_link_carries_the_step(new_tab):
    tab = new_tab(permissions=["clipboard-read", "clipboard-write"]).open("logistic")
    tab.press("First step")
    tab.press("Next step")
    tab.shows(step=1).press("Copy link")
    expect(tab.page.get_by_role("dialog")).to_contain_text("Copied")
    new_tab().open(tab.page.evaluate("navigator.clipboard.readText()")).shows(step=1)


def test_a_links_step_waits_for_slow_work(tab):
    tab.open("compare?data=iris&samples=50&step=1").shows(step=1)


def test_a_reload_straight_after_an_edit_keeps_it(either_tab):
    tab = either_tab
    tab.open("perceptron").click(0.9, 0.1)
    tab.page.reload()
    tab.shows(points=41)


@pytest.mark.parametrize("leaving", ["edit", "page"])
def test_a_slow_reload_keeps_the_points_though_the_address_moves_on_meanwhile(tab, leaving):
    def slowly(route):
        time.sleep(1.5)
        route.continue_()

    tab.open("perceptron").click(0.9, 0.1)
    tab.page.wait_for_url("**points=*")
    tab.page.route(re.compile(r"/(perceptron|margin)(\?|$)"), slowly)
    if leaving == "page":
        tab.go_to("Margin")
        tab.page.wait_for_url("**/margin*")
    else:
        tab.click(0.8, 0.1)
    tab.page.reload()
    tab.shows(points=41 if leaving == "page" else 42)


def test_a_scene_too_big_for_a_link_survives_a_reload_and_is_offered_as_a_file(tab, new_tab):
    tab.open("logistic?data=blobs&n=2000").click(0.9, 0.1)
    tab.page.wait_for_url("**data=tab*")
    tab.page.reload()
    tab.shows(points=2001).press("Copy link")
    with tab.page.expect_download() as download:
        tab.press("Download the scene file")
    assert download.value.suggested_filename.endswith(".json")
    stranger = new_tab().open(tab.page.url)
    expect(stranger.notice).to_contain_text("kept in one browser tab")
    stranger.shows(points=200)


def test_a_reload_keeps_the_undo_history_and_a_big_scene(either_tab):
    tab = either_tab
    tab.open("logistic?data=blobs&n=20000").click(0.9, 0.1)
    tab.shows(points=20_001).page.reload()
    tab.shows(points=20_001).press("Clear")
    tab.shows(points=0).page.reload()
    tab.shows(points=0).press("Undo")
    tab.shows(points=20_001).press("Undo")
    tab.shows(points=20_000)


def test_a_new_link_wins_over_the_kept_scene_and_embed_stays_in_the_address(either_tab):
    tab = either_tab
    tab.open("perceptron").click(0.9, 0.1)
    tab.shows(points=41).open("perceptron?embed=true&data=gap&n=10").shows(points=10).click(0.9, 0.1)
    tab.page.wait_for_url("**/perceptron?embed=true&data=placed*")
    tab.page.keyboard.press("n")
    tab.page.wait_for_url("**/margin?embed=true&data=placed*")


def test_a_duplicated_tab_is_a_visitor_of_its_own(tab, new_tab):
    tab.open("logistic?data=blobs&n=2000").click(0.9, 0.1)
    tab.page.wait_for_url("**data=tab*")
    tab.points()
    other = new_tab()
    stored = tab.page.evaluate("JSON.stringify(sessionStorage)")
    other.page.add_init_script(f"Object.assign(sessionStorage, {stored})")
    other.open(tab.page.url).shows(points=2001).press("Undo")
    other.shows(points=2000)
    tab.click(0.8, 0.1)
    tab.shows(points=2002)
    shared = tab.page.evaluate("async () => JSON.stringify([localStorage, await indexedDB.databases()])")
    assert "separatrix" not in shared and "points" not in shared


def test_points_kept_in_the_tab_outlast_a_visit_to_another_link(tab):
    tab.open("logistic?data=blobs&n=2000").click(0.9, 0.1)
    tab.page.wait_for_url("**data=tab*")
    tab.open("perceptron?data=gap").shows(points=40).points()
    tab.page.go_back()
    tab.shows(points=2001)


def test_own_points_outlast_a_reload_on_the_list_of_lessons(tab):
    tab.open("perceptron").click(0.9, 0.1)
    tab.shows(points=41).go_to("Lessons")
    expect(tab.stage).to_be_hidden()
    tab.page.reload()
    tab.page.get_by_role("link", name="XOR").click()
    tab.shows(points=4).press("Leave the lesson")
    tab.shows(points=41)


def test_a_cut_off_link_says_so_and_leaves_a_working_page(tab, new_tab):
    tab.open("perceptron").click(0.9, 0.1)
    tab.page.wait_for_url("**points=*")
    other = new_tab().open(tab.page.url[:-20])
    expect(other.notice).to_contain_text("damaged or cut off")
    other.click(0.9, 0.1)
    other.shows(points=41)


def test_two_visitors_never_see_each_others_points(tab, new_tab):
    other = new_tab().open("perceptron")
    tab.open("perceptron").click(0.9, 0.1)
    tab.shows(points=41)
    other.press("Class B")
    other.click(0.1, 0.9)
    assert other.shows(points=41).points().y[-1] == 1
    assert tab.points().y[-1] == 0
    new_tab().open("perceptron").shows(points=40)
