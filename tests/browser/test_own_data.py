import csv
import io
import sys
import urllib.request

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import METHOD_PAGES
from tests.scene.scenes import at_step, points_at
from ui.scene.points import MOST_BYTES
from ui.scene.scene import Scene
from ui.scene.scene_file import write_scene
from ui.scene.sources import load
from ui.scene.typed import listed
from ui.shell.navigation import TITLES

COLUMNS = ["<b>x</b>", "$a_1$ :smile:"]
CLASSES = ["*x* =1+1 </script>", '"; import os <i>y</i>']
PASTE = """(text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""
MARKUP = "b:text-is('x'), em:text-is('x'), i:text-is('y'), tspan:text-is('x'), tspan:text-is('y')"


def csv_of(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue().encode()


def sample(n, classes=("a", "b")):
    x = np.random.RandomState(0).randn(n, 2).tolist()
    return [(u + 2 * (i % 2), v, classes[i % 2]) for i, (u, v) in enumerate(x)]


def shown_text(locator):
    return locator.inner_text().replace("\u2060", "")


def test_an_upload_stays_out_of_the_address_and_survives_a_reload(either_tab):
    tab = either_tab
    tab.open("logistic?data=gap").upload(csv_of(["u", "v", "class"], sample(30)))
    tab.press("Load the points")
    tab.shows(points=30)
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    tab.press("Undo")
    tab.shows(points=40).press("Redo")
    expect(tab.shows(points=30).page).to_have_url(f"{tab.url}/logistic?data=tab")
    expect(tab.sidebar).to_contain_text("data.csv: 30 points.")
    tab.page.reload()
    tab.shows(points=30)


def test_a_file_over_the_limit_is_refused_in_plain_sight(tab, tmp_path):
    dialog = tab.open("logistic").upload(b"", "empty.csv")
    limit = dialog.get_by_text("The limit is 100 MB")
    expect(dialog.get_by_text("could not be read")).to_be_visible()
    expect(limit).to_be_hidden()
    with (big := tmp_path / "big.csv").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    dialog.locator("input[type=file]").set_input_files(big)
    expect(limit).to_be_in_viewport(ratio=1)
    expect(dialog.get_by_text("could not be read")).to_be_hidden()


def test_the_code_and_a_table_can_be_copied(new_tab):
    page = new_tab(permissions=["clipboard-read", "clipboard-write"]).open("perceptron").page
    page.get_by_text("The code").click()
    code = page.get_by_test_id("stCode").first
    code.hover()
    code.get_by_role("button", name="Copy to clipboard").click()
    assert "def is_mistake" in page.evaluate("navigator.clipboard.readText()")
    page.get_by_text("The numbers").click()
    page.locator(".dvn-scroller").last.click(position={"x": 20, "y": 50})
    page.keyboard.press("Control+c")
    page.wait_for_function("async () => (await navigator.clipboard.readText()) === '0'")


def test_the_dialog_reopens_with_its_choices(tab):
    rows = [*sample(30), (0, 0, "B")]
    dialog = tab.open("logistic").upload(csv_of(["u", "v", "class"], rows))
    expect(dialog).to_contain_text("“b” and “B” differ only by case")
    dialog.get_by_label("Classes to keep").press("Backspace")
    expect(dialog).to_contain_text("30 points")
    dialog.get_by_text("data.csv").click()
    tab.press("Load the points")
    expect(tab.sidebar).to_contain_text("data.csv: 30 points, 1 row left out.")
    tab.press("Your own data")
    expect(dialog).to_contain_text("leaves out 1 row")


def test_names_stay_text_in_the_dialog_and_on_every_page(tab):
    rows = [*sample(30, CLASSES), ("*x*", 1, CLASSES[0])]
    dialog = tab.open("least_squares").upload(csv_of([*COLUMNS, "class"], rows), "*x* :smile:.csv")
    expect(dialog).to_contain_text("30 points")
    for name in (*CLASSES, "“*x*” in “<b>x</b>”", "*x* :smile:.csv"):
        assert name in shown_text(dialog)
    tab.press("Load the points")
    for page in METHOD_PAGES:
        tab.go_to(TITLES[page])
        expect(tab.page).to_have_url(f"{tab.url}/{page}?data=tab")
        tab.shows(points=30)
        for name in COLUMNS if page == "mixture" else COLUMNS + CLASSES:
            expect(tab.stage).to_contain_text(name)
        assert tab.page.locator(MARKUP).count() == 0
        assert "😄" not in tab.page.locator("body").inner_text()


def test_a_scene_file_opens_from_the_projectors_dials(tab):
    points = points_at([(1, 1, 0), (2, 2, 1), (0, 3, 0)])
    tab.open("margin?present=1").page.keyboard.press("d")
    tab.upload(at_step(write_scene(Scene(points), "perceptron", points), 2), "hall.json")
    tab.press("Open the scene")
    tab.shows(points=3, step=2)
    expect(tab.page).to_have_url(f"{tab.url}/perceptron?present=1&data=tab")


def test_pasted_cells_load_after_the_dialog_was_dismissed(tab):
    tab.open("margin").press("Your own data")
    tab.page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    tab.press("New sample")
    tab.answered().press("Your own data")
    tab.page.get_by_label("Or paste cells").fill("wait\n1,5\n2,5\n2\n7,25\n8\n9")
    tab.press("Read the cells")
    tab.press("Load the points")
    expect(tab.shows(points=6).page).to_have_url(f"{tab.url}/mixture?data=tab")


@pytest.mark.skipif(sys.platform != "linux", reason="It reads Linux's count of the bytes written.")
def test_an_upload_reaches_neither_the_disk_nor_the_log_and_is_freed(tab, server, tmp_path):
    content = csv_of(["u", "v", "class"], [*sample(150_000, ("hush", "shush")), ("hush", 1, "hush")])
    # Playwright takes long to hand over a large buffer.
    (file := tmp_path / "hush.csv").write_bytes(content)
    tab.open("discriminant")
    process = psutil.Process(server.process.pid)
    before = process.io_counters().write_chars
    expect(tab.upload(file)).to_contain_text("150,000 points")
    assert process.io_counters().write_chars - before < len(content) / 2
    with urllib.request.urlopen(f"{server.url}/_stcore/metrics?families=cache_memory_bytes") as answer:
        kept = [line for line in answer.read().decode().splitlines() if "UploadedFileManager" in line]
    assert all(line.endswith(" 0") for line in kept)
    tab.press("Load the points")
    tab.shows(points=150_000)
    assert "hush" not in server.log


def test_an_exercise_is_typed_at_full_speed_and_the_table_holds_still(either_tab):
    tab = either_tab
    page = tab.open("perceptron?data=empty").page
    tab.press("Type the points")
    first = page.get_by_label("x₁, row 1")
    first.click()
    for cell in ["0,01", "0.02", "-1", "-1/50", "0.01", "+1", "0", "0.03"]:
        page.keyboard.type(cell)
        page.keyboard.press("Tab")
    place = first.bounding_box()
    tab.press("Use these points")
    expect(page.get_by_role("dialog")).to_contain_text("Row 3: it has no class yet")
    assert first.bounding_box() == place
    page.get_by_label("Class, row 3").fill("1")
    tab.press("Use these points")
    expect(page.get_by_role("dialog")).to_have_count(0)
    points = tab.shows(points=3, outcome="converged").points()
    assert listed(points) == [(0.01, 0.02, 1), (-0.02, 0.01, 0), (0, 0.03, 0)] and points.frame[1] < 0.1
    tab.press("Undo")
    expect(page.get_by_role("button", name="Type the points")).to_be_visible()


def test_typing_outlasts_the_dialog_a_rerun_and_a_click_in_the_plane(tab):
    page = tab.open("perceptron?data=empty").page
    tab.press("Type the points")
    page.get_by_label("x₁, row 1").fill("7")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    page.get_by_text("The points, as a table").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_label("x₂, row 1").fill("8")
    page.get_by_text("More settings").click()
    tab.plane.click()
    expect(page.get_by_label("Class, row 1").first).to_have_value("A")
    expect(page.get_by_label("Class, row 2")).to_have_count(1)
    page.get_by_label("Class, row 2").fill("-")
    tab.press("Use these points")
    assert listed(tab.shows(points=2).points())[1] == (7, 8, 1)


def test_typing_outlasts_a_change_of_page(tab):
    page = tab.open("perceptron?data=xor&n=4&noise=0").page
    page.get_by_text("The points, as a table").click()
    for name, cell in {"x₁": "0", "x₂": "2", "Class": "-1"}.items():
        page.get_by_label(f"{name}, row 5").fill(cell)
    tab.go_to("Margin")
    tab.shows(page="margin", points=4)
    page.locator("details:not([open])").get_by_text("The points, as a table").click()
    tab.press("Use these points")
    assert listed(tab.shows(points=5).points())[4] == (0, 2, 1)


def test_escape_keeps_the_cell_that_was_being_typed(tab):
    page = tab.open("perceptron?data=empty").page
    tab.press("Type the points")
    page.get_by_label("x₁, row 1").press_sequentially("7")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_text("The points, as a table").click()
    expect(page.get_by_label("x₁, row 1")).to_have_value("7")


def test_an_edited_row_keeps_its_place_while_the_stage_moves_on(tab):
    page = tab.open("perceptron?data=gap&n=200").page
    before = listed(tab.points())
    page.get_by_text("The points, as a table").click()
    for name in ("x₁", "x₂"):
        page.get_by_label(f"{name}, row 1", exact=True).fill("")
    page.get_by_label("x₁, row 2", exact=True).fill("1/4")
    tab.plane.click(position={"x": 30, "y": 30})
    expect(page.get_by_label("Class, row 201")).to_have_value("A")
    tab.press("Use these points")
    expect(page.get_by_label("x₁, row 1", exact=True)).to_have_value("0.25")
    assert listed(tab.shows(points=200).points())[:199] == [(0.25, *before[1][1:]), *before[2:]]


def test_typing_outlasts_a_reload_and_a_new_sample(either_tab):
    tab = either_tab
    page = tab.open("perceptron?data=blobs&n=4").page
    page.get_by_text("The points, as a table").click()
    page.get_by_label("x₁, row 5").focus()
    page.evaluate(PASTE, "1,5\t2\tA\r\n3\t4\tB\r\n")
    page.reload()
    tab.answered().press("New sample")
    page.wait_for_url("**seed=2*")
    page.get_by_text("The points, as a table").click()
    tab.press("Use these points")
    assert listed(tab.shows(points=6).points()) == [
        *listed(load("blobs", n=4, seed=2)),
        (1.5, 2, 0),
        (3, 4, 1),
    ]
    expect(page.get_by_label("x₁, row 7")).to_have_value("")


def test_too_many_points_leave_a_way_to_start_afresh(tab):
    tab.open("perceptron?data=blobs&n=1001").page.get_by_text("The points, as a table").click()
    expect(tab.page.get_by_text("The table takes up to 1,000 points")).to_be_visible()
    tab.press("Start from an empty table")
    expect(tab.shows(points=0).page.get_by_label("x₁, row 1")).to_be_visible()
