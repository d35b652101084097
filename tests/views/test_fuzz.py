"""Any data with any options gives a sound picture. SEPARATRIX_FUZZ sets the number of scenes a page."""

import os
import random

import numpy as np
import pytest

from engine.plane.geometry import Box
from engine.simulate import SIMULATORS
from tests.views.scenes import (
    NOT_A_NUMBER,
    assert_sound,
    card_at,
    numbers_in,
    own_points,
    scene_of,
    sent,
    slots,
    unfinished_view,
    view_of,
)
from ui.scene.options import Choice, Line, Number, Numbers, Several, Switch
from ui.scene.sources import load
from ui.views.catalogue import PAGES, TABLES

SCENES = int(os.environ.get("SEPARATRIX_FUZZ", "20"))


def some_points(dice):
    if dice.random() < 0.35:
        return load(dice.choice([*SIMULATORS, "gaussians", "iris", "empty"]), n=dice.choice([1, 3, 8, 40]))
    numbers = np.random.RandomState(dice.randrange(2**31))
    n = dice.choice([2, 3, 4, 6, 12, 40])
    x = numbers.randint(-2, 3, (n, 2)) if dice.random() < 0.5 else numbers.normal(size=(n, 2))
    scale = dice.choice([1, 1, 1, 0.1, 1e-9, 1e-40, 1e45, [1e6, 1e-6], [1, 0], 0])
    x = x * scale + dice.choice([0, 0, 0, [1.7e9, 0]])
    return own_points(
        x[:, : dice.choice([1] + [2] * 15)], numbers.randint(dice.choice([2, 2, 2, 3, 12]), size=n)
    )


def some_value(dice, option):
    if isinstance(option, Switch):
        return option.key != "hide" or dice.random() < 0.2
    if isinstance(option, Several):
        return dice.sample(list(option.choices), dice.randrange(4))
    if isinstance(option, Choice):
        return dice.choice(list(option.choices)[: 3 if option.key in ("plus", "minus") else None])
    if option.key in ("steps", "samples"):
        return dice.choice([1, 2, 7])
    if isinstance(option, Number):
        return dice.choice([option.low, option.high, type(option.low)((option.low + option.high) / 2)])
    assert isinstance(option, Numbers)
    values = dice.choice([[0, 1, -1, 2.5], [0], [0, 1, 1e50, -1e50, 1e-300], [1e-9, -1e-9, 1e9]])
    if isinstance(option, Line):
        return [dice.choice(values), *dice.sample([dice.choice(values), dice.choice(values) or 1], 2)]
    length = min(dice.choice([2, 2, 3, 3, 4, 6]), option.most)
    return [max(dice.choice(values), option.low) for _ in range(length)]


@pytest.mark.parametrize("seed", range(SCENES))
@pytest.mark.parametrize("page", PAGES)
def test_any_scene_gives_a_sound_picture(page, seed):
    dice = random.Random(f"{page} {seed}")
    points = some_points(dice)
    options = {option.key: some_value(dice, option) for option in TABLES[page] if dice.random() < 0.4}
    left, right, bottom, top = points.frame
    zoomed = Box(left, left + (right - left) / 8, bottom, top) if dice.random() < 0.2 else None
    view = view_of(page, points, zoomed, **options)
    assert_sound(sent(view))
    if view.blocked:
        return
    for offer in view.verdict().offers:
        scene_of(page, points, **offer.options)
    by_step = [view.point_columns(step) for step in (0, 1, None)]
    assert {len(column) for table in by_step for column in table.values()} <= {len(points)}
    for table in [*view.tables().values(), view.step_table(), *by_step]:
        assert len({len(column) for column in table.values()}) <= 1
        assert not any(cell != cell for column in table.values() for cell in column[:50])
    assert not NOT_A_NUMBER.search(" ".join(view.facts().values()))
    for handle in view.every_handle():
        assert np.isfinite(handle.spots).all()
        spots = np.array([[0.3, 0.4], [0.6, 0.8]])[: len(handle.spots)] * points.frame.size + (left, bottom)
        assert all(np.isfinite(value).all() for value in handle.sets(spots).values())


WHOLE_PLANE = Box(-1e50, 1e50, -1e50, 1e50)
BLOBS = load("blobs", n=20)


@pytest.mark.parametrize(
    ("page", "scale", "options", "words"),
    [
        ("least_squares", 1, {"quadratic": True, "section": "0,0,1e50,0"}, "put back"),
        ("discriminant", 1e45, {"quadratic": True}, "too large to square"),
    ],
)
def test_values_past_floating_point_are_refused(page, scale, options, words):
    shown = sent(view_of(page, own_points(BLOBS.x * scale, BLOBS.y), WHOLE_PLANE, **options))
    assert_sound(shown)
    assert words in " ".join([shown["verdict"]["text"], *shown["notes"]])


@pytest.mark.parametrize(
    ("page", "scale", "start"),
    [
        ("descent", 3e-31, ""),
        ("descent", 1e45, ""),
        ("perceptron", 1e45, ""),
        ("perceptron", 1, "1e50,1e-300,0"),
    ],
)
def test_at_the_edge_of_floating_point_the_card_and_the_rings_are_right(page, scale, start):
    points = own_points(BLOBS.x * scale, BLOBS.y)
    view = view_of(page, points, WHOLE_PLANE, start=start, steps=2)
    shown = sent(view)
    assert_sound(shown)
    assert [frame["step"] for frame in shown["frames"]] == [0, 1, 2]
    for step, (intercept, *slopes) in enumerate(view.run.coefs):
        wrong = (1 - 2 * points.y) * (intercept + points.x @ slopes) <= 0
        assert view.method.marks(view, step).rings.tolist() == wrong.tolist()
    result = numbers_in(slots(card_at(view, 0))[-1][0])
    assert result[-2:] == pytest.approx(view.run.coefs[1, 1:], rel=1e-3, abs=0)


@pytest.mark.parametrize(
    ("page", "options"),
    [("perceptron", {"batch": True}), ("descent", {"search": True}), ("logistic", {}), ("mixture", {"k": 8})],
)
def test_a_huge_budget_on_many_points_is_cut_and_says_so(page, options):
    (steps,) = (option for option in TABLES[page] if option.key == "steps")
    view = unfinished_view(page, load("blobs", n=200_000), steps=steps.high, **options)
    budget = view.call.keywords["max_steps"]
    assert budget * 200_000 < 3e8 and f"stops at {budget:,} steps" in view.method.notes(view)[0]
