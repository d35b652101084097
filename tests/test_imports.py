"""Imports go one way: pages → shell or server → session → stage → views → scene → engine."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
VIEW_PROTOCOL = (
    "ui.views.view.",
    *(f"ui.views.kit.{name}." for name in ("beats", "cards", "panels", "text", "traces")),
)
# What each folder may import of our own code and of Streamlit.
ALLOWED = {
    "ui/scene": ("engine", "ui.scene"),
    "ui/views": ("engine", "ui.scene", "ui.views"),
    "ui/views/kit": ("engine", "ui.scene", "ui.views.kit", "ui.views.view."),
    "ui/files": ("engine", "ui.scene", "ui.views", "ui.files"),
    "ui/stage": ("engine.run.", *VIEW_PROTOCOL, "ui.stage", "streamlit"),
    "ui/session": ("engine", "ui.scene", "ui.views", "ui.files", "ui.stage", "ui.session"),
    "ui/server": ("ui.session", "ui.stage", "ui.server", "streamlit"),
    "pages": ("ui.shell",),
}


def imports_of(path):
    package = path.relative_to(ROOT).parts
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = [*package[: -node.level], *filter(None, [node.module])]
            yield from (".".join([*module, alias.name]) for alias in node.names)


def imports_under(folder):
    return [(path.name, name) for path in (ROOT / folder).rglob("*.py") for name in imports_of(path)]


@pytest.mark.parametrize("folder", ALLOWED)
def test_a_layer_imports_nothing_above_it(folder):
    found = [each for each in imports_under(folder) if each[1].startswith(("engine", "ui.", "streamlit"))]
    assert found
    assert [each for each in found if not each[1].startswith(ALLOWED[folder])] == []


def test_no_imports_go_round_in_a_circle():
    """A package counts for its `__init__.py`. Imports for type checking count too."""
    paths = [path for folder in ("engine", "ui") for path in (ROOT / folder).rglob("*.py")]
    modules = {
        ".".join(p.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): p for p in paths
    }
    needs = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imports_of(path)}
        for module, path in modules.items()
    }
    order = list(TopologicalSorter(needs).static_order())  # a circle raises an error that names it
    assert order.index("ui.views.kit.text") < order.index("ui.views.view") < order.index("ui.views.catalogue")


def test_the_fits_need_numpy_and_scipy_alone():
    ours = {"engine", "numpy", "scipy", *sys.stdlib_module_names}
    used = {(file, name.partition(".")[0]) for file, name in imports_under("engine")}
    assert {each for each in used if each[1] not in ours} == {("contours.py", "contourpy")}
    program = "import sys, engine, engine.simulate; assert 'contourpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def test_a_first_answer_needs_neither_streamlit_nor_the_slow_libraries():
    program = (
        "import sys; from tests.session.tab import Tab; from ui.views.catalogue import PAGES;"
        "[Tab(page) for page in PAGES]; without = 'streamlit' not in sys.modules; import app;"
        "print(without, [name for name in ('pandas', 'pyarrow', 'scipy.optimize') if name in sys.modules])"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "True []"
