import base64
import csv
import json
import runpy
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import METHOD_PAGES
from tests.files.export_cases import NAMES, own_points, view_of
from ui.files.tables import read_points
from ui.scene.link import links_to
from ui.scene.scene import Scene
from ui.stage.offline import write_animation

SVG = "{http://www.w3.org/2000/svg}"
PLAY_VIDEO = """async (url) => {
  const video = Object.assign(document.createElement("video"), { src: url, muted: true });
  await new Promise((onloadedmetadata, onerror) => Object.assign(video, { onloadedmetadata, onerror }));
  const duration = video.duration;
  await Promise.all([new Promise((resolve) => (video.onended = resolve)), video.play()]);
  return [duration, video.getVideoPlaybackQuality().totalVideoFrames];
}"""


@pytest.mark.parametrize(("query", "off"), [("data=empty", True), ("hide=1", True), ("", False)])
def test_the_menu_offers_what_there_is(tab, query, off):
    menu = open_menu(tab.open(f"logistic?{query}")).page.get_by_role("dialog")
    always = dict.fromkeys(["PNG", "SVG", "Points", "Python script", "QR code"], False)
    for name, is_off in (always | dict.fromkeys(["Web page", "Video", "Steps"], off)).items():
        item = menu.get_by_role("button", name=name, exact=True)
        expect(item).to_be_in_viewport(ratio=1)
        assert item.is_disabled() == is_off, name
    buttons = [tab.sidebar.get_by_text(name, exact=True) for name in ("Copy link", "Save", "Export")]
    assert len({button.bounding_box()["y"] for button in buttons}) == 1


def test_files_are_of_the_step_shown(tab, tmp_path):
    tab.open("logistic").press("First step")
    saved = download(tab.shows(step=0), "Save", tmp_path)
    assert json.loads(saved.read_bytes())["step"] == 0
    assert download(open_menu(tab), "Points", tmp_path).read_text(encoding="utf-8").count(",0.5,0.5") == 200


def test_a_big_file_shows_its_progress_and_arrives_whole(either_tab, tmp_path):
    tab = open_menu(either_tab.open("logistic?data=blobs&n=200000"))
    with tab.page.expect_download() as started:
        tab.press("Points")
        expect(tab.page.get_by_role("dialog", name="Writing the file")).to_be_visible()
    assert len(read_points(started.value.path().read_bytes()).x) == 200_000
    expect(tab.page.get_by_role("dialog", name="Writing the file")).to_be_hidden()


def open_menu(tab):
    tab.press("Export")
    expect(tab.page.get_by_role("button", name="QR code", exact=True)).to_be_visible()
    return tab


def download(tab, label, folder):
    with tab.page.expect_download() as started:
        tab.press(label)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def texts_of(path):
    return ["".join(text.itertext()) for text in ElementTree.parse(path).iter(f"{SVG}text")]


def points_of(path):
    return ElementTree.parse(path).findall(f".//*[@id='points']/{SVG}path")


def open_offline(new_tab, path, **options):
    tab = new_tab("file:", offline=True, **options)
    tab.page.goto(path.as_uri())
    return tab


def link_to(points, page):
    return f"{page}?{links_to(Scene(points), page, points).shared}"


def test_a_click_that_shuts_the_menu_places_no_point(tab):
    open_menu(tab.open("logistic?data=blobs&n=40")).click(0.9, 0.2)
    expect(tab.page.get_by_role("button", name="PNG")).to_be_hidden()
    tab.click(0.8, 0.2)
    assert len(tab.points()) == 41


def test_every_file_downloads_and_holds_the_last_edit(either_tab, new_tab, tmp_path):
    tab = either_tab
    tab.open("logistic?data=blobs&n=40").click(0.1, 0.1)
    tab.shows(points=41)
    assert len(json.loads(download(tab, "Save", tmp_path).read_bytes())["points"]) == 41
    open_menu(tab)
    labels = ["PNG", "SVG", "Web page", "Points", "Steps", "Python script"]
    png, svg, page, points, steps, script = (download(tab, label, tmp_path) for label in labels)

    assert len(points_of(svg)) == 41
    assert {"A", "B", "Boundary", "x₁", "x₂", "0"} <= set(texts_of(svg))
    pixels = np.asarray(Image.open(png).convert("RGB"))
    assert pixels.shape[1] >= 2400
    assert (pixels == (0x00, 0x72, 0xB2)).all(axis=2).any()
    assert len(points.read_bytes().splitlines()) == 42
    _, *rows = csv.reader(steps.read_text(encoding="utf-8-sig").splitlines())
    assert int(rows[-1][0]) == tab.number("steps")
    run = runpy.run_path(str(script))["run"]
    np.testing.assert_allclose(run.model.coef[0], np.array(rows[-1][-3:], dtype=float), rtol=1e-12)
    expect(open_offline(new_tab, page).verdict).to_have_text(tab.verdict.inner_text())


def test_the_picture_follows_the_zoom_and_the_theme(new_tab, tmp_path):
    tab = new_tab(color_scheme="dark").open("discriminant")
    for _ in range(3):
        tab.press("Zoom in")
    left, right, bottom, top = tab.visible()
    x, y = view_of("discriminant").points.x.T

    def within(room):
        return ((left - room < x) & (x < right + room) & (bottom - room < y) & (y < top + room)).sum()

    drawn = points_of(download(open_menu(tab), "SVG", tmp_path))
    assert within(0) <= len(drawn) <= within((right - left) / 40) < len(x)
    assert Image.open(download(tab, "PNG", tmp_path)).getpixel((0, 0))[:3] == (0x11, 0x15, 0x1C)


def test_an_empty_plane_gives_a_picture_of_its_axes(tab, tmp_path):
    svg = download(open_menu(tab.open("margin?data=empty")), "SVG", tmp_path)
    assert not points_of(svg)
    assert {"x₁", "x₂", "0"} <= set(texts_of(svg))


def test_names_stay_text_in_the_picture_and_the_web_page(tab, new_tab, tmp_path):
    points = own_points(40, NAMES[:2], NAMES)
    points = replace(points, y=np.arange(40) % len(NAMES))
    open_menu(tab.open(link_to(points, "discriminant")))
    texts = texts_of(download(tab, "SVG", tmp_path))
    assert [texts.count(name) for name in NAMES] == [2, 2, 1, 1, 1, 1]
    offline = open_offline(new_tab, download(tab, "Web page", tmp_path))
    expect(offline.stage.locator(".main .legend li")).to_contain_text(NAMES)
    expect(offline.stage.locator(".plane :is(.xtitle, .ytitle)")).to_have_text(NAMES[:2])


def test_long_names_and_control_characters_stay_inside_the_picture(tab, tmp_path):
    long = ["W" * 200, "a long\nname \x01" * 15]
    tab.open(link_to(own_points(20, long, long), "logistic"))
    tab.page.goto(download(open_menu(tab), "SVG", tmp_path).as_uri())
    outside = """() => {
      const page = document.documentElement;
      const texts = [...page.querySelectorAll("text")].map((text) => text.getBoundingClientRect());
      const [width, height] = [page.width.baseVal.value, page.height.baseVal.value];
      return texts.filter((box) => box.left < 0 || box.top < 0 || box.right > width || box.bottom > height);
    }"""
    assert tab.page.evaluate(outside) == []
    assert tab.page.locator("text", has_text="W…").count() == 2


@pytest.mark.parametrize("page", METHOD_PAGES)
def test_the_web_page_plays_with_the_network_off(new_tab, tmp_path, page):
    view = view_of(page)
    path = tmp_path / "animation.html"
    path.write_bytes(write_animation(view, "A method"))
    tab = open_offline(new_tab, path)
    expect(tab.stage).to_have_attribute("data-step", str(view.steps[0]))
    card = tab.page.get_by_test_id("step-card")
    tab.press("First step")
    tab.stage.get_by_label("Speed").select_option("4")
    tab.press("Play")
    expect(tab.stage).to_have_attribute("data-step", str(view.steps[-1]))
    expect(card).to_contain_text(view.method.card(view, view.steps[-1]).title)
    tab.press("First step")
    tab.page.keyboard.press("ArrowRight")
    for slug in [slug for slug, each in view.tabs.items() if not each.needs_server]:
        button = tab.stage.locator(".side").get_by_role("button", name=view.tabs[slug].title, exact=True)
        button.click()
        expect(button).to_have_attribute("aria-pressed", "true")
        panel = view.tabs[slug].panel(view)
        if panel.chart:
            expect(tab.page.get_by_test_id("panel-chart").locator(".xtitle")).to_have_text(
                panel.chart.x.title
            )
        if panel.card:
            expect(tab.page.get_by_test_id("panel-card")).to_contain_text(panel.card.title)
        expect(tab.stage).to_have_attribute("data-step", str(view.steps[1]))
    fonts = tab.page.evaluate("document.fonts.ready.then((all) => [...all].map(({ status }) => status))")
    assert "loaded" in fonts
    assert "error" not in fonts
    tab.page.emulate_media(color_scheme="dark")
    expect(tab.stage).to_have_attribute("data-theme", "dark")


def test_the_video_has_a_duration_and_plays(tab, tmp_path):
    tab.open("logistic?data=blobs&n=40").press("First step")
    tab.stage.get_by_label("Speed").select_option("4")
    video = download(open_menu(tab), "Video", tmp_path)
    url = f"data:video/{video.suffix[1:]};base64,{base64.b64encode(video.read_bytes()).decode()}"
    duration, pictures = tab.page.evaluate(PLAY_VIDEO, url)
    assert 0 < duration < float("inf")
    assert pictures > tab.number("steps")


def test_a_recording_shows_its_progress_and_can_be_cancelled(tab, tmp_path):
    downloads = []
    tab.page.on("download", lambda started: downloads.append(started.suggested_filename))
    open_menu(tab.open("mixture")).press("Video")
    dialog = tab.page.get_by_role("dialog", name="Recording the video")
    expect(dialog.get_by_role("progressbar")).not_to_have_js_property("value", 0)
    dialog.get_by_role("button", name="Close").click()
    tab.page.keyboard.press("Escape")
    download(tab, "Save", tmp_path)
    assert downloads == ["separatrix-mixture.json"]
