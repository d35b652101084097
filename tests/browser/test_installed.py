"""The wheel: what it holds, and what works once it is installed outside the checkout."""

import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.driver import METHOD_PAGES, ROOT, Server
from tests.deploy.transfers import download
from tests.deploy.wheel import build_wheel, install, run
from ui.files.lessons import lessons
from ui.shell.navigation import TITLES

FOLDERS = ["engine", "lessons", "pages", "ui"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("build"))


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("environment"))


def test_the_wheel_holds_the_app_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file()]
    wanted = [path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts]
    wanted += ["app.py", "launch.py", "py.typed", ".streamlit/config.toml"]
    assert held == {f"separatrix/{name}" for name in wanted}


def test_the_engine_works_without_streamlit_or_plotly(programs, tmp_path):
    program = (
        "import sys; from separatrix.engine import fit_lda;"
        "print(fit_lda([[0.0], [1.0], [4.0], [5.0]], [0, 0, 1, 1]).model.predict([[2.4], [2.6]]),"
        "sorted({'streamlit', 'plotly', 'engine'} & set(sys.modules)))"
    )
    assert run(programs / "python", "-c", program, cwd=tmp_path) == "[0 1] []\n"


def test_a_type_checker_sees_the_engines_types(programs, tmp_path):
    program = "from separatrix.engine import fit_lda; reveal_type(fit_lda([[0.0]], [0]).outcome)"
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", programs / "python"]
    assert '"separatrix.engine.run.Outcome"' in run(*mypy, "-c", program, cwd=tmp_path)


def test_the_command_serves_the_whole_app_from_any_folder(programs, new_tab, tmp_path):
    # A user's own engine.py must not be taken for the app's.
    (tmp_path / "engine.py").write_text("raise SystemExit")
    with Server(command=[programs / "separatrix"], cwd=tmp_path) as server:
        tab = new_tab(server.url).open("discriminant?data=iris").shows(points=150)
        expect(tab.page.get_by_test_id("stApp")).to_have_css("color", "rgb(27, 36, 48)")
        expect(tab.page.get_by_test_id("stSidebarLogo")).not_to_have_js_property("naturalWidth", 0)
        tab.page.get_by_text("The mathematics").click()
        expect(tab.page.get_by_test_id("stExpander").locator(".katex").first).to_be_visible()
        tab.press("Export")
        script = download(tab, "Python script")
        assert "converged" in run(programs / "python", script, cwd=script.parent)
        assert b"Plotly" in download(tab, "Web page").read_bytes()
        tab.page.keyboard.press("Escape")
        for page in METHOD_PAGES:
            tab.go_to(TITLES[page])
            tab.shows(page=page)
        tab.go_to("Lessons")
        expect(tab.page.locator(".st-key-groups a")).to_have_count(len(lessons()))
        assert "Traceback" not in server.log
