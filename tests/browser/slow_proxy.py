"""A TCP proxy on loopback that delays everything, and drops its connections when told to."""

import asyncio
import contextlib
import threading
import time


class SlowProxy:
    def __init__(self, port, delay):
        self.port, self.delay = port, delay
        self.refusing = False
        self.carried = 0
        # While this is cleared, the connections stay open and deliver nothing.
        self.flowing = threading.Event()
        self.flowing.set()
        self.writers, self.silent = set(), set()
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        starting = asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.server = asyncio.run_coroutine_threadsafe(starting, self.loop).result()
        self.url = f"http://localhost:{self.server.sockets[0].getsockname()[1]}"

    def drop(self):
        """Cuts every connection, with whatever is under way, and refuses new ones until `resume`."""
        self.refusing = True
        for writer in list(self.writers):
            self.loop.call_soon_threadsafe(writer.transport.abort)

    def go_silent(self):
        """The present connections stay open and never deliver again, as after a change of network."""
        self.silent |= self.writers

    def resume(self):
        self.refusing = False

    def close(self):
        self.drop()
        self.flowing.set()
        self.loop.call_soon_threadsafe(self.server.close)

    async def _connect(self, reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            if not self.refusing:
                far_reader, far_writer = await asyncio.open_connection("localhost", self.port)
                self.writers |= {writer, far_writer}
                await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))
                self.writers -= {writer, far_writer}

    async def _carry(self, reader, writer):
        under_way = asyncio.Queue()
        delivery = asyncio.create_task(self._deliver(under_way, writer))
        with contextlib.suppress(OSError):
            while chunk := await reader.read(1 << 20):
                self.carried += len(chunk)
                under_way.put_nowait((time.monotonic() + self.delay, chunk))
        under_way.put_nowait(None)
        await delivery

    async def _deliver(self, under_way, writer):
        while parcel := await under_way.get():
            await asyncio.sleep(parcel[0] - time.monotonic())
            if not self.flowing.is_set():
                await asyncio.to_thread(self.flowing.wait)
            if not writer.is_closing() and writer not in self.silent:
                writer.write(parcel[1])
        writer.close()
