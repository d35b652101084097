"""What the stage sends is input like any other."""

import os
import random
from types import SimpleNamespace

import numpy as np
import pytest

from ui.shell.crowd import Crowd
from ui.shell.messages import HANDLERS, MALFORMED, receive
from ui.shell.reply import reply_to
from ui.shell.text import as_text
from ui.shell.visitor import Visitor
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


def message(visitor, *edits):
    numbered = [edit | {"seq": seq} for seq, edit in enumerate(edits, visitor.acknowledged + 1)]
    return {"session": visitor.session, "edits": numbered}


def test_an_edit_that_is_sent_again_is_applied_once():
    visitor = Visitor()
    first, both = message(visitor, CLICK), message(visitor, CLICK, CLICK)
    for sent in (first, first, both, first, both):
        receive(visitor, sent)
    assert len(visitor.points("perceptron")) == 42


def test_an_edit_out_of_turn_or_for_another_session_waits():
    visitor = Visitor()
    receive(visitor, {"session": visitor.session, "edits": [CLICK | {"seq": 2}]})
    receive(visitor, message(Visitor(), CLICK))
    assert (visitor.scene.points, visitor.acknowledged) == (None, 0)


@pytest.mark.parametrize(
    "fault", [{"spots": [[float("nan"), 0]]}, {"spots": [[1]]}, {"label": 12}, {"page": "x"}, {"type": "run"}]
)
def test_a_malformed_edit_is_reported_and_blocks_nothing(fault):
    visitor = Visitor()
    receive(visitor, message(visitor, CLICK | fault))
    assert (visitor.scene.points, visitor.notice) == (None, MALFORMED)
    receive(visitor, message(visitor, CLICK))
    assert len(visitor.points("perceptron")) == 41


def test_a_probe_does_not_refit():
    visitor = Visitor()
    run = visitor.view("discriminant").run
    drag = {"type": "handle", "page": "discriminant", "id": "probe", "spots": [[1, 1]]}
    receive(visitor, message(visitor, drag))
    assert visitor.values("discriminant")["probe"] == (1, 1)
    assert visitor.view("discriminant").run is run


def test_one_busy_visitor_is_no_crowd_and_a_crowd_goes_away(monkeypatch):
    crowd, clock = Crowd(), SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr("ui.shell.crowd.time", clock)
    assert not any(crowd.is_large_with("dragging") for _ in range(200))
    assert [crowd.is_large_with(str(seat)) for seat in range(60)][-1]
    clock.monotonic = lambda: 10.0
    assert not crowd.is_large_with("dragging")


def random_edit(luck, visitor, page):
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
        "from": visitor.points(page).x[:1].ravel().tolist(),
        **{key: spot() for key in ("to", "centre", "radii")},
        "box": sorted(spot()) + sorted(spot()),
        "id": luck.choice([handle.id for handle in visitor.view(page).every_handle()] or [""]),
        "options": {option.key: luck.choice([*getattr(option, "choices", ()), spot(), *ODD])},
        "url": "http://localhost/",
        "slug": None,
        "saved": {"scene": luck.choice(["data=gap", "points=AAAA", "%"]), "lesson": luck.choice(ODD)},
        "gesture": luck.choice(ODD),
    }
    return edit | {key: luck.choice(ODD) for key in luck.sample(list(edit), luck.randint(0, 3))}


@pytest.mark.parametrize("page", PAGES)
def test_no_message_raises_or_spoils_the_points(page):
    luck, visitor = random.Random(page), Visitor()
    for run in range(1, FUZZ_RUNS // len(PAGES) + 1):
        receive(visitor, luck.choice(ODD))
        receive(visitor, message(visitor, random_edit(luck, visitor, page)))
        assert visitor.acknowledged == run
        assert reply_to(visitor, page)
        assert np.isfinite(visitor.points(page).x).all()


def test_text_for_markdown_has_no_live_punctuation():
    assert as_text("*x* $a_1$ <b>") == r"\*x\* \$a\_1\$ \<b\>"
    assert ":smile:" not in as_text(":smile:").replace("\\", "")
