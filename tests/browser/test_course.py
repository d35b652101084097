"""What the course shows, worked as a student would."""

import pytest
from playwright.sync_api import expect

PHONE = (390, 844)
# Whatever scrolls sideways or reaches past the screen.
CUT_OFF = """(text) => [...text.querySelectorAll(".katex-display, [data-testid=stMarkdownContainer], td, p")]
  .filter((part) => part.scrollWidth > part.clientWidth + 2
    || part.getBoundingClientRect().right > innerWidth)
  .map((part) => part.textContent.slice(0, 60))"""


def type_in(tab, label, text):
    field = tab.sidebar.get_by_role("textbox", name=label)
    field.fill(text)
    field.press("Enter")
    return field


def test_gaussians_are_typed_one_list_at_a_time(tab):
    tab.open("discriminant").pick("Data", "Your own Gaussians")
    type_in(tab, "Class sizes", "30, 20, 10")
    expect(tab.verdict).to_contain_text("With 2 means, the class sizes need")
    type_in(tab, "Means", "(0, 0) (4, 0) (0, 4)")
    tab.shows(points=60, outcome="converged")
    type_in(tab, "Covariances", "1, 2, 2, 1")
    expect(tab.verdict).to_contain_text("not positive definite")


def test_a_typed_line_is_scored(tab):
    tab.open("perceptron").press("Try it")
    field = type_in(tab, "Type your line", "y = 23/6 - 4/3 x")
    expect(tab.page.get_by_test_id("panel-card")).to_contain_text("Your line: x₂ = 3.83 − 1.33·x₁")
    expect(tab.page.get_by_role("row", name="Errors")).to_have_text("Errors00")
    type_in(tab, "Type your line", "y = x^2")
    expect(tab.notice).to_contain_text("is not a number")
    expect(field).to_have_value("y = x^2")


def test_the_table_of_responsibilities_follows_the_player(tab):
    tab.open("mixture?step=1").press("All γ̂ᵢ")
    table = tab.page.get_by_test_id("step-card")
    expect(table.locator("tbody tr")).to_have_count(272)
    expect(table).to_contain_text("from E step 1")
    tab.press("Last step")
    expect(table).to_contain_text("from E step 13")


@pytest.mark.parametrize(("page", "fold"), [("mixture", "The mathematics"), ("lessons", "Glossary")])
def test_the_reading_is_whole_on_a_phone(new_tab, page, fold):
    tab = new_tab(size=PHONE)
    tab.page.goto(f"{tab.url}/{page}")
    tab.page.locator("summary", has_text=fold).click()
    text = tab.page.locator("[class*=st-key-reading-]")
    expect(text.locator(".katex").last).to_be_visible()
    tab.page.evaluate("document.fonts.ready")
    assert text.evaluate(CUT_OFF) == []
