"""Steps play as beats, things are named in the picture, and nothing gives away a run's end."""

import orjson
import pytest
from playwright.sync_api import expect

from tests.browser.driver import METHOD_PAGES

# For each beat of one step: its caption, and the boundary and the points as it ends.
WATCH = """async (stage) => {
  const seen = new Map();
  const plot = [...stage.querySelectorAll(".plane .js-plotly-plot")].at(-1);
  const look = () => ({
    caption: stage.querySelector("[data-testid=beat]").textContent,
    boundary: plot.layout.shapes.find(({ name }) => name === "Boundary").path,
    points: stage.querySelector(".plane canvas").toDataURL(),
    card: stage.querySelector("[data-testid=step-card]").textContent,
  });
  stage.querySelector("[aria-label='Next step']").click();
  for (; stage.dataset.beat !== "0"; await new Promise(requestAnimationFrame)) {
    seen.set(stage.dataset.beat, look());
  }
  return [...seen.values(), look()];
}"""
# Adds one element to the drawing, as every frame of a motion does.
DRAW_ONE = """(stage) => new Promise((done) => {
  const layer = stage.querySelector(".plane .shapelayer");
  layer.append(document.createElementNS(layer.namespaceURI, "g"));
  requestAnimationFrame(() => requestAnimationFrame(done));
})"""


def labels(tab):
    return tab.stage.locator(".plane .label")


def test_the_perceptrons_line_moves_after_its_vector_and_before_its_rings(tab):
    before = tab.open("perceptron?step=2").shows(step=2).settled().trace("Boundary")
    lit, taken, slid, swung, ringed, rest = tab.stage.evaluate(WATCH)
    assert "is a mistake" in lit["caption"] and "slides" in slid["caption"] and rest["caption"] == ""
    assert lit["boundary"] == taken["boundary"] == slid["boundary"] == before != swung["boundary"]
    assert lit["points"] == swung["points"] != rest["points"]
    assert lit["card"] == swung["card"] != ringed["card"] == rest["card"]
    assert tab.open("perceptron?step=3").shows(step=3).settled().trace("Boundary") == rest["boundary"]


def test_with_reduced_motion_a_step_has_no_beats(new_tab):
    tab = new_tab(reduced_motion="reduce").open("perceptron?step=2").shows(step=2)
    assert len(tab.stage.evaluate(WATCH)) == 1 and tab.number("step") == 3


def test_a_symbol_has_its_things_colour_and_each_lights_the_other(tab):
    tab.open("perceptron?step=3").shows(step=3).settled()
    symbol = tab.stage.locator(".katex-html [data-part=normal]").first
    label = labels(tab).filter(has_text="β")
    expect(symbol).to_have_css("color", label.evaluate("(text) => getComputedStyle(text).fill"))
    symbol.hover()
    assert tab.trace("Glow") == tab.trace("Normal") is not None
    tab.page.mouse.move(0, 0)
    expect(tab.stage.locator(".lit")).to_have_count(0)
    box = label.bounding_box()
    tab.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(symbol).to_contain_class("lit")


def test_the_end_is_kept_back_while_stepping_and_hiding_keeps_the_step(tab):
    curve = "(plot) => plot.layout.shapes[0].path.split('L').length"
    chart = tab.page.get_by_test_id("panel-chart").locator(".js-plotly-plot").last
    tab.open("perceptron").press("First step")
    tab.press("Next step")
    boundary = tab.shows(step=1, beat=0).settled().trace("Boundary")
    expect(tab.verdict).to_be_hidden()
    assert chart.evaluate(curve) == 2
    tab.page.keyboard.press("h")
    expect(tab.verdict).to_contain_text("hidden")
    tab.page.keyboard.press("h")
    assert tab.shows(step=1).settled().trace("Boundary") == boundary
    tab.press("Last step")
    expect(tab.verdict).to_be_visible()
    assert tab.settled().number("steps") + 1 == chart.evaluate(curve)


@pytest.mark.parametrize("page", METHOD_PAGES)
def test_things_are_named_in_the_picture_and_the_legend_is_one_line(tab, page):
    tab.open(page).settled()
    assert labels(tab).count()
    tops = tab.stage.locator(".main > .legend li").evaluate_all("(all) => all.map((li) => li.offsetTop)")
    assert len(set(tops)) == 1
    title, plane = (tab.stage.locator(each).bounding_box() for each in (".plane .xtitle", ".plane"))
    assert title["y"] + title["height"] <= plane["y"] + plane["height"]


def test_drawing_a_shape_does_not_restyle_the_page(tab, browser):
    tab.open("logistic").settled()
    browser.start_tracing(page=tab.page, categories=["devtools.timeline"])
    tab.stage.evaluate(DRAW_ONE)
    events = orjson.loads(browser.stop_tracing())["traceEvents"]
    counts = [event["args"]["elementCount"] for event in events if event["name"] == "UpdateLayoutTree"]
    assert 0 < max(counts) < tab.page.locator("*").count() / 4
