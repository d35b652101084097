"""The tools, with a real pointer."""

import numpy as np
import pytest
from playwright.sync_api import expect

from engine import fit_max_margin
from ui.scene.sources import load


def test_an_empty_plane_leads_from_the_first_click_to_a_fit(either_tab):
    tab = either_tab
    tab.open("perceptron?data=empty").shows(points=0)
    expect(tab.stage.get_by_text("Click anywhere")).to_be_visible()
    tab.page.mouse.click(*tab.pixel(2, 1))
    expect(tab.verdict).to_contain_text("one class")
    tab.press("Class B")
    tab.page.mouse.click(*tab.pixel(-2, -3))
    points = tab.shows(points=2, outcome="converged").points()
    assert points.x == pytest.approx(np.array([[2, 1], [-2, -3]]), abs=0.04)
    assert points.y.tolist() == [0, 1]


def test_dragging_a_support_point_moves_the_band_while_the_pointer_is_down(either_tab):
    tab = either_tab
    points = load("gap")
    row = int(fit_max_margin(points.x, points.y).model.multipliers.argmax())
    before = tab.open("margin?data=gap").trace("Boundary")
    verdict = tab.verdict.inner_text()
    tab.page.mouse.move(*tab.pixel(*points.x[row]))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.pixel(*(points.x[row] + 0.4 * (points.x.mean(axis=0) - points.x[row]))), steps=6)
    expect(tab.verdict).not_to_have_text(verdict)
    assert tab.trace("Boundary") != before
    tab.page.mouse.up()
    assert np.flatnonzero((tab.points().x != points.x).any(axis=1)).tolist() == [row]
    tab.press("Undo")
    expect(tab.verdict).to_have_text(verdict)


def test_a_stroke_of_the_brush_or_the_eraser_is_undone_at_once(tab):
    tab.open("logistic?data=blobs&n=200").press("Brush")
    tab.drag(tab.spot(0.1, 0.1), tab.spot(0.3, 0.1), steps=20)
    sprayed = tab.answered().number("points")
    assert sprayed > 202
    tab.press("Erase")
    tab.drag(tab.spot(0.2, 0.5), tab.spot(0.8, 0.5))
    assert tab.answered().number("points") < sprayed - 10
    tab.press("Undo")
    tab.shows(points=sprayed).press("Undo")
    tab.shows(points=200).press("Clear")
    tab.shows(points=0).press("Undo")
    tab.shows(points=200)


def test_zooming_cuts_the_regions_anew_and_the_whole_picture_comes_back(tab):
    whole = tab.open("perceptron").visible()
    for _ in range(4):
        tab.press("Zoom out")
    top = tab.visible()[3]
    tab.page.wait_for_function(
        "(height) => document.querySelector('.plane .shapelayer:has(path)').getBBox().height >= height",
        arg=tab.plane.bounding_box()["height"],
    )
    tab.drag(tab.spot(0.1, 0.1), tab.spot(0.3, 0.3))
    assert tab.visible()[3] > top
    tab.press("Whole picture")
    assert tab.visible() == whole
    tab.shows(points=40)


def test_the_sidebar_follows_an_edit_and_an_undo(tab):
    tab.open("perceptron").click(0.9, 0.1)
    expect(tab.sidebar).to_contain_text("with your edits")
    expect(tab.dial("Gap")).to_be_hidden()
    tab.press("Undo")
    expect(tab.dial("Gap")).to_be_visible()
    tab.sidebar.get_by_text("All mistakes at once").click()
    expect(tab.page.get_by_test_id("step-card")).to_contain_text("M")
    expect(tab.switch("All mistakes at once")).to_be_checked()
    tab.press("Undo")
    expect(tab.switch("All mistakes at once")).not_to_be_checked()


def test_a_dial_moves_the_picture_while_it_is_held_and_is_one_step_to_undo(either_tab):
    tab = either_tab
    tab.open("logistic?data=blobs&n=100")
    card, mouse = tab.page.get_by_test_id("step-card"), tab.page.mouse
    numbers = card.text_content()
    mouse.move(*tab.on_dial("Points", 5 / 12))
    mouse.down()
    for stop, points in [(6, 200), (7, 300), (9, 1000)]:
        mouse.move(*tab.on_dial("Points", stop / 12), steps=3)
        tab.shows(points=points)
    mouse.up()
    expect(tab.dial("Points")).to_have_attribute("aria-valuetext", "1,000")
    tab.press("Undo")
    tab.shows(points=100)
    assert card.text_content() == numbers
    expect(tab.page.get_by_role("button", name="Undo")).to_be_disabled()
    tab.dial("Points").press("ArrowLeft")
    tab.shows(points=60)


def test_a_gesture_reruns_nothing_in_streamlit_unless_a_table_is_open(tab):
    reruns = []
    tab.page.on("websocket", lambda line: "_stcore" in line.url and line.on("framesent", reruns.append))
    tab.open("least_squares?data=gap").page.get_by_text("The mathematics").click()
    expect(tab.page.locator(".st-key-reading-least_squares")).to_be_visible()
    before = len(reruns)
    tab.drag(tab.on_dial("Gap", 0.4), tab.on_dial("Gap", 0.8))
    tab.plane.click(position={"x": 60, "y": 30})
    tab.shows(points=41).page.wait_for_timeout(700)
    assert len(reruns) == before
    tab.page.get_by_text("The code").click()
    code = tab.page.get_by_test_id("stCode").last
    shown = code.inner_text()
    tab.plane.click(position={"x": 30, "y": 30})
    expect(code).not_to_have_text(shown, use_inner_text=True)


def test_a_refused_value_is_named_and_can_be_mended(tab):
    tab.open("perceptron").sidebar.get_by_text("More settings").click()
    start = tab.sidebar.get_by_role("textbox", name="Start", exact=True)
    start.fill("0, *x*, 1")
    start.press("Enter")
    expect(tab.notice).to_have_text("Start: “*x*” is not a number.")
    expect(start).to_have_value("0, *x*, 1")
    start.fill("0; 1/2; 1,5")
    start.press("Enter")
    expect(start).to_have_value("0, 0.5, 1.5")
    expect(tab.notice).to_be_hidden()


def test_undo_leads_to_the_page_whose_dial_it_turns_back(either_tab):
    tab = either_tab
    tab.open("perceptron").switch("All mistakes at once").check()
    tab.go_to("Margin")
    tab.shows(page="margin").press("Undo")
    expect(tab.shows(page="perceptron").switch("All mistakes at once")).not_to_be_checked()
    expect(tab.page).to_have_title("The perceptron · Separatrix")
    expect(tab.page).to_have_url(f"{tab.url}/perceptron")


def test_a_dragged_start_reaches_the_sidebar_and_the_address(tab):
    tab.open("mixture").sidebar.get_by_text("More settings").click()
    means = tab.sidebar.get_by_role("textbox", name="Starting means").first
    expect(means).to_have_value("")
    knob = tab.stage.locator("[data-handle=mean1]").bounding_box()
    tab.drag((knob["x"] + 9, knob["y"] + 9), tab.pixel(3, 70))
    expect(means).not_to_have_value("")
    assert [float(part) for part in means.input_value().split(",")[:2]] == pytest.approx([3, 70], rel=0.01)
    tab.page.wait_for_url("**means=*")
    tab.shows(points=272)


def test_the_points_stay_when_the_page_changes(either_tab):
    tab = either_tab
    tab.open("perceptron").click(0.9, 0.1)
    tab.go_to("EM")
    expect(tab.verdict).not_to_contain_text("perceptron")
    tab.shows(points=41).page.go_back()
    expect(tab.verdict).to_contain_text("perceptron")
    tab.shows(points=41)


def test_a_kept_line_and_the_axes_stay_through_a_new_sample(tab):
    assert load("blobs", seed=2).frame != load("blobs", seed=3).frame
    axes = tab.open("logistic?data=blobs&seed=2").visible()
    boundary = tab.trace("Boundary")
    tab.press("Keep this line")
    tab.press("New sample")
    tab.page.wait_for_url("**seed=3*")
    assert tab.visible() == axes
    assert tab.trace("1: Logistic") == boundary != tab.trace("Boundary")
    tab.pick("Data", "Iris")
    assert tab.shows(points=150).trace("1: Logistic") is None


def test_no_point_of_a_new_sample_is_out_of_sight(tab):
    tab.open("logistic?data=blobs&n=20&seed=1")
    for seed in range(2, 8):
        tab.press("New sample")
        tab.page.wait_for_url(f"**seed={seed}*")
        left, right, bottom, top = tab.visible()
        x = load("blobs", n=20, seed=seed).x
        assert (x > [left, bottom]).all() and (x < [right, top]).all()


def test_a_zoom_stays_through_a_new_sample(tab):
    tab.open("logistic?data=blobs&seed=1")
    for _ in range(4):
        tab.press("Zoom in")
    close = tab.visible()
    tab.press("New sample")
    tab.page.wait_for_url("**seed=2*")
    assert tab.visible() == close
