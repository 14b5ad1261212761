"""A disk and a database that fail on request, and outlive the processes that use them."""

import errno
from collections.abc import Awaitable, Callable
from random import Random
from typing import Final, Literal, TypeVar

import trio

from poker.engine.table.room import Room
from poker.engine.values import Millis, TableCode
from poker.protocol.spec import Games
from poker.simulation.record_checker import Book, RecordChecker
from poker.store.journal import Journal
from poker.store.memory import MemoryArchive, MemoryDisk
from poker.store.records import NeedsDirector, Record, Saved
from poker.store.transaction import Rejected, Unavailable

T = TypeVar("T")

LAST_GASP_S: Final = 0.05  # a dead process's commit may land this much later


class Disk(MemoryDisk):
    def __init__(self, rng: Random) -> None:
        super().__init__()
        self.faults: set[Literal["full", "unreadable"]] = set()
        self.detached = False  # the process is dead, though its tasks are still unwinding
        self.on_tear: Callable[[], None] | None = None  # dies inside the next append
        self._rng = rng
        self._synced: dict[str, int] = {}

    def read(self, name: str, offset: int, size: int) -> bytes:
        self._fail_if("unreadable")
        return super().read(name, offset, size)

    def append(self, name: str, data: bytes) -> None:
        self._fail_if(None)
        if "full" in self.faults or self.on_tear:
            super().append(name, data[: self._rng.randrange(len(data))])
            if self.on_tear:
                self.on_tear()
            self._fail_if("full")
        else:
            super().append(name, data)

    def replace(self, name: str, data: bytes) -> None:
        self._fail_if("full")
        super().replace(name, data)
        self.sync(name)

    def truncate(self, name: str, size: int) -> None:
        self._fail_if(None)
        super().truncate(name, size)

    def sync(self, name: str) -> None:
        self._synced[name] = len(self._file(name))

    def delete(self, name: str) -> None:
        self._fail_if(None)
        super().delete(name)
        self._synced.pop(name, None)

    def lose_power(self) -> None:
        self.boot += "+"
        for name, data in self.files.items():
            del data[self._rng.randint(min(self._synced.get(name, 0), len(data)), len(data)) :]

    def flip_a_bit(self) -> None:
        if segments := [data for name, data in self.files.items() if data and "journal" in name]:
            data = self._rng.choice(segments)
            data[self._rng.randrange(len(data))] ^= 1 << self._rng.randrange(8)

    def _fail_if(self, fault: str | None) -> None:
        if self.detached or fault in self.faults:
            raise OSError(errno.ENOSPC if fault == "full" else errno.EIO, fault)


class WatchedJournal(Journal):
    """The real journal. Every record passes here, so this is where the audit listens."""

    def __init__(
        self, disk: Disk, games: Games, checker: RecordChecker, segment_bytes: int, max_bytes: int
    ) -> None:
        super().__init__(
            disk, games, segment_bytes=segment_bytes, max_bytes=max_bytes, stopwatch=float
        )
        self.has_failed = False
        self._off = False
        self._missed: dict[TableCode, int] = {}  # the last seq of each that it could not take
        self._faulty = disk
        self._checker = checker

    @property
    def unsafe(self) -> bool:
        """Whether the process would lose something by ending now, as the docs allow it to."""
        books = self._checker.books
        return self._off or any(seq > books[code].stored_seq for code, seq in self._missed.items())

    def append(self, record: Record) -> bool:
        journaled = super().append(record)
        if not self._faulty.detached:
            if not journaled:
                self._missed[record.code] = record.seq
            self._checker.made(record)
            self._excuse_if_abandoned()
        return journaled

    def read(self, position: int, most: int) -> tuple[list[Record], int]:
        records, after = super().read(position, most)
        if not records and position < after and not self._faulty.detached:
            self._checker.excuse_loss()
        self._excuse_if_abandoned()
        return records, after

    def trim(self, position: int) -> None:
        if self.size >= self.max_bytes // 2:  # it no longer waits for open hands
            self._checker.excuse_voids()
        super().trim(position)
        self._excuse_if_abandoned()

    def _excuse_if_abandoned(self) -> None:
        if self.problem and not self._faulty.detached:
            self.has_failed = self._off = True
            self._checker.excuse_voids()

    def renew(self) -> None:
        super().renew()
        self._off = self.problem is not None


class Database(MemoryArchive):
    """Each call takes time, and goes on without a caller who stops waiting, as a thread would."""

    def __init__(self, rng: Random, checker: RecordChecker, nursery: trio.Nursery) -> None:
        super().__init__()
        self.down = False
        self.loses_replies = False  # a commit may or may not have happened
        self.rejects: TableCode | None = None
        self.latency_s = rng.choice([0.002, 0.05, 0.5, 2.5, 2.5])
        self._rng = rng
        self._checker = checker
        self._nursery = nursery
        self._in_flight: dict[trio.CancelScope, None] = {}

    def hang_up(self) -> None:
        """The process has died."""
        for call in self._in_flight:
            call.deadline = min(call.deadline, trio.current_time() + LAST_GASP_S)

    def stored(self, record: Record) -> None:
        self._checker.stored(record)

    async def create(self, room: Room, now_ts: Millis) -> bool:
        self._checker.books.setdefault(room.code, Book(room))
        return await self.call(super().create, room, now_ts)

    async def claim(self, code: TableCode, *, pass_on: bool = False) -> Saved | None:
        if (found := self.tables.get(code)) and found.room.directed:
            await self.progress([code])  # it takes as long to be refused
            raise NeedsDirector(found.room.directed.tournament)
        return await self.claim_directed(code)

    async def claim_directed(self, code: TableCode) -> Saved | None:
        if saved := await self.call(super().claim_directed, code):
            self._checker.books[code].claims[saved.epoch] = saved
        return saved

    async def write(self, batch: list[Record]) -> set[TableCode]:
        if self.rejects and not self.down and any(each.code == self.rejects for each in batch):
            await trio.sleep(0.002)
            raise Rejected("a simulated constraint")
        return await self.call(super().write, batch.copy())

    async def progress(self, codes: list[TableCode]) -> dict[TableCode, tuple[int, int]]:
        return await self.call(super().progress, codes)

    async def call(self, method: Callable[..., Awaitable[T]], *arguments: object) -> T:
        await trio.lowlevel.checkpoint_if_cancelled()
        done, call = trio.Event(), trio.CancelScope()
        results: list[T] = []

        async def serve() -> None:
            with call:
                await trio.sleep(self.latency_s * self._rng.random())
                if not self.down and not (self.loses_replies and self._rng.random() < 0.2):
                    results.append(await method(*arguments))
            del self._in_flight[call]
            done.set()

        self._in_flight[call] = None
        self._nursery.start_soon(serve)
        await done.wait()
        if not results or (self.loses_replies and self._rng.random() < 0.6):
            raise Unavailable("a simulated outage")
        return results[0]
