"""One port for everything: reads each request's head, keeps `/ws`, and gives the rest to HTTP.

A connection is kept for further requests, any of which may be the one for `/ws`.
"""

import errno
import logging
import os
import re
import resource
import socket
from collections import Counter
from contextlib import suppress
from typing import Final

import trio
from msgspec import Struct

from poker.actors.runtime.actor import Actor
from poker.actors.runtime.mailbox import Mailbox
from poker.actors.runtime.supervisor import Supervisor
from poker.engine.table.room import Person
from poker.settings import Settings
from poker.web.handshake import Handshakes
from poker.web.http import READ_BYTES, Http, receive
from poker.web.origins import client_address
from poker.web.request_head import END_OF_HEAD
from poker.web.sessions import Revoked
from poker.web.turns import Turns

log = logging.getLogger(__name__)

CAPACITY: Final = 1024
HEAD_TIMEOUT_S: Final = 10.0
MAX_HEAD_BYTES: Final = 16 * 1024
REQUESTS_PER_ADDRESS: Final = 500  # HTTP requests and unfinished handshakes, at one time
IDLE_S: Final = 130.0  # nginx keeps one for a minute and Caddy for two: let the proxy hang up
MAX_IDLE: Final = 1000  # connections between requests; one more closes the longest idle
MAX_BLANK_READS: Final = 3  # some clients send a blank line after a body, but none keeps on
SEND_BUFFER_BYTES: Final = 128 * 1024  # or replies that nobody reads would pin megabytes each
REQUESTS_PER_PASS: Final = 4  # of the event loop
SPARE_FILES: Final = 64  # for the journal, the database and a bot's first turn

_SOCKET_REQUEST: Final = re.compile(rb"GET /ws/?[ ?]")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = family == socket.AF_INET6 and socket.has_dualstack_ipv6()
    listening = socket.create_server((host, port), family=family, backlog=4096, dualstack_ipv6=both)
    listening.setblocking(False)
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit these
    listening.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    return listening


class ListenerStatus(Struct, frozen=True):
    problem: str | None  # why no connection can be accepted


class Listener(Actor):
    kind = "listener"
    has_children = True
    mailbox: Mailbox[Revoked | Person]  # a person is one who has changed their name

    def __init__(
        self,
        listening: socket.socket,
        settings: Settings,
        supervisor: Supervisor,
        handshakes: Handshakes,
        http: Http,
    ) -> None:
        self.name = "listener"
        self.mailbox = Mailbox(CAPACITY)
        self._problem: str | None = None
        self._listening = listening
        self._settings = settings
        self._supervisor = supervisor
        self._handshakes = handshakes
        self._http = http
        self._requests: Counter[str] = Counter()
        self._idle: dict[socket.socket, trio.CancelScope] = {}  # the longest idle first
        self._turns = Turns(REQUESTS_PER_PASS)

    @property
    def status(self) -> ListenerStatus:
        return ListenerStatus(self._problem)

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._accept)
            nursery.start_soon(self._handshakes.ping_quiet_sockets)
            while True:
                match await self.mailbox.receive():
                    case Revoked() as revoked:
                        self._handshakes.sign_out(revoked)
                    case renamed:
                        self._handshakes.rename(renamed)

    async def _accept(self) -> None:
        while True:
            await trio.lowlevel.wait_readable(self._listening)
            try:
                for _ in range(16):
                    _require_spare_files(self._listening)
                    accepted, (peer, *_rest) = self._listening.accept()
                    accepted.setblocking(False)
                    self._supervisor.spawn(self._serve, accepted, peer, parent=self)
                    self._problem = None
            except (BlockingIOError, ConnectionError):
                continue
            except OSError as error:  # usually the open-file limit
                if self._idle:
                    self._close_idle(keep=len(self._idle) // 2)
                    await trio.sleep(0.01)
                    continue
                if self._problem is None:
                    log.error("Cannot accept connections: %s", error.strerror)
                self._problem = error.strerror
                await trio.sleep(0.1)

    def stopped(self) -> None:
        self._listening.close()

    async def _serve(self, accepted: socket.socket, peer: str) -> None:
        admitted = False
        try:
            admitted = await self._route(accepted, peer)
        finally:
            if not admitted:
                trio.lowlevel.notify_closing(accepted)
                accepted.close()

    async def _route(self, accepted: socket.socket, peer: str) -> bool:
        """Serve requests until one asks for a socket. True if it is given one."""
        address = client_address(peer, None, ())
        # A proxy speaks for everyone, and has limits of its own.
        proxies = self._settings.trusted_proxies
        proxied = bool(proxies) and client_address(peer, "0.0.0.0", proxies) != address
        limited = self._settings.rate_limits and not proxied
        data: bytes | None = b""
        with suppress(OSError):  # the client has gone
            while data is not None:
                self._requests[address] += 1
                try:
                    if limited and self._requests[address] > REQUESTS_PER_ADDRESS:
                        _turn_away(accepted, "429 Too Many Requests")
                        return False
                    if not (head := await _read_head(accepted, data)):
                        return False
                    await self._turns.take()
                    if _SOCKET_REQUEST.match(head):
                        return await self._handshakes.admit(accepted, head, peer, self)
                    data = await self._http.serve(accepted, head, peer)
                finally:
                    self._requests[address] -= 1
                    if not self._requests[address]:
                        del self._requests[address]
                if data is not None:
                    data = data.lstrip(b"\r\n") or await self._next_request(accepted)
        return False

    async def _next_request(self, accepted: socket.socket) -> bytes | None:
        """Its first bytes, or None if the connection is to be closed."""
        self._close_idle(keep=MAX_IDLE - 1)
        try:
            with trio.move_on_after(IDLE_S) as self._idle[accepted]:
                for _ in range(MAX_BLANK_READS):
                    if not (data := await receive(accepted)):
                        break
                    if data := data.lstrip(b"\r\n"):
                        return data
            return None
        finally:
            self._idle.pop(accepted, None)

    def _close_idle(self, keep: int) -> None:
        while len(self._idle) > keep:
            self._idle.pop(next(iter(self._idle))).cancel()


def _require_spare_files(any_open: socket.socket) -> None:
    """A new descriptor takes the lowest free number, so sockets can be kept off the highest."""
    os.close(lowest := os.dup(any_open.fileno()))
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 < limit <= lowest + min(SPARE_FILES, limit // 4):
        raise OSError(errno.EMFILE, os.strerror(errno.EMFILE))


async def _read_head(accepted: socket.socket, head: bytes) -> bytes | None:
    """The request's head and whatever came with it, or None if there will be none."""
    if not head:
        with suppress(BlockingIOError):  # it has usually come by now
            head = accepted.recv(READ_BYTES)
    if END_OF_HEAD.search(head, 0, MAX_HEAD_BYTES):
        return head
    with trio.move_on_after(HEAD_TIMEOUT_S):
        while not END_OF_HEAD.search(head, 0, MAX_HEAD_BYTES):
            if head and not head[:1].isalpha():  # such as TLS, which would wait for the timeout
                _turn_away(accepted, "400 Bad Request")
                return None
            if len(head) >= MAX_HEAD_BYTES:
                _turn_away(accepted, "431 Request Header Fields Too Large")
                return None
            if not (data := await receive(accepted)):
                return None
            head += data
        return head
    if head:
        _turn_away(accepted, "408 Request Timeout")
    return None


def _turn_away(accepted: socket.socket, status: str) -> None:
    accepted.send(f"HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n".encode())
