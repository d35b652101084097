"""Templates are filled in one place, where a user's names cannot break a sentence."""

import ast
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.views.scenes import cards_of, sent, view_of, words_of
from ui.files.script import write_script
from ui.scene.sources import load
from ui.views.catalogue import PAGES
from ui.views.kit.text import Name, say, shown

HEBREW, ARABIC = "חתול", "كلب"
LONG = ["W" * 199 + end for end in "123"]
ISOLATED = re.compile("\u2068[^\u2068\u2069]*\u2069")


@pytest.mark.parametrize(
    ("value", "spec", "text"),
    [
        (1, "step|steps", "1 step"),
        (np.int64(1200), "step|steps", "1,200 steps"),
        (False, "line|conic", "line"),
        (np.True_, "line|conic", "conic"),
        (-1 / 3, "", "−0.3333"),
        (1 / 3, "2", "0.33"),
        (0.1234, "%", "12.3%"),
        (["A"], "", "A"),
        ([0.5, 0.25, 1 / 3], "2", "0.5, 0.25 and 0.33"),
    ],
)
def test_values_are_written_by_their_kind(value, spec, text):
    assert say(t"<{value:{spec}}>") == f"<{text}>"


def test_a_name_is_never_read_as_a_template():
    name = Name("{n} a|b")
    assert say(t"Most of {name}.", None, "Next.") == "Most of {n} a|b. Next."


@pytest.mark.parametrize("name", [HEBREW, ARABIC, "٣", f"a\u2069{HEBREW}", f"{HEBREW}\u2067", f"a\n{HEBREW}"])
def test_a_name_that_runs_right_to_left_is_isolated_whole(name):
    assert ISOLATED.fullmatch(text := shown(Name(name))) and not set(text) & set("\n\u2067")


def test_a_name_cannot_turn_the_rest_of_the_sentence_round():
    assert shown(Name("a\u202eb")) == "ab"


def test_long_names_are_shortened_and_keep_their_ends():
    assert [(len(text), text[-1]) for text in map(shown, map(Name, LONG))] == [(40, end) for end in "123"]


def named(names):
    return replace(load("row", n=60), classes=tuple(names), columns=tuple(names[:2]))


def sentences_of(view):
    picture = sent(view)
    captions = [panel["caption"] for panel in picture["panels"].values()]
    return words_of([picture["verdict"]["text"], picture["notes"], cards_of(picture), captions, view.facts()])


@pytest.mark.parametrize("page", [page for page in PAGES if page != "mixture"])
def test_every_sentence_and_card_isolates_and_shortens_names(page):
    texts = sentences_of(view_of(page, named([HEBREW, ARABIC, HEBREW * 2])))
    assert any(HEBREW in text for text in texts)
    assert [text for text in texts if re.search(f"{HEBREW}|{ARABIC}", ISOLATED.sub("", text))] == []
    assert [text for text in sentences_of(view_of(page, named(LONG))) if "W" * 40 in text] == []


@pytest.mark.parametrize("page", [page for page in PAGES if page != "mixture"])
def test_exports_keep_the_whole_name_without_marks(page):
    name = HEBREW * 50
    view = view_of(page, replace(load("gap"), classes=(name, ARABIC), edited=True))
    tables = [view.point_columns(), view.step_table()]
    cells = [str(cell) for table in tables for head, column in table.items() for cell in (head, *column)]
    assert name in cells and name in (script := write_script(view, ""))
    assert not re.search("[\u2068\u2069…]", "".join([*cells, script]))


def test_the_values_in_every_template_are_named():
    """A translation can then place them without knowing how they are worked out."""
    sources = (Path(__file__).parents[3] / "ui").rglob("*.py")
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]
    values = [node.str for node in nodes if isinstance(node, ast.Interpolation)]
    assert len(values) > 100
    assert [value for value in values if not re.fullmatch(r"[\w.]+", value)] == []
