"""Builds views without a server, and reads what they would put on screen."""

import re
from collections import Counter
from unicodedata import normalize

import numpy as np
import orjson

from ui.scene.points import Points, Source, frame_around
from ui.scene.scene import Scene
from ui.scene.sources import OWN, load
from ui.stage.payload import encode, picture
from ui.views.catalogue import PAGES, TABLES
from ui.views.kit.cards import Formula

NOT_A_NUMBER = re.compile(r"\b(nan|inf|None)\b")


def own_points(x, y=None):
    x = np.array(x, dtype=float)
    columns = ("x₁", "x₂")[: x.shape[1]]
    x = np.pad(x, [(0, 0), (0, 2 - x.shape[1])])
    y = np.zeros(len(x), dtype=np.intp) if y is None else np.array(y, dtype=np.intp)
    return Points(x, y, frame_around(x), Source(OWN), columns)


FOUR = own_points([[2, 1], [3, 3], [-1, 0], [0, -2]], [0, 0, 1, 1])
SIX = own_points(
    [[0.1, 0.7], [0.1, -0.7], [1.3, 0.0], [-0.6, 0.7], [-0.6, -0.7], [-1.7, 0.0]], [0] * 3 + [1] * 3
)
SQUARES = own_points(
    [[x + shift, y] for shift in (3, 0) for x in (-1, 1) for y in (-1, 1)], [0] * 4 + [1] * 4
)


def scene_of(page, points, **options):
    by_key = {option.key: option for option in TABLES[page]}
    return Scene(points).with_options(page, {by_key[key]: value for key, value in options.items()})


def unfinished_view(page, points=None, viewport=None, **options):
    points = load(PAGES[page].data) if points is None else points
    values = scene_of(page, points, **options).values(page, TABLES[page], points)
    return PAGES[page].view(points, values, viewport)


def view_of(page, points=None, viewport=None, **options):
    """With its slow work done."""
    view = unfinished_view(page, points, viewport, **options)
    list(view.slow_work())
    return view


def card_at(view, step):
    return view.method.card(view, step)


def plane_at(view, step):
    return view.method.plane(view, step)


def panel_of(view, slug):
    return view.tabs[slug].panel(view)


def notes_of(view):
    return picture(view, film=False)["notes"]


def slots(card):
    return [list(row.slots) for row in card.rows if isinstance(row, Formula) and row.slots]


def sent(view, film=True):
    """The picture as the browser gets it, with every tab."""
    return orjson.loads(encode(picture(view, film=film, every_panel=True)))


def at_rest(frame):
    return {key: value for key, value in frame.items() if key != "beats"}


def in_legend(styles):
    return [style for style in styles if style["name"] and "label" not in style.get("meta", {})]


def cards_of(shown):
    cards = [each["card"] for each in (*shown["frames"], *shown["panels"].values())]
    return [card for card in cards if card]


def words_of(value):
    """Every string in a part of a picture."""
    if isinstance(value, str):
        return [value]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [word for part in parts for word in words_of(part)]


def assert_sound(shown):
    """Frames agree with their styles, axes are finite, slots are filled, and no word is a failed number."""
    captions = [panel["caption"] for panel in shown["panels"].values()]
    text = words_of([shown["verdict"]["text"], shown["notes"], cards_of(shown), captions])
    assert not [each for each in text if NOT_A_NUMBER.search(each)]
    charts = {slug: panel["chart"] for slug, panel in shown["panels"].items() if panel["chart"]}
    for chart in charts.values():
        assert all(low < high for low, high in (chart["x"]["range"], chart["y"]["range"]))
    for frame in shown["frames"]:
        assert len(frame["plane"]) == len(shown["plane"]["moving"])
        assert {slug: len(xy) for slug, xy in frame["panels"].items()} == {
            slug: len(chart["moving"]) for slug, chart in charts.items()
        }
    parts = Counter(style.get("meta", {}).get("part") for style in shown["plane"]["moving"])
    for beat in (beat for frame in shown["frames"] for beat in frame.get("beats", [])):
        assert not NOT_A_NUMBER.search(beat["caption"])
        for part, paths in (*beat.get("via", {}).items(), *beat.get("start", {}).items()):
            assert len(paths) == parts[part] or part == "downhill"  # that one is a chart's
    for row in (row for card in cards_of(shown) for row in card["rows"] if "tex" in row):
        assert {int(slot) for slot in re.findall(r"@(\d+)", row["tex"])} == set(range(len(row["slots"])))


def numbers_in(text):
    plain = re.sub("×10([⁻⁰¹²³⁴-⁹]+)", lambda power: "e" + normalize("NFKC", power[1]), text).replace(
        "−", "-"
    )
    return [float(number) for number in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", plain)]


# Between them, these show every animation, tab and formula.
GALLERY = [
    *((page, None, {}) for page in PAGES),
    ("least_squares", "row", {"quadratic": True}),
    ("discriminant", "clusters", {"model": "qda"}),
    ("logistic", "clusters", {}),
    ("logistic", "gap", {}),
    ("logistic", "blobs", {"start": "0,5,-5"}),
    *(("descent", "blobs", {"loss": loss, "steps": 8}) for loss in ("zero_one", "perceptron", "squared")),
    ("descent", "blobs", {"loss": "hinge", "single": True, "intercept": True, "steps": 8}),
    ("perceptron", "gap", {"batch": True}),
    ("perceptron", "gap", {"batch": True, "start": "1,1,-1"}),
    ("perceptron", "rings", {"quadratic": True, "start": "1,1,1,0,0,0", "steps": 8}),
    ("margin", "gap", {"animation": "solver"}),
    ("margin", "blobs", {}),
    ("margin", "blobs", {"soft": True}),
    ("margin", "rings", {"quadratic": True}),
    ("mixture", "line", {}),
    ("compare", "iris", {"methods": "lda,qda,logistic,soft", "samples": 5}),
]


def gallery_view(page, data, options):
    return view_of(page, data and load(data), **options)
