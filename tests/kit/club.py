"""The real actors with nothing outside them: no sockets, files or threads. Use a mock clock."""

import errno
import random
from contextlib import asynccontextmanager

import trio

from poker.actors.connection import Connection, Dependencies
from poker.actors.root import open_tree
from poker.actors.runtime import Runtime
from poker.actors.runtime.clock import Clock
from poker.engine.table.room import Person
from poker.engine.table.rules import Pacing
from poker.games import GAMES
from poker.store.journal import Journal
from poker.store.limits import RateLimits
from poker.store.memory import MemoryArchive, MemoryDisk
from poker.store.transaction import Rejected, Unavailable
from tests.kit.player import Player, seat_all

NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy")


class Link:
    def __init__(self, player):
        self.player = player
        self.incoming, self._unread = trio.open_memory_channel(10_000)
        self.open, self.backlog_bytes = True, 0

    async def receive(self, at_once):
        try:
            while at_once(text := (await self._unread.receive()).encode()):
                pass
            return text
        except trio.EndOfChannel:
            return None

    def send(self, batch):
        for message in batch if self.open else ():
            self.player.hear(message.decode())

    def close(self, code, reason=""):
        if self.open:
            self.open = False
            self.incoming.close()
            self.player.hung_up(code)


class Database(MemoryArchive):
    """Keeps every record, and fails on request."""

    def __init__(self):
        super().__init__()
        self.records, self.passed_on = [], []
        self.down = False
        self.rejects = lambda record: False

    def stored(self, record):
        self.records.append(record)

    def entries(self, kind):
        return [e for record in self.records for e in record.entries if isinstance(e, kind)]

    def _reach(self):
        if self.down:
            raise Unavailable("the database is down")

    async def write(self, batch):
        self._reach()
        if any(map(self.rejects, batch)):
            raise Rejected("a bad record")
        return await super().write(batch)

    async def claim(self, code, pass_on=False):
        self._reach()
        self.passed_on += [code] * pass_on
        return await super().claim(code)

    async def progress(self, codes):
        self._reach()
        return await super().progress(codes)


class Disk(MemoryDisk):
    full = False

    def append(self, name, data):
        if self.full:
            raise OSError(errno.ENOSPC, "No space left on device")
        super().append(name, data)

    def replace(self, name, data):
        if self.full:
            raise OSError(errno.ENOSPC, "No space left on device")
        super().replace(name, data)


async def _at_once(job):
    await trio.lowlevel.checkpoint()
    return job()


class Club:
    """Its storage outlives `open()`, so opening it again is a restart."""

    def __init__(
        self,
        pacing=None,
        seed=1,
        limited=False,
        writer_capacity=1000,
        games=GAMES,
        max_tables=10_000,
        **journal,
    ):
        self.games, self._max_tables = games, max_tables
        self.database, self.disk = Database(), Disk()
        self.pacing, self.deck_key, self.limited = pacing or Pacing(), b"key", limited
        self._noise = random.Random(seed).randbytes
        self._writer_capacity, self._journal = writer_capacity, journal
        self._clock = None

    @asynccontextmanager
    async def open(self):
        self._clock = self._clock or Clock(1_800_000_000_000)
        runtime = Runtime(self.deck_key, self.pacing, self._clock, self._noise, _at_once)
        journal = Journal(self.disk, self.games, **self._journal)
        with trio.CancelScope() as self._life:
            async with open_tree(
                runtime, self.games, self.database, journal, self._writer_capacity, self._max_tables
            ) as self.tree:
                self.supervisor, self.writer = self.tree.supervisor, self.tree.writer
                limits = RateLimits(None, enabled=self.limited)
                self.dependencies = Dependencies.of(self.tree, limits, self.limited)
                yield self

    async def kill(self):
        """As `kill -9`: leaves the `open()` block at once, with nothing flushed."""
        self._life.cancel()
        await trio.lowlevel.checkpoint()

    def player(self, name):
        return self.connect(Player(f"id-{name}", name))

    def connect(self, player):
        player.link, player.close_code, player.mirror = Link(player), None, type(player.mirror)()
        player.transmit = player.link.incoming.send
        who = Person(player.user_id, player.name)
        self.supervisor.start(Connection(self.dependencies, player.link, who, "192.0.2.1"))
        return player

    async def table(self, count=3, buy_ins=None, **rules):
        """A new table's code and its players, just dealt in."""
        players = [self.player(name) for name in NAMES[:count]]
        return await seat_all(players, buy_ins, **rules), players

    async def rejoin(self, code, players):
        for player in players:
            await self.connect(player).join(code)

    def child(self, name):
        return self.supervisor.children[name]
