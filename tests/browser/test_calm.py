"""Few things in sight, any part enlarged, and gestures that do what they look like."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import METHOD_PAGES
from ui.views.catalogue import PAGES

MOST_IN_SIGHT = 30
IN_SIGHT = """() => [...document.querySelectorAll("button, input, select, summary, textarea, a, [role=tab]")]
  .filter((each) => !each.closest("[data-testid=stHeader], [data-testid=stSidebarHeader]"))
  .filter((each) => each.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
  .filter((each) => each.getBoundingClientRect().top < innerHeight && each.getBoundingClientRect().bottom > 0)
  .map((each) => each.ariaLabel ?? each.textContent)"""


def fills(tab, part):
    box, stage = part.bounding_box(), tab.stage.bounding_box()
    return box["width"] > 0.85 * stage["width"] and box["height"] > 0.6 * stage["height"]


def test_at_most_thirty_controls_are_in_sight_on_arrival_and_the_rest_is_one_click_away(tab):
    tab.open(METHOD_PAGES[-1])
    for page in METHOD_PAGES:
        tab.go_to(PAGES[page].title)
        in_sight = tab.shows(page=page).settled().page.evaluate(IN_SIGHT)
        assert 15 < len(in_sight) <= MOST_IN_SIGHT, (page, in_sight)
    tab.press("More tools")
    assert {"Brush", "Move", "Erase", "Keep this line", "Hide the result"} <= set(tab.page.evaluate(IN_SIGHT))
    tab.go_to("EM")
    assert "Keep this line" not in tab.shows(page="mixture").page.evaluate(IN_SIGHT)


@pytest.mark.parametrize("query", ["", "?present=1"])
def test_each_part_can_fill_the_stage(tab, query):
    page = tab.open(f"perceptron{query}").page
    card, chart = page.get_by_test_id("step-card"), page.get_by_test_id("panel-chart")
    for name, part in {"the plane": tab.plane, "this step": card, "the panel": chart}.items():
        part.hover()
        tab.press(f"Enlarge {name}")
        assert fills(tab.settled(), part), name
        tab.press("First step")
        tab.shows(step=0).press(f"Shrink {name}")
        assert not fills(tab.settled(), part), name
    page.keyboard.press("f")
    expect(page.get_by_role("button", name="Play")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    assert fills(tab.shows(step=1).settled(), tab.plane)
    page.keyboard.press("w")
    expect(page.locator(".st-key-reading-perceptron .katex").first).to_be_in_viewport()
    page.keyboard.press("PageDown")
    page.wait_for_function("document.querySelector('.st-key-mathematics').scrollTop > 100")
    tab.press("Back to the stage")
    expect(tab.shows(step=1).verdict).to_be_in_viewport()


def test_space_and_arrows_reach_the_player_after_a_sidebar_control(tab):
    tab.open("perceptron").switch("All mistakes at once").check()
    tab.answered().press("First step")
    tab.shows(step=0).page.keyboard.press("Space")
    expect(tab.page.get_by_role("button", name="Pause")).to_be_visible()
    expect(tab.switch("All mistakes at once")).to_be_checked()
    tab.dial("Gap").click()
    gap = tab.answered().dial("Gap").input_value()
    tab.press("First step")
    tab.shows(step=0).page.keyboard.press("ArrowRight")
    expect(tab.shows(step=1).dial("Gap")).to_have_value(gap)


def test_a_click_on_a_handle_adds_no_point_and_a_double_click_one(tab):
    tab.open("mixture").stage.locator("[data-handle=mean1]").click()
    tab.page.mouse.dblclick(*tab.spot(0.9, 0.9))
    assert len(tab.shows(points=273).points()) == 273


def test_a_right_click_removes_that_point_alone(tab):
    before = tab.open("perceptron?data=gap").points().x
    tab.page.mouse.click(*tab.pixel(*before[7]), button="right")
    assert tab.shows(points=39).points().x.tolist() == [*before[:7].tolist(), *before[8:].tolist()]


def test_a_point_at_the_start_pages_edge_is_in_sight_on_its_own_page(new_tab):
    tab = new_tab(reduced_motion="reduce").open("")
    tab.click(0.98, 0.5)
    tab.shows(points=41).page.get_by_role("link", name="Open this example").click()
    expect(tab.page.get_by_test_id("step-card")).to_be_visible()
    assert tab.points().x[-1, 0] < tab.settled().visible()[1]


def test_a_ringed_point_is_held_by_its_ring(tab):
    tab.open("least_squares?data=xor&n=4&noise=0&quadratic=1").page.keyboard.press("2")
    tab.switch("Quadratic features").uncheck()
    for across in (0.2, 0.22, 0.24):
        tab.click(across, 0.5)
    before, axes = tab.points(), tab.settled().visible()
    wrong = next(row for row in range(4) if before.y[row] == 0 and before.x[row, 0] < 0)
    x, y = tab.pixel(*before.x[wrong])
    tab.drag((x + 11, y), (x + 60, y))
    assert tab.points().x[wrong, 0] > before.x[wrong, 0] and tab.visible() == axes


def test_a_click_adds_a_point_after_clear_and_on_the_start_page_whatever_the_tool_was(tab):
    tab.open("perceptron").press("Erase")
    tab.press("Clear")
    tab.shows(points=0).click(0.5, 0.5)
    tab.shows(points=1).press("Undo")
    tab.press("Undo")
    tab.shows(points=40).press("Erase")
    tab.press("Hide the result")
    tab.go_to("Start")
    expect(tab.page.get_by_test_id("step-card")).to_be_hidden()
    tab.settled().click(0.95, 0.1)
    expect(tab.shows(points=41).verdict).to_contain_text("perceptron")
    expect(tab.verdict).to_be_in_viewport(ratio=1)


def test_the_start_page_has_its_example_during_a_lesson(tab):
    tab.open("perceptron?lesson=xor").go_to("Start")
    expect(tab.page.get_by_test_id("lesson")).to_be_hidden()
    assert tab.settled().plane.bounding_box()["height"] > 200


def test_the_first_tab_key_offers_the_plane(tab):
    tab.open("perceptron").page.keyboard.press("Tab")
    expect(tab.page.get_by_role("button", name="Skip to the plane")).to_be_in_viewport(ratio=1)
    tab.page.keyboard.press("Enter")
    expect(tab.plane).to_be_focused()


def test_the_zoom_and_kept_lines_travel_in_the_link(tab, new_tab):
    tab.open("logistic").press("Keep this line")
    tab.press("New sample")
    tab.press("Keep this line")
    tab.press("Zoom in")
    tab.page.wait_for_url("**zoom=*kept2=*")
    other = new_tab().open(tab.page.url).settled()
    assert other.visible() == pytest.approx(tab.visible(), abs=0.01)
    expect(other.stage.locator(".plane")).to_contain_text("1: Logistic")
    other.press("Whole picture")
    other.page.wait_for_url(lambda url: "zoom=" not in url and "kept2=" in url)
