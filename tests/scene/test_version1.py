"""Links and files of format 1 are in people's slides. Every release must open these: never edit them."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from tests.scene.scenes import opened, options_of
from ui.scene.scene_file import read_scene
from ui.scene.sources import EMPTY, TITLES
from ui.scene.typed import listed
from ui.views.catalogue import TABLES

FOLDER = Path(__file__).with_name("version1")
LINKS, NAMED = (json.loads((FOLDER / name).read_bytes()) for name in ("links.json", "named.json"))
# Sources that were added later.
NAMED |= {
    "data=gaussians": "200 efc65d0cef862c79",
    "data=gaussians&mu=0,0,1,1,5,0&sigma=0.01,0,0,2&sizes=5,9,2&seed=7": "16 31f7701284fd5706",
}
EXACT = [(1.5, 2, 0), (-3, 0.25, 2), (0.30000000000000004, -1e-9, 2)]
START = {"perceptron.rate": 0.5, "perceptron.start": (1, -2, 0.5)}


def scene_of(name):
    page, query = LINKS[name].split("?")
    return opened(query, page)


def test_the_scene_file():
    saved = read_scene((FOLDER / "scene.json").read_bytes(), TABLES)
    points = saved.scene.points
    assert (saved.page, saved.step, listed(points)) == ("perceptron", 2, EXACT)
    assert (points.columns, points.classes) == (("Größe", "$a_1$"), ("é", "NA", "<b>"))
    assert points.frame == (-3.5, 2, -0.5, 2.5)
    assert options_of(saved.scene) == START | {"mixture.k": 3}


@pytest.mark.parametrize(
    ("name", "rows", "columns", "options"),
    [
        ("exact", EXACT, ("Größe", "$a_1$"), START),
        ("placed", [(1.25, -2, 0), (-3.5, 400.75, 1), (0, 0, 1)], ("x₁", "x₂"), {}),
        ("line", [(1700000000, 0, 0), (1700000060, 0, 0)], ("time",), {"mixture.k": 2}),
    ],
)
def test_links_with_points(name, rows, columns, options):
    scene = scene_of(name)
    assert (listed(scene.points), scene.points.columns, options_of(scene)) == (rows, columns, options)


def test_a_link_to_a_sample():
    scene = scene_of("options")
    assert (len(scene.points), listed(scene.points)[0]) == (150, (5.1, 0.2, 0))
    assert options_of(scene) == {"discriminant.model": "qda", "discriminant.probe": (5.5, 1.2)}


@pytest.mark.parametrize("query", NAMED)
def test_a_named_link_gives_the_same_points(query):
    points = opened(query).points
    table = np.column_stack([points.x, points.y]).round(9) + 0.0
    assert f"{len(points)} {hashlib.sha256(table.astype('<f8').tobytes()).hexdigest()[:16]}" == NAMED[query]


def test_every_source_is_pinned():
    assert {f"data={slug}" for slug in TITLES if slug != EMPTY} <= NAMED.keys()
