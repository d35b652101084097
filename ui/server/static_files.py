"""The stage's script, and Streamlit's own static files, compressed once for all visitors."""

import asyncio
import gzip
import mimetypes
from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ..stage.assets import STREAMLIT_FILES, bundle, bundle_name
from ..stage.component import ROUTE

# Fonts and pictures are compressed already.
COMPRESSIBLE = (".js", ".css", ".json", ".svg", ".wasm")
# Each of these files has a hash of its content in its name.
HEADERS = {"Cache-Control": "public, immutable, max-age=31536000", "Vary": "Accept-Encoding"}


class CompressedFiles:
    """Streamlit reserves `/static`, so this has to be middleware and cannot be a route."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        paths = [path for path in STREAMLIT_FILES.rglob("*") if path.suffix in COMPRESSIBLE]
        # By the last two parts of the address, whatever the host puts in front of them.
        self._readers: dict[str, Callable[[], bytes]] = {
            f"{ROUTE}/{bundle_name()}": bundle,
            **{f"{path.parent.name}/{path.name}": path.read_bytes for path in paths},
        }
        self._compressed: dict[str, asyncio.Task[bytes]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        name = "/".join(scope["path"].split("/")[-2:]) if scope.get("method") == "GET" else ""
        if name not in self._readers:
            await self.app(scope, receive, send)
            return
        if "gzip" in Headers(scope=scope).get("Accept-Encoding", ""):
            content, headers = await self._gzipped(name), HEADERS | {"Content-Encoding": "gzip"}
        else:
            content, headers = await asyncio.to_thread(self._readers[name]), HEADERS
        kind = "text/javascript" if name.endswith(".js") else mimetypes.guess_file_type(name)[0]
        await Response(content, headers=headers, media_type=kind)(scope, receive, send)

    async def _gzipped(self, name: str) -> bytes:
        if name not in self._compressed:
            compressing = asyncio.to_thread(lambda: gzip.compress(self._readers[name](), 6))
            self._compressed[name] = asyncio.create_task(compressing)
        return await asyncio.shield(self._compressed[name])
