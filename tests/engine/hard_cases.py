"""Loads the hard cases in `cases/` and compares results by the conventions of `expected.json`."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.run import Array

Case = dict[str, Any]
FOLDER = Path(__file__).parent / "cases"


def cases(method: str) -> list[Case]:
    """Every case of one method: indicator, lda, qda, logistic, perceptron, margin or em."""
    every = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))["cases"]
    chosen = [case for case in every if case["method"] == method]
    assert chosen, f"no hard case has the method {method!r}"
    return chosen


def load(case: Case) -> tuple[Array, Array | None]:
    """The points, and their class codes counted from 0 (None where the file has no labels)."""
    header, *rows = (FOLDER / case["file"]).read_text(encoding="utf-8").splitlines()
    table = np.loadtxt(rows, delimiter=",", ndmin=2)
    if header.endswith(",label"):
        return table[:, :-1], table[:, -1].astype(int) - 1
    return table, None


def assert_expected(case: Case, key: str, got: ArrayLike) -> None:
    """`got` matches the case's value for `key`: within its tolerance, or exactly if it has none."""
    want, have = np.asarray(case["expected"][key]), np.asarray(got)
    message = f"{case['id']}, {key}:\n got {have}\nwant {want}"
    assert have.shape == want.shape, message
    if tolerance := case["tol"].get(key):
        allowed = np.asarray(tolerance["atol"]) + tolerance["rtol"] * np.abs(want)
        assert (np.abs(have - want) <= allowed).all(), message
    else:
        assert (have == want).all(), message
