"""The whole animation as one HTML file, with everything that it needs inside."""

import base64
import html
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import distribution
from typing import Any

from ..views.kit.traces import Trace
from ..views.view import View
from .assets import LOADER, installed, modules, streamlit_file, stylesheet
from .payload import Plain, encode, picture

FONT_FACE = re.compile(r"@font-face\{[^}]*\}")
FONT_FILE = re.compile(r"url\(\.\./(media/[^)]+)\)")
CREDITS = """This file holds plotly.js, and KaTeX with its fonts, both under the MIT licence below.
plotly.js keeps its own notices further down.
KaTeX: Copyright (c) 2013-2020 Khan Academy and other contributors.
The font Source Sans is by Adobe, under the SIL Open Font License 1.1 (https://openfontlicense.org)."""
HINT = "Space plays, and the arrow keys step. To drag or change anything, open the scene in Separatrix."
START = """
const read = (id) => JSON.parse(document.getElementById(id).textContent);
const sources = read("sources");
window.katex = (await importSources(sources, "katex.js")).default;
(await importSources(sources, "export/offline.js")).start(document.querySelector("main"), read("picture"));
"""


def write_animation(view: View[Any], title: str, kept: Sequence[Trace] = ()) -> bytes:
    # The file cannot ask for shapes to be cut anew, so it shows the whole picture whatever the zoom.
    whole = replace(view, viewport=None)
    drawn = picture(whole, film=True, every_panel=True, offline=True, kept=kept)
    drawn |= {"fit": "offline", "title": title, "step": 0}
    sources = modules() | {"katex.js": streamlit_file("js/katex.*.js").read_text(encoding="utf-8")}
    plotly = (installed("plotly") / "package_data" / "plotly.min.js").read_bytes()
    start = f'<script type="module">{modules()[LOADER]}{START}</script>\n</html>\n'
    scripts = [_data("picture", drawn), _data("sources", sources), b"<script>", plotly, b"</script>\n"]
    return b"".join([_page(html.escape(title)).encode(), *scripts, start.encode()])


def _page(title: str) -> str:
    licence = distribution("plotly").read_text("licenses/LICENSE.txt") or ""
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<!--
{CREDITS}

{licence}
-->
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Separatrix</title>
<link rel="icon" href="data:,">
<style>{_borrowed_styles()}{stylesheet("common", "stage", "side", "offline")}</style>
<header><h1>{title}</h1><p>{HINT}</p></header>
<main><noscript>This animation needs JavaScript. Open the file in a web browser.</noscript></main>
"""


def _data(name: str, value: Plain) -> bytes:
    """With no "<" in it, no name can end the element."""
    text = encode(value).replace(b"<", rb"\u003c")
    return b'<script type="application/json" id="%b">%b</script>\n' % (name.encode(), text)


@cache
def _borrowed_styles() -> str:
    """Streamlit's stylesheet is KaTeX's and some fonts, of which the stage uses one."""

    def if_used(face: re.Match[str]) -> str:
        return face[0] if re.search("KaTeX|SourceSansVF-Upright", face[0]) else ""

    def inlined(url: re.Match[str]) -> str:
        return f"url(data:font/woff2;base64,{base64.b64encode(streamlit_file(url[1]).read_bytes()).decode()})"

    styles = streamlit_file("css/index.*.css").read_text(encoding="utf-8")
    return FONT_FILE.sub(inlined, FONT_FACE.sub(if_used, styles))
