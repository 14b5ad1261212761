"""Turns a table's state into views. Each field is copied by name, so the default is to deny.

The functions here fill in the shell's part of each view. A game's `Projection` adds its own, and is
the only code that decides what a viewer sees of a round.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from poker.engine.table import names, sit_and_go, state, succession
from poker.engine.table.ledger import ledger
from poker.engine.table.presence import may_watch
from poker.engine.table.returning import returning
from poker.engine.table.room import Seat
from poker.engine.table.state import Event, Round, Table
from poker.engine.values import Chips, UserId
from poker.protocol import events
from poker.protocol.events import Tagged
from poker.protocol.messages import Batch
from poker.protocol.views import (
    Absentee,
    NextDeal,
    Onlooker,
    RoomView,
    SeatView,
    TableView,
    TournamentTable,
    Waiter,
    You,
)

MAX_ONLOOKERS: Final = 30

Public = TypeVar("Public", bound=TableView)
Private = TypeVar("Private", bound=You)
OwnSeat = TypeVar("OwnSeat", bound=SeatView)
OwnRoom = TypeVar("OwnRoom", bound=RoomView)


class Announcement(Struct, Generic[Private], frozen=True):
    """A game's own messages at the start or the end of a round."""

    public: Batch = ()
    # Given a viewer and their `player:state`, if any, what to send in its place.
    personal: Callable[[Private, Batch], Batch] | None = None


class Projection(ABC, Generic[Public, Private]):
    @abstractmethod
    def public(self, table: Table) -> Public:
        """What a spectator sees."""

    @abstractmethod
    def private(self, table: Table, viewer: UserId) -> Private: ...

    @abstractmethod
    def prompts(self, table: Table) -> Mapping[UserId, bytes]:
        """The message for each person who has a decision to make."""

    @abstractmethod
    def tell(self, event: Event, table: Table) -> Tagged | None:
        """What everyone is told of an event. One that is not known is told to nobody."""

    @abstractmethod
    def history(self, current: Round) -> Iterable[Event]:
        """The events of a round so far, for someone who was not there."""

    @abstractmethod
    def set_round(self, old: Public, new: Public) -> Tagged | None:
        """The setting that brings the round up to date, if it has changed."""

    @abstractmethod
    def announce(self, table: Table, started: bool, finished: bool) -> Announcement[Private]: ...

    def for_sync(self, view: Public, you: Private) -> Public:
        return view

    def question(self, table: Table, view: Public) -> Struct | None:
        """Something about the public view to have worked out, away from the table."""
        return None

    # Shortcuts, for the usual transition in which nothing but the round has moved on.

    def public_after_play(self, view: Public, old: Table, new: Table) -> Public:
        return self.public(new)

    def private_after_play(self, you: Private, new: Table) -> Private:
        return self.private(new, you.user_id)

    def private_may_differ(self, old: Round, new: Round) -> bool:
        return old is not new


def tell(projection: Projection[Any, Any], happened: Iterable[Event], table: Table) -> list[Tagged]:
    told: list[Tagged] = []
    for event in happened:
        if type(event) is state.Notice:
            if event.to is None:
                told.append(events.Notice(event.kind, event.text))
        elif type(event) is state.TimedOut:
            told.append(events.TimedOut(event.seat))
        elif telling := projection.tell(event, table):
            told.append(telling)
    return told


def seat_view(kind: type[OwnSeat], table: Table, seat: Seat, stack: Chips, **own: Any) -> OwnSeat:
    return kind(
        seat=seat.seat,
        user_id=seat.user_id,
        name=seat.name,
        stack=stack,
        net=stack - seat.bought - seat.adjusted,
        sitting_out=not seat.ready,
        # Someone who has left in mid-round looks present until the round is over.
        disconnected=not (seat.user_id in table.present or seat.bot or seat.leaving),
        bank_ms=seat.bank_ms,
        bot=seat.bot,
        place=seat.place,
        **own,
    )


def room_view(kind: type[OwnRoom], table: Table, **own: Any) -> OwnRoom:
    room, wait = table.room, table.wait
    rules, start = sit_and_go.current_rules(room), table.round.start if table.round else None
    sittings = {seat.sitting for seat in room.seats}
    left = [e for e in start.entrants if e.sitting not in sittings] if start else []
    return kind(
        rules=rules,
        round_rules=start.rules if start and start.rules != rules else None,
        left=tuple([Absentee(entrant.seat, entrant.name) for entrant in left]),
        host=room.host,
        cohosts=room.cohosts,
        muted=room.muted,
        away_host=room.away_host,
        no_host_here=succession.host_is_away(table),
        paused=room.paused,
        held=room.held,
        starts_ts=wait.until_ts if wait and wait.kind == "countdown" else None,
        last_round=room.last_round,
        ended=room.ended,
        ledger=ledger(room) if room.ended else (),
        closed=room.closed,
        draining=table.draining,
        frozen=table.frozen,
        alert=table.alert,
        waiting=_waiters(table) if room.waiting else (),
        tournament=_tournament(table),
        **own,
    )


def _tournament(table: Table) -> TournamentTable | None:
    own, orders = table.room.directed, table.orders
    if own is None:
        return None
    view = TournamentTable(own.tournament, table.room.rules.name, own.number, closed=own.dismissed)
    if orders is None:
        return view if own.dismissed else replace(view, hold="asleep")
    in_step = orders.deal_until is not None
    return replace(
        view, hold=orders.hold, hand_for_hand=in_step, final=orders.final, over=orders.over
    )


def _whereabouts(table: Table, viewer: UserId) -> dict[str, Any]:
    room, found = table.room, table.orders.whereabouts.get(viewer) if table.orders else None
    if found is None:
        return {}
    sat_here = room.seat_of(viewer) or any(row.user_id == viewer for row in room.departed)
    moved = sat_here and found.table != room.code
    return {"moved_to": found.table if moved else None, "place": found.place}


def _waiters(table: Table) -> tuple[Waiter, ...]:
    until = {offer.user_id: offer.until_ts for offer in table.offers}
    return tuple([Waiter(each.id, each.name, until.get(each.id)) for each in table.room.waiting])


def next_deal(table: Table) -> NextDeal:
    return NextDeal(table.next_seal.round_id, table.next_seal.commit, table.fixed_decks)


def you_view(kind: type[Private], table: Table, viewer: UserId, **own: Any) -> Private:
    room = table.room
    seat, petitions = room.seat_of(viewer), room.petitions
    if petitions and not room.hosted_by(viewer):
        petitions = tuple([each for each in petitions if each.user_id == viewer])
    where = _whereabouts(table, viewer) if table.orders and not (seat and seat.stack) else {}
    if seat is None:
        shut_out, back = _shut_out(table, viewer), returning(room, viewer)
        return kind(viewer, petitions=petitions, shut_out=shut_out, returning=back, **where)
    forfeits = room.forfeits(seat) and table.in_round(seat)
    own |= where
    return kind(viewer, seat.seat, seat.leaving, seat.rebuy, petitions, forfeits=forfeits, **own)


def onlookers(table: Table) -> tuple[Onlooker, ...]:
    """For a host: the latest to have come without sitting, and all who were removed."""
    room = table.room
    watching = [p for p in table.visitors if not (room.seat_of(p.id) or p.id in room.removed)]
    return (
        *[Onlooker(p.id, names.in_use(table, p)) for p in watching[-MAX_ONLOOKERS:]],
        *[Onlooker(user_id, names.of(table, user_id), removed=True) for user_id in room.removed],
    )


def _shut_out(table: Table, visitor: UserId) -> bool:
    """A round that was dealt with spectators off stays private when they are turned on."""
    private = table.round is not None and not table.round.start.rules.spectators
    return not may_watch(table.room, visitor) or (private and not table.room.hosted_by(visitor))


def dealt_in(current: Round | None, seat: Seat | None) -> bool:
    """Since the deal a seat may have changed hands, or been given to another account."""
    if current is None or seat is None:
        return False
    for entrant in current.start.entrants:
        if entrant.sitting == seat.sitting:
            return entrant.user_id == seat.user_id
    return False
