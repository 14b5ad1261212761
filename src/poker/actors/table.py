"""The table: takes one message at a time, and moves the game on when its deadline comes.

Each transition is applied, checked, journaled, kept and published with no await in between. So
wherever this actor is interrupted, its state is one that everyone has been or will be told of.
It holds no socket and no outbox: a viewer is only a number here. It knows no game either.
"""

from typing import Any, Final, Literal, Protocol, TypeAlias

import trio
from msgspec import Struct
from msgspec.structs import replace

from poker.actors.redactor import RedactorMessage, Reply, Update, ViewerId, skip_to
from poker.actors.runtime import Runtime
from poker.actors.runtime.actor import Actor, Policy
from poker.actors.runtime.clock import STALL_S
from poker.actors.runtime.mailbox import Mailbox, Recipient
from poker.engine.table import commands, directed, names, reducer
from poker.engine.table.direction import Orders, Report
from poker.engine.table.driver import Driver
from poker.engine.table.ledger import ledger
from poker.engine.table.room import Person, Room, Seat
from poker.engine.table.state import Change, Table, Wait
from poker.engine.values import Millis, Refusal, RoundId, TableCode, UserId
from poker.protocol.messages import Ack, refused
from poker.protocol.projection import onlookers
from poker.store.records import Record, Saved

CAPACITY: Final = 256
MOST_STEPS_AT_ONCE: Final = 7
CONFIRM_S: Final = 1.0  # between looks at whether the database has a retiring table's last record
REPORT_S: Final = 4.0  # the longest that a tournament's table and director go without a word

NOT_AT_TABLE: Final = ("not_at_table", "Join a table first.")


class Asked(Struct, frozen=True, gc=False):
    viewer: ViewerId
    who: Person
    request: commands.TableRequest
    at: float
    debit: commands.Debit | None = None
    taken: trio.MemorySendChannel[bool] | None = None  # for a sender who acts on the answer


class Gone(Struct, frozen=True, gc=False):
    viewer: ViewerId


class Banned(Struct, frozen=True):
    user_ids: frozenset[UserId]
    deleted: frozenset[UserId] = frozenset()  # among them


class HandOver(Struct, frozen=True, gc=False):
    """Retire although people are here. They reconnect, and another node loads the table."""


class ClockSet(Struct, frozen=True, gc=False):
    """Wakes the table, which moves its deadlines with the clock before it does anything else."""


TableMessage: TypeAlias = Asked | Gone | Banned | HandOver | ClockSet | commands.Order


class BotsSeated(Struct, frozen=True):
    """To the lobby, whenever a bot has sat down or stood up."""

    table: "TableActor"
    seats: tuple[Seat, ...]


class Recorder(Protocol):
    """The way into the journal. It is a direct call, since nobody may hear what is not in it."""

    def record(self, record: Record) -> None:
        """Never blocks and never raises."""

    def fate_of(self, code: TableCode) -> Literal["stored", "pending", "lost"]:
        """Whether the database has this table's last record, will have it, or never will."""


class TableStatus(Struct, frozen=True, gc=False):
    """It says nothing of the round but its id."""

    players: int
    round_id: RoundId | None  # of the open one
    between_rounds: bool  # none is on view either
    deadline_ts: Millis | None
    transitions: int
    paused: bool
    closed: bool
    draining: bool
    frozen: bool
    held: bool = False  # paused by the operator
    tournament: TableCode | None = None


class TableActor(Actor):
    kind = "table"
    policy = Policy(budget=5)
    has_children = True  # its redactor and its bots
    mailbox: Mailbox[TableMessage]

    def __init__(
        self,
        game: Driver[Any],
        saved: Saved,
        runtime: Runtime,
        recorder: Recorder,
        redactor: Mailbox[RedactorMessage],
        lobby: Recipient[BotsSeated | Report],
    ) -> None:
        self.name = f"table:{saved.room.code}"
        self.mailbox = Mailbox(CAPACITY)
        self._table = Table(
            game,
            saved.room,
            runtime.pacing,
            runtime.new_seal(game, saved.room.rounds + 1),
            fixed_decks=runtime.fixed_decks,
            alert=saved.alert,
        )
        self._runtime = runtime
        self._recorder = recorder
        self._redactor = redactor
        self._lobby = lobby
        self._saved: Saved | None = saved  # until it has been restored
        self._epoch, self._seq = saved.epoch, saved.seq
        # No version that the redactor gives out is far past this, as it rises with every update.
        self._version = first_version(saved, runtime.clock.now_ts())
        self._joined: dict[ViewerId, UserId] = {}
        self._bots: list[int] = []  # by sitting
        self._idle_at = self._kept_until = 0.0
        self._stepped_ms = runtime.clock.stepped_ms
        self._graced_at = float("-inf")
        self._report: Report | None = None  # the last to its director
        self._report_at = float("inf")

    @property
    def status(self) -> TableStatus:
        table, room = self._table, self._table.room
        return TableStatus(
            len(room.seats),
            room.open_round_id,
            table.round is None,
            table.wait.until_ts if table.wait else None,
            self._version,
            room.paused,
            room.closed,
            table.draining,
            table.frozen,
            room.held,
            room.tournament_code,
        )

    async def run(self) -> None:
        self._follow_the_clock()
        self._restore()
        if self._table.frozen:
            self._order(commands.Freeze(False))
        while not self.mailbox.closed:
            # One alarm serves many messages, so a full mailbox cannot starve it. It is only ever
            # brought forward: most moves put the deadline back, and ringing early does no harm.
            with trio.move_on_at(rings_at := self._deadline()) as alarm:
                while not self.mailbox.closed:
                    message = await self.mailbox.receive()
                    if self._stepped_ms != self._runtime.clock.stepped_ms:
                        self._follow_the_clock()
                    self._handle(message)
                    self.mailbox.done()
                    self._skip_empty_waits()
                    if (deadline := self._deadline()) < rings_at:
                        alarm.deadline = rings_at = deadline
            if alarm.cancelled_caught:
                self._follow_the_clock()
                if self._deadline() <= trio.current_time():
                    self._time_is_up()
                    self._skip_empty_waits()

    async def run_quarantined(self) -> None:
        """Hold the round as it is. People may look, and the operator may refund."""
        self._commit(Change(replace(self._table, frozen=True)))
        while True:
            message = await self.mailbox.receive()
            if isinstance(message, commands.Void):
                self._saved = None
                return self._order(message)
            self._handle(message)

    def interrupted(self, message: TableMessage) -> bool:
        if isinstance(message, Asked):
            self._refuse(message, Refusal("internal", "That failed, and the fault is ours."))
        return isinstance(message, Asked)

    def _handle(self, message: TableMessage) -> None:
        match message:
            case Asked():
                try:
                    self._answer(message)
                except Refusal as refusal:
                    self._runtime.counters.refusals += 1
                    self._refuse(message, refusal)
            case Gone(viewer) if viewer in self._joined:
                order = commands.Disconnect(self._joined[viewer])
                self._order(order, Reply(viewer, None, "dismiss"))
                del self._joined[viewer]
            case Gone(viewer):
                self._commit(Change(self._table), Reply(viewer, None, "dismiss"))
            case Banned(user_ids, deleted):
                for user_id in sorted(user_ids & self._table.room.involved()):
                    self._handle(commands.Evict(user_id))
                for user_id in sorted(deleted & names.unforgotten(self._table.room)):
                    self._handle(commands.Forget(user_id))
            case ClockSet():
                self._follow_the_clock()
            case HandOver():
                if not (self._table.round or self._table.frozen):
                    self._retire()
            case Orders():
                self._take_orders(message)
            case _:
                if self._table.room.asleep and not self._table.draining:
                    self._store(asleep=False)
                self._order(message)

    def _take_orders(self, orders: Orders) -> None:
        """Each is answered, and keeps a table awake for as long as its tournament needs it."""
        if self._table.room.asleep and self._table.draining:
            return
        if self._table.room.asleep:
            self._store(asleep=False)
        self._report = None
        self._order(orders)
        if not orders.dismissed:
            self._kept_until = trio.current_time() + 3 * REPORT_S

    def _answer(self, asked: Asked) -> None:
        viewer, request = asked.viewer, asked.request
        if viewer not in self._joined and not isinstance(request, commands.Join):
            raise Refusal(*NOT_AT_TABLE)
        if self._table.room.asleep:
            self._wake_for(request)
        now_ts = self._runtime.clock.now_ts()
        change = reducer.request(self._table, asked.who, request, now_ts, asked.debit)
        ack = refused(request.id, change.refusal) if change.refusal else Ack(request.id, True)
        match request:
            case commands.TurnRequest():
                self._commit(change, Reply(viewer, ack, None, asked.at))
            case commands.Join():
                self._commit(change, Reply(viewer, ack, "admit"))
                self._joined[viewer] = asked.who.id
            case commands.Resync():
                self._commit(change, Reply(viewer, ack, "sync"))
            case commands.AskLedger():
                self._commit(change, Reply(viewer, replace(ack, ledger=ledger(self._table.room))))
            case commands.AskPeople():
                self._commit(change, Reply(viewer, replace(ack, people=onlookers(self._table))))
            case _:
                self._commit(change, Reply(viewer, ack))
                if asked.taken:
                    asked.taken.send_nowait(True)

    def _refuse(self, asked: Asked, refusal: Refusal) -> None:
        self._commit(Change(self._table), Reply(asked.viewer, refused(asked.request.id, refusal)))
        if asked.taken:
            asked.taken.send_nowait(False)

    def _order(self, order: commands.Order, reply: Reply | None = None) -> None:
        self._commit(reducer.order(self._table, order, self._runtime.clock.now_ts()), reply)

    def _commit(self, change: Change, reply: Reply | None = None, resync: bool = False) -> None:
        room = change.table.room
        room_changed = room is not self._table.room
        self._version += 1
        if room_changed or change.entries:
            self._record(change, room if room_changed else None)
        self._table = change.table
        if reply:
            self.mailbox.in_hand = None  # its answer is on the way, whatever happens next
        update = Update(change.table, change.events, (reply,) if reply else (), resync)
        self._redactor.merge(update, skip_to)  # the table never waits for its redactor
        if room_changed:
            self._report_bots(room)
        if room.directed:
            self._tell_director()

    def _record(self, change: Change, room: Room | None) -> None:
        table, seq, now_ts = change.table, self._seq + 1, self._runtime.clock.now_ts()
        place = table.room.code, self._epoch, seq, self._version
        self._recorder.record(Record(*place, now_ts, room, change.entries, table.game.name))
        self._seq = seq
        if room:
            self._runtime.counters.count_rounds(change.entries)
        self._idle_at = self._runtime.clock.trio_now() + self._runtime.idle_s

    def _report_bots(self, room: Room) -> None:
        if (bots := [seat.sitting for seat in room.seats if seat.bot]) != self._bots:
            self._bots = bots
            self._lobby.post(BotsSeated(self, tuple([seat for seat in room.seats if seat.bot])))

    def _tell_director(self) -> None:
        if (report := directed.report(self._table)) != self._report:
            self._report = report
            self._lobby.post(report)
            # Whoever is here keeps the director awake, or has it loaded.
            self._report_at = trio.current_time() + REPORT_S if report.attended else float("inf")

    def _restore(self) -> None:
        if saved := self._saved:
            key, now_ts = self._runtime.deck_key, self._runtime.clock.now_ts()
            self._commit(reducer.restore(self._table, saved.entries, key, now_ts))
            self._saved = None

    def _follow_the_clock(self) -> None:
        """Everyone is sent the whole state, since only that tells them the server's time."""
        clock = self._runtime.clock
        if by_ms := clock.stepped_ms - self._stepped_ms:
            if not (self._saved or self._table.room.asleep):
                change = reducer.order(self._table, commands.Shift(by_ms), clock.now_ts())
                self._commit(change, resync=True)
            self._stepped_ms += by_ms

    def _deadline(self) -> float:
        wait, stand_in_ts, clock = self._table.wait, self._table.stand_in_ts, self._runtime.clock
        deadline = self._idle_at if wait is None else clock.trio_time(wait.until_ts)
        if self._report_at < deadline:
            deadline = self._report_at
        for offer in self._table.offers:
            deadline = min(deadline, clock.trio_time(offer.until_ts))
        return deadline if stand_in_ts is None else min(deadline, clock.trio_time(stand_in_ts))

    def _time_is_up(self) -> None:
        table, spare = self._table, None
        if self._report_at <= self._runtime.clock.trio_now():
            self._report = None
            return self._tell_director()
        if table.stand_in_ts is not None and table.stand_in_ts <= self._runtime.clock.now_ts():
            return self._order(commands.NameStandIn())
        if table.offers and min(o.until_ts for o in table.offers) <= self._runtime.clock.now_ts():
            return self._order(commands.LapseOffers())
        if table.wait is None:
            return self._idle()
        if reducer.needs_seal(table):
            spare = self._runtime.new_seal(table.game, table.room.rounds + 2)
        stalled = table.wait.kind in ("clock", "bank", "vote") and self._stalled_during(table.wait)
        self._order(commands.Wake(spare, stalled))
        if stalled:
            self._graced_at = trio.current_time() + STALL_S  # the clock may have yet to notice

    def _stalled_during(self, wait: Wait) -> bool:
        clock = self._runtime.clock
        began_at = max(clock.trio_time(wait.until_ts - wait.total_ms), self._graced_at)
        return clock.now_ts() > wait.until_ts + 1000 * STALL_S or clock.stalled_since(began_at)

    def _skip_empty_waits(self) -> None:
        """Take the steps that are due already, so that their news goes out in the same write."""
        for _ in range(MOST_STEPS_AT_ONCE):
            wait = self._table.wait
            if wait is None or wait.kind == "clock" or wait.until_ts > self._runtime.clock.now_ts():
                return
            self._time_is_up()

    def _idle(self) -> None:
        if self._table.present or len(self.mailbox) or trio.current_time() < self._kept_until:
            self._store(asleep=self._table.room.asleep)  # lets the journal drop old segments
        else:
            self._retire()

    def _retire(self) -> None:
        """Stop, but only once the database has everything, or old stacks would come back."""
        room = self._table.room
        fate = self._recorder.fate_of(room.code)
        if not room.asleep or fate == "lost":
            self._store(asleep=True)
        elif fate == "stored" and not len(self.mailbox):
            self.mailbox.close()
        self._idle_at = trio.current_time() + CONFIRM_S

    def _wake_for(self, request: commands.TableRequest) -> None:
        """Someone has come in the moment between the last record and the end."""
        if not self._table.draining:
            self._store(asleep=False)
        elif not isinstance(request, commands.Join | commands.Resync):  # it may have a new owner
            raise Refusal("draining", "This table is moving to another server. Try again.")

    def _store(self, *, asleep: bool) -> None:
        self._commit(Change(replace(self._table, room=replace(self._table.room, asleep=asleep))))


def first_version(saved: Saved, now_ts: Millis) -> int:
    """Not every version is stored, and a backup may be old: start beyond any that was sent."""
    if not (saved.seq or saved.epoch):
        return 1
    # The second case is a clock that has been set back.
    return 1 + (now_ts * 10 if now_ts * 10 > saved.version else saved.version + 1_000_000)
