"""Reads the head of an HTTP/1 request, with no I/O.

It takes a fraction of h11's time, and tests/web/test_request_head.py holds it to accept nothing
that h11 reads otherwise. A connection carries many requests, perhaps of many people through one
proxy, so whatever leaves a doubt about where a request ends is refused.
"""

import re
from typing import Final

from msgspec import Struct

END_OF_HEAD: Final = re.compile(rb"\n\r?\n")

_TOKEN: Final = r"[-!#$%&'*+.^_`|~0-9A-Za-z]++"
_LINE: Final = r"[^\0\n\r\v\f]*+\r?\n"
_HEADER: Final = rf"{_TOKEN}:{_LINE}(?:[ \t]{_LINE})*+"
_FOLD: Final = re.compile(r"\r?\n[ \t]+")
_HEAD: Final = re.compile(rf"({_TOKEN}) ([!-~]++) HTTP/(1\.[01])\r?\n((?:{_HEADER})*+)\r?\n")


class BadHead(Exception):
    """Its text says what is wrong."""


class Head(Struct, frozen=True, gc=False):
    method: str
    target: str
    version: str
    headers: dict[str, str]  # by lower-case name, with the values of a repeated one joined
    body_bytes: int | None  # None where the body comes in chunks

    @property
    def is_last(self) -> bool:
        """Whether the client wants the connection closed after the reply."""
        return self.version == "1.0" or self.says("connection", "close")

    def items(self, name: str) -> list[str]:
        """Of a header that is a list."""
        return [item.strip(" \t") for item in self.headers.get(name, "").split(",") if item]

    def says(self, name: str, word: str) -> bool:
        return name in self.headers and word in map(str.lower, self.items(name))


def read_head(data: bytes) -> tuple[Head, bytes]:
    """The head that `data` starts with, and what follows it. Raises `BadHead`."""
    if not (found := _HEAD.match(data.decode("latin-1"))):
        raise BadHead("That is not a request of HTTP/1.1 or 1.0.")
    method, target, version, lines = found.groups()
    headers: dict[str, str] = {}
    for line in _FOLD.sub(" ", lines).split("\n")[:-1]:
        name, _, value = line.partition(":")
        name, value = name.lower(), value.strip(" \t\r")
        if name in headers:
            if name == "host":
                raise BadHead("A request can have only one Host.")
            if name == "content-length" and value == headers[name]:
                continue
            value = headers[name] + ("; " if name == "cookie" else ",") + value
        headers[name] = value
    if version == "1.1" and "host" not in headers:
        raise BadHead("A request needs a Host.")
    return Head(method, target, version, headers, _body_bytes(headers)), data[found.end() :]


def _body_bytes(headers: dict[str, str]) -> int | None:
    if "transfer-encoding" in headers:
        if headers["transfer-encoding"].lower() != "chunked" or "content-length" in headers:
            raise BadHead("The only Transfer-Encoding is chunked, with no Content-Length.")
        return None
    length = headers.get("content-length", "0")
    if not (length.isascii() and length.isdigit() and len(length) < 20):
        raise BadHead("Content-Length must be one whole number.")
    return int(length)
