"""Every formula typesets, on the real stage."""

from tests.views.scenes import GALLERY, cards_of, gallery_view, sent

TYPESET = r"""formulas => formulas.flatMap((tex) => {
    try { katex.renderToString(tex.replace(/@(\d+)/g, "\\text{@$1}"), { strict: false }); return []; }
    catch { return [tex]; }
})"""


def test_all_tex_typesets(tab):
    cards = [card for scene in GALLERY for card in cards_of(sent(gallery_view(*scene)))]
    formulas = sorted({row["tex"] for card in cards for row in card["rows"] if "tex" in row})
    broken = r"\frac{1"
    assert len(formulas) > 45
    assert tab.open("perceptron").page.evaluate(TYPESET, [*formulas, broken]) == [broken]
