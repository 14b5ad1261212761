"""The servers that ours is compared with, and the parties that drive them."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import trio
from msgspec.json import decode, encode

from poker.load.account import GUEST_NAME
from poker.load.party import Party
from poker.load.player import choose_move

HERE = Path(__file__).parent
ACTION = b'{"handId":"5f0c1b7e9a3d4c2b8e6f1a07","turn":%d,"action":"call"}'
POT_SHARES = 1 / 3, 1 / 2, 3 / 4, 1  # the raises that our server's prompt offers


class EchoParty(Party):
    """The seats act in turn, and each view that arrives is one version."""

    def __init__(self, context, number):
        super().__init__(context, number)
        self.wires = []
        self.seen = [0] * context.plan.seats

    async def sit_down(self):
        for seat in range(len(self.seen)):
            await self.connect(seat)
        self.offer(0, self.act_for(0), 0)

    async def connect(self, seat):
        await self.open(f"/{self.number}", partial(self.hear, seat))

    async def open(self, path, hear):
        self.wires.append(await self.context.sockets.open(self.origin + path, "none", hear))

    def versions(self):
        return self.seen

    def drop_sockets(self):
        for wire in self.wires:
            wire.drop()

    def act_for(self, version):
        return partial(self.wires[version % len(self.seen)].send, self.action(version))

    def action(self, version):
        return ACTION % version

    def hear(self, seat, text):
        version = self.seen[seat] = self.seen[seat] + 1
        self.advanced(version - 1, version)
        if seat == version % len(self.seen):
            self.offer(version, self.act_for(version), version)


class RelayParty(EchoParty):
    """Speaks Socket.IO 5 over Engine.IO 4, where a message's first digits are its kind."""

    async def connect(self, seat):
        await self.open("/socket.io/?EIO=4&transport=websocket", partial(self.hear, seat))
        for request in b"40", b'420["join",%s]' % encode(self.joining(seat)):
            self.answered = trio.Event()
            self.wires[seat].send(request)
            await self.answered.wait()

    def joining(self, seat):
        return {"table": f"T{self.number:05}", "seat": seat}

    def action(self, version):
        return b'42%d["action",%s]' % (version + 1, ACTION % version)

    def hear(self, seat, text):
        if text.startswith(b"42"):
            self.hear_event(seat, text)
        elif text == b"2":
            self.wires[seat].send(b"3")
        elif text.startswith((b"40", b"430[")):
            self.answered.set()
        elif b'"ok":false' in text:
            self.context.meter.error(f"Table {self.number}: a move was refused: {text.decode()}")

    def hear_event(self, seat, text):
        super().hear(seat, text)


class PeerParty(RelayParty):
    """Plays as our own players do. Only the seat that is to act decodes its view."""

    async def sit_down(self):
        for seat in range(len(self.seen)):
            await self.connect(seat)

    def joining(self, seat):
        name = GUEST_NAME.format(f"{self.number}-{seat}")
        return super().joining(seat) | {"seats": len(self.seen), "name": name}

    def hear_event(self, seat, text):
        if text.startswith(b'42["state"'):
            version = self.seen[seat] = self.seen[seat] + 1
            self.advanced(version - 1, version)
            if b'"legal":' in text:
                self.offer(version, partial(self.act, seat, decode(text[2:])[1]), version)
        elif seat == 0:
            result = decode(text[2:])[1]
            self.context.meter.hand()
            if sum(result["stacks"]) != sum(result["bought"]):
                self.context.meter.error(f"Table {self.number}: chips were made or lost.")

    def act(self, seat, view):
        table, legal, raises = view["table"], view["legal"], []
        bets = [each["bet"] for each in table["seats"]]
        # poker-ts asks for a call even where the big blind is all in for less than the small.
        to_call = max(max(bets) - bets[seat], 1) if "call" in legal["actions"] else 0
        if {"bet", "raise"} & set(legal["actions"]):
            least, most = legal["chipRange"]["min"], legal["chipRange"]["max"]
            sizes = [max(bets) + int(share * (table["pot"] + to_call)) for share in POT_SHARES]
            raises = [min(max(size, least), most) for size in sizes]
        move = {"handId": table["handId"], "turn": table["turn"]} | choose_move(to_call, raises)
        self.wires[seat].send(b'42%d["action",%s]' % (view["version"], encode(move)))


def relay_command():
    return node_command("relay.mjs", needs="socket.io")


def peer_command():
    return node_command("peer/server.mjs", needs="better-sqlite3/build/Release/better_sqlite3.node")


def node_command(script, needs):
    if not shutil.which("node") or not (HERE.parent / "node_modules" / needs).exists():
        sys.exit(f"{script} needs Node and its packages: run `make node-servers`.")
    return ["node", HERE / script]


def echo_command():
    return [sys.executable, HERE / "echo.py"]


@contextmanager
def baseline(command):
    """Gives the server's address and process id."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield f"http://127.0.0.1:{int(process.stdout.readline())}", process.pid
        finally:
            process.kill()
