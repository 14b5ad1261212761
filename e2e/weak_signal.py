"""A proxy that loses and delays replies, and a server on which each lost one could cost a seat."""

import random
import re
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress

import trio

from tests.kit.process import ServerProcess

_NO_LENIENCE = (
    "from poker.cli import main; from poker.web import sessions; "
    "sessions.GRACE_S = sessions.KEEP_S = 0; main()"
)


def unforgiving_server(folder, **settings):
    """Every refresh replaces the cookie, and the old one has no grace: as if hours lay between."""
    return ServerProcess(folder, (sys.executable, "-c", _NO_LENIENCE), **settings)


class WeakSignal:
    """Stands before a server, at `url`. Every request arrives; it is replies that suffer.

    Of the replies to pages, files, API calls and handshakes, `share` are lost, and as many are
    late. On an open socket that share of the messages are late, and `cut` ends it.
    """

    def __init__(self, server, share=0.0, seed=0):
        self.share = share
        self.asked, self.lost = [], []  # paths
        self.late = self.cuts = 0
        self._port = server.port
        self._dice = random.Random(seed)
        self._doomed = []
        self._sockets = set()

    def __enter__(self):
        started = Future()

        async def listen():
            async with trio.open_nursery() as self._nursery:
                listeners = await trio.open_tcp_listeners(0, host="127.0.0.1")
                self._nursery.start_soon(trio.serve_listeners, self._relay, listeners)
                self.url = f"http://127.0.0.1:{listeners[0].socket.getsockname()[1]}"
                started.set_result(trio.lowlevel.current_trio_token())

        self._thread = threading.Thread(target=trio.run, args=[listen], daemon=True)
        self._thread.start()
        self._token = started.result()
        return self

    def __exit__(self, *_):
        self._token.run_sync_soon(self._nursery.cancel_scope.cancel)
        self._thread.join()

    def lose(self, pattern, *, silently=False):
        """The next reply to a path that matches. `silently` leaves the browser waiting for it."""
        self._doomed.append((pattern, silently))

    def cut(self):
        def cut_all():
            self.cuts += len(self._sockets)
            for scope in self._sockets:
                scope.cancel()

        trio.from_thread.run_sync(cut_all, trio_token=self._token)

    async def _relay(self, browser):
        with suppress(OSError, trio.BrokenResourceError):
            if head := await browser.receive_some():
                # One request to a connection, or the browser would quietly repeat a lost one.
                head = head.replace(b"Connection: keep-alive", b"Connection: close", 1)
                async with await trio.open_tcp_stream("127.0.0.1", self._port) as server:
                    await server.send_all(head)
                    await self._exchange(browser, server, head.split()[1].decode())

    async def _exchange(self, browser, server, path):
        self.asked.append(path)
        async with trio.open_nursery() as both_ways:
            scope = both_ways.cancel_scope

            async def run(direction, *arguments):
                with suppress(trio.BrokenResourceError):
                    await direction(*arguments)
                scope.cancel()

            both_ways.start_soon(run, self._upwards, browser, server)
            both_ways.start_soon(run, self._downwards, browser, server, path, scope)
        self._sockets.discard(scope)

    async def _upwards(self, browser, server):
        async for data in browser:
            await server.send_all(data)

    async def _downwards(self, browser, server, path, scope):
        reply = await server.receive_some()
        doom = next((each for each in self._doomed if re.search(each[0], path)), None)
        if doom or self._dice.random() < self.share:
            self.lost.append(path)
            if doom:
                self._doomed.remove(doom)
                await trio.sleep(3600 * doom[1])
            return
        await self._dawdle()
        await browser.send_all(reply)
        if path == "/ws":
            self._sockets.add(scope)
        async for data in server:
            if path == "/ws":
                await self._dawdle()
            await browser.send_all(data)

    async def _dawdle(self):
        if self._dice.random() < self.share:
            self.late += 1
            await trio.sleep(self._dice.uniform(0.1, 1))
