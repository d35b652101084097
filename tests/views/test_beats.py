"""What each page shows between two steps."""

import numpy as np
import pytest

from tests.views.scenes import FOUR, GALLERY, cards_of, gallery_view, in_legend, plane_at, sent, view_of
from ui.scene.sources import load
from ui.views.kit.beats import CARD, CHART, POINTS


def beats_to(view, step):
    return view.method.beats(view, step)


def part(traces, name):
    return [trace.xy for trace in traces if trace.style.get("meta", {}).get("part") == name]


def shaft(arrow):
    return arrow[:, 1] - arrow[:, 0]


@pytest.mark.parametrize(("page", "data", "options"), GALLERY)
def test_beats_and_symbols_name_parts_that_exist_and_an_edit_gets_no_beats(page, data, options):
    view = gallery_view(page, data, options)
    shown = sent(view)
    parts = {style.get("meta", {}).get("part") for style in shown["plane"]["moving"]}
    for before, frame in zip(shown["frames"], shown["frames"][1:], strict=False):
        assert ("beats" in frame) == (frame["step"] == before["step"] + 1 and page != "compare")
        assert all(beat["caption"] for beat in frame.get("beats", []))
    if not options:
        arriving = {
            name
            for frame in shown["frames"]
            for beat in frame.get("beats", [])
            for name in beat.get("arrive", [])
        }
        assert arriving <= {*parts, CARD, CHART, POINTS}
        tex = " ".join(row.get("tex", "") for card in cards_of(shown) for row in card["rows"])
        assert page == "compare" or any(f"part={name}" in tex for name in parts)
    assert "beats" not in sent(view, film=False)["frames"][0]
    assert len({style["name"] for style in in_legend(shown["plane"]["moving"])}) <= 2


@pytest.mark.parametrize("step", [2, 3, 4])
def test_the_perceptrons_vector_is_laid_on_the_tip_of_beta_before_the_line_and_then_the_rings_move(step):
    view = view_of("perceptron")
    lit, taken, slid, swung, last = beats_to(view, step)
    row = view.run.rows[step - 1]
    signed = view.data.x[row] * (1 - 2 * view.data.y[row])
    (beta,), (added,), (new,) = (
        part(plane_at(view, step - 1), "normal"),
        *[[each.via[0].xy] for each in (slid, swung)],
    )
    scale = np.hypot(*shaft(beta)) / np.hypot(*view.run.coefs[step - 1, 1:])
    assert lit.via[0].xy[:, 0] == pytest.approx(view.data.x[row])
    assert shaft(taken.via[0].xy) == pytest.approx(signed)
    assert added[:, 0] == pytest.approx(beta[:, 1]) and shaft(added) == pytest.approx(scale * signed)
    assert shaft(new) == pytest.approx(scale * view.run.coefs[step, 1:])
    assert [bool(beat.arrive) for beat in (lit, taken, slid, swung, last)] == [False] * 3 + [True, False]
    assert "boundary" in swung.arrive and POINTS not in swung.arrive


def test_a_batch_update_lights_every_mistake():
    assert beats_to(view_of("perceptron", FOUR, batch=True), 1)[0].via[0].xy.T.tolist() == FOUR.x.tolist()


def test_newton_jumps_to_the_top_of_the_parabola_and_is_halved_only_if_it_was():
    assert not [beat for beat in beats_to(view_of("logistic"), 1) if "halved" in str(beat.caption)]
    view = view_of("logistic", start="0,5,-5")
    first, laid, jump, lower, halved, *_ = beats_to(view, 1)
    ((start,),), (parabola,) = [xy.T for xy in part(first.via, "trial")], part(laid.via, "parabola")
    top, fallen, taken = (part(beat.via, "trial")[0][:, 0] for beat in (jump, lower, halved))
    assert top[1] == pytest.approx(parabola[1].max(), abs=0.01)
    assert fallen[0] == top[0] and fallen[1] < start[1] < taken[1]
    assert (taken[0] - start[0]) / (top[0] - start[0]) == pytest.approx(0.5 ** view.run.halvings[0])


def test_a_mean_carries_its_ellipse_to_the_weighted_centre_before_it_reshapes():
    view = view_of("mixture")
    _, travel, _ = beats_to(view, 2)
    gamma = view.iterate(0).responsibilities(view.data.x)
    centres = gamma.T @ view.data.x / gamma.sum(axis=0)[:, None]
    old, carried = part(plane_at(view, 1), "spreads"), part(travel.via, "spreads")
    for before, after, shift in zip(old, carried, centres - view.iterate(0).means, strict=True):
        assert after == pytest.approx(before + shift[:, None])


def test_a_shared_point_is_split_by_its_responsibilities():
    view = view_of("mixture", load("clusters"))
    shares = view.method.marks(view, 1).shares
    assert shares / 12 == pytest.approx(view.iterate(0).responsibilities(view.data.x), abs=1 / 23)


def test_the_band_grows_from_its_middle_and_then_the_points_take_their_multipliers():
    view = view_of("margin")
    turn, grow, take = beats_to(view, view.steps[-1])
    final = plane_at(view, view.steps[-1])
    assert part(turn.via, "boundary")[0] == pytest.approx(part(final, "boundary")[0])
    edges = part(turn.via, "band")[0]
    assert np.hypot(*edges[:, 0] - edges[:, 4]) < view.model.width / 100
    assert "band" in grow.arrive and POINTS not in (*turn.arrive, *grow.arrive) and "λ" in take.caption
    labels = [trace.style["meta"]["label"] for trace in final if trace.style["name"] == "Support point"]
    assert [float(label[4:]) for label in labels] == pytest.approx(
        sorted(view.model.multipliers)[:-4:-1], rel=0.01
    )


def test_only_panels_that_cannot_follow_the_steps_are_covered():
    panels = sent(view_of("descent"))["panels"]
    assert {slug for slug, panel in panels.items() if panel["ofResult"]} == {"probe", "own"}
