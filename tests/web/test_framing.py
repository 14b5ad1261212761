"""The fast path for frames is held to wsproto."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st
from wsproto.frame_protocol import FrameProtocol, Opcode, ParseFailed

from poker.protocol.requests import MAX_MESSAGE_BYTES
from poker.web.framing import read_text, text_frame

seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)
EDGES = (0, 1, 125, 126, 127, MAX_MESSAGE_BYTES, MAX_MESSAGE_BYTES + 1, 65535, 65536)
texts = st.text(max_size=150) | st.sampled_from(EDGES).map(lambda length: "x" * length)


def frames(data, *, client):
    """What wsproto reads, up to any mistake."""
    protocol, read = FrameProtocol(client=client, extensions=[]), []
    protocol.receive_bytes(data)
    with suppress(ParseFailed):
        for frame in protocol.received_frames():
            read.append((frame.opcode, frame.payload, frame.message_finished))
    return read


def from_a_client(text):
    return bytes(FrameProtocol(client=True, extensions=[]).send_data(text))


@seeded
@given(st.lists(texts, max_size=4))
def test_wsproto_reads_what_is_written(batch):
    written = b"".join([text_frame(text.encode()) for text in batch])
    assert frames(written, client=True) == [(Opcode.TEXT, text, True) for text in batch]


@seeded
@given(texts, st.binary(max_size=9))
def test_every_whole_text_frame_within_the_limit_is_read(text, rest):
    fits = len(text.encode()) <= MAX_MESSAGE_BYTES
    assert read_text(from_a_client(text) + rest) == ((text.encode(), rest) if fits else None)


@seeded
@given(texts, st.integers(1, 9))
def test_a_frame_cut_short_is_left_to_wsproto(text, missing):
    assert read_text(from_a_client(text)[:-missing]) is None


def test_no_damaged_frame_is_taken_that_wsproto_reads_otherwise():
    taken = 0
    for text in "", "é€", "x" * 125, "x" * 126:
        sound = from_a_client(text) + bytes(130)
        for at in range(10):
            for byte in range(256):
                data = sound[:at] + bytes([byte]) + sound[at + 1 :]
                if found := read_text(data):
                    taken += 1
                    used = data[: len(data) - len(found[1])]
                    assert frames(used, client=False) == [(Opcode.TEXT, found[0].decode(), True)]
    assert taken > 1000
