"""What `st.App` is given."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, WebSocketRoute

from ..session.registry import VISITORS
from ..stage.component import ROUTE
from .sockets import serve_socket
from .static_files import CompressedFiles

EXPIRY_SECONDS = 60
# A click needs the interpreter many times, and waits this long for it each time that slow work has it.
SWITCH_SECONDS = 0.001
MIDDLEWARE = [Middleware(CompressedFiles)]


def routes() -> list[BaseRoute]:
    """Streamlit puts `server.baseUrlPath` in front of its own routes only."""
    parts = [st.get_option("server.baseUrlPath").strip("/"), ROUTE, "line"]
    return [WebSocketRoute("/" + "/".join(filter(None, parts)), serve_socket)]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    sys.setswitchinterval(SWITCH_SECONDS)
    expiring = asyncio.create_task(_expire_visitors())
    yield
    expiring.cancel()


async def _expire_visitors() -> None:
    while True:
        await asyncio.sleep(EXPIRY_SECONDS)
        VISITORS.expire()
