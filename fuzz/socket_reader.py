"""Fuzz a socket's way in: frames, then JSON, then the table. Any bytes must be served or refused.

python fuzz/socket_reader.py [-max_total_time=60]
"""

import random
import socket
import sys
import tempfile
from contextlib import aclosing, suppress
from pathlib import Path

import atheris
import msgspec
import trio

with atheris.instrument_imports(include=["poker", "wsproto"]):
    from wsproto.frame_protocol import FrameProtocol, Opcode, ParseFailed

    from poker.actors.runtime.supervisor import Supervisor
    from poker.engine.poker.deck import seal
    from poker.engine.poker.driver import POKER
    from poker.engine.poker.room import PokerRoom, PokerRules
    from poker.engine.table import commands, reducer
    from poker.engine.table.room import Person
    from poker.engine.table.rules import UNPACED, checked
    from poker.engine.table.state import Table
    from poker.engine.values import Refusal
    from poker.games import GAMES
    from poker.protocol import messages, requests
    from poker.protocol.broadcast import Broadcast
    from poker.protocol.codes import read_code
    from poker.protocol.games.poker.mirror import PokerMirror
    from poker.protocol.games.poker.projection import PROJECTION
    from poker.protocol.messages import encode
    from poker.protocol.text import clean_chat
    from poker.simulation.games import requests_for
    from poker.web.reader import Reader
    from poker.web.websocket import WebSocket

CAPS = ["-max_total_time=60", "-timeout=5", "-rss_limit_mb=512", "-max_len=6000"]
ANN, BOB = Person("ann", "Ann"), Person("bob", "Bob")


def table_in_play() -> Table:
    """Ann is the host, and on the clock."""
    rules = PokerRules(small_blind=5, big_blind=10, min_buy_in=10, max_buy_in=2000)
    table = Table(
        POKER, PokerRoom("FELT42", rules, ANN.id, ANN.id), UNPACED, seal(b"key", bytes(32), "h1")
    )
    for seat, who in enumerate((ANN, BOB)):
        for request in commands.Sit(0, seat, 1000), commands.Ready(0, True):
            table = reducer.request(table, who, request, 0).table
    table = reducer.order(table, commands.Wake(seal(b"key", b"2" * 32, "h2")), 0).table
    assert ANN.id in PROJECTION.prompts(table)
    return table


TABLE = table_in_play()
DECODER = requests.RequestDecoder(GAMES)


async def ours(stream: bytes, cut: int) -> tuple[list[bytes], int | None]:
    """What the server reads, when the bytes before `cut` came with the handshake."""
    near, far = socket.socketpair()
    with near, far:
        near.setblocking(False)
        far.sendall(stream[cut:])
        far.shutdown(socket.SHUT_WR)
        async with aclosing(Reader()) as reader, trio.open_nursery() as nursery:
            nursery.start_soon(reader.run)
            link, read = WebSocket(near, stream[:cut], reader, Supervisor(nursery)), []
            while (message := await link.receive()) is not None:
                read.append(message)
            nursery.cancel_scope.cancel()
    return read, link.close_code


def plain_wsproto(stream: bytes) -> list[bytes]:
    """The server has a short cut for small frames, which must read just what this does."""
    frames, read, parts = FrameProtocol(client=False, extensions=[]), [], b""
    frames.receive_bytes(stream)
    with suppress(ParseFailed):
        for frame in frames.received_frames():
            if frame.opcode is Opcode.CLOSE:
                break
            if not frame.opcode.iscontrol():
                text = frame.opcode is Opcode.TEXT
                parts += frame.payload.encode() if text else bytes(len(frame.payload))
                if len(parts) > requests.MAX_MESSAGE_BYTES:
                    break
                if frame.message_finished:
                    read, parts = [*read, parts], b""
    return read


def serve(table: Table, text: bytes) -> Table:
    try:
        match request := DECODER.decode(text, POKER.name):
            case requests.CreateTable():
                checked(request.rules)
            case requests.Ping():
                pass
            case commands.Join():
                read_code(request.code)
            case commands.Say():
                encode(messages.Chat(ANN.id, ANN.name, clean_chat(request.text)))
            case _:
                change = reducer.request(table, ANN, request, 1)
                msgspec.msgpack.encode((change.table.room, change.entries))
                Broadcast(PROJECTION, change.table, Broadcast(PROJECTION, table, 1), change.events)
                return change.table
    except Refusal as refusal:
        encode(messages.refused(0, refusal))
    return table


def check(data: bytes) -> None:
    """After a `j`, each line is a message. Otherwise the first byte says where to cut frames."""
    if data[:1] == b"j":
        texts = data[1:].split(b"\n")
    else:
        stream = data[1:]
        texts, code = trio.run(ours, stream, sum(data[:1]))
        assert texts == plain_wsproto(stream) or code == messages.FLOODING
    table = TABLE
    for text in texts:
        table = serve(table, text)


def seeds() -> list[bytes]:
    rng, found = random.Random(1), []
    people, mirror = requests_for(GAMES[POKER.name], rng), PokerMirror()
    for text in Broadcast(PROJECTION, TABLE, 1).sync(ANN.id, 0, ())[1]:
        mirror.feed(mirror.decode(text))
    for _ in range(100):
        asked = [people.anything(mirror), people.move(mirror, 0)]
        create = requests.CreateTable(0, people.rules(2))
        asked += rng.choice([[], [create], [commands.Sit(0, 3, 100)]])
        texts = [requests.encode_request(request) for request in asked]
        client = FrameProtocol(client=True, extensions=[])
        frames = [client.send_data(text.decode()) for text in texts]
        frames += rng.choice([[], [client.ping(b"hi")], [client.close(1000, "bye")]])
        frames += client.send_data("é", fin=False), client.send_data("♠")
        unmasked = bytes([0x81, 0x80 | 24, 0, 0, 0, 0]) + b'{"type":"ping","id":123}'
        found += b"j" + b"\n".join(texts), rng.randbytes(1) + unmasked + b"".join(frames)
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds()):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], *CAPS, *sys.argv[1:], corpus], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
