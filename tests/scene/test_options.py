import pytest

from tests.scene.scenes import option, options_of, points_at
from ui.scene.options import Choice, Number, Numbers, Several, Switch
from ui.scene.points import SceneError
from ui.scene.scene import Scene
from ui.scene.sources import SOURCE_OPTIONS
from ui.views.catalogue import TABLES

SWITCH = Switch("s", "Switch", "", False)
CHOICE = Choice("c", "Choice", "", "a", {"a": "A", "b": "B"})
SEVERAL = Several("m", "Several", "", ("a",), {"a": "A", "b": "B"})
WHOLE = Number("w", "Whole", "", 1, 0, 10)
REAL = Number("r", "Real", "", 1.0, 0.0, 1e20)
VECTOR = Numbers("v", "Vector", "", (), 3)
POSITIVE = Numbers("p", "Positive", "", (), 2, low=1e-9)


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    ("kind", "given", "stored", "text"),
    [
        (SWITCH, "1", True, "1"),
        (SWITCH, False, False, "0"),
        (CHOICE, "b", "b", "b"),
        (SEVERAL, "b, a,b", ("a", "b"), "a,b"),
        (SEVERAL, [], (), ""),
        (WHOLE, "10.0", 10, "10"),
        (REAL, 1e17, 1e17, "1e17"),
        (REAL, 0.1 + 0.2, 0.30000000000000004, "0.30000000000000004"),
        (VECTOR, "(1; −2.5, 3e-9)", (1.0, -2.5, 3e-9), "1,-2.5,3e-09"),
        (VECTOR, "1," + " " * 117 + "25", (1.0, 25.0), "1,25"),
    ],
)
def test_a_value_is_cleaned_and_survives_its_text(kind, given, stored, text):
    assert repr(kind.clean(given)) == repr(stored)
    assert kind.text(stored) == text
    assert kind.clean(text) == stored


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        *[(SWITCH, value) for value in ("yes", 2, None)],
        *[(CHOICE, value) for value in ("A", ["a"], 0)],
        *[(SEVERAL, value) for value in ("a,z", 1, [["a"]])],
        *[(WHOLE, value) for value in (-1, 11, 1.5, True, "", "nan", "inf", 10**400)],
        *[(VECTOR, value) for value in ("1,2,3,4", "1,x", "1e51", [None], 5, "1," + " " * 999 + "2")],
        (POSITIVE, "1,0"),
        *[(kind, nested(2000)) for kind in (SWITCH, CHOICE, SEVERAL, WHOLE, VECTOR)],
    ],
    ids=lambda value: getattr(value, "key", type(value).__name__),
)
def test_a_bad_value_is_refused_by_name(kind, given):
    with pytest.raises(SceneError, match=f"^{kind.label} must be"):
        kind.clean(given)


@pytest.mark.parametrize(
    ("kind", "typed", "stored", "shown"),
    [
        (REAL, " 1,5 ", 1.5, "1.5"),
        (REAL, "1/3", 1 / 3, "0.3333333333333333"),
        (REAL, "1.234", 1.234, "1.234"),
        (WHOLE, "8/2", 4, "4"),
        (VECTOR, "1,5; 2,5", (1.5, 2.5), "1.5, 2.5"),
        (VECTOR, "1,5", (1.0, 5.0), "1, 5"),
        (VECTOR, "1 / 2, −3/4 1e-9", (0.5, -0.75, 1e-9), "0.5, -0.75, 1e-09"),
        (VECTOR, "(1, 200); (3)", (1.0, 200.0, 3.0), "1, 200, 3"),
        (VECTOR, " ", (), ""),
        (POSITIVE, "30%; 70 %", (0.3, 0.7), "0.3, 0.7"),
        (CHOICE, "b", "b", "b"),
    ],
)
def test_a_typed_value_is_read_and_shown_so_that_it_reads_back(kind, typed, stored, shown):
    assert repr(kind.from_typed(typed)) == repr(stored)
    assert (kind.as_typed(stored), kind.from_typed(shown)) == (shown, stored)


@pytest.mark.parametrize(
    ("kind", "typed", "message"),
    [
        (REAL, "1/0", "Real: “1/0” is not a number."),
        (REAL, "1,234", "Real: “1,234” reads two ways: type 1.234 or 1234."),
        (WHOLE, "1/2", "Whole must be a whole number from 0 to 10, not “1/2”."),
        (VECTOR, "1; 2 3", "Vector: “2 3” is not a number."),
        (VECTOR, "1e51", "Vector: “1e51” is beyond the limit of ±1e+50."),
        (VECTOR, "1,5 2,5", "Vector must be at most 3 numbers, not “1,5 2,5”."),
        (POSITIVE, "1; 0", "Positive must be positive numbers with commas between them, not “1; 0”."),
    ],
)
def test_a_bad_typed_value_names_the_label_and_the_cause(kind, typed, message):
    with pytest.raises(SceneError) as refusal:
        kind.from_typed(typed)
    assert str(refusal.value) == message


def test_a_link_takes_no_decimal_comma():
    assert VECTOR.clean("1,5;2") == (1, 5, 2)


def test_no_two_parameters_of_a_link_share_a_name():
    taken = {"data", "points", "private", "v", "step", "lesson", "present"}
    taken |= {each.key for table in SOURCE_OPTIONS.values() for each in table}
    for table in TABLES.values():
        keys = [each.key for each in table]
        assert len(set(keys) - taken) == len(keys)


def test_a_default_is_not_stored_and_none_brings_it_back():
    scene = Scene().with_options("p", {WHOLE: 5, SWITCH: False})
    assert options_of(scene) == {"p.w": 5}
    assert options_of(scene.with_options("p", {WHOLE: None})) == {}


def test_a_choice_that_the_data_does_not_offer_falls_back():
    plus = option("perceptron", "plus")
    scene = Scene().with_options("perceptron", {plus: list(plus.choices)[2]})
    two, three = (points_at([(code, 0, code) for code in range(k)]) for k in (2, 3))
    pair = [plus, option("perceptron", "minus")]
    assert scene.values("perceptron", pair, three)["plus"] == list(plus.choices)[2]
    assert scene.values("perceptron", pair, two) == Scene().values("perceptron", pair, two)


def test_other_data_drops_only_the_options_that_belong_to_the_data():
    changes = {option("perceptron", "rate"): 0.5, option("perceptron", "start"): "1,2,3"}
    scene = Scene().with_options("perceptron", changes).with_other_data(points_at([]))
    assert options_of(scene) == {"perceptron.rate": 0.5}
