"""A relay on loopback between the browser and the test's own server, to stand for a slow or broken network."""

import asyncio
import time
from contextlib import suppress
from threading import Thread


class Relay:
    """`delay` is in seconds, each way."""

    def __init__(self, port):
        self.delay, self.was_cut = 0.0, False
        self._port, self._is_cut, self._writers = port, False, set()
        self._loop = asyncio.new_event_loop()

    def __enter__(self):
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._listener = self._run(asyncio.start_server(self._join, "127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    def __exit__(self, *_):
        self.cut()
        self._loop.call_soon_threadsafe(self._listener.close)
        self._run(self._finished())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def cut(self):
        """Breaks every connection, and takes no new one until it is mended."""
        self._is_cut = self.was_cut = True
        self._run(self._drop_all())

    def mend(self):
        self._is_cut, self.delay = False, 0.0

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(30)

    async def _drop_all(self):
        for writer in list(self._writers):
            writer.transport.abort()

    async def _finished(self):
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    async def _join(self, from_browser, to_browser):
        writers = {to_browser}
        with suppress(OSError):
            if not self._is_cut:
                from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
                writers.add(to_server)
                self._writers |= writers
                await asyncio.gather(self._pass(from_browser, to_server), self._pass(from_server, to_browser))
        self._writers -= writers
        for writer in writers:
            writer.close()

    async def _pass(self, reader, writer):
        waiting = asyncio.Queue()

        async def deliver():
            while (sent := await waiting.get()) is not None:
                due, data = sent
                await asyncio.sleep(due - time.monotonic())
                if not writer.is_closing():
                    writer.write(data)
            writer.close()

        delivering = asyncio.create_task(deliver())
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                waiting.put_nowait((time.monotonic() + self.delay, data))
        waiting.put_nowait(None)
        await delivering
