"""Serves one HTTP request on a socket whose head the listener has already read.

Hypercorn has no public way to take a stream, so this uses its private `TCPServer`. The version
is pinned, and tests/web/test_listener.py shows when an upgrade breaks it.
"""

import logging
import socket
from contextlib import suppress
from typing import Any, Final, cast

import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from quart_trio import QuartTrio

SEND_TIMEOUT_S: Final = 30.0


class Http:
    def __init__(self, app: QuartTrio) -> None:
        self._app = ASGIWrapper(cast(Any, app))
        self._context = WorkerContext(None)
        self._config = Config()
        self._config.include_server_header = False
        self._config.errorlog = logging.getLogger("poker.http")
        self._open: set[socket.socket] = set()

    async def serve(self, accepted: socket.socket, head: bytes) -> None:
        # Trio closes the socket that it wraps, and the listener closes its own.
        stream = _Replay(trio.socket.from_stdlib_socket(accepted.dup()), head)
        self._open.add(accepted)
        server = TCPServer(self._app, self._config, self._context, {}, cast(Any, stream))
        try:
            await server
        finally:
            vars(server).pop("protocol", None)  # a cycle, which would wait for the collector
            self._open.discard(accepted)
            stream.socket.close()

    def hang_up(self) -> None:
        """Hypercorn shields its sends from cancellation, so only this ends a stuck one."""
        for accepted in self._open:
            with suppress(OSError):
                accepted.shutdown(socket.SHUT_RDWR)


class _Replay:
    """A stream that gives the head again before anything new."""

    def __init__(self, wrapped: trio.socket.SocketType, head: bytes) -> None:
        self.socket = wrapped
        self._stream = trio.SocketStream(wrapped)
        self._head = head

    async def receive_some(self, max_bytes: int) -> bytes:
        head, self._head = self._head, b""
        return head or await self._stream.receive_some(max_bytes)

    async def send_all(self, data: bytes) -> None:
        with trio.move_on_after(SEND_TIMEOUT_S):
            return await self._stream.send_all(data)
        self.socket.close()
        raise trio.BrokenResourceError("The client has stopped reading.")

    async def send_eof(self) -> None:
        await self._stream.send_eof()

    async def aclose(self) -> None:
        await self._stream.aclose()
