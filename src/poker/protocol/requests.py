"""Everything that a client may send, and the one place where it is decoded."""

from typing import Final, TypeAlias

import msgspec

from poker.engine.table.commands import Request, RequestId, TableRequest
from poker.engine.table.rules import ActionSeconds, Rules
from poker.engine.values import Refusal

MAX_MESSAGE_BYTES: Final = 4096
MAX_NESTING: Final = 8


class CreateTable(Rules, frozen=True, kw_only=True, tag_field="type", tag="table:create"):
    id: RequestId
    action_seconds: ActionSeconds = 30

    def rules(self) -> Rules:
        return Rules(**{name: getattr(self, name) for name in Rules.__struct_fields__})


class Ping(Request, frozen=True, tag="ping"):
    pass


ClientMessage: TypeAlias = TableRequest | CreateTable | Ping


class BadMessage(Refusal):
    """A message that is no request. It is answered by its id if it has one."""

    def __init__(self, code: str, message: str, request_id: int | None = None) -> None:
        super().__init__(code, message)
        self.request_id = request_id


class _Numbered(msgspec.Struct):
    id: RequestId


_decode: Final = msgspec.json.Decoder(ClientMessage).decode
_decode_id: Final = msgspec.json.Decoder(_Numbered).decode
_UNREADABLE: Final = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def decode(text: bytes) -> ClientMessage:
    if text.count(b"{") + text.count(b"[") > MAX_NESTING and _depth(text) > MAX_NESTING:
        raise BadMessage("too_deep", f"JSON may nest {MAX_NESTING} deep.", _id_of(text))
    try:
        request: ClientMessage = _decode(text)
    except _UNREADABLE as error:
        request_id = _id_of(text)
        if request_id is None:
            raise BadMessage(
                "bad_message", "Send one JSON object, with a `type` and an integer `id`."
            ) from None
        raise BadMessage("bad_request", f"{str(error)[:200]}.", request_id) from None
    return request


def _id_of(text: bytes) -> int | None:
    try:
        return _decode_id(text).id
    except _UNREADABLE:
        return None


def _depth(text: bytes) -> int:
    outside_strings = text.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2]
    depth = deepest = 0
    for byte in b"".join(outside_strings):
        depth += (byte in b"{[") - (byte in b"}]")
        deepest = max(deepest, depth)
    return deepest
