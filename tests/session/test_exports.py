import csv
import io
import re
import tomllib
from dataclasses import replace

import numpy as np
import orjson
import pytest
from scipy.special import expit

from engine import fit_logistic
from tests.browser.driver import ROOT
from tests.files.export_cases import AWKWARD_NAMES, own_points
from tests.session.tab import Tab
from ui.scene.scene import Scene
from ui.scene.scene_file import read_scene
from ui.session import exports
from ui.session.exports import EXPORTS
from ui.stage.assets import stylesheet
from ui.views.catalogue import PAGES, TABLES

CLICK = {"type": "add", "spots": [[0.25, -1.5]], "label": 1}


def tab_with(page, points):
    tab = Tab(page)
    tab.visitor.scenes.commit(Scene(points))
    return tab


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def picture_in(content):
    return orjson.loads(re.search(rb'id="picture">(.*?)</script>', content)[1])


def test_files_follow_an_edit_on_the_stage():
    tab = Tab("logistic", data="blobs", n=20)
    tab.send(CLICK)
    assert list(rows_of(tab.export("points"))[20].values())[:3] == ["0.25", "-1.5", "B"]
    assert len(read_scene(tab.export("scene"), TABLES).scene.points) == 21


def test_a_saved_scene_reopens_on_the_step_shown():
    tab = Tab("perceptron")
    assert [read_scene(tab.export("scene", step), TABLES).step for step in (0, 3, None)] == [0, 3, None]


def test_the_points_have_the_values_of_the_step_shown():
    tab = Tab("logistic")
    start, third, last = (rows_of(tab.export("points", step)) for step in (0, 3, None))
    (probability, *_) = (name for name in last[0] if name.startswith("P"))
    assert {row[probability] for row in start} == {"0.5"}
    expected = expit(
        np.c_[np.ones(200), tab.points.x] @ fit_logistic(tab.points.x, tab.points.y).steps[3].coef[0]
    )
    assert [float(row[probability]) for row in third] == pytest.approx(expected) and third != last


def test_a_file_in_many_pieces_is_the_same_file(monkeypatch):
    tab = tab_with("logistic", own_points(20, ("größe", "重さ"), ("α", "😀")))
    whole = tab.export("points")
    monkeypatch.setattr(exports, "PIECE_BYTES", 7)
    assert tab.export("points") == whole


def test_a_file_too_big_to_load_again_says_so(monkeypatch):
    tab = Tab("logistic")
    size = len(tab.export("points"))
    assert not tab.reply["file"]["warning"]
    monkeypatch.setattr(exports, "MOST_BYTES", size - 1)
    tab.export("points")
    assert "too big to load again" in tab.reply["file"]["warning"]


@pytest.mark.parametrize("page", PAGES)
def test_every_page_exports_its_numbers_and_every_frame(page):
    tab = Tab(page)
    tab.finish_work()
    view = tab.visitor.view()
    points = rows_of(tab.export("points"))
    assert len(points) == len(view.points)
    for name, column in view.point_columns().items():
        assert [row[name] for row in points] == [str(cell) for cell in np.asarray(column).tolist()]
    assert list(rows_of(tab.export("steps"))[0]) == list(view.step_table())
    picture = picture_in(tab.export("animation"))
    assert [frame["step"] for frame in picture["frames"]] == view.steps
    assert set(picture["panels"]) == set(view.tabs) - {"own", "start", "responsibilities"}


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("labels", [[], [0], [0, 0, 0], [0, 1], [0, 1, 0, 1, 0, 1]], ids=str)
def test_scenes_without_a_result_export_their_points(page, labels):
    points = replace(own_points(6), x=np.ones((len(labels), 2)), y=np.array(labels, dtype=int))
    tab = tab_with(page, points)
    files = {slug: tab.export(slug) for slug in EXPORTS}
    assert len(rows_of(files["points"])) == len(picture_in(files["animation"])["points"]["x"]) == len(labels)


@pytest.mark.parametrize("page", PAGES)
def test_no_file_gives_away_a_hidden_result(page):
    tab = Tab(page, "hide=1")
    assert list(rows_of(tab.export("points"))[0])[2:] == ["class", "class code"]
    assert rows_of(tab.export("steps")) == []
    assert picture_in(tab.export("animation"))["frames"] == []


@pytest.fixture
def comparing(monkeypatch):
    """Compare, with each slice of its slow work as short as can be."""
    for name in ("fitting.FIRST_SECONDS", "fitting.SLICE_SECONDS", "exports.SLICE_SECONDS"):
        monkeypatch.setattr(f"ui.session.{name}", -1)
    tab = Tab("compare", samples=10)
    assert tab.reply["progress"] is not None
    return tab


def test_the_steps_wait_for_compares_test_errors(comparing):
    assert [0 < float(row["test error"]) < 1 for row in rows_of(comparing.export("steps"))] == [True] * 3


def test_the_animation_waits_for_every_resample(comparing):
    early = picture_in(comparing.export("animation"))
    finished = comparing.finish_work()
    assert early["plane"]["still"] == finished["plane"]["still"] != []
    assert early["panels"]["errors"] == finished["panels"]["errors"]


def test_a_file_shows_its_progress_and_is_not_changed_by_a_later_edit(comparing):
    pieces = [comparing.send({"type": "export", "kind": "animation", "ticket": 1})["file"]]
    comparing.send(CLICK)
    while pieces[-1]["share"] < 1:
        pieces.append(comparing.send({"type": "more"})["file"])
    shares = [piece["share"] for piece in pieces]
    assert len(set(shares)) > 20 and shares == sorted(shares)
    assert picture_in("".join(piece["text"] for piece in pieces).encode())["used"] == 200


def test_a_file_can_be_stopped_or_superseded(comparing):
    begin = {"type": "export", "kind": "animation", "ticket": 1}
    comparing.send(begin)
    assert comparing.send(begin | {"kind": "scene", "ticket": 2})["file"]["name"] == "separatrix-compare.json"
    assert comparing.send(begin, {"type": "export", "kind": None}, {"type": "more"})["file"] is None


def test_an_edit_supersedes_slow_work(comparing):
    for _ in range(20):
        before = comparing.send({"type": "work"})["progress"]
    assert comparing.send(CLICK)["progress"] < before / 4


def test_the_animation_of_a_zoomed_page_covers_the_whole_picture():
    tab = Tab("logistic")
    cut, unzoomed = tab.reply["plane"]["cut"], tab.export("animation")
    assert tab.send({"type": "viewport", "box": [0, 0.1, 0, 0.1]})["plane"]["cut"] != cut
    assert picture_in(tab.export("animation")) == picture_in(unzoomed)


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_names_stay_text(name):
    tab = tab_with("discriminant", own_points(20, (name, "y"), (name, "B")))
    guarded = "'=1+1" if name == "=1+1" else name
    points, steps = (rows_of(tab.export(slug)) for slug in ("points", "steps"))
    assert next(iter(points[0])) == steps[0]["class"] == guarded
    assert {row["class"] for row in points} == {row["predicted"] for row in points} == {guarded, "B"}
    page = tab.export("animation")
    assert picture_in(page)["classes"][0]["name"] == name
    assert (page.count(b"<script"), page.count(b"</script"), page.count(b"<!--")) == (4, 4, 1)


def test_the_animation_keeps_its_libraries_notices():
    page = Tab("margin").export("animation").decode()
    for notice in ["Licensed under the MIT license", "Khan Academy", "Permission is hereby granted", "SIL"]:
        assert notice in page


def test_the_animation_has_the_apps_colours():
    theme = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))["theme"]
    keys = ["backgroundColor", "secondaryBackgroundColor", "textColor", "borderColor"]
    colours = [theme[mode][key] for mode in ("light", "dark") for key in keys]
    assert re.findall(r"--st-[\w-]+: (#\w+)", stylesheet("offline")) == colours
