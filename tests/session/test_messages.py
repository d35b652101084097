"""What the stage sends is input like any other."""

import os
import random

import numpy as np
import pytest

from tests.session.tab import Tab
from ui.session.fields import MALFORMED
from ui.session.line import as_message
from ui.session.messages import HANDLERS
from ui.session.visitor import FAILED
from ui.views.catalogue import PAGES, TABLES

FUZZ_RUNS = int(os.environ.get("FUZZ_RUNS", "1500"))
CLICK = {"type": "add", "page": "perceptron", "spots": [[1, 2]], "label": 0}
ODD = [
    None,
    True,
    -1,
    0,
    1,
    7,
    10**30,
    0.5,
    1e50,
    -1e308,
    float("nan"),
    float("inf"),
    "",
    "0",
    "é",
    [],
    {},
    [[]],
]


def test_an_edit_that_is_sent_again_is_applied_once():
    tab = Tab()
    first, both = tab.message(CLICK), tab.message(CLICK, CLICK)
    for sent in (first, first, both, first, both):
        tab.deliver(sent)
    assert len(tab.points) == 42


def test_an_edit_out_of_turn_waits():
    tab = Tab()
    tab.deliver(tab.message() | {"edits": [CLICK | {"seq": 3}]})
    assert (len(tab.points), tab.reply["ack"]) == (40, 1)


@pytest.mark.parametrize(
    "fault", [{"spots": [[float("nan"), 0]]}, {"spots": [[1]]}, {"label": 12}, {"page": "x"}, {"type": "run"}]
)
def test_a_malformed_edit_is_reported_and_blocks_nothing(fault):
    tab = Tab()
    assert (tab.send(CLICK | fault)["notice"], len(tab.points)) == (MALFORMED, 40)
    assert tab.send(CLICK)["used"] == 41


@pytest.mark.parametrize("field", ["token", "tab", "edits"])
def test_what_is_no_message_is_not_taken_for_one(field):
    good = {"token": None, "tab": "t", "edits": [CLICK]}
    bad = [7, {}, "x" * 100 if field != "token" else 0.5, [1], [CLICK] * 201]
    assert as_message(good) is good
    assert [as_message(good | {field: value}) for value in bad] == [None] * len(bad)


def test_a_probe_does_not_refit():
    tab = Tab("discriminant")
    fit, memo = tab.reply["fit"], tab.visitor.view().memo
    assert tab.send({"type": "handle", "id": "probe", "spots": [[1, 1]]})["fit"] == fit
    assert tab.visitor.scenes.values("discriminant")["probe"] == (1, 1)
    assert tab.visitor.view().memo is memo


def test_of_a_drag_that_has_piled_up_only_the_newest_position_is_fitted(monkeypatch):
    tab, fitted = Tab("mixture"), []
    view = tab.visitor.fitting._new_view
    monkeypatch.setattr(tab.visitor.fitting, "_new_view", lambda *given: fitted.append(1) or view(*given))
    tab.send(*({"type": "handle", "id": "mean1", "spots": [[3, y]], "gesture": 1} for y in range(60, 70)))
    assert (len(fitted), tab.visitor.scenes.values("mixture")["means"][:2]) == (1, (3, 69))


def random_edit(luck, tab, page):
    def spot():
        return [luck.choice([luck.uniform(-5, 5), luck.randint(-2, 2), 1e50, 1e-300]) for _ in range(2)]

    option = luck.choice(TABLES[page])
    edit = {
        "type": luck.choice(list(HANDLERS)),
        "page": page,
        "spots": [spot() for _ in range(luck.randint(1, 2))],
        "label": luck.randint(0, 3),
        "axis": luck.choice([None, 0, 1]),
        "row": 0,
        "from": tab.points.x[:1].ravel().tolist(),
        **{key: spot() for key in ("to", "centre", "radii")},
        "box": sorted(spot()) + sorted(spot()),
        "id": luck.choice([handle.id for handle in tab.visitor.view(page).every_handle()] or [""]),
        "options": {option.key: luck.choice([*getattr(option, "choices", ()), spot(), *ODD])},
        "url": "http://localhost/",
        "slug": None,
        "location": page,
        "query": luck.choice(["data=gap", "points=AAAA", "%"]),
        "index": 0,
        "text": luck.choice([tab.handover()[0]["text"], '{"base": 1}', "{"]),
        "key": luck.choice([option.key, "n", "data"]),
        "value": luck.choice([*getattr(option, "choices", ()), "1, 2", *ODD]),
        "rows": [[luck.choice(["1", "2,5", "x", ""]) for _ in range(3)]],
        "draft": "d",
        "kind": luck.choice(["scene", "points", "steps", "script"]),
        "step": luck.choice([None, 0, 1, 999]),
        "ticket": 1,
        "gesture": luck.choice(ODD),
    }
    return edit | {key: luck.choice(ODD) for key in luck.sample(list(edit), luck.randint(0, 3))}


@pytest.mark.parametrize("page", PAGES)
def test_no_message_raises_or_spoils_the_points(page):
    luck, tab = random.Random(page), Tab(page)
    for run in range(1, FUZZ_RUNS // len(PAGES) + 1):
        reply = tab.send(random_edit(luck, tab, page))
        assert reply["ack"] == run + 1 and reply["notice"] != FAILED
        assert np.isfinite(tab.points.x).all()
