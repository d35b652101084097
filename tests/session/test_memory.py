"""One budget for the whole process."""

import gc

import pytest

from tests.session.tab import Tab
from ui.session.memory import MEGABYTE, MEMORY
from ui.session.registry import VISITORS

CLICK = {"type": "add", "spots": [[0.5, 0.25]], "label": 0}
BIG = {"data": "blobs", "n": 50_000}


@pytest.fixture(autouse=True)
def leave_room(monkeypatch):
    """Gives a function that sets the budget so that this many megabytes are left."""
    monkeypatch.setattr(VISITORS, "_visitors", {})
    gc.collect()

    def leave(megabytes):
        monkeypatch.setattr(MEMORY, "allowance", MEMORY.allowance - MEMORY.room + megabytes * MEGABYTE)

    return leave


def forget_fits(*tabs):
    for tab in tabs:
        tab.visitor.fitting.forget()


def test_visitors_on_one_link_share_its_points():
    first, second = Tab("discriminant", **BIG), Tab("least_squares", **BIG)
    assert first.points is second.points
    first.send(CLICK)
    assert (len(first.points), len(second.points)) == (50_001, 50_000)


def test_all_that_a_visitor_held_is_let_off_when_it_expires():
    Tab("discriminant")
    VISITORS._visitors.clear()
    room, tab = MEMORY.room, Tab("discriminant", **BIG)
    tab.send(CLICK)
    tab.export("points")
    assert MEMORY.room < room - 5 * MEGABYTE
    tab.line.close()
    VISITORS.expire(closed_seconds=-1)
    assert MEMORY.room == room


def test_the_fit_of_the_idlest_visitor_goes_first_and_comes_back_unnoticed(leave_room):
    idle, active = Tab("discriminant", **BIG), Tab("discriminant", **BIG)
    fit, view = idle.reply["fit"], active.visitor.view()
    leave_room(1)
    Tab("discriminant", **BIG)
    assert idle.visitor.fitting._view is None and active.visitor.view() is view
    assert idle.send({"type": "film"})["fit"] == fit


def test_past_the_budget_big_data_is_refused_and_nobody_loses_a_point(leave_room):
    big, small = Tab("discriminant", **BIG), Tab()
    small.send(CLICK, CLICK, CLICK)
    forget_fits(big, small)
    leave_room(0)
    late = Tab("discriminant", data="blobs", n=60_000)
    assert "memory is too full" in late.reply["notice"] and late.reply["used"] < 1000
    assert "memory is too full" in big.send(CLICK)["notice"] and len(big.points) == 50_000
    assert small.send(CLICK)["used"] == 44
    assert small.send(*[{"type": "undo"}] * 4)["used"] == 40


def test_long_histories_of_big_data_lower_priority_but_keep_their_last_step(leave_room):
    tab = Tab("discriminant", **BIG)
    tab.send(*[CLICK] * 6)
    forget_fits(tab)
    leave_room(0)
    assert Tab("discriminant", data="blobs", n=60_000).reply["used"] == 60_000
    assert (tab.send({"type": "undo"})["used"], tab.reply["canUndo"]) == (50_005, False)


def test_a_backup_that_finds_no_room_is_not_acknowledged_and_fits_later(leave_room):
    tab = Tab("discriminant", **BIG)
    tab.send(CLICK)
    edits = tab.handover()
    VISITORS._visitors.clear()
    leave_room(0)
    tab.send()
    message = tab.message(*edits)
    assert "memory is too full" in tab.deliver(message)["refusal"]
    leave_room(100)
    assert tab.deliver(message)["used"] == 50_001
