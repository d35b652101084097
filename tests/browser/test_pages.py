"""What must hold on every method's page."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import METHOD_PAGES, Server
from tests.deploy.transfers import upload_points

every_page = pytest.mark.parametrize("page", METHOD_PAGES)


@every_page
def test_a_page_from_its_deep_link_through_playback_to_quick_clicks(tab, page):
    """One visit serves all the checks, since a visit takes longer than any of them."""
    # EM's handles would move with the points, and a click on a handle adds none.
    tab.open(page + "?means=2,70,4.5,85" * (page == "mixture"))
    for scheme in ("dark", "light"):
        tab.page.emulate_media(color_scheme=scheme)
        the_result_is_all_in_view(tab.shows(outcome="converged", theme=scheme))
    playback_sends_nothing_once_the_frames_are_here(tab)
    every_panel_opens_and_every_formula_is_typeset(tab)
    forty_quick_clicks_give_forty_points_and_undo_takes_back_one(tab)


def test_quick_clicks_over_the_channel(new_tab):
    forty_quick_clicks_give_forty_points_and_undo_takes_back_one(new_tab(transport="channel").open("margin"))


def the_result_is_all_in_view(tab):
    assert tab.number("step") == tab.number("steps") > 0
    play = tab.page.get_by_role("button", name="Play", exact=True)
    share = tab.sidebar.get_by_text("Share", exact=True)
    for part in (tab.plane, tab.verdict, tab.page.get_by_test_id("step-card"), play, share):
        expect(part).to_be_in_viewport(ratio=1)
    expect(tab.stage.locator(".plane .shapelayer path").first).to_be_attached()


def test_a_deep_link_works_as_a_servers_very_first_visit(new_tab):
    with Server() as cold:
        tab = new_tab(cold.url).open("logistic?data=blobs&n=2000&seed=1").shows(points=2000)
        tab.go_to("Margin")
        tab.shows(points=2000, outcome="not_separable")
        assert "Traceback" not in cold.log


def forty_quick_clicks_give_forty_points_and_undo_takes_back_one(tab):
    before = tab.number("points")
    spots = [tab.spot(0.05 + 0.1 * (index % 10), 0.77 + 0.07 * (index // 10)) for index in range(40)]
    for spot in spots:
        tab.page.mouse.click(*spot)
    tab.shows(points=before + 40)
    tab.press("Undo")
    tab.shows(points=before + 39)
    tab.press("Redo")
    tab.shows(points=before + 40)


def playback_sends_nothing_once_the_frames_are_here(tab):
    tab.press("First step")
    tab.shows(step=0)
    sent = len(tab.sent)
    tab.press("Next step")
    tab.shows(step=1)
    tab.press("Previous step")
    tab.shows(step=0)
    tab.page.get_by_label("Speed").select_option("4")
    tab.press("Play")
    expect(tab.stage).not_to_have_attribute("data-step", "0")
    tab.press("Last step")
    tab.shows(step=tab.number("steps"))
    assert len(tab.sent) == sent


def every_panel_opens_and_every_formula_is_typeset(tab):
    tabs = tab.page.get_by_role("group", name="Linked panels").get_by_role("button")
    if (more := tab.stage.get_by_role("button", name="More panels")).count():
        more.click()
    assert tabs.count() >= 2
    for panel in tabs.all():
        panel.click()
        expect(panel).to_have_attribute("aria-pressed", "true")
        assert "@" not in "".join(tab.stage.locator(".katex-html").all_inner_texts())


def test_the_app_works_under_a_base_path(new_tab):
    with Server("--server.baseUrlPath", "course/week-3", base="/course/week-3") as server:
        tab = new_tab(server.url).open("perceptron")
        tab.click(0.9, 0.1)
        tab.shows(points=41).page.keyboard.press("n")
        tab.page.wait_for_url(f"{server.url}/margin?data=placed*")
        upload_points(tab, 12).go_to("Start")
        expect(tab.page.get_by_test_id("step-card")).to_be_hidden()
        assert tab.shows(page="perceptron", points=12).uses_our_socket


def test_subscripts_are_smaller_than_their_letter(tab):
    formula = tab.open("perceptron").stage.locator(".formula .katex-html").first
    size = "(element) => parseFloat(getComputedStyle(element).fontSize)"
    assert formula.locator(".mtight").first.evaluate(size) < 0.8 * formula.evaluate(size)


def test_the_start_page_leads_to_an_animation_in_two_clicks(tab):
    before = tab.open("").number("points")
    tab.page.get_by_role("link", name="The maximal margin").click()
    expect(tab.verdict).to_contain_text("band")
    tab.press("Play")
    tab.shows(step=1)
    tab.go_to("Start")
    expect(tab.sidebar).to_be_hidden()
    tab.click(0.9, 0.2)
    tab.shows(points=before + 1)


def test_a_placeholder_holds_the_stages_place_until_plotly_is_here(tab):
    held = []
    tab.page.route("**/PlotlyChart*", lambda route: held.append(route))
    tab.page.goto(f"{tab.url}/logistic")
    place = tab.page.locator(".st-key-slot-stage")
    expect(tab.dial("Distance")).to_be_visible()
    assert "Drawing" in place.evaluate("(place) => getComputedStyle(place, '::before').content")
    before = place.bounding_box()
    held[0].continue_()
    assert tab.answered().stage.bounding_box() == before
