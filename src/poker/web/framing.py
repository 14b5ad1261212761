"""The few kinds of WebSocket frame that carry nearly everything. wsproto has all the others."""

import struct
from functools import lru_cache
from typing import Final

from poker.protocol.requests import MAX_MESSAGE_BYTES

_WHOLE_TEXT: Final = 0x81
_MASKED: Final = 0x80
PING: Final = b"\x89\x00"
PONG_HEAD: Final = b"\x8a\x80"  # of a client's answer to that, before the four bytes of its mask
_SHORT_HEADS: Final = tuple(bytes((_WHOLE_TEXT, length)) for length in range(126))
_MEDIUM_HEAD: Final = struct.Struct(">BBH").pack
_LONG_HEAD: Final = struct.Struct(">BBQ").pack


@lru_cache(maxsize=32)  # most of a table is sent the same messages, one after another
def text_frame(text: bytes) -> bytes:
    length = len(text)
    if length < 126:
        return _SHORT_HEADS[length] + text
    if length < 65536:
        return _MEDIUM_HEAD(_WHOLE_TEXT, 126, length) + text
    return _LONG_HEAD(_WHOLE_TEXT, 127, length) + text


def read_text(data: bytes) -> tuple[bytes, bytes] | None:
    """The message that `data` starts with, and the rest; if it is one whole, valid text frame."""
    size = len(data)
    if size < 6 or data[0] != _WHOLE_TEXT:
        return None
    start, length = 6, data[1] - _MASKED
    if length == 126:
        start, length = 8, int.from_bytes(data[2:4])
        if not 126 <= length <= MAX_MESSAGE_BYTES:
            return None
    elif not 0 <= length < 126:
        return None
    end = start + length
    if end > size:
        return None
    mask = (data[start - 4 : start] * (length // 4 + 1))[:length]
    text = (int.from_bytes(data[start:end]) ^ int.from_bytes(mask)).to_bytes(length)
    try:
        text.decode()
    except UnicodeDecodeError:
        return None
    return text, data[end:]
