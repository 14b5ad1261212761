"""A record as bytes in the journal.

    length (4) | CRC-32 of the length (4) | CRC-32 of the body (4) | body, in MessagePack

The length has a checksum of its own. Without one, a damaged length would pass for a torn last
entry, and everything after it would be dropped in silence.
"""

import struct
from typing import Final
from zlib import crc32

import msgspec

from poker.store.codec import Codec
from poker.store.records import Record

MAX_BODY_BYTES: Final = 1024 * 1024  # a tournament of the most entrants fits

_HEAD: Final = struct.Struct(">III")
_encode: Final = msgspec.msgpack.Encoder().encode


class Damaged(Exception):
    """The journal holds bytes that we never wrote."""


def frame(record: Record) -> bytes:
    length = len(body := _encode(record))
    return _HEAD.pack(length, crc32(length.to_bytes(4)), crc32(body)) + body


def unframe(data: bytes, most: int, codec: Codec) -> tuple[list[Record], int]:
    """Up to `most` whole records from the start of `data`, and the bytes that they took."""
    records: list[Record] = []
    at = 0
    while len(records) < most and at + _HEAD.size <= len(data):
        length, length_check, body_check = _HEAD.unpack_from(data, at)
        if crc32(data[at : at + 4]) != length_check or length > MAX_BODY_BYTES:
            raise Damaged("an entry has a bad length")
        body = data[at + _HEAD.size : at + _HEAD.size + length]
        if len(body) < length:
            break
        if crc32(body) != body_check:
            raise Damaged("an entry fails its checksum")
        try:
            records.append(codec.record(body))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise Damaged("an entry is not a record") from None
        at += _HEAD.size + length
    return records, at
