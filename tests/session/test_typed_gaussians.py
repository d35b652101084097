"""The lists of "Your own Gaussians" are typed one at a time, and travel in a link."""

import numpy as np
import pytest

from tests.files.export_cases import view_of
from tests.session.tab import Tab


def typed(tab, key, text):
    reply = tab.send({"type": "control", "key": key, "value": text})
    assert reply["notice"] == ""
    return reply


@pytest.mark.parametrize("page", ["discriminant", "mixture", "compare"])
def test_one_list_at_a_time(page):
    tab = Tab(page, data="gaussians")
    verdict = typed(tab, "sizes", "30, 20, 10")["verdict"]
    assert verdict["text"] == "With 2 means, the class sizes need 1 number for all or 2, not 3."
    assert verdict["tone"] == "trouble"
    reply = typed(tab, "mu", "(0, 0) (4, 0) (0, 9/2)")
    assert tab.control("Means μₖ")["value"] == "(0, 0) (4, 0) (0, 4.5)"
    points = tab.visitor.view().points
    assert np.bincount(points.y).tolist() == [30, 20, 10]
    assert np.array_equal(view_of(page, reply["link"]).points.x, points.x)
    assert "not positive definite" in typed(tab, "sigma", "[[1, 2], [2, 1]]")["verdict"]["text"]
    typed(tab, "sigma", "1 0 0 1")
    assert "limit of 200,000 points" in typed(tab, "sizes", "1e30")["verdict"]["text"]


def test_the_bayes_boundary_is_drawn_and_shifts_with_the_sizes():
    view = view_of("logistic", "data=gaussians&mu=1,0,-1,0&sigma=1,0,0,1&sizes=300,100")
    (bayes,) = view.method.backdrop(view)
    across = bayes.xy[0]
    assert across[np.isfinite(across)] == pytest.approx(-np.log(3) / 2)
