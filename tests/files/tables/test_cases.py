"""The files in cases/ give their right values."""

import json
from pathlib import Path

import pytest

from ui.files.tables import TableError, read_points

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [name for name in EXPECTED if "or_refusal_naming" not in EXPECTED[name]])
def test_a_case_is_read(name):
    points, expected = read_points((CASES / name).read_bytes()), EXPECTED[name]
    labels = [points.classes[code] if points.classes else None for code in points.y]
    assert [[*x, label] for x, label in zip(points.x.tolist(), labels, strict=True)] == expected["points"]
    assert list(points.columns) == (expected["columns"] or ["x₁", "x₂"])


@pytest.mark.parametrize("name", [name for name in EXPECTED if "or_refusal_naming" in EXPECTED[name]])
def test_a_case_is_refused_by_name(name):
    with pytest.raises(TableError, match=EXPECTED[name]["or_refusal_naming"]):
        read_points((CASES / name).read_bytes())
