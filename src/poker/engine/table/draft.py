"""A transition in the making."""

from typing import Any

from msgspec.structs import replace

from poker.engine.table.entries import Entry
from poker.engine.table.room import Room, Seat
from poker.engine.table.state import Change, Event, Notice, Table
from poker.engine.values import Millis, Refusal, UserId


class Draft:
    """Collects a transition's new state, events and entries.

    The old state is never touched, so a refusal or a bug halfway through leaves no trace.
    """

    __slots__ = ("entries", "events", "now", "table")

    def __init__(self, table: Table, now: Millis) -> None:
        self.table = table
        self.now = now
        self.events: list[Event] = []
        self.entries: list[Entry] = []

    @property
    def room(self) -> Room:
        return self.table.room

    @property
    def round_word(self) -> str:
        return self.table.game.round_word

    def set(self, **fields: Any) -> None:
        self.table = replace(self.table, **fields)

    def set_room(self, **fields: Any) -> None:
        self.table = replace(self.table, room=replace(self.table.room, **fields))

    def set_seat(self, seat: Seat, **fields: Any) -> Seat:
        changed = replace(seat, **fields)
        seats = self.room.seats
        self.set_room(seats=tuple([changed if old.seat == seat.seat else old for old in seats]))
        return changed

    def own_seat(self, user_id: UserId) -> Seat:
        seat = self.table.room.seat_of(user_id)
        if seat is None:
            raise Refusal("not_seated", "Take a seat first.")
        return seat

    def tell(self, kind: str, text: str, to: UserId | None = None) -> None:
        self.events.append(Notice(kind, text, to))

    def finish(self) -> Change:
        return Change(self.table, tuple(self.events), tuple(self.entries))
