"""Tokens, replies that hold only changes, and the tab's backup."""

import time
from dataclasses import replace

import numpy as np
import pytest

from tests.files.export_cases import own_points
from tests.scene.scenes import options_of
from tests.session.tab import Tab
from ui.scene.scene import Scene
from ui.session import registry
from ui.session.line import Connection
from ui.session.registry import VISITORS

CLICK = {"type": "add", "spots": [[0.5, 0.25]], "label": 0}
UNDO = {"type": "undo"}


def drag(tab, row):
    ends = {"from": tab.points.x[row].tolist(), "to": [0.125, -0.75]}
    return {"type": "move", "row": row, "label": int(tab.points.y[row]), **ends}


def with_points(points):
    tab = Tab("discriminant")
    tab.visitor.scenes.commit(Scene(points))
    tab.send()
    return tab


def test_a_visitor_outlives_its_connection_with_the_undo_history():
    tab = Tab()
    tab.send(CLICK, {"type": "clear"})
    tab.line.close()
    tab.line, tab.reply["number"] = Connection(), 0
    assert tab.send(UNDO)["used"] == 41


def test_a_duplicated_tab_is_a_visitor_of_its_own_with_the_same_past():
    first, second = Tab(), Tab()
    first.send(CLICK)
    second.token, second.reply = first.token, {"number": 0, "ack": first.reply["ack"]}
    assert second.send(CLICK)["used"] == 42 and second.token != first.token
    assert (first.send()["used"], second.send(UNDO, UNDO)["used"]) == (41, 40)


def test_an_unknown_token_is_never_adopted_and_edits_wait_for_the_backup():
    tab = Tab()
    tab.token, tab.reply = "chosen by the tab", {"number": 0, "ack": 0}
    reply = tab.send(CLICK)
    assert (reply["blank"], reply["ack"], "points" in reply) == (True, 0, False)
    assert VISITORS.find("chosen by the tab") is None and len(tab.token) >= 32


def test_a_greeting_that_is_sent_again_finds_the_visitor_that_it_made():
    tab = Tab()
    token, tab.token = tab.token, None
    assert tab.send()["token"] == token


def test_the_token_is_in_no_address():
    tab = Tab()
    reply = tab.send(CLICK)
    assert tab.token not in reply["address"] + reply["link"] + reply["fit"] + repr(tab.visitor.presence)


def test_many_messages_get_one_fit_and_one_reply():
    tab = Tab()
    whole = tab.message(*[CLICK] * 5)
    changes = tab.deliver(*(whole | {"edits": [edit]} for edit in whole["edits"]))
    assert (changes["number"], changes["used"]) == (2, 45)


def test_moving_one_point_does_not_send_the_others():
    tab = Tab("logistic", data="blobs", n=2000)
    whole = len(tab.sent)
    changes = tab.deliver(tab.message(drag(tab, 7)))
    assert changes["patch"]["rows"] == [7] and not {"points", "base", "classes"} & changes.keys()
    assert len(tab.sent) < whole / 5


@pytest.mark.parametrize("page", ["logistic", "mixture"])
def test_the_changes_add_up_to_a_whole_reply(page):
    tab = Tab(page, data="blobs")
    erase = {"type": "erase", "centre": [0, 0], "radii": [0.5, 0.5]}
    on_a_line = {"type": "options", "options": {"on": "x2"} if page == "mixture" else {"quadratic": True}}
    for edit in [
        CLICK,
        drag(tab, 3),
        {"type": "film"},
        erase,
        UNDO,
        on_a_line,
        CLICK,
        UNDO,
        {"type": "clear"},
    ]:
        added_up = tab.send(edit)
        tab.reply = added_up | {"number": 0}
        whole = tab.send()
        assert whole["whole"] and not added_up["whole"]
        assert whole == added_up | {"whole": True, "number": whole["number"]}


def test_a_scene_that_fails_still_gets_a_reply_and_can_be_undone(monkeypatch, caplog):
    tab = Tab()
    with monkeypatch.context() as patch:
        patch.setattr("ui.session.reply.picture", lambda *_, **__: 1 / 0)
        assert "failed on this scene" in tab.send(CLICK)["notice"]
    assert (tab.send(UNDO)["used"], tab.reply["notice"]) == (40, "")
    assert "ZeroDivisionError" in caplog.text and tab.token not in caplog.text


def test_an_edit_that_fails_is_acknowledged_and_blocks_no_later_one(monkeypatch):
    tab = Tab()
    monkeypatch.setattr("ui.session.messages.with_lines_of", lambda *_: 1 / 0)
    assert "failed on this scene" in tab.send(CLICK, {"type": "keep"})["notice"]
    assert tab.send({"type": "keep"}, UNDO)["used"] == 40


@pytest.mark.parametrize(
    "make",
    [
        lambda: Tab("discriminant"),
        lambda: Tab("discriminant", data="blobs", n=20_000),
        lambda: Tab("discriminant", data="iris"),
        lambda: with_points(replace(own_points(50_000, ("ü", "v"), ("p", "q")), private=True)),
    ],
    ids=["default", "simulated", "sample", "file"],
)
def test_the_backup_restores_points_names_and_every_pages_options(make):
    tab = make()
    tab.send({"type": "options", "page": "perceptron", "options": {"rate": 0.5}})
    erase = {"type": "erase", "centre": tab.points.x[0].tolist(), "radii": [0.01, 0.01]}
    for edit in [{"type": "refresh"}, CLICK, drag(tab, 5), UNDO, erase, CLICK]:
        before = tab.send(edit), tab.points, tab.visitor.scenes.scene
        after = tab.move_to_another_server(), tab.points, tab.visitor.scenes.scene
        for name in ("verdict", "address", "location", "points", "classes"):
            assert before[0][name] == after[0][name]
        assert np.array_equal(before[1].x, after[1].x) and np.array_equal(before[1].y, after[1].y)
        assert before[1].private == after[1].private and options_of(before[2]) == options_of(after[2])


def test_the_backup_holds_the_lesson_and_the_own_points_beside_it():
    tab = Tab()
    tab.send(CLICK, {"type": "lesson", "slug": "xor"}, CLICK)
    reply = tab.move_to_another_server()
    assert (reply["lesson"]["slug"], reply["used"]) == ("xor", 5)
    assert tab.send({"type": "lesson", "slug": None})["used"] == 41


def test_a_damaged_backup_says_so_and_leaves_a_working_page():
    tab = Tab()
    tab.send(CLICK)
    tab.reply["base"][0] = tab.reply["base"][0][:-9]
    assert "copy of the scene could not be opened" in tab.move_to_another_server()["notice"]
    assert tab.send(CLICK)["used"] == 41


@pytest.fixture
def visitors(monkeypatch):
    monkeypatch.setattr(VISITORS, "_visitors", {})


def idle_for(tab, seconds):
    tab.visitor.presence.last_seen = time.monotonic() - seconds


def test_a_closed_tab_expires_sooner_than_an_idle_one(visitors):
    reloading, closed, idle, gone = (Tab() for _ in range(4))
    for tab, seconds in [(reloading, 5), (closed, 3600), (idle, 3600), (gone, 3 * 3600)]:
        if tab in (reloading, closed):
            tab.line.close()
        idle_for(tab, seconds)
    VISITORS.expire()
    assert [tab.visitor is not None for tab in (reloading, closed, idle, gone)] == [True, False, True, False]


def test_a_full_server_refuses_new_visitors_and_keeps_its_own(visitors, monkeypatch):
    monkeypatch.setattr(registry, "MOST_VISITORS", 2)
    first, second, third = Tab(), Tab(), Tab()
    assert b"as many visitors as it can hold" in third.sent
    assert first.send(CLICK)["used"] == 41
    second.line.close()
    idle_for(second, 2 * registry.RELOAD_SECONDS)
    assert Tab().reply["used"] == 40
