"""Spoils links and scene files at random: `python -m tests.scene.fuzz RUNS SEED`.

Each must be refused with a `SceneError`, or open as a scene that can be saved and opened again.
The process caps its own CPU time and memory.
"""

import json
import random
import resource
import sys
import warnings
from collections import Counter
from urllib.parse import urlencode

import numpy as np

from tests.scene.scenes import backed_up, body_of, essence, opened, option, options_of, points_at, token_of
from ui.scene.packing import pack
from ui.scene.points import SceneError
from ui.scene.scene import Scene
from ui.scene.scene_file import read_scene, write_scene
from ui.scene.sources import SOURCE_OPTIONS, load
from ui.views.catalogue import TABLES

# What Community Cloud guarantees.
MOST_MEMORY = 690 * 2**20
DEEP = "deeply nested"
VALUES = [
    *[
        None,
        True,
        False,
        0,
        -1,
        1,
        2,
        11,
        12,
        255,
        2**31,
        2**53,
        2**63,
        2**64,
        10**400,
        0.5,
        1e50,
        1e308,
        5e-324,
    ],
    *[
        "",
        " ",
        "0",
        "1",
        "-0",
        "nan",
        "inf",
        "1e999",
        "１",
        "²",
        "1,2",
        "1,2,3,4",
        "9" * 5000,
        "a" * 300,
        "\0",
    ],
    *["own", "tab", "placed", "iris", "qda", "x2", "lda,qda", "\ud800", "</script>", DEEP],
    *[[], {}, [[]], [None], [1, 2], [0, 0, 1], [0, 1, 0, 1], ["a"], ["a", "a"], ["", "b"], {"data": "gap"}],
]
POINTS = [
    points_at([(1.5, 2, 0), (-3, 0.25, 1), (4, 1, 1)], columns=("a", "b"), classes=("é", "NA")),
    points_at([(np.pi, 0, 0), (1e-9, 0, 2)], columns=("t",)),
    load("gap", n=6),
    load("empty"),
]
KEYS = sorted({each.key for table in (*TABLES.values(), *SOURCE_OPTIONS.values()) for each in table})


def spoil_bytes(data, rng):
    at, length = rng.randrange(len(data) + 1), rng.choice([0, 1, 1, 2, 8, len(data)])
    return data[:at] + rng.choice([rng.randbytes(length), b"", b"\xff" * length, b"9"]) + data[at + length :]


def spoil_value(value, rng):
    if not value or not isinstance(value, dict | list) or rng.random() < 0.15:
        return rng.choice(VALUES)
    copy = value.copy()
    key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if rng.random() < 0.1:
        del copy[key]
    else:
        copy[key] = spoil_value(copy[key], rng)
    return copy


def spoil_json(text, rng):
    spoilt = json.dumps(spoil_value(json.loads(text), rng))
    return spoilt.replace(f'"{DEEP}"', "[" * 1010 + "]" * 1010).encode()


def some_link(page, rng):
    if rng.random() < 0.4:
        keys = [*KEYS, "v", "points", "private", *(f"{page}.{each.key}" for each in TABLES[page])]
        query = {"data": rng.choice(list(SOURCE_OPTIONS))} | {
            key: str(rng.choice(VALUES)) for key in rng.sample(keys, rng.randrange(4))
        }
        return urlencode(query, errors="replace")
    token = pack(rng.choice(POINTS))
    head, _, body = body_of(token).partition(b"\n")
    return "data=placed&points=" + rng.choice(
        [
            spoil_bytes(token.encode(), rng).decode("latin-1"),
            token_of(spoil_json(head, rng) + b"\n" + body),
            token_of(head + b"\n" + spoil_bytes(body, rng)),
        ]
    )


def some_file(page, rng):
    scene = Scene().with_options("logistic", {option("logistic", "start"): [1, 2, 3]})
    record = json.loads(write_scene(scene, page, rng.choice(POINTS))) | {"step": 2}
    if rng.random() < 0.3:
        record["options"] = {page: {rng.choice(TABLES[page]).key: rng.choice(VALUES)}}
        return json.dumps(record).replace(f'"{DEEP}"', "[" * 1010 + "]" * 1010).encode()
    text = json.dumps(record).encode()
    return spoil_json(text, rng) if rng.random() < 0.7 else spoil_bytes(text, rng)


def check_it_saves(scene, page):
    if scene.points is None:
        return
    for again in (
        backed_up(scene),
        read_scene(write_scene(scene, page, scene.points), TABLES).scene,
    ):
        assert (essence(again.points), options_of(again)) == (essence(scene.points), options_of(scene))


def fuzz(runs, seed, check=check_it_saves):
    rng, counts = random.Random(seed), Counter()
    for _ in range(runs):
        page, kind = rng.choice(list(TABLES)), rng.choice(["links", "files"])
        given = some_link(page, rng) if kind == "links" else some_file(page, rng)
        try:
            try:
                scene = opened(given, page) if kind == "links" else read_scene(given, TABLES).scene
            except SceneError as error:
                assert 10 < len(str(error).encode()) < 600
                counts[f"{kind} refused"] += 1
                continue
            check(scene, page)
            counts[f"{kind} opened"] += 1
        except Exception as error:
            counts["faults"] += 1
            print(f"{error!r:.200} from {given!r:.500}", file=sys.stderr)
    return counts


def oversized():
    """Files within the limit in bytes, which would take far more as Python objects."""
    for filler in (b"[],", b"{},", b'"ab",', b"[[[[[[[[[[0]]]]]]]]]],", b"[0,0,0],", b"1e1,"):
        yield b'{"format":"separatrix-scene","version":1,"page":"margin","points":[%b0]}' % (
            filler * (19 * 2**20 // len(filler))
        )


def main(runs, seed):
    warnings.simplefilter("error")
    resource.setrlimit(resource.RLIMIT_CPU, (60 + runs // 100,) * 2)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY,) * 2)
    counts = fuzz(runs, seed)
    for content in oversized():
        try:
            read_scene(content, TABLES)
        except SceneError as error:
            counts["oversized refused"] += "200,000 points" in str(error)
    print(json.dumps(counts))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
