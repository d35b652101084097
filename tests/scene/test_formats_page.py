"""Runs the examples in docs/formats.md."""

import re
from pathlib import Path

import pytest

from tests.scene.scenes import opened
from ui.files.points_csv import write_points
from ui.files.tables import UnclearFormat, extract, read_table
from ui.scene.link import parse_query
from ui.scene.scene_file import read_scene
from ui.scene.sources import OWN, SOURCE_OPTIONS
from ui.scene.typed import listed
from ui.views.catalogue import TABLES

PAGE = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def data_of(text):
    table = read_table(text.encode())
    return extract(table, table.suggested)


def test_the_tables():
    untidy, ambiguous, exported = examples("csv")
    data = data_of(untidy)
    assert listed(data.points()) == [(1.5, 20, 0), (2.25, 31, 1), (3, 1040.5, 0)]
    assert (data.classes, list(data.reasons)) == (("NA", "Adélie"), [5])
    with pytest.raises(UnclearFormat):
        data_of(ambiguous)
    points = data_of(exported).points()
    assert points.classes == ("=ripe", "green")
    written = write_points(points, {"predicted": ["green", "=ripe"]})
    assert written.decode("utf-8-sig").splitlines() == exported.splitlines()


@pytest.mark.parametrize("link", examples("url")[0].split())
def test_every_parameter_of_a_link_counts(link):
    page, query = link.removeprefix("/").split("?")
    known = {
        "data",
        "step",
        *opened(query, page).points.source.settings,
        *(each.key for each in TABLES[page]),
    }
    assert parse_query(query).keys() <= known


def test_the_table_of_sources_is_complete():
    for slug, options in SOURCE_OPTIONS.items():
        keys = ", ".join(f"`{each.key}`" for each in options) or "None"
        assert slug == OWN or f"| `{slug}` | {keys} |" in PAGE


def test_the_unpacking_script(capsys):
    (script,), names = examples("python"), {}
    exec(script, names)
    printed = capsys.readouterr().out
    assert script.endswith(f"# {printed}")
    assert printed == f"{opened('points=' + names['points']).points.x[:, 0].tolist()}\n"


def test_the_scene_file():
    saved = read_scene(examples("json")[0].encode(), TABLES)
    assert (saved.page, saved.step, saved.scene.points.classes) == ("perceptron", 2, ("ripe", "green"))
