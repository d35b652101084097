import re

from playwright.sync_api import expect

from tests.browser.driver import ROOT
from ui.files.lessons import lessons
from ui.views.catalogue import PAGES


def strip_of(tab):
    return tab.page.get_by_test_id("lesson")


def is_in(tab, slug):
    """Waits for the lesson's heading, its page and its points."""
    lesson, number = lessons()[slug], list(lessons()).index(slug) + 1
    expect(strip_of(tab)).to_contain_text(f"Lesson {number} of {len(lessons())}: {lesson.title}")
    expect(tab.page).to_have_url(re.compile(rf"/{lesson.page}\?lesson={slug}&"))
    return tab.shows(points=len(lesson.scene.points))


def follow(tab, slug):
    tab.page.locator(f"a[href$='lesson={slug}']").click()
    return is_in(tab, slug)


def test_the_list_holds_every_lesson_in_order_and_opens_one(tab):
    tab.page.goto(f"{tab.url}/lessons")
    titles = [f"{number} {lesson.title}" for number, lesson in enumerate(lessons().values(), 1)]
    links = tab.page.locator(".st-key-groups a")
    expect(links).to_have_count(len(titles))
    assert [text.replace("\u2060", "") for text in links.all_inner_texts()] == titles
    follow(tab, "xor")


def test_a_cold_link_leads_through_predict_do_and_explain(tab):
    lesson = lessons()["overshooting"]
    is_in(tab.open("logistic?lesson=overshooting"), lesson.slug)
    expect(strip_of(tab)).to_contain_text(lesson.predict)
    tab.press(lesson.choices[lesson.answer])
    expect(strip_of(tab)).to_contain_text(lesson.task)
    tab.press("Done: explain it")
    expect(strip_of(tab)).to_contain_text("does not show it yet")
    tab.sidebar.get_by_text("Step halving", exact=True).click()
    expect(strip_of(tab)).to_contain_text(re.compile(r"You predicted right\..*reaches log L = −\d"))


def test_the_explanation_quotes_the_run_after_the_task(tab):
    tab.open("logistic?lesson=overshooting").press("Do")
    tab.sidebar.get_by_text("Step halving", exact=True).click()
    tab.shows(outcome="converged").press("Done: explain it")
    assert "reaches log L = −" in strip_of(tab).inner_text()


def test_a_cold_link_opens_at_the_lessons_step(tab):
    is_in(tab.open("logistic?lesson=newton"), "newton").shows(step=0)


def test_previous_and_next_cross_pages(either_tab):
    tab = either_tab
    is_in(tab.open("lessons?lesson=masking"), "masking")
    tab.press("Next lesson")
    is_in(tab, "bayes-theorem")
    tab.press("Previous lesson")
    is_in(tab, "masking")


def test_a_reload_keeps_the_lesson_and_leaving_gives_the_own_points_back(tab):
    tab.open("perceptron?data=gap&n=10").click(0.06, 0.06)
    tab.shows(points=11)
    expect(tab.page).to_have_url(re.compile("points="))
    own = tab.page.url
    tab.go_to("Lessons")
    follow(tab, "xor").click(0.5, 0.3)
    tab.shows(points=5)
    expect(tab.page).to_have_url(re.compile("lesson=xor&.*points="))
    tab.page.reload()
    tab.shows(points=5)
    expect(strip_of(tab)).to_contain_text("XOR")
    tab.press("Leave the lesson")
    tab.shows(points=11)
    expect(strip_of(tab)).to_be_hidden()
    expect(tab.page).to_have_url(own)


def test_the_kept_line_and_the_phase_outlast_a_reload_and_end_with_the_lesson(tab):
    is_in(tab.open("discriminant?lesson=priors"), "priors").press("Do")
    tab.press("Keep this line")
    line = tab.answered().trace("1: LDA")
    tab.page.reload()
    expect(strip_of(tab)).to_contain_text("Press “Keep this line”")
    assert line and tab.answered().trace("1: LDA") == line
    tab.press("Next lesson")
    assert is_in(tab, "parallel-lines").trace("1: LDA") is None
    tab.go_to("Margin")
    expect(strip_of(tab)).to_contain_text("This lesson goes on at the page Compare.")


def test_an_explanation_stays_while_the_learner_follows_its_advice(tab):
    tab.open("perceptron?lesson=xor").press("Explain")
    tab.sidebar.get_by_text("Quadratic features", exact=True).click()
    tab.shows(outcome="converged")
    assert "the weights are back where they were" in strip_of(tab).inner_text()


def typesets(tab, fold, name):
    source = (ROOT / "ui" / "reading" / f"{name}.md").read_text(encoding="utf-8")
    tab.page.locator("details:not([open])").get_by_text(fold, exact=True).click()
    text = tab.page.locator(f".st-key-reading-{name}")
    expect(text.locator(".katex")).to_have_count(source.replace("$$", "$").count("$") // 2)
    expect(text.locator(".katex-display")).to_have_count(source.count("$$") // 2)
    # KaTeX shows an unknown command in red, and a formula that it cannot parse as an error.
    expect(text.locator(".katex-error, .katex [style*=color]")).to_have_count(0)
    clipped = "all => all.filter((each) => each.scrollWidth > each.clientWidth + 2).length"
    assert text.locator(".katex-display").evaluate_all(clipped) == 0


def test_every_formula_of_the_glossary_and_the_mathematics_typesets(tab):
    tab.page.goto(f"{tab.url}/lessons")
    typesets(tab, "Glossary, with the German terms", "glossary")
    for slug, method in PAGES.items():
        tab.go_to(method.title)
        expect(tab.page).to_have_title(f"{method.name} · Separatrix")
        typesets(tab.answered(), "The mathematics", slug)
