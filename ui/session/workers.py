"""The threads that answer. Slow work has a pool of its own, so that it never holds up a click."""

import asyncio
import os
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from .line import Connection, Message


def _lower_priority() -> None:
    """Only Linux gives a thread a priority of its own."""
    if sys.platform == "linux":
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)


# More threads would share the same core, and each slow one needs memory for its arrays.
QUICK = ThreadPoolExecutor(2, "quick")
SLOW = ThreadPoolExecutor(2, "slow", initializer=_lower_priority)


async def answer(line: Connection, messages: Sequence[Message]) -> bytes:
    """Applies all the messages, and replies once."""

    def receive_and_reply_if_quick() -> bytes | None:
        line.receive(messages)
        return None if line.is_slow else line.reply()

    run = asyncio.get_running_loop().run_in_executor
    reply = await run(SLOW if line.is_slow else QUICK, receive_and_reply_if_quick)
    return reply or await run(SLOW, line.reply)
