"""The real schema and statements, on a SQLite that is in memory and has no thread."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import TypeVar

import outcome
import trio

from poker.engine.table.room import Room
from poker.engine.values import Millis, TableCode
from poker.protocol.spec import Games
from poker.simulation import storage
from poker.simulation.log import Log
from poker.simulation.record_checker import RecordChecker
from poker.store import schema
from poker.store.archive import SqlArchive
from poker.store.database import Database
from poker.store.memory import MemoryArchive
from poker.store.records import Record, Saved
from poker.store.sqlite import Sqlite
from poker.store.transaction import Rejected, Transaction

T = TypeVar("T")


class MemorySqlite(Sqlite):
    def __init__(self, wall_s: Callable[[], float]) -> None:
        Transaction.__init__(self)
        self._write, self._wall_s = True, wall_s
        self._connection = sqlite3.connect(":memory:", isolation_level=None)
        self.execute("PRAGMA foreign_keys = ON")
        schema.migrate(self)

    def now_ms(self) -> int:
        return round(1000 * self._wall_s())


class InstantSql(Database):
    """Each transaction is over before any other task runs."""

    def __init__(self, tx: Transaction, log: Log, committed: Callable[[], None]) -> None:
        super().__init__(None, Path())
        self._tx, self._log, self._committed = tx, log, committed

    async def read(self, fn: Callable[[Transaction], T], *, bulk: bool = False) -> T:
        return fn(self._tx)

    async def write(self, fn: Callable[[Transaction], T], *, bulk: bool = False) -> T:
        self._tx.begin()
        try:
            result = fn(self._tx)
            self._tx.execute("COMMIT")
        except Exception as error:
            self._tx.execute("ROLLBACK")
            if isinstance(error, Rejected):
                self._log.fail("sql", str(error))
            raise
        self._committed()
        return result


class FaultySql(Database):
    """What the cashier and the routes are given: it is slow and fails along with the archive."""

    def __init__(self, sql: InstantSql, faults: storage.Database) -> None:
        super().__init__(None, Path())
        self._sql, self._faults = sql, faults

    async def read(self, fn: Callable[[Transaction], T], *, bulk: bool = False) -> T:
        result: outcome.Outcome[T] = await self._faults.call(outcome.acapture, self._sql.read, fn)
        return result.unwrap()

    async def write(self, fn: Callable[[Transaction], T], *, bulk: bool = False) -> T:
        result: outcome.Outcome[T] = await self._faults.call(outcome.acapture, self._sql.write, fn)
        return result.unwrap()


class _BothArchives(MemoryArchive):
    """The server is answered by the SQL. The copy in memory tells the checker what it must hold."""

    sql: SqlArchive

    async def create(self, room: Room, now_ts: Millis) -> bool:
        await super().create(room, now_ts)
        return await self.sql.create(room, now_ts)

    async def claim_directed(self, code: TableCode) -> Saved | None:
        await super().claim_directed(code)
        return await self.sql.claim(code)

    async def write(self, batch: list[Record]) -> set[TableCode]:
        await super().write(batch)
        try:
            return await self.sql.write(batch)
        except Rejected:
            return set()  # the run has failed, and is ending

    async def progress(self, codes: list[TableCode]) -> dict[TableCode, tuple[int, int]]:
        return await self.sql.progress(codes)


class FaultyArchive(storage.Database, _BothArchives):
    """The first parent adds the delays and the faults to each call of the second."""

    def __init__(
        self,
        rng: Random,
        checker: RecordChecker,
        nursery: trio.Nursery,
        sql: InstantSql,
        games: Games,
    ) -> None:
        super().__init__(rng, checker, nursery)
        self.sql = SqlArchive(sql, games)

    async def void_open_hands(self, keep: list[TableCode]) -> int:
        return await self.call(self.sql.void_open_hands, keep)
