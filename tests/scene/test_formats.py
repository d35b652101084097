"""Links and scene files: what is written opens again, and what is spoilt says so."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scene.scenes import (
    backed_up,
    body_of,
    essence,
    opened,
    option,
    options_of,
    points_at,
    token_of,
)
from ui.scene import edits
from ui.scene.link import LONGEST_QUERY, links_to, points_query
from ui.scene.options import Choice, Line, Number, Numbers, Several, Switch
from ui.scene.packing import MOST_PACKED_POINTS, pack
from ui.scene.points import MOST_POINTS, SceneError
from ui.scene.scene import Scene
from ui.scene.scene_file import MOST_BYTES, is_scene_file, read_scene, write_scene
from ui.scene.sources import TITLES, has_truth, load
from ui.views.catalogue import TABLES

FEW = points_at([(1.25, 2, 0), (-3, 0.5, 1)], columns=("secret", "b"), classes=("p", "q"))
NAMES = st.text(min_size=1, max_size=200).filter(str.strip)
COORDINATES = [st.floats(-1e50, 1e50), st.integers(-9999, 9999).map(lambda n: n / 100), st.just(1.7e9)]


def values_of(kind):
    match kind:
        case Switch():
            return st.booleans()
        case Several():
            return st.lists(st.sampled_from(list(kind.choices)))
        case Choice():
            return st.sampled_from(list(kind.choices))
        case Number():
            return (st.integers if isinstance(kind.low, int) else st.floats)(kind.low, kind.high)
        case Line():
            return st.tuples(*[st.floats(-1e50, 1e50)] * 3).filter(lambda coef: any(coef[1:]))
        case Numbers():
            return st.lists(st.floats(kind.low, 1e50), max_size=kind.most)


@st.composite
def scenes(draw):
    if draw(st.integers(0, 3)):
        columns = tuple(draw(st.lists(NAMES, min_size=1, max_size=2)))
        across, up = (draw(st.sampled_from(COORDINATES)) for _ in range(2))
        rows = draw(st.lists(st.tuples(across, up if columns[1:] else st.just(0), st.integers(0, 11))))
        classes = tuple(draw(st.lists(NAMES, max_size=12, unique=True)))
        points = points_at(rows, columns=columns, classes=classes)
    else:
        points = load(
            draw(st.sampled_from(list(TITLES))), n=draw(st.integers(1, 50)), seed=draw(st.integers(0, 9))
        )
    scene = Scene(points)
    for page in draw(st.lists(st.sampled_from(list(TABLES)), max_size=6)):
        kind = draw(st.sampled_from(TABLES[page]))
        scene = scene.with_options(page, {kind: draw(values_of(kind))})
    return scene


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(scenes(), st.sampled_from(list(TABLES)), st.none() | st.integers(0, 99))
def test_a_scene_comes_back_from_both_formats(scene, page, step):
    links = links_to(scene, page, scene.points)
    saved = read_scene(write_scene(scene, page, scene.points, step), TABLES)
    assert (saved.page, saved.step) == (page, step)
    for again in (saved.scene, backed_up(scene)):
        assert (essence(again.points), options_of(again)) == (essence(scene.points), options_of(scene))
    if links.shared is not None:
        again = opened(links.shared, page)
        assert len(links.shared) <= LONGEST_QUERY
        assert essence(again.points) == essence(scene.points)
        assert again.values(page, TABLES[page], again.points) == scene.values(
            page, TABLES[page], scene.points
        )


def test_400_placed_points_fit_in_a_link_and_2000_do_not():
    rng = np.random.RandomState(0)
    rows = np.column_stack([rng.uniform(-5, 5, (2000, 2)).round(2), rng.randint(0, 2, 2000)])
    few, many = (links_to(Scene(points), "margin", points) for points in map(points_at, (rows[:400], rows)))
    assert few.address == few.shared and len(opened(few.shared).points) == 400
    assert (
        many.address,
        many.shared,
    ) == ("data=tab", None)


def test_a_link_opens_20000_points_and_the_tabs_backup_more():
    rows = np.column_stack([np.random.RandomState(0).randn(MOST_PACKED_POINTS + 1, 2), [0] * 20_001])
    most, more = points_at(rows[1:]), points_at(rows)
    assert essence(opened(points_query(most)).points) == essence(most)
    assert essence(backed_up(Scene(more)).points) == essence(more)
    with pytest.raises(SceneError, match=r"20,000|damaged"):
        opened(points_query(more))


def test_the_largest_scene_file_opens_again():
    x = -np.random.RandomState(0).uniform(1e-101, 2e-101, (MOST_POINTS, 2))
    names = tuple(letter + "[," * 99 for letter in "abcdefghijkl")
    points = points_at(np.column_stack([x, np.full(MOST_POINTS, 11)]), classes=names)
    content = write_scene(Scene(points), "margin", points)
    assert len(content) < MOST_BYTES
    assert essence(read_scene(content, TABLES).scene.points) == essence(points)


def test_private_points_never_reach_the_address():
    from_file = read_scene(write_scene(Scene(FEW), "margin", FEW), TABLES).scene.points
    edited = edits.add(from_file, np.array([[0.0, 0.0]]), 0, None)
    restored = backed_up(Scene(edited)).points
    for points in (from_file, edited, restored):
        scene = Scene(points).with_options("margin", {option("margin", "probe"): "1.25,2"})
        links = links_to(scene, "margin", points)
        assert links.address == "data=tab"
        assert essence(opened(links.shared).points) == essence(points)


def test_a_file_is_known_as_simulated_only_if_its_points_are_untouched():
    made = load("blobs", n=20, seed=3)
    for points, truth in [(made, True), (replace(made, x=made.x + 0.01), False)]:
        again = read_scene(write_scene(Scene(points), "margin", points), TABLES).scene.points
        assert (has_truth(again), again.private, essence(again)) == (truth, not truth, essence(points))


def test_a_link_that_is_cut_off_anywhere_is_refused():
    scene = Scene(FEW).with_options("perceptron", {option("perceptron", "rate"): 0.5})
    query = links_to(scene, "perceptron", FEW).shared
    for end in range(len("data="), len(query)):
        with pytest.raises(SceneError):
            opened(query[:end])


def test_a_file_that_is_cut_off_anywhere_is_refused():
    content = write_scene(Scene(FEW), "margin", FEW).rstrip()
    for end in range(1, len(content)):
        assert is_scene_file("renamed.txt", content[:end])
        with pytest.raises(SceneError, match="damaged or cut off"):
            read_scene(content[:end], TABLES)


def test_what_mail_programs_add_to_a_link_does_no_harm():
    assert essence(opened(f"utm_source=mail&data=placed&points={pack(FEW)}).").points) == essence(FEW)


def packed_with(old, new):
    body = body_of(pack(FEW))
    assert old in body
    return "points=" + token_of(body.replace(old, new))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("v=2&data=unheard", "newer Separatrix"),
        ("v=x", "version is missing or unreadable"),
        ("data=unheard", "no data called “unheard”"),
        ("data=blobs&n=200001", "from 1 to 200,000"),
        ("rate=fast", "must be a number from"),
        ("data=placed", "damaged or cut off"),
        ("points=" + token_of(bytes(10**8)), "too large"),
        (packed_with(b'"n":2', b'"n":3'), "damaged or cut off"),
        (packed_with(b'"n":2', b'"n":true'), "damaged or cut off"),
        (packed_with(b"[1,5,1]", b"[1,5,true]"), "damaged or cut off"),
        (packed_with(b'"own"', b"[" * 1010 + b"]" * 1010), "no data called"),
        ("a=1&" * 600, "too many parameters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_link_says_what_is_wrong(query, message):
    with pytest.raises(SceneError, match=message):
        opened(query)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "points": "elsewhere"}, "newer Separatrix"),
        ({"version": True}, "version is missing or unreadable"),
        ({"format": "other"}, "not a Separatrix scene"),
        ({"page": "start"}, "“page” must be one of"),
        ({"step": -1}, "must be a whole number"),
        ({"options": {"margin": {"speed": 1}}}, "no option “speed”"),
        ({"points": [[1, 2]]}, "Each point must be"),
        ({"points": [[1, "2", 0]]}, "Each point must be"),
        ({"points": [[1, 2, 12]]}, "class from 0 to 11"),
        ({"points": [[1e51, 2, 0]]}, "Coordinates must be"),
        ({"points": [[0, 0, 0]] * (MOST_POINTS + 1)}, "too large: a scene holds at most 200,000"),
        ({"columns": ["t"]}, "must name both columns"),
        ({"classes": ["a", "a"]}, "same name"),
        ({"classes": ["a", " "]}, "from 1 to 200 characters"),
        ({"frame": [1, 1, 0, 2]}, "left < right"),
        ({"note": " " * MOST_BYTES}, "limit of 100 MB"),
    ],
)
def test_a_bad_file_says_what_is_wrong(change, message):
    record = json.loads(write_scene(Scene(FEW), "margin", FEW)) | change
    with pytest.raises(SceneError, match=message):
        read_scene(json.dumps(record).encode(), TABLES)


@pytest.mark.skipif(sys.platform != "linux", reason="The caps on time and memory are Linux's.")
def test_spoilt_links_and_files_open_or_are_refused_within_the_caps():
    done = subprocess.run(
        [sys.executable, "-m", "tests.scene.fuzz", "3000", "1"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    counts = json.loads(done.stdout)
    assert counts.pop("oversized refused") == 6
    assert len(counts) == 4 and min(counts.values()) > 50
