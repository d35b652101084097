"""The stage's own sources, and the libraries that it borrows from the installed Streamlit."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import orjson

HERE = Path(__file__).parent
LOADER = "host/loader.js"


def installed(package: str) -> Path:
    """A package's folder, found without importing it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    return Path(spec.origin).parent


STREAMLIT_FILES = installed("streamlit") / "static" / "static"


def streamlit_file(pattern: str) -> Path:
    """Streamlit's bundled files have a hash in their names."""
    return next(STREAMLIT_FILES.glob(pattern))


@cache
def modules() -> dict[str, str]:
    paths = sorted((HERE / "js").rglob("*.js"))
    return {path.relative_to(HERE / "js").as_posix(): path.read_text(encoding="utf-8") for path in paths}


def stylesheet(*names: str) -> str:
    return "\n".join((HERE / "css" / f"{name}.css").read_text(encoding="utf-8") for name in names)


@cache
def bundle() -> bytes:
    """All modules and styles as one script, since each request would cost a round trip."""
    contents = {
        "sources": modules(),
        "css": stylesheet("common", "stage", "side", "controls", "present", "calm"),
        "plotly": f"../static/js/{streamlit_file('js/PlotlyChart.*.js').name}",
        "katex": f"../static/js/{streamlit_file('js/katex.*.js').name}",
    }
    return b"%b\nawait loadIntoApp(%b, import.meta.url);\n" % (
        modules()[LOADER].encode(),
        orjson.dumps(contents),
    )


@cache
def bundle_name() -> str:
    """It changes with the content, so that browsers may keep the file for good."""
    return f"stage.{hashlib.sha256(bundle()).hexdigest()[:12]}.js"
