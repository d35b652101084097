import re
import sys
from importlib.metadata import packages_distributions

from tests.browser.driver import ROOT
from tests.test_imports import imports_under

# The offline export reads plotly.js out of this package, and never imports it.
READ_AS_FILES = {"plotly"}


def test_requirements_name_exactly_what_the_code_uses():
    listed = re.findall(r"^[\w-]+", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
    ours = {"engine", "pages", "ui"}
    imported = {name.partition(".")[0] for folder in ours for _, name in imports_under(folder)}
    used = imported - ours - sys.stdlib_module_names | READ_AS_FILES
    providers = packages_distributions()
    assert set(listed) == {providers[name][0].lower().replace("_", "-") for name in used}
