"""One table's worth of clients, and the stopwatch on their actions. It knows no protocol.

The benchmark's baselines are parties too, so every server is driven and timed by this code.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from time import monotonic
from typing import Final

import httpx
import trio

from poker.load.meter import Meter
from poker.load.plan import Plan
from poker.load.wire import SocketPool

MOST_WARM_UP_MOVES: Final = 24
_LONGEST_THINK_S: Final = 500  # inside the tables' action clock
_TIMER_GRAIN_S: Final = 0.001  # a timer may be this late, which is no fault of the server's


@dataclass(frozen=True)
class WorkerContext:
    """What the parties in one worker share."""

    plan: Plan
    meter: Meter
    sockets: SocketPool
    http: httpx.AsyncHTTPTransport
    nursery: trio.Nursery


@dataclass(slots=True)
class Decision:
    key: Hashable
    send: Callable[[], object]
    due: float
    offered_at: float  # later than `due` only after a change of table
    late_s: float | None = None  # None until it has been sent
    version: int = 0  # of the table, once it has been taken
    unseen_by: int = 0


class Party(ABC):
    def __init__(self, context: WorkerContext, number: int) -> None:
        self.context = context
        self.number = number
        self.origin = context.plan.urls[number % len(context.plan.urls)]
        self._decision: Decision | None = None  # offered, and not yet known to be taken
        self._unseen: list[Decision] = []  # taken, and not yet seen by everyone
        self._offered = trio.Event()
        self._offered_in = 0  # the table's version
        self._carried_due: float | None = None  # of a decision left behind at the last table
        self._thinking = trio.CancelScope()
        self._hurried = 0  # decisions to make with no think time
        self._caught_up = trio.Event()

    @abstractmethod
    async def sit_down(self) -> None:
        """Connect everyone, and have the first decision offered."""

    @abstractmethod
    def versions(self) -> list[int]:
        """How far each client has got, of those that an action must reach."""

    @abstractmethod
    def drop_sockets(self) -> None: ...

    async def take_seats(self) -> None:
        """The first half of `sit_down`, for a party that can be seated without being dealt in."""
        await self.sit_down()

    def start(self) -> None:  # noqa: B027
        """The second half."""

    def may_stand_still(self) -> bool:
        return False

    async def reconnected(self) -> None:  # noqa: B027
        """Wait until everyone is back."""

    async def between_decisions(self) -> None:  # noqa: B027
        """A chance to move to another table."""

    async def check_record(self) -> None:  # noqa: B027
        """Compare what the server stored with what was seen."""

    async def leave(self) -> None:
        self.drop_sockets()

    async def change_table(self) -> None:
        """The new table's first action is due when the old one's next would have been.

        Otherwise nothing would be due meanwhile, and a server that stalled just then would not be
        timed at all: coordinated omission.
        """
        self._carried_due = self._decision.due if self._decision else self._next_due()
        await self.leave()
        self.context.meter.count("tables_closed")
        await self.sit_down()

    def offer(self, key: Hashable, send: Callable[[], object], version: int) -> None:
        """It is someone's turn. The same `key` again means that their answer was lost."""
        if version < self._offered_in:  # from a socket that is behind the others
            return
        old, self._offered_in = self._decision, version
        if old and old.key == key:
            old.send = send
        else:
            if old:
                self.taken(old.key, version)
            now, carried, self._carried_due = monotonic(), self._carried_due, None
            due = self._next_due() if carried is None else carried
            hurried = self._hurried > len(self._unseen)
            self._decision = Decision(key, send, min(due, now) if hurried else due, now)
            self._thinking.cancel()
        self._offered.set()

    def taken(self, key: Hashable, version: int) -> None:
        """The action is in this version of the table."""
        decision = self._decision
        if decision and decision.key == key and decision.late_s is not None:
            self._decision, decision.version = None, version
            decision.unseen_by = sum([seen < version for seen in self.versions()])
            self._unseen.append(decision)
            self.advanced(version, version)

    def advanced(self, old: int, new: int) -> None:
        """One client has gone from one version to another."""
        for decision in self._unseen[:]:
            decision.unseen_by -= old < decision.version <= new
            if not decision.unseen_by:
                self._unseen.remove(decision)
                self.context.meter.action(decision.due, decision.late_s or 0)
                if self._hurried:
                    self._hurried -= 1
                    if not self._hurried:
                        self._caught_up.set()

    async def play(self) -> None:
        """May be cancelled and called again. Whoever is to act then starts to think afresh."""
        self._carried_due = None
        if self._decision and self._decision.late_s is None:
            self._decision.due = monotonic() if self._hurried else self._next_due()
            self._offered.set()
        while True:
            with trio.move_on_after(self.context.plan.patience_s) as waiting:
                await self._offered.wait()
            if waiting.cancelled_caught and not self.may_stand_still():
                self.context.meter.fault("stalls", f"Table {self.number} stood still, unanswered.")
                self.drop_sockets()
                continue
            await self.between_decisions()
            self._offered = trio.Event()
            if decision := self._decision:
                with trio.CancelScope() as self._thinking:
                    await trio.sleep(max(decision.due - monotonic() - _TIMER_GRAIN_S, 0))
                if decision is self._decision:
                    self._offered = trio.Event()
                    self._send(decision)

    async def hurry(self, decisions: int) -> None:
        """Play this many at once, and wait until everyone has seen them."""
        self._hurried, self._caught_up = decisions + len(self._unseen), trio.Event()
        self._thinking.cancel()
        if self._decision and self._decision.late_s is None:
            self._decision.due = min(self._decision.due, monotonic())
        try:
            await self._caught_up.wait()
        finally:
            self._hurried = 0

    def forget_decisions(self) -> None:
        """Time whatever is still unanswered as if it ended now, so that it cannot hide."""
        for decision in filter(None, [*self._unseen, self._decision]):
            if decision.late_s is not None:
                self.context.meter.action(decision.due, decision.late_s)
        self._decision, self._unseen, self._offered_in = None, [], 0

    def _next_due(self) -> float:
        return monotonic() + min(
            random.expovariate(1) * self.context.plan.think_s, _LONGEST_THINK_S
        )

    def _send(self, decision: Decision) -> None:
        if decision.late_s is None:
            now = monotonic()
            decision.due = min(decision.due, now)
            decision.late_s = now - max(decision.due, decision.offered_at)
        decision.send()
