"""The manual's examples run, and its links lead somewhere."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.session.tab import Tab

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TRY_THE_NEW_METHOD = """
from tests.app.harness import open_page
from tests.views.scenes import assert_sound, sent, view_of
from ui.files.script import write_script
from ui.scene.sources import load

assert not open_page("nearest_mean").exception
view = view_of("nearest_mean", load("clusters", n=51), quadratic=True)
assert_sound(sent(view))
print(view.verdict().text, view.tables(), view.step_table(), view.point_columns(), view.facts())
exec(write_script(view, ""))
print(sent(view_of("compare", methods="lda,nearest_mean"))["frames"][-1]["card"])
print([caption.value for caption in open_page("start").caption])
"""


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def python_blocks(name):
    return re.findall(r"```python\n(.*?)```", text_of(name), re.DOTALL)


@pytest.mark.parametrize("block", python_blocks("docs/engine.md"), ids=lambda block: block.split()[3])
def test_an_engine_example_prints_what_it_says(block, capsys):
    exec(block, {})
    printed = capsys.readouterr().out
    claims = re.findall(r"^print\(.*\)  # ([^,\n]*)", block, re.MULTILINE)
    assert claims
    assert [claim for claim in claims if claim not in printed] == []


def test_adding_a_method_takes_three_files_and_a_row(tmp_path):
    for name in ("engine", "ui", "pages", "lessons", "tests/app", "tests/session", "tests/views"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "app.py", tmp_path)
    blocks = python_blocks("docs/architecture.md")
    assert len(blocks) == 3
    assert sum(bool(line) for block in blocks for line in block.splitlines()) <= 40
    for block in blocks:
        path = tmp_path / block.split()[1]
        path.parent.mkdir(exist_ok=True)
        path.write_text(block, encoding="utf-8")
    row = "from .methods import nearest_mean\nMETHODS = (nearest_mean.METHOD,"
    table = text_of("ui/views/catalogue.py").replace("METHODS = (", row)
    (tmp_path / "ui/views/catalogue.py").write_text(table, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-c", TRY_THE_NEW_METHOD], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for expected in ("of 51 points wrong", "outcome: converged", "'Nearest mean'", "closest class mean"):
        assert expected in done.stdout


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("link", re.findall(r"`/(\w+\?\S+)`", text_of("docs/using.md")))
def test_an_example_link_opens(link):
    page, _, query = link.partition("?")
    assert not Tab(page, query).reply["notice"]
