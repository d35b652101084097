"""Projector mode, the clicker and the keys."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import METHOD_PAGES

SMALLEST_TEXT = """(stage) => Math.min(...[...stage
  .querySelectorAll("p, h2, li, td, th, button, text, .katex")]
  .filter((element) => element.checkVisibility() && element.textContent)
  .map((element) => parseFloat(getComputedStyle(element).fontSize)))"""
CLIPPED = """(stage) => [stage, ...stage
  .querySelectorAll(".card, .side, .linked, .toolbar, .player, .legend")]
  .filter((part) => part.scrollHeight > part.clientHeight + 2 || part.scrollWidth > part.clientWidth + 2)
  .map((part) => part.className)"""
ONE_LINE = "(title) => title.scrollHeight < 1.5 * title.clientHeight"


@pytest.mark.parametrize(
    ("width", "height", "smallest"), [(1024, 768, 16), (1280, 720, 20), (1920, 1080, 30)]
)
def test_the_stage_fills_a_projector(new_tab, width, height, smallest):
    tab = new_tab(size=(width, height)).open(f"{METHOD_PAGES[0]}?present=1")
    expect(tab.sidebar).to_be_hidden()
    for page in METHOD_PAGES:
        last = tab.shows(page=page).number("steps")
        for key, step in [("End", last), ("Home", 0), ("PageDown", 1)]:
            tab.page.keyboard.press(key)
            tab.shows(step=step).settled()
            assert tab.stage.evaluate(CLIPPED) == [], (page, key)
            assert tab.stage.evaluate(SMALLEST_TEXT) >= smallest, (page, key)
        assert tab.stage.bounding_box() == {"x": 0, "y": 0, "width": width, "height": height}
        assert tab.stage.locator(".toolbar .title").evaluate(ONE_LINE), page
        assert tab.plane.bounding_box()["height"] >= 2 / 3 * height, page
        tab.page.keyboard.press("n")


def test_a_clicker_works_with_no_click_first(tab):
    last = tab.open("perceptron?present=1").number("steps")
    for key, step in [
        ("PageDown", 0),
        ("PageDown", 1),
        ("ArrowRight", 2),
        ("PageUp", 1),
        ("End", last),
        ("Home", 0),
    ]:
        tab.page.keyboard.press(key)
        tab.shows(step=step)
    tab.page.keyboard.press("Space")
    expect(tab.page.get_by_role("button", name="Pause")).to_be_visible()
    tab.page.keyboard.press("2")
    expect(tab.page.get_by_role("button", name="Class B")).to_have_attribute("aria-pressed", "true")
    tab.page.keyboard.press("?")
    expect(tab.page.get_by_role("dialog")).to_contain_text("Page Down")


def test_presenting_keeps_the_step_and_the_dials_are_one_key_away(tab):
    tab.open("perceptron").press("First step")
    tab.shows(step=0).press("Present")
    expect(tab.sidebar).to_be_hidden()
    tab.shows(step=0).page.keyboard.press("d")
    tab.pick("Data", "Iris")
    tab.shows(points=100).go_to("EM")
    tab.shows(points=150)
    for _ in range(2):
        tab.page.keyboard.press("Escape")
    expect(tab.page.get_by_test_id("stHeader")).to_be_visible()


def test_the_clicker_steps_and_leaves_the_last_used_dial_alone(tab):
    tab.open("mixture?present=1").page.keyboard.press("d")
    components = tab.sidebar.get_by_role("slider", name="Components")
    components.press("ArrowRight")
    tab.page.wait_for_url("**k=3*")
    tab.page.keyboard.press("PageDown")
    tab.shows(step=0)
    expect(components).to_have_value("3")


def test_a_key_leads_to_the_next_method_and_back(tab):
    tab.open("perceptron?present=1").page.keyboard.press("n")
    expect(tab.shows(page="margin").stage.get_by_role("heading", name="The maximal margin")).to_be_visible()
    tab.page.keyboard.press("Shift+N")
    expect(tab.shows(page="perceptron").sidebar).to_be_hidden()
    for _ in range(2):
        tab.page.keyboard.press("n")
    expect(tab.shows(page="mixture").page).to_have_title("EM for mixtures · Separatrix")


def test_the_result_can_be_hidden_and_revealed(tab):
    boundary = tab.open("margin?present=1").trace("Boundary")
    tab.page.keyboard.press("h")
    expect(tab.verdict).to_contain_text("hidden")
    assert tab.trace("Boundary") is None
    tab.press("Reveal the result")
    expect(tab.verdict).to_contain_text("band")
    assert tab.trace("Boundary") == boundary


def test_a_hidden_result_stays_hidden_on_the_next_method(tab):
    tab.open("perceptron?data=gap&present=1").page.keyboard.press("h")
    tab.page.keyboard.press("n")
    expect(tab.shows(page="margin").verdict).to_contain_text("hidden")
    tab.press("Reveal the result")
    tab.page.keyboard.press("Shift+N")
    expect(tab.shows(page="perceptron").verdict).to_contain_text("separates")


def test_the_qr_code_is_made_locally(tab):
    tab.open("margin?present=1").page.keyboard.press("q")
    code = tab.page.get_by_role("img", name="QR code")
    expect(code).to_have_js_property("complete", True)
    tab.page.wait_for_function("document.querySelector('.qr').src.startsWith('data:image/svg')")
    expect(code).to_be_in_viewport(ratio=1)
    last = tab.number("step")
    for key in ("q", "PageDown"):
        expect(code).to_be_visible()
        tab.page.keyboard.press(key)
        expect(code).to_have_count(0)
        tab.shows(step=last).page.keyboard.press("q")


def test_keys_typed_into_a_field_are_left_alone(tab):
    last = tab.open("perceptron").number("steps")
    tab.sidebar.get_by_text("More settings").click()
    start = tab.sidebar.get_by_role("textbox", name="Start", exact=True)
    start.press_sequentially("2, 1, 3")
    start.press("Home")
    expect(start).to_have_value("2, 1, 3")
    expect(tab.page.get_by_role("button", name="Class A")).to_have_attribute("aria-pressed", "true")
    tab.shows(step=last)


@pytest.mark.parametrize("size", [(390, 844), (800, 500)])
def test_the_player_can_be_used_on_a_small_screen(new_tab, size):
    tab = new_tab(size=size).open("logistic?present=1").settled()
    for name, step in [("First step", 0), ("Next step", 1)]:
        button = tab.page.get_by_role("button", name=name)
        expect(button).to_be_in_viewport(ratio=1)
        box = button.bounding_box()
        tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        tab.shows(step=step)


def test_leaving_the_real_full_screen_leaves_projector_mode(tab):
    tab.open("perceptron").press("Present")
    tab.page.wait_for_function("document.fullscreenElement")
    tab.page.keyboard.press("Escape")
    tab.page.wait_for_function("!document.fullscreenElement")
    expect(tab.sidebar).to_be_visible()
    # A browser with a window keeps Escape for itself, and the page only sees the full screen end.
    tab.press("Present")
    tab.page.wait_for_function("document.fullscreenElement")
    tab.page.evaluate("document.exitFullscreen()")
    expect(tab.sidebar).to_be_visible()
    tab.page.wait_for_url(lambda url: "present" not in url)
