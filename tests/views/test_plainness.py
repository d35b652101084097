"""What a newcomer sees is short, explained, and free of rounding."""

import re

import numpy as np
import pytest

from tests.views.scenes import cards_of, numbers_in, own_points, sent, view_of, words_of
from ui.scene.sources import load
from ui.views.compare_options import CONTENDERS
from ui.views.descent import STYLES
from ui.views.ink import CLASS_GLYPHS, CLASS_SYMBOLS

ROUNDING = re.compile(r"e−(1[3-9]|[2-9]\d)")
SIX = own_points(
    [[0.1, 0.7], [0.1, -0.7], [1.3, 0.0], [-0.6, 0.7], [-0.6, -0.7], [-1.7, 0.0]], [0] * 3 + [1] * 3
)
HEAVY = load("penguins", x="bill_depth", y="body_mass")


def test_the_last_newton_card_is_a_summary():
    for data, said in [("blobs", r"\nabla = 0"), ("gap", "keeps growing")]:
        text = " ".join(words_of(sent(view_of("logistic", load(data)), film=False)["frames"][0]["card"]))
        assert said in text and "matrix" not in text


def test_tiny_newton_terms_share_a_factor_and_still_give_the_step():
    view = view_of("logistic", load("gap"))
    _, matrices, result, _ = view.card(14).rows
    shown, terms = np.array(numbers_in(" ".join(matrices.slots))), view.terms(14)
    true = np.concatenate([terms.hessian, terms.gradient], axis=None)
    assert shown[3:] == pytest.approx(true * 10.0 ** int(result.slots[1]), rel=0.05)
    assert "e" not in "".join(matrices.slots)


@pytest.mark.parametrize(
    ("page", "options"),
    [
        ("margin", {}),
        ("margin", {"animation": "solver"}),
        ("margin", {"soft": True, "cost": 100}),
        ("perceptron", {"rate": 0.1}),
        ("discriminant", {}),
        ("logistic", {"steps": 3}),
        ("descent", {"start": "0,1,0"}),
    ],
    ids=str,
)
def test_rounding_reads_zero(page, options):
    assert not list(filter(ROUNDING.search, words_of(cards_of(sent(view_of(page, SIX, **options))))))


def test_a_handful_of_points_is_listed_whole_with_coordinates():
    rows = view_of("margin", SIX).tabs["conditions"]().card.rows[0].rows
    assert {int(row[0]) - 1: numbers_in(row[1]) for row in rows} == dict(enumerate(SIX.x.tolist()))


def test_every_support_point_of_a_soft_margin_is_ringed():
    view = view_of("margin", load("blobs", n=60), soft=True)
    ringed = [trace.xy for trace in view.plane(view.steps[-1]) if "marker" in trace.style]
    assert sorted(np.hstack(ringed).T.tolist()) == sorted(view.raw[view.support].tolist())


@pytest.mark.parametrize("data", ["clusters", "line"])
def test_eight_components_have_a_short_legend_and_their_own_shapes(data):
    shown = sent(view_of("mixture", load(data), k=8, steps=3))
    plane = shown["plane"]
    assert len({each["name"] for each in plane["moving"] + plane["handles"]} - {""}) <= 5
    symbols = [style["marker"]["symbol"] for style in plane["moving"] if "marker" in style]
    assert symbols[:8] == list(CLASS_SYMBOLS[:8])
    for frame in shown["frames"]:
        (rows,) = (row["rows"] for row in frame["card"]["rows"] if "head" in row)
        assert len(rows) == 4 and set(CLASS_GLYPHS) <= set("".join(words_of(rows)))


@pytest.mark.parametrize("page", ["descent", "perceptron"])
def test_awkward_columns_are_named_and_the_first_offer_cures_them(page):
    verdict = view_of(page, HEAVY, minus="2", steps=300).verdict()
    assert "differ widely in scale and lie far from the origin" in verdict.text
    assert view_of(page, HEAVY, minus="2", steps=300, **verdict.offers[0].options).errors == 0
    assert "columns" not in view_of(page, steps=2).verdict().text


@pytest.mark.parametrize(("page", "tab"), [("descent", "start"), ("perceptron", "starts")])
def test_the_starting_line_is_only_in_its_tab_and_only_where_it_is(page, tab):
    free = {"intercept": True} if page == "descent" else {}
    assert not view_of(page, start="0,1,-1", panel="probe", **free).handles()
    (handle,) = view_of(page, start="0,1,-1", panel=tab, **free).every_handle()
    assert handle.spots[:, 0] == pytest.approx(handle.spots[:, 1])
    assert not view_of(page, start="500,1,-1", panel=tab, **free).every_handle()


def test_no_two_losses_share_a_pen():
    assert len(set(STYLES.values())) == len(STYLES)


def test_a_method_has_the_same_pen_alone_as_among_all():
    pens = [entry.pen for entry in view_of("compare", SIX, methods=list(CONTENDERS)).entries]
    assert pens == [view_of("compare", SIX, methods=slug).entries[0].pen for slug in CONTENDERS]
    assert len(set(pens)) == len(pens)


def test_a_fold_without_an_answer_is_in_the_verdict_with_its_cause():
    gap = load("gap")
    middle = gap.x[gap.y == 0].mean(axis=0)
    view = view_of("compare", own_points([*gap.x, middle], [*gap.y, 1]))
    assert "Logistic has no answer on 1 of 5 folds (separable: no maximum)." in view.verdict().text


def test_xor_is_not_said_to_overlap():
    text = view_of("perceptron", load("xor", n=4, noise=0)).verdict().text
    assert "overlap" not in text and "β = 0, which has no line" in text
    assert view_of("perceptron", load("blobs")).verdict().text.startswith("These classes overlap, so no line")


@pytest.mark.parametrize(("options", "lines"), [({}, 0), ({"panel": "own"}, 1), ({"line": "0,0,1,1"}, 1)])
def test_hiding_shows_no_line_that_the_user_did_not_ask_for(options, lines):
    shown = sent(view_of("logistic", hide=True, **options))
    assert len(shown["panels"][shown["tab"]]["handles"]) == lines
    assert [tab["slug"] for tab in shown["tabs"]] == ["own"]


def test_iris_fills_the_plane_unless_right_angles_matter():
    assert not view_of("discriminant", load("iris")).equal_scale
    assert view_of("margin", load("iris")).equal_scale and view_of("logistic", load("skewed")).equal_scale
