"""Exported points load again unchanged, and no input raises anything but a TableError."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ui.files.csv_out import write_csv
from ui.files.tables import Choice, Format, TableError, extract, read_points, read_table

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

NAMES = [
    *[
        "<b>x</b>",
        "$a_1$",
        "*x*",
        "=1+1",
        "'=1+1",
        "''=1",
        "'a",
        "</script>",
        '"; import os',
        "@a",
        "-a",
        "+",
    ],
    *["NA", "a,b", "a;b;c", "1;2", "2019", "1,5", "-1", "'7", "# n", "sep=;", "```", "cm", "id", "Größe 景"],
    *["Total", "x 1", "a|1", "mistake"],
]


@pytest.mark.parametrize("name", NAMES)
def test_names_come_back_unchanged(name: str) -> None:
    table = read_table(write_csv({name: [1.5, 2.0], "v": [3.0, 4.0], "class": ["k", name]}))
    data = extract(table, table.suggested)
    assert (data.columns, data.classes, data.x.tolist()) == ((name, "v"), ("k", name), [[1.5, 3], [2, 4]])
    table = read_table(write_csv({name: [1.234, 2.345]}))
    data = extract(table, table.suggested)
    assert (data.columns, data.x.tolist()) == ((name,), [[1.234], [2.345]])


def test_formulas_are_guarded_and_numbers_are_not() -> None:
    content = write_csv({"=a": ["=1+1", "+a", "-a", "@a", "\ta", "-1", "+1", -0.1]})
    assert content.decode().split("\r\n") == [
        "\ufeff'=a",
        "'=1+1",
        "'+a",
        "'-a",
        "'@a",
        "'\ta",
        "-1",
        "+1",
        "-0.1",
        "",
    ]


def test_a_long_table_is_written_whole_and_columns_must_be_equally_long() -> None:
    values = np.arange(12_001) / 8
    content = write_csv({"a": values, "b": values.tolist()})
    assert read_points(content).x.tolist() == [[value, value] for value in values]
    with pytest.raises(ValueError, match="shorter"):
        write_csv({"a": values, "b": values[:-1]})


@seeded
@given(st.lists(st.tuples(st.floats(-1e50, 1e50), st.floats(-1e50, 1e50)), min_size=1, max_size=8))
def test_floats_come_back_bit_for_bit(points: list[tuple[float, float]]) -> None:
    x = np.array(points)
    table = read_table(write_csv({"a": x[:, 0], "b": x[:, 1]}))
    assert extract(table, table.suggested).x.tobytes() == x.tobytes()


PIECES = [
    *",,;;\t|  \n\n\n\r\"'#.-−\0\xa0\ufeff\ud800",
    "1",
    "0",
    "2.5",
    "1,234",
    "1e999",
    "a",
    "class",
    "Total",
    "sep=",
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@settings(seeded, max_examples=500)
@given(texts | st.binary(max_size=40), st.sampled_from([None, 1, 0]), st.integers(0, 2))
def test_any_input_is_read_or_refused(content: bytes | str, header: int | None, label: int) -> None:
    with suppress(TableError):
        table = read_table(content, Format(header=header))
        assert {len(row) for row in table.preview(3).values()} == {len(table.names)}
        for choice in (table.suggested, Choice(0, None, label % len(table.names))):
            data = extract(table, choice)
            assert np.isfinite(data.x).all()
            assert len(data.x) + data.skipped <= len(table.preview(99))
