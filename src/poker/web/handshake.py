"""Answers the handshake at `/ws`: who may have a socket, and how many."""

import re
import socket
from collections import Counter
from contextlib import suppress
from functools import partial
from typing import Final

import msgspec
import trio
from wsproto.utilities import generate_accept_token

from poker.actors.connection import Connection, Dependencies
from poker.actors.runtime.actor import Actor
from poker.actors.runtime.supervisor import Stopped
from poker.engine.table.room import Person
from poker.engine.values import Refusal, UserId
from poker.protocol.messages import RESTARTING, SIGNED_OUT, TOO_SLOW
from poker.store.limits import Limit
from poker.web.origins import client_address, origin_allowed
from poker.web.probe import is_probe
from poker.web.reader import Reader
from poker.web.request_head import BadHead, Head, read_head
from poker.web.services import Services
from poker.web.sessions import Identity, Revoked
from poker.web.websocket import WebSocket

SOCKETS_PER_ACCOUNT: Final = 16
SOCKETS_PER_ADDRESS: Final = 200
HANDSHAKES: Final = Limit("handshake", 1200, 60, "Too many connections from this address.")
SEND_BUFFER_BYTES: Final = 64 * 1024  # or the kernel would hide a stalled reader for megabytes
QUIET_S: Final = 12.0  # no socket is silent for much over twice this; proxies allow 30 s or more
PINGS_AT_ONCE: Final = 100
PROBE_S: Final = 10.0

_JOIN: Final = re.compile(r"join\.([0-9A-Za-z]{1,32})")
_STATUS: Final = {
    "bad_handshake": "400 Bad Request",
    "bad_origin": "403 Forbidden",
    "banned": "403 Forbidden",
    "rate_limited": "429 Too Many Requests",
    "too_many_sockets": "429 Too Many Requests",
}


class _Admitted(msgspec.Struct, frozen=True, eq=False):
    accepted: socket.socket
    connection: Connection
    link: WebSocket
    user_id: UserId
    session_id: str
    address: str


class Handshakes:
    def __init__(self, services: Services, dependencies: Dependencies, reader: Reader) -> None:
        self._reader = reader
        self._services = services
        self._dependencies = dependencies
        self._by_account: dict[UserId, list[_Admitted]] = {}
        self._admitted: dict[Actor, _Admitted] = {}
        self._by_address: Counter[str] = Counter()

    async def admit(self, accepted: socket.socket, head: bytes, peer: str, listener: Actor) -> bool:
        """Shake hands, or refuse. If this is True, the caller is no longer to close the socket.

        The connection gets a task of its own, so that nothing of the handshake stays in memory.
        """
        try:
            request, early = _read_request(head)
            identity, address = await self._identify(request, peer)
            if identity:
                self._check_counts(identity.user_id, address)
        except Refusal as refusal:
            with suppress(OSError):
                accepted.send(_rejection(refusal))
            return False
        await trio.lowlevel.checkpoint_if_cancelled()  # a listener that is stopping adopts no child
        _tune(accepted)
        chosen = _subprotocol(request)
        accepted.send(_acceptance(request, chosen))
        if join := _JOIN.fullmatch(chosen):  # it saves the client a round trip
            early = _client_frame({"type": "table:join", "id": 0, "code": join[1]}) + early
        link = WebSocket(accepted, early, self._reader, self._dependencies.supervisor, listener)
        if identity is None:  # `poker doctor`, which only pings
            with trio.move_on_after(PROBE_S):
                await link.receive()
            return False
        self._by_address[address] += 1
        rename = None if identity.profile_complete else partial(self._named, identity)
        who = Person(identity.user_id, identity.name)
        connection = Connection(self._dependencies, link, who, address, rename, listener)
        admitted = _Admitted(accepted, connection, link, who.id, identity.session_id, address)
        self._admitted[connection] = admitted
        self._by_account.setdefault(who.id, []).append(admitted)
        self._dependencies.supervisor.start(connection, listener, notify=self)
        return True

    def post(self, stopped: Stopped) -> None:
        """From the supervisor. A place is freed at once, as its client may be on the way back."""
        admitted = self._admitted.pop(stopped.actor)
        self._by_account[admitted.user_id].remove(admitted)
        if not self._by_account[admitted.user_id]:
            del self._by_account[admitted.user_id]
        self._by_address[admitted.address] -= 1
        if not self._by_address[admitted.address]:
            del self._by_address[admitted.address]
        if admitted.link.close_code == TOO_SLOW:
            self._dependencies.runtime.counters.count_slow_client(stopped.actor.name)
        self._dependencies.supervisor.spawn(_close, admitted)

    async def ping_quiet_sockets(self) -> None:
        """For ever. A proxy drops a socket that is silent, and TCP's keep-alive does not count."""
        while True:
            await trio.sleep(QUIET_S)
            links = [admitted.link for admitted in self._admitted.values()]
            while links:
                for link in links[-PINGS_AT_ONCE:]:
                    link.ping_if_quiet()
                del links[-PINGS_AT_ONCE:]
                await trio.sleep(0.01)  # so that the tables wait for no more than a few answers

    def hang_up(self) -> None:
        """Tell every client that the server is restarting."""
        for admitted in self._admitted.values():
            admitted.link.close(RESTARTING, "restarting")

    async def _identify(self, request: Head, peer: str) -> tuple[Identity | None, str]:
        settings, header = self._services.settings, request.headers.get
        address = client_address(peer, header("x-forwarded-for"), settings.trusted_proxies)
        await self._services.limits.spend(HANDSHAKES, address)
        if not origin_allowed(header("origin"), header("host"), settings.allowed_origins):
            raise Refusal("bad_origin", "This socket was opened by another site's page.")
        if is_probe(token := _token(request), settings.jwt_secret):
            return None, address
        return await self._services.sessions.identify(token), address

    def _check_counts(self, user_id: UserId, address: str) -> None:
        if not self._dependencies.limited:
            return
        if len(self._by_account.get(user_id, ())) >= SOCKETS_PER_ACCOUNT:
            raise Refusal("too_many_sockets", f"An account may have {SOCKETS_PER_ACCOUNT} sockets.")
        if self._by_address[address] >= SOCKETS_PER_ADDRESS:
            raise Refusal("too_many_sockets", f"An address may have {SOCKETS_PER_ADDRESS} sockets.")

    async def _named(self, identity: Identity) -> Person:
        identity = await self._services.sessions.current(identity)
        if not identity.profile_complete:
            raise Refusal("profile_incomplete", "Choose a display name first.")
        return Person(identity.user_id, identity.name)

    def sign_out(self, revoked: Revoked) -> None:
        for admitted in self._by_account.get(revoked.user_id, ()):
            if revoked.session_id in (None, admitted.session_id):
                admitted.link.close(SIGNED_OUT, "signed out")

    def rename(self, who: Person) -> None:
        for admitted in self._by_account.get(who.id, ()):
            admitted.connection.renamed(who.name)


async def _close(admitted: _Admitted) -> None:
    with admitted.accepted:
        try:
            await admitted.link.finish()
        finally:
            trio.lowlevel.notify_closing(admitted.accepted)


def _read_request(data: bytes) -> tuple[Head, bytes]:
    with suppress(BadHead):
        request, early = read_head(data)
        if (
            request.says("connection", "upgrade")
            and request.says("upgrade", "websocket")
            and request.headers.get("sec-websocket-version") == "13"
            and {"host", "sec-websocket-key"} <= request.headers.keys()
        ):
            return request, early
    raise Refusal("bad_handshake", "/ws takes a WebSocket handshake, of version 13.")


def _token(request: Head) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    offered = request.items("sec-websocket-protocol")
    tokens = [name.removeprefix("bearer.") for name in offered if "." in name]
    return max(tokens, key=len, default="")


def _subprotocol(request: Head) -> str:
    """A browser hangs up unless one of its subprotocols is chosen. Ours offers "poker"."""
    offered = request.items("sec-websocket-protocol")
    return min(offered, key=lambda name: (not _JOIN.fullmatch(name), name != "poker"), default="")


def _client_frame(message: object) -> bytes:
    """Of a short message, with a mask of zeros."""
    text = msgspec.json.encode(message)
    return bytes((0x81, 0x80 | len(text), 0, 0, 0, 0)) + text


def _acceptance(request: Head, subprotocol: str) -> bytes:
    proof = generate_accept_token(request.headers["sec-websocket-key"].encode("latin-1"))
    lines = [
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade",
        f"Sec-WebSocket-Accept: {proof.decode()}",
    ]
    if subprotocol:
        lines.append(f"Sec-WebSocket-Protocol: {subprotocol}")
    return "\r\n".join([*lines, "\r\n"]).encode("latin-1")


def _rejection(refusal: Refusal) -> bytes:
    body = msgspec.json.encode({"error": {"code": refusal.code, "message": refusal.message}})
    versions = "Sec-WebSocket-Version: 13\r\n" if refusal.code == "bad_handshake" else ""
    return (
        f"HTTP/1.1 {_STATUS.get(refusal.code, '401 Unauthorized')}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
        f"{versions}Connection: close\r\n\r\n"
    ).encode() + body


def _tune(accepted: socket.socket) -> None:
    """The kernel finds a vanished phone in about a minute, so no socket needs a timer here."""
    accepted.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    accepted.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in (
        ("TCP_NODELAY", 1),
        ("TCP_KEEPIDLE", 30),
        ("TCP_KEEPINTVL", 10),
        ("TCP_KEEPCNT", 3),
        ("TCP_USER_TIMEOUT", 60_000),
    ):
        if hasattr(socket, name):  # not all are on every system
            accepted.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
