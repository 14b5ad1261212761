"""A socket in memory, which checks all that comes down it."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, Final

import trio

from poker.actors.runtime.clock import STALL_S
from poker.engine.table.commands import Request, Resync, TurnRequest
from poker.engine.table.flow import MAX_GRACES
from poker.engine.values import TableCode, UserId
from poker.protocol import messages
from poker.protocol.events import Tagged, TimedOut
from poker.protocol.mirror import Mirror, VersionGap
from poker.simulation.log import Log
from poker.simulation.record_checker import RecordChecker

ANSWER_S: Final = 60.0

Listener = Callable[[Tagged, Request | None], None]


class Link:
    """`listener` is given each message that passes, and with an ack the request it answers."""

    def __init__(
        self,
        user_id: UserId,
        mirror: Mirror[Any, Any, Any],
        log: Log,
        checker: RecordChecker,
        versions: dict[TableCode, int],
    ) -> None:
        self.open = True
        self.mirror = mirror
        self.listener: Listener = lambda message, request: None
        self.room_bytes: int | None = None  # left in its outbox, once the client stops reading
        self._user_id = user_id
        self._log = log
        self._checker = checker
        self._versions = versions  # the highest that this person has seen, on any earlier link
        self._unsent: deque[tuple[float, bytes, int | None, Request | None]] = deque()
        self._owed: dict[int, list[tuple[float, Request | None]]] = {}
        self._taken: set[object] = set()
        self._turn: int | None = None
        self._due: tuple[float, int] | None = None  # in running time, and the stalls so far
        self._reader = trio.lowlevel.ParkingLot()

    @property
    def busy(self) -> bool:
        return bool(self._unsent or self._owed)

    def post(
        self, text: bytes, request_id: int | None, request: Request | None, delay_s: float
    ) -> None:
        self._unsent.append((trio.current_time() + delay_s, text, request_id, request))
        self._reader.unpark()

    def check_answers(self) -> None:
        for request_id, ((asked_at, request), *_) in self._owed.items():
            if self.open and self._log.running_s() - asked_at > ANSWER_S:
                self._log.fail("one answer", f"{self._user_id} has none to {request or request_id}")

    # The server's end.

    backlog_bytes = 0

    async def receive(self, at_once: Callable[[bytes], bool] | None = None) -> bytes | None:
        while True:
            text = await self._next()
            if text is None or self._unsent or not (at_once and at_once(text)):
                return text

    async def _next(self) -> bytes | None:
        if self._unsent or not self.open:
            await trio.lowlevel.checkpoint()
        while self.open and not self._unsent:
            await self._reader.park()
        if self.open and self._unsent[0][0] > trio.current_time():
            await trio.sleep_until(self._unsent[0][0])
        if not self.open:
            return None
        _, text, request_id, request = self._unsent.popleft()
        self._log.note(f"{self._user_id} >", text)
        if request_id is not None:
            self._owed.setdefault(request_id, []).append((self._log.running_s(), request))
        if request is not None:
            self._checker.oracle.sent(request, self._user_id)
        return text

    def send(self, batch: Sequence[bytes]) -> None:
        if not self.open:
            return
        whole = b" ".join(batch)
        self._log.note(f"{self._user_id} <", whole)
        try:
            self._hear(batch)
        except VersionGap as gap:
            self._log.fail("patches", f"{self._user_id}: {gap}")
        if self.room_bytes is not None:
            self.room_bytes -= len(whole)
            if self.room_bytes < 0:
                self.close(messages.TOO_SLOW, "")

    def close(self, code: int, reason: str) -> None:
        if self.open:
            self.check_answers()
            self.open = False
            self._log.note(f"{self._user_id} closed", b"%d" % code)
            self._reader.unpark()

    def _hear(self, batch: Sequence[bytes]) -> None:
        mirror, patched = self.mirror, None
        for text in batch:
            message, request = mirror.decode(text), None
            if isinstance(message, messages.Sync):
                patched = mirror.snapshot()
                fell = message.version < self._versions.get(message.table.code, 0)
                if fell and not self._checker.may_repeat_versions(message.table.code):
                    self._log.fail("versions", f"{message.table.code} fell to {message.version}")
            self._check_timeout(message)
            mirror.feed(message)
            self._time_the_turn(message, after_sync=patched is not None)
            self._checker.oracle.heard(text, message, self._user_id, mirror)
            match message:
                case messages.Patch() | messages.Sync() if mirror.public:
                    self._versions[mirror.public.code] = message.version
                case messages.Ack():
                    request = self._answered(message)
                    if type(request) is Resync and message.ok and patched:
                        self._compare(patched)
            self.listener(message, request)

    def _time_the_turn(self, message: Tagged, after_sync: bool) -> None:
        """A sync may come in the middle of a turn, and so does not say when that began."""
        mirror: Any = self.mirror
        if (
            message is mirror.prompt
            and (prompt := self.mirror.prompt)
            and prompt.turn != self._turn
        ):
            clock = (getattr(mirror.public, "hand", None) or mirror.public.round).clock
            due_s = self._log.running_s() + clock.total_ms / 1000
            self._turn, self._due = prompt.turn, None if after_sync else (due_s, self._log.stalls)

    def _check_timeout(self, message: Tagged) -> None:
        """Nobody is timed out before the server has been running for a whole clock."""
        prompt, log = self.mirror.prompt, self._log
        if prompt and self._due and isinstance(message, messages.Patch):
            due_s, stalls = self._due
            early_s, excused = due_s - log.running_s(), log.stalls - stalls > MAX_GRACES
            if TimedOut(prompt.seat) in message.events and early_s > STALL_S and not excused:
                log.fail("clocks", f"{self._user_id} was timed out {early_s:.1f} s early")

    def _compare(self, patched: tuple[object, ...]) -> None:
        if self.mirror.you and not self.mirror.you.shut_out:  # they are sent no patches
            self._log.counts["sync compared"] += 1
            for ours, theirs in zip(patched, self.mirror.snapshot(), strict=True):
                if ours != theirs:
                    self._log.fail("patches", f"{self._user_id} has {ours}, not {theirs}")

    def _answered(self, ack: messages.Ack) -> Request | None:
        if ack.id not in self._owed:
            self._log.fail("one answer", f"{self._user_id} has one too many to request {ack.id}")
            return None
        _, request = self._owed[ack.id].pop(0)
        if not self._owed[ack.id]:
            del self._owed[ack.id]
        if ack.ok and request is None:
            self._log.fail("lies", f"request {ack.id} of {self._user_id} was believed")
        if ack.ok and isinstance(request, TurnRequest):
            self._check_move(request)
        if ack.ledger and sum(row.net for row in ack.ledger):
            self._log.fail("chips", "a ledger does not sum to zero")
        return request

    def _check_move(self, move: TurnRequest) -> None:
        if (same := self._checker.oracle.decision(move)) in self._taken:
            self._log.fail("lies", f"turn {move.turn} of hand {move.round_id} was taken twice")
        self._taken.add(same)
        if not self._checker.oracle.is_recorded(move, self._user_id):
            self._log.fail("durability", f"{move} was acknowledged before it was recorded")
