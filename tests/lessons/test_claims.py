"""Does each lesson's task and checks its claim. A check returns the choice that it has shown to be right."""

import numpy as np
import pytest
from pytest import approx

from engine import fit_lda, fit_least_squares, fit_max_margin, fit_perceptron
from engine.analysis.logistic import correct_digits
from engine.simulate import simulate
from tests.lessons.student import Student
from ui.files.lessons import lessons
from ui.views.kit.classifier.own_line import own_scores
from ui.views.kit.classifier.probe import probe_of
from ui.views.kit.classifier.truth import fresh_error, true_boundary
from ui.views.kit.classifier.verdicts import errors_of, predicted
from ui.views.kit.numbers import num, percent
from ui.views.methods.least_squares.report import masked
from ui.views.methods.logistic import panels as logistic_panels
from ui.views.methods.margin import panels as margin_panels
from ui.views.methods.margin.fit import conditions, support
from ui.views.methods.perceptron.fit import novikoff

CHECKS = {}


def check(function):
    CHECKS[function.__name__.replace("_", "-")] = function
    return function


def line_of(model):
    """The boundary between two classes, scaled to a unit normal."""
    rows = np.atleast_2d(model.coef)
    coef = rows[0] - rows[1] if len(rows) == 2 else rows[0]
    return coef / np.hypot(*coef[1:])


def degrees_between(one, other):
    return np.degrees(np.arctan2(abs(one[1] * other[2] - one[2] * other[1]), one[1:] @ other[1:]))


def lines_of(student):
    return [line_of(entry.trial.model) for entry in student.view.run.entries]


def dragged_scores(student, coef, objective):
    """The scores of lines that are dragged at and around the line `coef`."""
    foot, along = -coef[0] * coef[1:], np.array([-coef[2], coef[1]])
    scores = []
    for slip in [np.zeros((2, 2)), *np.random.RandomState(0).normal(0, 0.3, (30, 2, 2))]:
        student.drag("line", *(np.array([foot - 2 * along, foot + 2 * along]) + slip))
        scores.append(own_scores(student.view, objective)[0].yours)
    return scores


@check
def regions(student):
    assert not student.is_explained
    for label, centre in enumerate([(-2, -1), (2, -1), (0, 2)]):
        spots = np.random.RandomState(label).normal(centre, 0.5, (4, 2))
        student.send(type="add", label=label, spots=spots.tolist())
    scores = student.view.model.scores(np.linspace((-4, -3), (5, 2), 7))
    assert np.diff(scores, 2, axis=0) == approx(0, abs=1e-12)
    student.reads("3 classes", "0 of 12")
    return "Straight"


@check
def indicator_matrix(student):
    student.open_tab("Probe")
    for spot in (student.view.data.raw[0], (4, 3)):
        student.drag("probe", spot)
        (fitted,) = student.view.model.scores([spot])
        assert fitted.sum() == approx(1)
        student.reads(*(num(value, 3) for value in fitted), f"{'ABC'[fitted.argmax()]} wins")
    assert fitted.min() < 0
    return "Always 1"


@check
def course_example(student):
    normal = np.linalg.solve([[3, 2], [2, 3]], [-2, 8])
    student.reads(f"x₂ = −1 + {-normal[0] / normal[1]:.3f}·x₁")
    assert true_boundary(student.view) and student.view.values["truth"]
    slopes = []
    for _ in range(40):
        student.new_sample()
        line = line_of(student.view.model)
        slopes.append(-line[1] / line[2])
    assert np.mean(slopes) == approx(11 / 14, abs=0.01)
    student.reads(f"±{np.std(slopes):.2f}", num(slopes[-1], 3))
    return "Move a little"


@check
def masking(student):
    student.reveal()
    view = student.view
    assert masked(view) == [1]
    assert (predicted(view)[view.data.y == 1] == 1).mean() == approx(0.25, abs=0.05)
    assert view.model.scores(view.data.x)[:, 1] == approx(1 / 3, abs=0.2)
    assert (fit_lda(view.data.x, view.data.y).model.predict(view.data.x) == view.data.y).mean() > 0.95
    student.set("Quadratic features", True)
    assert errors_of(student.view) <= 5
    return "About a quarter"


@check
def bayes_theorem(student):
    assert np.bincount(student.view.data.y).tolist() == [150, 50]
    student.drag("probe", student.view.run.means.mean(axis=0))
    assert student.view.model.posterior(probe_of(student.view))[0] == approx([0.75, 0.25])
    student.reads("the posteriors are 0.75 and 0.25")
    return "75%"


@check
def priors(student):
    before = line_of(student.view.model)
    student.set("Prior of the first class", 0.9)
    shifted = line_of(student.view.model)
    assert shifted[1:] == approx(before[1:])
    # The normal points to A, so a larger intercept gives A more of the plane.
    assert shifted[0] > before[0] + 0.5
    student.set("Correlation", 0.8)
    assert degrees_between(shifted, line_of(student.view.model)) > 30
    student.reads("0.9 and 0.1")
    return "It shifts towards B"


@check
def parallel_lines(student):
    squares, lda = lines_of(student)
    assert squares == approx(lda)
    student.set("First class's share", 0.85)
    squares, lda = lines_of(student)
    assert squares[1:] == approx(lda[1:])
    assert abs(squares[0] - lda[0]) > 0.15
    return "Parallel lines"


@check
def qda(student):
    straight = errors_of(student.view)
    student.set("Model", "QDA")
    view = student.view
    tight = np.linalg.det(view.model.covariances).argmin()
    turns = np.linspace(0, 2 * np.pi, 60)
    around = view.run.means[tight] + 6 * np.column_stack([np.cos(turns), np.sin(turns)])
    assert view.model.predict(view.run.means)[tight] == tight
    assert (view.model.predict(around) != tight).all()
    assert errors_of(view) < straight
    return "Curve around the tight class"


@check
def likelihood(student):
    best = student.view.run.log_likelihoods[-1]
    on_the_fit, *others = dragged_scores(student, line_of(student.view.model), logistic_panels.objective)
    student.reveal()
    assert on_the_fit == approx(best)
    assert max(others) < best
    student.reads(f"scores {num(others[-1])}, and the fit {num(best)}")
    return "No"


@check
def newton(student):
    assert student.tab.reply["step"] == 0 and not student.view.run.steps[0].coef.any()
    student.open_tab("Progress")
    view = student.view
    digits = correct_digits(view.run)[1:-1][-4:]
    assert digits[1:] / digits[:-1] == approx(2, abs=0.2)
    sums = [view.run.steps[step].posterior(view.data.x)[:, 0].sum() for step in (0, -1)]
    assert sums == approx([100, 60])
    student.reads("ΣPᵢ = 60 meets Σyᵢ = 60")
    return "About doubles it"


@check
def overshooting(student):
    student.reveal()
    run = student.view.run
    assert run.outcome == "diverged" and run.log_likelihoods[-1] < 100 * run.log_likelihoods[0]
    assert not student.is_explained
    student.set("Step halving", True)
    run = student.view.run
    assert run.outcome == "converged" and run.halvings.any()
    assert np.diff(run.log_likelihoods).min() > -1e-12
    return "No, they can run away"


@check
def separation(student):
    assert student.view.outcome == "converged"
    student.set("Distance", 8)
    run = student.view.run
    assert run.outcome == "separable"
    assert np.diff(run.norms).min() > 0.1
    assert -1e-6 < run.log_likelihoods[-1] < 0
    student.reads("0 of 100")
    return "It runs away"


@check
def outliers(student):
    before = lines_of(student)
    student.set("Outliers' x₁", 10)
    student.set("Outliers' x₂", 10)
    assert (student.view.data.raw[:, 1] > 8).sum() == 5
    lda, logistic = map(degrees_between, before, lines_of(student), strict=True)
    assert lda > 25 and logistic < 2
    student.set("Outliers' x₁", -6)
    assert min(map(degrees_between, before, lines_of(student), strict=True)) > 25
    return "LDA’s"


@check
def resampling(student):
    assert not student.is_explained
    student.accept("Resample")
    entries = student.view.run.entries
    lda, logistic = (np.std([line_of(model)[2] for model in entry.trial.resampled]) for entry in entries)
    assert lda < 0.7 * logistic
    student.pick_data("Skewed classes")
    lda, logistic = (np.mean(entry.trial.errors) for entry in student.view.run.entries)
    assert lda > 1.5 * logistic
    student.reads(percent(lda), percent(logistic))
    return "LDA’s"


@check
def zero_one_loss(student):
    smooth = errors_of(student.view)
    student.set("Loss", "0-1")
    assert errors_of(student.view) > smooth
    for start in [(-1, 2), (0.3, 1), (1, -2)]:
        student.drag("weights", start)
        assert student.view.outcome == "stalled"
        assert student.view.model.coef.tolist() == [0, *start]
    student.reads(f"from {errors_of(student.view)} to {errors_of(student.view)}")
    return "Nothing moves"


@check
def one_at_a_time(student):
    assert student.view.outcome == "converged"
    student.set("One point at a time", True)
    view = student.view
    coefs, rows = view.run.coefs, view.run.rows
    signed = (1 - 2 * view.data.y[rows, None]) * np.column_stack([np.ones(len(rows)), view.data.x[rows]])
    assert len(rows) > 3 and ((coefs[:-1] * signed).sum(axis=1) <= 0).all()
    assert np.diff(coefs, axis=0) == approx(signed)
    assert coefs == approx(fit_perceptron(view.data.x, view.data.y, start=coefs[0]).coefs)
    return "Only the mistakes"


@check
def intercept(student):
    assert errors_of(student.view) == 0
    student.set("Shift", 4)
    view = student.view
    near, far = (np.array([0, *view.data.x[view.data.y == code].mean(axis=0)]) for code in (0, 1))
    assert degrees_between(near, far) < 15
    assert view.outcome == "not_separable" and errors_of(view) >= 10
    student.set("Extend x to (1, x)", True)
    student.reads("0 of 40")
    return "No"


@check
def many_separators(student):
    first = student.view
    student.set("Start", "0, 1, -3")
    second = student.view
    assert errors_of(first) == errors_of(second) == 0
    assert degrees_between(line_of(first.model), line_of(second.model)) > 10
    wrong = fit_least_squares(first.data.x, first.data.y).model.predict(first.data.x) != first.data.y
    assert len(wrong) == 20 and first.data.x[wrong].tolist() == [[0.5, 0]]
    return "No, on another separator"


@check
def narrow_gap(student):
    medians = []
    for gap in (2, 0.1):
        student, updates = Student("narrow-gap"), []
        student.set("Gap", gap)
        for _ in range(40):
            view = student.view
            updates.append(len(view.run.steps) - 1)
            assert view.outcome == "converged" and updates[-1] <= novikoff(view).bound
            student.new_sample()
        medians.append(np.median(updates))
    assert medians[1] > 10 * medians[0]
    student.reads(f"{medians[0]:g} updates at a gap of 2, and {medians[1]:g} at 0.1")
    return "Stop much later"


@check
def xor(student):
    student.reveal()
    view = student.view
    assert view.outcome == "cycle" and view.run.coefs[0] == approx(view.run.coefs[4])
    student.reads("Every 4 updates")
    assert fit_perceptron(view.data.x.prod(axis=1, keepdims=True), view.data.y).outcome == "converged"
    return "Go round in a cycle"


@check
def widest_band(student):
    view = student.view
    on_the_fit, *others = dragged_scores(student, line_of(view.model), margin_panels.objective)
    student.reveal()
    assert on_the_fit == approx(view.model.width)
    assert max(others) < view.model.width
    assert fresh_error(view, view.model) < 0.001
    student.reads(
        f"the perceptron on {percent(fresh_error(view, fit_perceptron(view.data.x, view.data.y).model))}"
    )
    samples = [simulate("gap", 20, seed, gap=1.0) for seed in range(40)]
    margin, perceptron = (
        np.array([fresh_error(view, fit(*sample).model) for sample in samples])
        for fit in (fit_max_margin, fit_perceptron)
    )
    assert (margin < perceptron).mean() > 0.5 and margin.mean() < perceptron.mean() / 2
    return "Exactly one"


@check
def support_points(student):
    view = student.view
    outside, held = conditions(view).margins.argmax(), support(view)[0]
    inwards = (2 * view.data.y[:, None] - 1) * line_of(view.model)[1:]
    student.move(outside, view.data.x[outside] - inwards[outside])
    assert student.view.points.edited and student.view.model.coef == approx(view.model.coef)
    student.move(held, view.data.x[held] + 0.7 * inwards[held])
    assert student.view.model.width < view.model.width - 0.2
    for code, name in enumerate("AB"):
        student.drag("probe", view.data.x[view.data.y == code].mean(axis=0))
        student.reads(f"to {name}.")
    return "It stays exactly as it is"


@check
def e_and_m(student):
    view = student.view
    assert student.tab.reply["step"] == 0 and view.points.columns[view.data.axis].lower().startswith(
        "waiting"
    )
    gamma = view.run.steps[0].responsibilities(view.data.x)
    between = (view.data.x[:, 0] > 60) & (view.data.x[:, 0] < 70)
    assert between.any() and gamma[between].min() > 0.3
    assert view.run.steps[1].means[:, 0] == approx(view.data.x[:, 0] @ gamma / gamma.sum(axis=0))
    assert np.diff(view.run.log_likelihoods).min() > -1e-9
    student.reads("to −1034", "54.6 and 80.1")
    return "Each gets a share"


@check
def local_optima(student):
    first = student.view.run
    for spot in (4.5, 5, 5.5):
        student.drag("mean2", (spot, 0))
        second = student.view.run
        assert first.outcome == second.outcome == "converged"
        assert second.log_likelihoods[-1] > first.log_likelihoods[-1] + 10
    student.set("Starting means", "0, 0")
    assert all(mixture.means[0] == approx(mixture.means[1]) for mixture in student.view.run.steps)
    return "No"


@check
def collapse(student):
    assert student.view.outcome == "converged" and student.view.run.model.covariances.min() > 30
    assert np.sort(student.view.data.x[:, 0])[-2:].tolist() == [94, 96]
    for spot in np.arange(95, 97.05, 0.1):
        student.drag("mean2", (spot, 0))
        run = student.view.run
        assert run.outcome == "collapsed" and run.model.covariances[1, 0, 0] < 0.1
    return "It shrinks to a spike"


def test_the_course_has_its_25_lessons_in_order():
    assert len(CHECKS) == 25
    assert [slug for slug in lessons() if slug in CHECKS] == list(CHECKS)


@pytest.mark.parametrize("slug", CHECKS)
def test_the_claim_and_the_answer_hold(slug):
    student = Student(slug)
    shown = CHECKS[slug](student)
    assert student.lesson.choices[student.lesson.answer] == shown
    assert student.is_explained and "$" not in student.explanation


@pytest.mark.parametrize("slug", lessons())
def test_a_learner_who_strays_is_still_answered(slug):
    student = Student(slug)
    assert student.explanation
    student.send(type="clear")
    assert not student.is_explained
    for label in (0, 1, 2, 0, 1):
        student.send(type="add", label=label, spots=[[label, 2 * label]])
        assert student.explanation
