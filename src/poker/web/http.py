"""Answers one HTTP request, on a socket whose head the listener has already read.

The app is called in the connection's own task. An ASGI server would put three more tasks and two
nurseries in between, which cost several times as much as most routes do.
"""

import logging
import socket
import time
from contextlib import nullcontext, suppress
from email.utils import formatdate
from functools import lru_cache
from http import HTTPStatus
from typing import Any, Final, cast
from urllib.parse import unquote, urlsplit

import h11
import msgspec
import trio
from quart import Request, Response
from quart.wrappers.response import DataBody
from quart_trio import QuartTrio
from werkzeug.datastructures import Headers

from poker.web.hangups import abandonable
from poker.web.request_head import BadHead, Head, read_head

log = logging.getLogger(__name__)

SEND_TIMEOUT_S: Final = 30.0  # with no byte taken
LINGER_S: Final = 1.0
READ_BYTES: Final = 16 * 1024

_STATUS_LINES: Final = {each.value: f"HTTP/1.1 {each.value} {each.phrase}" for each in HTTPStatus}


class Http:
    def __init__(self, app: QuartTrio) -> None:
        self._app = app

    async def serve(self, accepted: socket.socket, head: bytes, peer: str) -> bytes | None:
        """Returns what has come of the next request, or None if there is to be no other.

        Raises `OSError` if the client has gone. A route that may write runs to its end even then.
        """
        try:
            parsed, rest = read_head(head)
            request = self._request(parsed, peer)
            following = await _read_body(accepted, parsed, rest, request)
            last = following is None or parsed.is_last
            with abandonable(accepted) if request.method in ("GET", "HEAD") else nullcontext():
                response = await self._app.handle_request(request)
            await self._reply(accepted, parsed, cast(Response, response), last)
        except BadHead as bad:
            body = msgspec.json.encode({"error": {"code": "bad_request", "message": str(bad)}})
            headers = Headers({"Content-Type": "application/json", "Content-Length": len(body)})
            await _send(accepted, _reply_head(400, headers, last=True) + body)
            following, last = None, True
        if following is None:
            await _linger(accepted)
        return None if last else following

    def _request(self, head: Head, peer: str) -> Request:
        path, _, query = head.target.partition("?")
        if not path.startswith("/"):
            try:
                path = urlsplit(path).path or "/"
            except ValueError:
                raise BadHead("That is not an address.") from None
        return self._app.request_class(
            head.method.upper(),
            "http",
            unquote(path),
            query.encode(),
            Headers(list(({"host": ""} | head.headers | {"remote-addr": peer}).items())),
            "",
            head.version,
            cast(Any, {"type": "http", "client": (peer, 0)}),
            max_content_length=self._app.config["MAX_CONTENT_LENGTH"],
            body_timeout=self._app.config["BODY_TIMEOUT"],
            send_push_promise=_no_push,
        )

    async def _reply(
        self, accepted: socket.socket, head: Head, response: Response, last: bool
    ) -> None:
        status, headers, body = response.status_code, response.headers, response.response
        if head.method.upper() == "HEAD" or status in (204, 304):
            return await _send(accepted, _reply_head(status, headers, last))
        if not isinstance(response, Response) or isinstance(body, DataBody):
            data = body.data if isinstance(body, DataBody) else b"".join(cast(Any, body))
            headers["Content-Length"] = str(len(data))
            return await _send(accepted, _reply_head(status, headers, last) + data)
        if chunked := head.version == "1.1":
            headers["Transfer-Encoding"] = "chunked"
        del headers["Content-Length"]
        await _send(accepted, _reply_head(status, headers, last))
        usual_s = self._app.config["RESPONSE_TIMEOUT"]
        patience_s = usual_s if response.timeout is Ellipsis else response.timeout
        try:
            with trio.fail_after(patience_s or float("inf")):
                async with body as pieces:
                    async for piece in pieces:
                        if data := piece.encode() if isinstance(piece, str) else piece:
                            framed = b"%x\r\n%b\r\n" % (len(data), data) if chunked else data
                            await _send(accepted, framed)
        except OSError:
            raise
        except Exception as error:  # with no last chunk, the client knows that it lacks the rest
            log.error("A download was cut short", exc_info=error)
            raise ConnectionAbortedError from None
        if chunked:
            await _send(accepted, b"0\r\n\r\n")


async def receive(accepted: socket.socket) -> bytes:
    """Whatever comes next, or nothing once the client has finished."""
    while True:
        await trio.lowlevel.wait_readable(accepted)
        with suppress(BlockingIOError):
            return accepted.recv(READ_BYTES)


async def _read_body(
    accepted: socket.socket, head: Head, data: bytes, request: Request
) -> bytes | None:
    """Returns what follows the body. None if it is too long or too slow, which the route says."""
    length, most = head.body_bytes, request.max_content_length or READ_BYTES
    if length is not None and length > most:
        return None
    if length is None or len(data) < length:
        if head.version == "1.1" and head.says("expect", "100-continue"):
            await _send(accepted, b"HTTP/1.1 100 Continue\r\n\r\n")
        with trio.move_on_after(request.body_timeout or float("inf")) as waiting:
            if length is None:
                await _read_chunks(accepted, data, request, most)
                return None
            while len(data) < length:
                data += await _more_of_the_body(accepted)
        if waiting.cancelled_caught or length is None:
            request.body_timeout = 0
            return None
    request.body.set_result(data[:length])
    return data[length:]


async def _read_chunks(accepted: socket.socket, data: bytes, request: Request, most: int) -> None:
    """Hardly any client sends these, so h11 reads them, and the request is the last."""
    parser, length = h11.Connection(h11.SERVER), 0
    parser.receive_data(b"POST / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n" + data)
    try:
        while length <= most and not isinstance(event := parser.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                parser.receive_data(await _more_of_the_body(accepted))
            elif isinstance(event, h11.Data):
                request.body.append(event.data)
                length += len(event.data)
                await trio.lowlevel.checkpoint()  # one read may hold thousands of chunks
    except h11.RemoteProtocolError:
        raise BadHead("The body's chunks are malformed.") from None
    request.body.set_complete()


async def _more_of_the_body(accepted: socket.socket) -> bytes:
    if data := await receive(accepted):
        return data
    raise BadHead("The body ended early.")


def _reply_head(status: int, headers: Headers, last: bool) -> bytes:
    lines = [_STATUS_LINES[status], _date(int(time.time())), *map(": ".join, headers)]
    lines.append("Connection: close\r\n\r\n" if last else "\r\n")
    return "\r\n".join(lines).encode()


@lru_cache(maxsize=1)
def _date(now_s: int) -> str:
    return f"Date: {formatdate(now_s, usegmt=True)}"


async def _send(accepted: socket.socket, data: bytes) -> None:
    unsent = memoryview(data)
    while True:
        with suppress(BlockingIOError):
            unsent = unsent[accepted.send(unsent) :]
        if not unsent:
            return
        with trio.move_on_after(SEND_TIMEOUT_S) as waiting:
            await trio.lowlevel.wait_writable(accepted)
        if waiting.cancelled_caught:
            raise TimeoutError("The client has stopped reading.")


async def _linger(accepted: socket.socket) -> None:
    """Close with unread input, and the kernel's reset may overtake the reply."""
    accepted.shutdown(socket.SHUT_WR)
    with trio.move_on_after(LINGER_S):
        while await receive(accepted):
            pass


async def _no_push(path: str, headers: Headers) -> None:
    """Only HTTP/2 could."""
