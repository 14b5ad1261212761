"""One life of the server, from recovery to its stop or its death."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any, Final

import trio
from trio.testing import MockClock

from poker.actors.cashier import Cashier
from poker.actors.connection import Connection, Dependencies
from poker.actors.root import Tree, open_tree
from poker.actors.runtime import Runtime
from poker.actors.runtime.clock import Clock
from poker.actors.wall_clock import WallClock
from poker.engine.table.driver import Driver
from poker.engine.table.room import Person
from poker.engine.table.rules import UNPACED, Pacing
from poker.engine.table.seal import Seal
from poker.engine.values import Millis, RoundId
from poker.protocol.messages import RESTARTING
from poker.protocol.spec import GameSpec, by_name
from poker.simulation.link import Link
from poker.simulation.log import Log
from poker.simulation.record_checker import RecordChecker
from poker.simulation.storage import LAST_GASP_S, Database, Disk, WatchedJournal
from poker.store.limits import RateLimits

_EPOCH_TS: Final = 1_800_000_000_000
SETTLE_S: Final = 15  # so that some jumps of the wall clock are believed, and some not
_GONE: Final = 1006


class Injected(Exception):
    """A crash that the simulation caused. Any other is a failure."""


class TrappedClock(Clock):
    """Actors read the clock halfway through a message, so it can stand in for a bug there."""

    trap: Callable[[], None] | None = None

    def now_ts(self) -> Millis:
        if self.trap:
            self.trap()
        return super().now_ts()


@dataclass(frozen=True, repr=False)
class WatchedRuntime(Runtime):
    seals: dict[RoundId, Seal] = field(default_factory=dict)

    def new_seal(self, game: Driver[Any], number: int) -> Seal:
        seal = super().new_seal(game, number)
        self.seals[seal.round_id] = seal
        return seal


class Machine:
    """Runs one process after another, over the same disk and database."""

    def __init__(
        self,
        game: GameSpec,
        rng: Random,
        log: Log,
        checker: RecordChecker,
        nursery: trio.Nursery,
        scale: int = 1,
    ) -> None:
        """`scale` enlarges the journal's segments: a writer that is behind reads one at a time."""
        self.game, self._games = game, by_name(game)
        self.disk, self.database = Disk(rng), Database(rng, checker, nursery)
        self.clock = TrappedClock(_EPOCH_TS)
        self.wall_is_wrong_s = self._slept_s = 0.0
        self._booted_at = trio.current_time()
        self.deck_key = rng.randbytes(32)
        self.pacing = Pacing() if rng.random() < 0.2 else UNPACED
        self.tree: Tree | None = None  # while it takes connections
        self.stopped_cleanly = False
        self.while_down: list[Callable[[], None]] = []
        self._rng = rng
        self._log = log
        self._checker = checker
        # Small sizes bring on, in seconds, what takes a real server days.
        self._segment_bytes = rng.choice([2_000 * scale, 20_000 * scale, 200_000])
        self._max_bytes = rng.choice([300_000, 10**9, 10**9])
        self._writer_capacity = rng.choice([8, 100, 8192])
        self._idle_s = rng.choice([5, 60])
        self._limited = rng.random() < 0.2
        self._links: list[Link] = []
        self._life, self._stopping = trio.CancelScope(), trio.Event()

    async def run(self) -> None:
        while True:
            self._life, self._stopping = trio.CancelScope(), trio.Event()
            self.disk.detached = self.stopped_cleanly = False
            journal = WatchedJournal(
                self.disk, self._games, self._checker, self._segment_bytes, self._max_bytes
            )
            with self._life:
                await self._live(journal)
                self.stopped_cleanly = not self.disk.detached
            self.kill()
            if journal.unsafe or self._checker.admits_loss():
                self._checker.excuse_loss()
            await trio.sleep(2 * LAST_GASP_S + self._rng.choice([0, 1, 50]) * self._rng.random())
            while self.while_down:
                self.while_down.pop()()

    def connect(self, link: Link, who: Person) -> None:
        assert self.tree is not None
        self._links = [*(other for other in self._links if other.open), link]
        self.tree.supervisor.start(Connection(self._dependencies, link, who, who.id))

    def new_cashier(self, tree: Tree) -> Cashier | None:
        return None

    def wall_s(self) -> float:
        return _EPOCH_TS / 1000 + self.uptime_s() + self.wall_is_wrong_s

    def uptime_s(self) -> float:
        return trio.current_time() - self._booted_at + self._slept_s

    def stall(self, seconds: float) -> None:
        clock = trio.lowlevel.current_clock()
        assert isinstance(clock, MockClock)
        self._log.stalls += 1
        self._log.stalled_s += seconds
        clock.jump(seconds)

    def sleep(self, seconds: float) -> None:
        self._slept_s += seconds

    def stop(self) -> None:
        self._stopping.set()

    def kill(self) -> None:
        """From this instant the process changes nothing and is heard by nobody."""
        self._hang_up(_GONE)
        self.disk.detached, self.disk.on_tear = True, None
        self.database.hang_up()
        self._life.cancel()

    def check_crashes(self) -> None:
        for incident in self.tree.supervisor.incidents if self.tree else ():
            if incident.error not in (None, Injected.__name__):
                self._log.fail("crash", f"{incident.name}: {incident.error} at {incident.place}")

    async def _live(self, journal: WatchedJournal) -> None:
        self._log.note("server", b"starts")
        self._log.counts["server started"] += 1
        self._checker.admits_loss = lambda: False
        if self.disk.faults:
            self._checker.excuse_loss()
        self.clock.step(round(1000 * self.wall_s()) - self.clock.now_ts())  # as a new one reads it
        runtime = WatchedRuntime(
            deck_key=self.deck_key,
            pacing=self.pacing,
            clock=self.clock,
            noise=self._rng.randbytes,
            think=self._think,
            idle_s=self._idle_s,
            seals=self._checker.oracle.sealed,
        )
        async with open_tree(
            runtime, self._games, self.database, journal, self._writer_capacity
        ) as tree:
            limits = RateLimits(None, enabled=self._limited)
            if cashier := self.new_cashier(tree):
                tree.supervisor.start(cashier)
            self._dependencies = Dependencies.of(tree, limits, self._limited, cashier)
            lobby = tree.lobby.mailbox
            tree.supervisor.start(
                WallClock(self.clock, lobby, self.wall_s, self.uptime_s, SETTLE_S)
            )
            self.tree = tree
            self._checker.admits_loss = lambda: journal.has_failed and tree.writer.status.lost > 0
            await self._stopping.wait()
            self._hang_up(RESTARTING)
        if self.disk.faults:
            self._checker.excuse_loss()

    def _hang_up(self, code: int) -> None:
        self.check_crashes()
        self.tree = None
        for link in self._links:
            link.close(code, "")

    async def _think(self, job: Callable[[], Any]) -> Any:
        await trio.sleep(0.05 * self._rng.random())
        return job()
