"""Imports go one way: pages → shell → stage → views → scene → engine."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
VIEW_PROTOCOL = (
    "ui.views.view.",
    *(f"ui.views.kit.{name}." for name in ("cards", "panels", "text", "traces")),
)
# What each folder may import of our own code and of Streamlit.
ALLOWED = {
    "ui/scene": ("engine", "ui.scene"),
    "ui/views": ("engine", "ui.scene", "ui.views"),
    "ui/files": ("engine", "ui.scene", "ui.views", "ui.files"),
    "ui/stage": ("engine.run.", *VIEW_PROTOCOL, "ui.stage", "streamlit"),
    "pages": ("ui.shell",),
}


def imports_under(folder):
    for path in (ROOT / folder).rglob("*.py"):
        package = path.relative_to(ROOT).parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = [*package[: -node.level], *filter(None, [node.module])]
                yield from ((path.name, ".".join([*module, alias.name])) for alias in node.names)


@pytest.mark.parametrize("folder", ALLOWED)
def test_a_layer_imports_nothing_above_it(folder):
    found = [each for each in imports_under(folder) if each[1].startswith(("engine", "ui.", "streamlit"))]
    assert found
    assert [each for each in found if not each[1].startswith(ALLOWED[folder])] == []


def test_the_fits_need_numpy_and_scipy_alone():
    ours = {"engine", "numpy", "scipy", *sys.stdlib_module_names}
    used = {(file, name.partition(".")[0]) for file, name in imports_under("engine")}
    assert {each for each in used if each[1] not in ours} == {("contours.py", "contourpy")}
    program = "import sys, engine, engine.simulate; assert 'contourpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def test_slow_libraries_stay_off_the_first_paint():
    program = (
        "import sys; from ui.shell.frame import PAGES, Visitor, reply_to;"
        "[reply_to(Visitor(), page) for page in PAGES];"
        "print([name for name in ('pandas', 'pyarrow', 'scipy.optimize') if name in sys.modules])"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "[]"
