"""Every hard case through its page."""

import numpy as np
import pytest

from tests.engine.hard_cases import cases, load
from tests.session.tab import Tab
from tests.views.scenes import assert_sound, own_points
from ui.scene.packing import pack

PAGES = {
    "indicator": "least_squares",
    "lda": "discriminant",
    "qda": "discriminant",
    "logistic": "logistic",
    "perceptron": "perceptron",
    "margin": "margin",
    "em": "mixture",
}
CASES = [case for method in PAGES for case in cases(method)]
CAUSES = {
    "separable": ["separable"],
    "quasi_separable": ["only meet on one line", "lie apart"],
    "not_separable": ["overlap", "touch"],
    "cycle": ["repeats itself"],
    "step_limit": ["has not found one"],
    "singular": ["one line", "parallel lines"],
    "collapsed": ["collapses"],
    "too_few_points": ["one class", "at least", "too few"],
}
REMEDIES = ("Add ", "Place ", "Pick ", "Make ", "Try ")


def listed(values):
    return ",".join(map(repr, np.ravel(values).tolist()))


def query_of(case):
    """The page starts EM from equal weights and round components, so other starts keep their means alone."""
    options = case["options"]
    match case["method"]:
        case "lda" | "qda":
            return {"model": case["method"]}
        case "logistic":
            return {"start": listed(options["start"])}
        case "perceptron":
            batch = int(options["mode"] == "batch")
            return {"rate": options["rate"], "batch": batch, "steps": options["max_updates"]}
        case "em":
            variances = np.diagonal(options["start"]["covs"], axis1=1, axis2=2)
            round_ones = {"variances": listed(variances[:, 0])} if not np.ptp(variances, axis=1).any() else {}
            return {"k": options["k"], "means": listed(options["start"]["means"]), **round_ones}
    return {}


def test_every_case_has_a_page():
    assert len(CASES) == 81


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_page_gives_the_outcome_its_cause_and_the_iterates(case):
    points = own_points(*load(case))
    tab = Tab(PAGES[case["method"]], data="placed", points=pack(points), **query_of(case))
    assert not tab.reply["notice"] and tab.reply["used"] == len(points)
    shown = tab.send({"type": "film"})
    assert_sound(shown)
    outcome, verdict = shown["outcome"], shown["verdict"]
    assert outcome in [case["outcome"], *case.get("also_accept", [])]
    if outcome != "converged":
        assert any(cause in verdict["text"] for cause in CAUSES[outcome]) and verdict["tone"] != "good"
    if verdict["tone"] != "good":
        assert verdict["offers"] or any(remedy in verdict["text"] for remedy in REMEDIES)
    if outcome not in ("singular", "too_few_points"):
        assert len(shown["frames"]) == shown["frameCount"] > 0
    if outcome in ("separable", "quasi_separable", "cycle", "step_limit"):
        assert shown["frameCount"] > 1
