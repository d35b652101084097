"""The stage's own sources, and the libraries that it borrows from the installed Streamlit."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).parent


def installed(package: str) -> Path:
    """A package's folder, found without importing it."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    return Path(spec.origin).parent


def streamlit_file(pattern: str) -> Path:
    """Streamlit's bundled files have a hash in their names."""
    return next((installed("streamlit") / "static" / "static").glob(pattern))


@cache
def modules() -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted((HERE / "js").glob("*.js"))}


def stylesheet(*names: str) -> str:
    return "\n".join((HERE / "css" / f"{name}.css").read_text(encoding="utf-8") for name in names)
