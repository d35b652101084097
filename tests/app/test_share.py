import csv
import io
import re
import tomllib
from dataclasses import replace

import numpy as np
import orjson
import pytest

from engine.plane.geometry import Box
from tests.app.harness import APP, open_page, run, send, visitor_of
from tests.files.export_cases import AWKWARD_NAMES, own_points
from ui.scene.link import parse_query
from ui.scene.scene import Scene
from ui.scene.scene_file import read_scene
from ui.shell.share import EXPORTS, export_file, scene_file
from ui.shell.visitor import Visitor
from ui.stage.assets import stylesheet
from ui.views.catalogue import PAGES, TABLES


def visitor_at(page, query="", points=None):
    visitor = Visitor()
    visitor.arrive(parse_query(query), page)
    assert not visitor.notice
    if points is not None:
        visitor.commit(replace(visitor.scene, points=points))
    return visitor


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def picture_in(content):
    return orjson.loads(re.search(rb'id="picture">(.*?)</script>', content)[1])


def menu_of(app):
    app.session_state["export"] = True
    buttons = [*run(app).get("download_button"), *app.button]
    return {button.proto.label: button.proto for button in buttons}


def test_the_shut_menu_builds_nothing_and_the_scene_file_is_there():
    buttons = open_page("logistic").sidebar.get("download_button")
    assert [button.proto.label for button in buttons] == ["Save"]


@pytest.mark.parametrize(
    ("query", "off"),
    [({}, False), ({"data": "empty"}, True), ({"hide": 1}, True)],
    ids=["result", "empty", "hidden"],
)
def test_the_menu_offers_what_there_is(query, off):
    menu = menu_of(open_page("logistic", **query))
    always = ["Copy link", "Save", "PNG", "SVG", "Points", "Python script", "QR code"]
    expected = dict.fromkeys(always, False) | dict.fromkeys(["Web page", "Video", "Steps"], off)
    assert {label: menu[label].disabled for label in expected} == expected


def test_files_follow_an_edit_on_the_stage():
    app = open_page("logistic", data="blobs", n=20)
    send(app, {"type": "add", "spots": [[0.25, -1.5]], "label": 1})
    visitor = visitor_of(app)
    assert list(rows_of(export_file(visitor, "logistic", "points"))[20].values())[:3] == ["0.25", "-1.5", "B"]
    assert len(read_scene(scene_file(visitor, "logistic"), TABLES).scene.points) == 21


@pytest.mark.parametrize("page", PAGES)
def test_every_page_exports_its_numbers_and_every_frame(page):
    visitor = visitor_at(page)
    view = visitor.view(page)
    points = rows_of(export_file(visitor, page, "points"))
    assert len(points) == len(view.points)
    for name, column in view.point_columns().items():
        assert [row[name] for row in points] == [str(cell) for cell in np.asarray(column).tolist()]
    assert list(rows_of(export_file(visitor, page, "steps"))[0]) == list(view.step_table())
    picture = picture_in(export_file(visitor, page, "animation"))
    assert [frame["step"] for frame in picture["frames"]] == view.steps
    assert set(picture["panels"]) == set(view.tabs) - {"own", "start"}


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("labels", [[], [0], [0, 0, 0], [0, 1], [0, 1, 0, 1, 0, 1]], ids=str)
def test_scenes_without_a_result_export_their_points(page, labels):
    points = replace(own_points(6), x=np.ones((len(labels), 2)), y=np.array(labels, dtype=int))
    visitor = visitor_at(page, points=points)
    files = {slug: export_file(visitor, page, slug) for slug in EXPORTS}
    assert len(rows_of(files["points"])) == len(picture_in(files["animation"])["points"]["x"]) == len(labels)


@pytest.mark.parametrize("page", PAGES)
def test_no_file_gives_away_a_hidden_result(page):
    visitor = visitor_at(page, "hide=1")
    assert list(rows_of(export_file(visitor, page, "points"))[0])[2:] == ["class", "class code"]
    assert rows_of(export_file(visitor, page, "steps")) == []
    assert picture_in(export_file(visitor, page, "animation"))["frames"] == []


@pytest.fixture
def comparing(monkeypatch):
    """Compare, stopped after the first piece of its slow work."""
    monkeypatch.setattr("ui.shell.visitor.FIRST_SECONDS", -1)
    monkeypatch.setattr("ui.shell.visitor.LATER_SECONDS", -1)
    visitor = visitor_at("compare", "samples=20")
    visitor.view("compare")
    assert visitor.progress is not None
    return visitor


def test_the_steps_wait_for_compares_test_errors(comparing):
    assert all(
        0 < float(row["test error"]) < 1 for row in rows_of(export_file(comparing, "compare", "steps"))
    )
    assert comparing.progress is None


def test_the_animation_waits_for_every_resample(comparing):
    finished = visitor_at("compare", "samples=20")
    finished.view("compare")
    list(finished.slow_work)
    assert [len(entry.trial.resampled) for entry in finished.view("compare").run.entries] == [20, 20, 20]
    early, late = (picture_in(export_file(each, "compare", "animation")) for each in (comparing, finished))
    assert early == late


def test_an_edit_during_the_wait_changes_neither_the_file_nor_the_new_work(comparing, monkeypatch):
    def edit(seconds):
        if comparing.scene.points is None:
            comparing.commit(replace(comparing.scene, points=own_points(30)))
            comparing.view("compare")

    monkeypatch.setattr("ui.shell.share.time.sleep", edit)
    assert picture_in(export_file(comparing, "compare", "animation"))["used"] == 200
    assert 0 < comparing.progress < 0.1


def test_the_animation_of_a_zoomed_page_covers_the_whole_picture():
    visitor = visitor_at("logistic")
    unzoomed = export_file(visitor, "logistic", "animation")
    visitor.viewport = Box(0, 0.1, 0, 0.1)
    assert picture_in(export_file(visitor, "logistic", "animation")) == picture_in(unzoomed)
    assert "own" in visitor.view("logistic").tabs


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_names_stay_text(name):
    visitor = Visitor()
    visitor.commit(Scene(own_points(20, (name, "y"), (name, "B"))))
    guarded = "'=1+1" if name == "=1+1" else name
    points, steps = (rows_of(export_file(visitor, "discriminant", slug)) for slug in ("points", "steps"))
    assert next(iter(points[0])) == steps[0]["class"] == guarded
    assert {row["class"] for row in points} == {row["predicted"] for row in points} == {guarded, "B"}
    page = export_file(visitor, "discriminant", "animation")
    assert picture_in(page)["classes"][0]["name"] == name
    assert (page.count(b"<script"), page.count(b"</script"), page.count(b"<!--")) == (4, 4, 1)


def test_the_animation_keeps_its_libraries_notices():
    page = export_file(visitor_at("margin"), "margin", "animation").decode()
    for notice in ["Licensed under the MIT license", "Khan Academy", "Permission is hereby granted", "SIL"]:
        assert notice in page


def test_the_animation_has_the_apps_colours():
    theme = tomllib.loads((APP.parent / ".streamlit" / "config.toml").read_text(encoding="utf-8"))["theme"]
    keys = ["backgroundColor", "secondaryBackgroundColor", "textColor", "borderColor"]
    colours = [theme[mode][key] for mode in ("light", "dark") for key in keys]
    assert re.findall(r"--st-[\w-]+: (#\w+)", stylesheet("offline")) == colours


def test_the_code_under_the_stage_is_the_exported_script_cut_short_if_huge():
    app = open_page("margin")
    app.session_state["code"] = True
    assert run(app).code[0].value == export_file(visitor_of(app), "margin", "script").decode().rstrip()
    visitor_of(app).commit(Scene(own_points(5000)))
    app.session_state["code"] = True
    assert "and 4,000 more" in run(app).code[0].value
