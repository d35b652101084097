"""What a view keeps to save work never changes what is shown, and never outlives or holds up anything."""

import gc
import threading
import weakref
from dataclasses import replace

import numpy as np
import orjson
import pytest

from tests.views.scenes import at_rest, unfinished_view, view_of
from ui.scene.sources import load
from ui.stage.payload import encode, picture
from ui.views.catalogue import PAGES

TABS = [(page, tab.slug) for page, method in PAGES.items() for tab in method.tabs]


def shown(view, film):
    return orjson.loads(encode(picture(view, film=film)))


@pytest.mark.parametrize(("page", "tab"), TABS)
def test_a_film_is_the_same_after_an_edits_answer_and_ends_on_it(page, tab):
    view = view_of(page, panel=tab)
    picture(view, film=False)["notes"].append("The shell may add a note.")
    answer, film = shown(view, film=False), shown(view, film=True)
    assert film == shown(view_of(page, panel=tab), film=True)
    assert film | {"frames": [at_rest(film["frames"][-1])]} == answer
    assert [frame["step"] for frame in film["frames"]] == view.steps


def test_the_picture_follows_the_slow_work():
    points = load("blobs")
    view = unfinished_view("compare", points)
    assert shown(view, film=False)["verdict"]["text"].startswith("Measuring")
    list(view.slow_work())
    assert shown(view, film=False) == shown(view_of("compare", points), film=False)


def test_the_picture_follows_a_grip_that_slides_along_its_line():
    view = view_of("descent", panel="start")
    (before,) = shown(view, film=False)["panels"]["start"]["handles"]
    first, second = np.array(before["spots"])
    view.grips["start"] = np.array([first, (first + second) / 2])
    (after,) = shown(view, film=False)["panels"]["start"]["handles"]
    assert after["spots"] == pytest.approx(view.grips["start"])


@pytest.mark.parametrize(("page", "tab"), TABS)
def test_a_fit_is_freed_without_the_garbage_collector(page, tab):
    gc.disable()
    try:
        view = view_of(page, panel=tab)
        picture(view, film=True)
        run = weakref.ref(view.run)
        del view
        assert run() is None
    finally:
        gc.enable()


def test_one_visitors_fit_does_not_hold_up_anothers():
    fitting, released = threading.Event(), threading.Event()
    waits = []

    def call(view):
        fitting.set()
        waits.append(released.wait(20))
        return PAGES["logistic"].call(view)

    quick = view_of("logistic")
    slow = threading.Thread(
        target=shown, args=(replace(PAGES["logistic"], call=call).view(quick.points, quick.values), False)
    )
    slow.start()
    fitting.wait()
    shown(quick, film=False)
    released.set()
    slow.join()
    assert waits == [True]
